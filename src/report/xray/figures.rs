//! The figures of one row of the report.

use std::collections::BTreeMap;

use compact_str::CompactString;

use super::played::{Counts, Played};
use crate::report::rate::{Estimate, Rate};

/// The number of games that use each analysis.
pub type GamesByAnalysis = BTreeMap<CompactString, u64>;

/// Cards of one kind. Evals without lines give only some of them, so those games are kept apart.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cards {
    pub(super) with_lines: Rate,
    pub(super) without_lines: Rate,
}

impl Cards {
    pub(super) fn add(&mut self, game: &Played, cards: u32, moves: u32) {
        let rate =
            if game.side.has_lines() { &mut self.with_lines } else { &mut self.without_lines };
        rate.add(cards.into(), moves.into());
    }

    /// In all games, as the tab lists them.
    pub fn total(&self) -> u64 {
        (self.with_lines.amount + self.without_lines.amount) as u64
    }

    /// Per 100 moves of the games with lines.
    pub fn rate(&self) -> Estimate {
        self.with_lines.per_100()
    }

    /// Per 100 moves of the other games.
    pub fn floor(&self) -> Estimate {
        self.without_lines.per_100()
    }

    /// The rate that belongs beside `total`. There is none unless all the games have lines.
    pub fn rate_of_all(&self) -> Estimate {
        if self.without_lines.games == 0 { self.rate() } else { Estimate::default() }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Figures {
    accuracy: Rate,
    undecided_accuracy: Rate,
    pub blunders: Cards,
    pub big_mistakes: Cards,
    pub evals: GamesByAnalysis,
}

impl Figures {
    pub(super) fn add(&mut self, game: &Played, counts: Counts) {
        if counts.moves > 0 {
            self.accuracy.add(counts.accuracy, counts.moves.into());
            self.undecided_accuracy.add(counts.undecided_accuracy, counts.undecided_moves.into());
            self.blunders.add(game, counts.blunders, counts.moves);
            self.big_mistakes.add(game, counts.big_mistakes, counts.moves);
            *self.evals.entry(game.side.analysis.clone()).or_default() += 1;
        }
    }

    /// The games that have a move in the row.
    pub fn games(&self) -> u64 {
        self.accuracy.games
    }

    pub fn moves(&self) -> u64 {
        self.accuracy.base as u64
    }

    /// The mean of the moves' accuracies, in all games. The formula for a whole game would favour
    /// the rows that have few moves per game.
    pub fn accuracy(&self) -> Estimate {
        self.accuracy.percent()
    }

    /// The mean accuracy of the moves in undecided positions. Nearly every move is accurate once a
    /// game is decided.
    pub fn undecided_accuracy(&self) -> Estimate {
        self.undecided_accuracy.percent()
    }
}
