//! One player's moves in one game, counted.

use std::collections::BTreeMap;

use compact_str::CompactString;
use shakmaty::Color;
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

use super::own_game::is_undecided;
use super::{Habit, Slice};
use crate::chess::{Game, GameResult};
use crate::judge::Tab;
use crate::marks::{Blend, Mark, move_accuracy, weighed_moves};
use crate::store::{CardRow, GameRows, MoveRow, SideRow};
use crate::tabs::{Reason, Rule, TabRules};
use crate::tactics::Kind;

/// Whether moves in time trouble count in the scores, the blunder counts and the drilldown.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Display, EnumIter, EnumString, IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
pub enum TimePressure {
    #[default]
    Excluded,
    Included,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Counts {
    /// The moves that have an eval both before and after them.
    pub moves: u32,
    /// The sum of their accuracies, each from 0 to 1.
    pub accuracy: f64,
    /// The number of moves in undecided positions, and next the sum of their accuracies.
    pub undecided_moves: u32,
    pub undecided_accuracy: f64,
    /// Moves with the mark Mistake or Blunder.
    pub errors: u32,
    /// Cards of the Blunders tab.
    pub blunders: u32,
    pub big_mistakes: u32,
}

/// A motif on the Tactics tab, as the player's own chance or as the opponent's reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tactic {
    Missed(Kind),
    Allowed(Kind),
}

#[derive(Debug, Clone)]
pub struct Played {
    pub side: SideRow,
    pub time_control: Option<CompactString>,
    /// `None` for a draw, and for a game with no result.
    pub has_won: Option<bool>,
    /// Of the moves that the choice of time pressure counts.
    pub slices: BTreeMap<Slice, Counts>,
    pub no_line: u32,
    pub habits: BTreeMap<Habit, u32>,
    /// One for each side that the player had, which is both where the names are aliases.
    pub accuracies: Vec<f64>,
    /// `all_moves`, `clocked_moves`, `time_trouble_moves` and `tactics` count every move, whatever
    /// the choice of time pressure.
    pub all_moves: u32,
    pub clocked_moves: u32,
    pub time_trouble_moves: u32,
    pub tactics: BTreeMap<Tactic, u32>,
    /// The opponent's blunders that were punished, and all of them.
    pub blunders_punished: [i32; 2],
}

/// Which moves count.
#[derive(Debug, Clone, Copy)]
pub struct Counting<'a> {
    pub rules: &'a TabRules,
    pub time_pressure: TimePressure,
}

impl Counting<'_> {
    pub fn in_trouble(self, row: &MoveRow) -> bool {
        row.clock.is_some_and(|left| self.rules.is_time_trouble(left))
    }

    pub fn counts(self, row: &MoveRow) -> bool {
        self.time_pressure == TimePressure::Included || !self.in_trouble(row)
    }

    /// The Blunders cards of `sides` that count.
    pub fn blunders<'a>(
        self,
        sides: &[&SideRow],
        rows: &'a GameRows,
    ) -> impl Iterator<Item = &'a CardRow> {
        rows.cards.iter().filter(move |card| {
            card.tab == Tab::Blunders
                && sides.iter().any(|side| side.color == card.color)
                && (self.time_pressure == TimePressure::Included || !card.time_trouble)
        })
    }
}

pub fn is_big_mistake(row: &MoveRow) -> bool {
    row.rule == Some(Rule::R4) && row.reason != Some(Reason::NoLine)
}

impl Played {
    /// The moves of `sides` among all the game's `rows`. Returns `None` for no side.
    pub fn of(
        game: &Game,
        sides: &[&SideRow],
        rows: &GameRows,
        counting: Counting,
    ) -> Option<Played> {
        let moves = &rows.moves;
        let accuracy = |side: &&SideRow| game_accuracy(side, moves, |row| counting.counts(row));
        let sum =
            |count: fn(&SideRow) -> Option<i32>| sides.iter().filter_map(|side| count(side)).sum();
        let side = *sides.first()?;
        let mut played = Played {
            side: side.clone(),
            has_won: match game.result {
                Some(GameResult::WhiteWon) => Some(side.color.is_white()),
                Some(GameResult::BlackWon) => Some(side.color.is_black()),
                _ => None,
            },
            time_control: game.time_control.clone(),
            slices: BTreeMap::new(),
            no_line: 0,
            habits: BTreeMap::new(),
            accuracies: sides.iter().filter_map(accuracy).collect(),
            all_moves: 0,
            clocked_moves: 0,
            time_trouble_moves: 0,
            tactics: BTreeMap::new(),
            blunders_punished: [
                sum(|side| side.blunders_punished),
                sum(|side| side.opponent_blunders),
            ],
        };
        for card in counting.blunders(sides, rows) {
            *played.habits.entry(Habit::of(card)).or_default() += 1;
        }
        for side in sides {
            let own = moves.iter().filter(|row| row.color == side.color);
            own.for_each(|row| played.add(row, counting));
        }
        Some(played)
    }

    pub fn counts(&self, slice: Slice) -> Counts {
        self.slices.get(&slice).copied().unwrap_or_default()
    }

    pub fn cards_of(&self, tactic: Tactic) -> u32 {
        self.tactics.get(&tactic).copied().unwrap_or_default()
    }

    fn add(&mut self, row: &MoveRow, counting: Counting) {
        let Some((before, after)) = row.win_before.zip(row.win_after) else { return };
        let in_trouble = counting.in_trouble(row);
        self.all_moves += 1;
        self.clocked_moves += u32::from(row.clock.is_some());
        self.time_trouble_moves += u32::from(in_trouble);
        if let Some(motif) = row.motif {
            let tactic = if row.punished { Tactic::Allowed(motif) } else { Tactic::Missed(motif) };
            *self.tactics.entry(tactic).or_default() += 1;
        }
        if !counting.counts(row) {
            return;
        }
        self.no_line += u32::from(row.reason == Some(Reason::NoLine));
        let accuracy = move_accuracy(before - after) / 100.0;
        let slices = Slice::of_move(row.phase, (row.clock, in_trouble), self.side.date);
        let reason = row.reason.filter(|_| row.blunders_tab).map(Slice::Reason);
        for slice in slices.into_iter().chain(reason) {
            let counts = self.slices.entry(slice).or_default();
            counts.moves += 1;
            counts.accuracy += accuracy;
            if is_undecided(before) {
                counts.undecided_moves += 1;
                counts.undecided_accuracy += accuracy;
            }
            counts.errors += u32::from(row.mark >= Some(Mark::Mistake));
            counts.blunders += u32::from(row.blunders_tab);
            counts.big_mistakes += u32::from(is_big_mistake(row));
        }
    }
}

/// The side's accuracy by Lichess's formula, from the moves that `counts` admits.
pub fn game_accuracy(
    side: &SideRow,
    moves: &[MoveRow],
    counts: impl Fn(&MoveRow) -> bool,
) -> Option<f64> {
    let first = moves.first().filter(|_| side.accuracy.is_some())?;
    let mut blend = Blend::default();
    weighed_moves(first.color, &white_wins(moves))
        .filter(|weighed| weighed.mover == side.color && counts(&moves[weighed.ply - 1]))
        .for_each(|weighed| blend.add(weighed));
    blend.percent()
}

/// White's win% at the start and after each move but a mating one, which accuracy leaves out.
fn white_wins(moves: &[MoveRow]) -> Vec<Option<f64>> {
    let whites = |color: Color, win: Option<f64>| win.map(|win| color.fold_wb(win, 100.0 - win));
    let start = moves.first().map(|row| whites(row.color, row.win_before));
    let counted = moves.iter().filter(|row| row.mate_after != Some(0));
    start.into_iter().chain(counted.map(|row| whites(row.color, row.win_after))).collect()
}
