//! The report's figures, from a run's rows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use chrono::NaiveDate;

use super::advice::Advice;
use super::chances::Chances;
use super::evals::EvalsUsed;
use super::figures::{Cards, Figures};
use super::played::{Counting, Played, Tactic};
use super::{Slice, TimePressure};
use crate::filter::GameFilter;
use crate::report::rate::{Estimate, Rate};
use crate::report::{CardFilter, Index, Wanted};
use crate::store::{Analyses, MoveRow, SideRow, StoredGame};
use crate::tactics::Kind;

/// Rows of the report, in order.
pub type Rows = Vec<(Slice, Figures)>;

#[derive(Debug, Clone, Copy, Default)]
pub struct MotifCards {
    pub missed: Cards,
    pub allowed: Cards,
}

#[derive(Debug, Clone)]
pub struct XRay {
    pub player: String,
    pub time_pressure: TimePressure,
    pub advice: Advice,
    pub evals: EvalsUsed,
    pub(super) games: Games,
    filter: GameFilter,
}

/// The player's games, in the order of import.
#[derive(Debug, Clone, Default)]
pub(super) struct Games {
    pub counted: Vec<Played>,
    /// Those that R1 leaves out, and those that the run lacks.
    pub left_out: u64,
    pub waiting: u64,
}

impl Games {
    fn of(index: &Index, filter: &GameFilter, counting: Counting) -> Result<Games> {
        let mut games = Games::default();
        index.each_game(filter, Wanted::Moves, |StoredGame { game, .. }, rows| {
            if game.never_began() {
                return Ok(());
            }
            if !rows.cover(&game) {
                games.waiting += 1;
            } else if rows.sides[0].left_out.is_some() {
                games.left_out += 1;
            } else {
                let is_own =
                    |side: &&SideRow| filter.has_player(game.site(), side.player.as_deref());
                let own = Vec::from_iter(rows.sides.iter().filter(is_own));
                games.counted.extend(Played::of(&game, &own, &rows, counting));
            }
            Ok(())
        })?;
        Ok(games)
    }

    pub fn sum(&self, count: impl Fn(&Played) -> u32) -> u64 {
        self.counted.iter().map(|game| u64::from(count(game))).sum()
    }
}

impl XRay {
    /// `filter` chooses the games, and has all the names of `player`.
    pub fn of(
        index: &Index,
        player: &str,
        filter: &GameFilter,
        time_pressure: TimePressure,
    ) -> Result<XRay> {
        let counting = Counting { rules: &index.run.settings.rules.tabs, time_pressure };
        let games = Games::of(index, filter, counting)?;
        Ok(XRay {
            player: player.to_owned(),
            time_pressure,
            advice: Advice::of(index, &games.counted, filter, time_pressure)?,
            evals: EvalsUsed::of(&games.counted, &Analyses(&index.dataset).all()?),
            games,
            filter: filter.clone(),
        })
    }

    pub fn games_with_lines(&self) -> u64 {
        self.games.sum(|game| game.side.has_lines().into())
    }

    pub fn games_without_lines(&self) -> u64 {
        self.games.sum(|game| (!game.side.has_lines()).into())
    }

    /// The mean of the games' accuracies, from the moves that count.
    pub fn game_accuracy(&self) -> Estimate {
        let mut mean = Rate::default();
        for Played { accuracies, .. } in &self.games.counted {
            mean.add(accuracies.iter().sum::<f64>() / 100.0, accuracies.len() as f64);
        }
        mean.percent()
    }

    /// The moves behind the count of big mistakes, each with its game's date.
    pub fn big_mistakes(&self) -> Vec<(&MoveRow, Option<NaiveDate>)> {
        let games = self.games.counted.iter();
        games.flat_map(|game| game.big_mistakes.iter().map(|row| (row, game.side.date))).collect()
    }

    pub fn overall(&self) -> Figures {
        let row = self.rows(|_| true, |slice| *slice == Slice::All).pop();
        row.map(|(_, figures)| figures).unwrap_or_default()
    }

    /// The rows by phase, by clock and by month.
    pub fn tables(&self) -> [(&'static str, Rows); 3] {
        self.tables_of(|_| true)
    }

    /// The same, from some of the games.
    pub(super) fn tables_of(&self, chosen: fn(&Played) -> bool) -> [(&'static str, Rows); 3] {
        [
            ("phase", self.rows(chosen, |slice| matches!(slice, Slice::Phase(_)))),
            ("clock", self.rows(chosen, |slice| matches!(slice, Slice::ClockBand(_)))),
            ("month", self.rows(chosen, |slice| matches!(slice, Slice::Month(_) | Slice::NoDate))),
        ]
    }

    pub(super) fn rows(&self, chosen: fn(&Played) -> bool, wanted: fn(&Slice) -> bool) -> Rows {
        let mut rows = BTreeMap::<Slice, Figures>::new();
        for game in self.games.counted.iter().filter(|game| chosen(game)) {
            for (slice, counts) in game.slices.iter().filter(|(slice, _)| wanted(slice)) {
                rows.entry(*slice).or_default().add(game, *counts);
            }
        }
        rows.into_iter().collect()
    }

    /// The commonest in the games with lines first.
    pub fn reasons(&self) -> Vec<(Slice, Cards)> {
        let slices = self.games.counted.iter().flat_map(|game| game.slices.keys().copied());
        let seen: BTreeSet<_> = slices.filter(|slice| matches!(slice, Slice::Reason(_))).collect();
        let cards = |reason| {
            self.cards(|game| (game.counts(reason).blunders, game.counts(Slice::All).moves))
        };
        let mut reasons: Vec<_> = seen.into_iter().map(|own| (own, cards(own))).collect();
        reasons.sort_by_key(|(_, own)| Reverse((own.with_lines.amount as u64, own.total())));
        reasons
    }

    /// The Tactics tab in numbers, in the same order. Time pressure does not change them.
    pub fn motifs(&self) -> Vec<(Kind, MotifCards)> {
        let tactics = self.games.counted.iter().flat_map(|game| game.tactics.keys());
        let seen: BTreeSet<Kind> =
            tactics.map(|&(Tactic::Missed(kind) | Tactic::Allowed(kind))| kind).collect();
        let cards = |tactic| self.cards(|game| (game.cards_of(tactic), game.all_moves));
        let both = |kind| MotifCards {
            missed: cards(Tactic::Missed(kind)),
            allowed: cards(Tactic::Allowed(kind)),
        };
        let mut motifs: Vec<_> = seen.into_iter().map(|kind| (kind, both(kind))).collect();
        motifs.sort_by_key(|(_, MotifCards { missed, allowed })| {
            let with_lines = missed.with_lines.amount + allowed.with_lines.amount;
            Reverse((with_lines as u64, missed.total() + allowed.total()))
        });
        motifs
    }

    pub fn chances(&self) -> Chances {
        Chances::of(self.games.counted.iter().map(|game| game.chances.as_ref()))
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

    /// `count` gives a game's cards, and the moves that they are among.
    fn cards(&self, count: impl Fn(&Played) -> (u32, u32)) -> Cards {
        let mut all = Cards::default();
        for game in &self.games.counted {
            let (cards, moves) = count(game);
            all.add(game, cards, moves);
        }
        all
    }
}
