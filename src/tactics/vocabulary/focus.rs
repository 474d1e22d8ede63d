//! Whether a win is what its line is about.

use shakmaty::Role;

use super::{Outcome, Reading, Step};
use crate::chess::points;
use crate::tactics::Payoff;

/// How far past the win of a pawn to look for a greater one.
const SEQUEL_PLIES: usize = 4;

impl Reading<'_> {
    /// The outcome of what `step` sets up, unless it is a pawn picked up in passing: one that falls
    /// later than the next move, or in a line that wins a piece.
    pub fn unless_in_passing(&self, step: &Step, outcome: Outcome) -> Outcome {
        let Payoff::Wins { ply, role: Role::Pawn } = outcome.payoff else { return outcome };
        let sequel = (ply + SEQUEL_PLIES).min(self.line.len());
        let wins_piece = || self.kept(ply).max(self.kept(sequel)) >= points(Role::Knight);
        if ply > step.ply() + 2 || wins_piece() { Outcome::NOTHING } else { outcome }
    }
}
