//! The report's figures, from a run's rows.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;
use shakmaty::Color;
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

use super::Slice;
use crate::filter::GameFilter;
use crate::marks::{Blend, move_accuracy, weighed_moves};
use crate::report::CardFilter;
use crate::report::games::ids_of;
use crate::store::{Batch, Dataset, MoveRow, Run, SideRow};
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
pub struct Figures {
    /// The moves that have an eval both before and after them.
    pub moves: u64,
    /// Cards of the Blunders tab.
    pub blunders: u64,
    pub big_mistakes: u64,
    accuracy: Mean,
}

#[derive(Debug, Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: u64,
}

impl Mean {
    fn of(value: f64) -> Mean {
        Mean { sum: value, count: 1 }
    }

    fn add(&mut self, other: Mean) {
        *self = Mean { sum: self.sum + other.sum, count: self.count + other.count };
    }

    fn value(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

impl Figures {
    /// The mean of the moves' accuracies. The formula for a whole game would favour the rows that
    /// have few moves per game.
    pub fn accuracy(&self) -> Option<f64> {
        self.accuracy.value()
    }

    pub fn per_100_moves(&self, count: u64) -> Option<f64> {
        (self.moves > 0).then(|| 100.0 * count as f64 / self.moves as f64)
    }

    fn add(&mut self, other: Figures) {
        self.moves += other.moves;
        self.blunders += other.blunders;
        self.big_mistakes += other.big_mistakes;
        self.accuracy.add(other.accuracy);
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct MotifCount {
    pub missed: u64,
    pub allowed: u64,
}

#[derive(Debug, Clone, Default)]
pub struct XRay {
    pub player: String,
    pub time_pressure: TimePressure,
    /// The player's games that are counted, that R1 leaves out, and that the run lacks.
    pub games: u64,
    pub left_out: u64,
    pub waiting: u64,
    /// The moves in time trouble, whether or not they are included.
    pub time_trouble_moves: u64,
    /// Big drops that cannot be decided because an engine line is missing.
    pub no_line: u64,
    /// The moves behind the count of big mistakes, in the order of import.
    pub big_mistakes: Vec<MoveRow>,
    game_accuracy: Mean,
    slices: BTreeMap<Slice, Figures>,
    motifs: BTreeMap<Kind, MotifCount>,
    filter: GameFilter,
}

impl XRay {
    /// `filter` chooses the games, and has all the names of `player`.
    pub fn of(
        (dataset, run): (&Dataset, &Run),
        player: &str,
        filter: &GameFilter,
        time_pressure: TimePressure,
    ) -> Result<XRay> {
        let (player, filter) = (player.to_owned(), filter.clone());
        let empty = XRay { player, time_pressure, filter, ..XRay::default() };
        let part = |batch| empty.clone().count_batch(dataset, run, batch);
        let parts = dataset.batches()?.into_par_iter().map(part).collect::<Result<Vec<_>>>()?;
        Ok(parts.into_iter().fold(empty, XRay::merged))
    }

    /// The mean of the games' accuracies, from the moves that count.
    pub fn game_accuracy(&self) -> Option<f64> {
        self.game_accuracy.value()
    }

    pub fn overall(&self) -> Figures {
        self.slices.get(&Slice::All).copied().unwrap_or_default()
    }

    /// The rows by phase, by clock and by month.
    pub fn tables(&self) -> [(&'static str, Vec<(Slice, Figures)>); 3] {
        [
            ("phase", self.rows(|slice| matches!(slice, Slice::Phase(_)))),
            ("clock", self.rows(|slice| matches!(slice, Slice::ClockBand(_)))),
            ("month", self.rows(|slice| matches!(slice, Slice::Month(_) | Slice::NoDate))),
        ]
    }

    /// The commonest first.
    pub fn reasons(&self) -> Vec<(Slice, u64)> {
        let rows = self.rows(|slice| matches!(slice, Slice::Reason(_))).into_iter();
        let mut reasons: Vec<_> = rows.map(|(slice, figures)| (slice, figures.blunders)).collect();
        reasons.sort_by_key(|&(_, blunders)| std::cmp::Reverse(blunders));
        reasons
    }

    /// The Tactics tab in numbers, the commonest first. Time pressure does not change them.
    pub fn motifs(&self) -> Vec<(Kind, MotifCount)> {
        let mut motifs: Vec<_> = self.motifs.clone().into_iter().collect();
        motifs.sort_by_key(|(_, own)| std::cmp::Reverse(own.missed + own.allowed));
        motifs
    }

    /// The Blunders cards behind one of the counts.
    pub fn drilldown(&self, slice: Slice) -> CardFilter {
        CardFilter {
            games: self.filter.clone(),
            time_trouble: (self.time_pressure == TimePressure::Excluded).then_some(false),
            slice: Some(slice),
            ..CardFilter::default()
        }
    }

    fn rows(&self, wanted: fn(&Slice) -> bool) -> Vec<(Slice, Figures)> {
        self.slices.iter().filter(|(slice, _)| wanted(slice)).map(|(s, f)| (*s, *f)).collect()
    }

    fn count_batch(mut self, dataset: &Dataset, run: &Run, batch: Batch) -> Result<XRay> {
        let games = self.filter.games_in(dataset, batch)?;
        if games.is_empty() {
            return Ok(self);
        }
        let mut rows = run.rows_of_games(batch, &ids_of(&games))?;
        for stored in games {
            let rows = rows.of(&stored.game.id)?;
            if !rows.cover(&stored.game) {
                self.waiting += 1;
            } else if rows.sides[0].left_out.is_some() {
                self.left_out += 1;
            } else {
                self.games += 1;
                for side in &rows.sides {
                    if self.filter.has_player(side.player.as_deref()) {
                        self.count_side(side, &rows.moves, &run.settings.rules.tabs);
                    }
                }
            }
        }
        Ok(self)
    }

    fn count_side(&mut self, side: &SideRow, moves: &[MoveRow], rules: &TabRules) {
        let time_pressure = self.time_pressure;
        let in_trouble = |row: &MoveRow| row.clock.is_some_and(|left| rules.is_time_trouble(left));
        let counts = |row: &MoveRow| time_pressure == TimePressure::Included || !in_trouble(row);
        let slices =
            |row: &MoveRow| Slice::of_move(row.phase, (row.clock, in_trouble(row)), side.date);

        for row in moves.iter().filter(|row| row.color == side.color) {
            let Some((before, after)) = row.win_before.zip(row.win_after) else { continue };
            self.time_trouble_moves += u64::from(in_trouble(row));
            if let Some(motif) = row.motif {
                let count = self.motifs.entry(motif).or_default();
                *(if row.punished { &mut count.allowed } else { &mut count.missed }) += 1;
            }
            if counts(row) {
                let no_line = row.reason == Some(Reason::NoLine);
                self.no_line += u64::from(no_line);
                let own = Figures {
                    moves: 1,
                    blunders: u64::from(row.blunders_tab),
                    big_mistakes: u64::from(row.rule == Some(Rule::R4) && !no_line),
                    accuracy: Mean::of(move_accuracy(before - after)),
                };
                self.big_mistakes.extend((own.big_mistakes > 0).then(|| row.clone()));
                let reason = row.reason.filter(|_| row.blunders_tab).map(Slice::Reason);
                for slice in slices(row).into_iter().chain(reason) {
                    self.slices.entry(slice).or_default().add(own);
                }
            }
        }

        let (Some(first), Some(_)) = (moves.first(), side.accuracy) else { return };
        let mut blend = Blend::default();
        weighed_moves(first.color, &white_wins(moves))
            .filter(|own| own.mover == side.color && counts(&moves[own.ply - 1]))
            .for_each(|own| blend.add(own));
        self.game_accuracy.add(blend.percent().map(Mean::of).unwrap_or_default());
    }

    fn merged(mut self, other: XRay) -> XRay {
        self.games += other.games;
        self.left_out += other.left_out;
        self.waiting += other.waiting;
        self.time_trouble_moves += other.time_trouble_moves;
        self.no_line += other.no_line;
        self.game_accuracy.add(other.game_accuracy);
        self.big_mistakes.extend(other.big_mistakes);
        for (slice, figures) in other.slices {
            self.slices.entry(slice).or_default().add(figures);
        }
        for (motif, MotifCount { missed, allowed }) in other.motifs {
            let count = self.motifs.entry(motif).or_default();
            (count.missed, count.allowed) = (count.missed + missed, count.allowed + allowed);
        }
        self
    }
}

/// White's win% at the start and after each move but a mating one, which accuracy leaves out.
fn white_wins(moves: &[MoveRow]) -> Vec<Option<f64>> {
    let whites = |color: Color, win: Option<f64>| win.map(|win| color.fold_wb(win, 100.0 - win));
    let start = moves.first().map(|row| whites(row.color, row.win_before));
    let counted = moves.iter().filter(|row| row.mate_after != Some(0));
    start.into_iter().chain(counted.map(|row| whites(row.color, row.win_after))).collect()
}
