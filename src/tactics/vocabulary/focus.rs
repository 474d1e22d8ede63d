//! Whether a win is what its line is about.

use shakmaty::{Position, Role};

use super::{Aim, Outcome, Reading, Step};
use crate::chess::points;
use crate::tactics::Payoff;

/// How far past the win of a pawn to look for a greater one.
const SEQUEL_PLIES: usize = 4;

impl Reading<'_> {
    /// The outcome of some threats, unless it is a guess at a pawn: only pawns are threatened, by a
    /// capture or without tempo, and the line shows no quiet answer.
    pub(super) fn unless_guessed(&self, step: &Step, aims: &[Aim], outcome: Outcome) -> Outcome {
        let is_guess = outcome.gain == 1
            && self.is_unanswered(step, outcome)
            && aims.iter().all(|aim| step.board().pawns().contains(aim.prey))
            && (step.played.is_capture() || !step.has_tempo());
        if is_guess { Outcome::NOTHING } else { outcome }
    }

    /// Whether the line stops at `step`, or at a check in answer to it, before its threat pays.
    pub fn is_unanswered(&self, step: &Step, outcome: Outcome) -> bool {
        outcome.payoff == Payoff::Open && (self.reply(step).is_none() || self.line.end().is_check())
    }

    /// The outcome of what `step` sets up, unless it is a pawn picked up in passing: one that falls
    /// later than the next move, or in a line that wins a piece.
    pub fn unless_in_passing(&self, step: &Step, outcome: Outcome) -> Outcome {
        let Payoff::Wins { ply, role: Role::Pawn } = outcome.payoff else { return outcome };
        let sequel = (ply + SEQUEL_PLIES).min(self.line.len());
        let wins_piece = || self.kept(ply).max(self.kept(sequel)) >= points(Role::Knight);
        if ply > step.ply() + 2 || wins_piece() { Outcome::NOTHING } else { outcome }
    }
}

#[cfg(test)]
mod tests {
    use crate::tactics::Kind;
    use crate::tactics::testing::{assert_idle, assert_leads};

    #[test]
    fn a_threat_to_pawns_in_passing_needs_a_line() {
        assert_idle(Kind::Fork, "1r4k1/8/8/8/1P2P3/8/1P5K/8 b", "Rxb4");
        assert_idle(Kind::Fork, "6k1/8/8/8/8/8/3r1rPP/4R1K1 b", "Rxg2+");
        let expected = "a fork of two pawns: b4 > b2 e4, depth 1, open, needs pawn";
        assert_leads("6k1/8/8/8/r3P3/8/1P5K/8 b", "Rb4 Kg3", expected);
    }
}
