//! Leaves out the wins of a pawn that are too uncertain or too small to explain a line.

use shakmaty::{Position, Role};

use super::{LineStep, MotifOutcome, Reading, Threat};
use crate::chess::points;
use crate::tactics::Payoff;

/// How far past the win of a pawn to look for a greater one.
const SEQUEL_PLIES: usize = 4;

impl Reading<'_> {
    /// Returns `outcome`, or nothing if it only guesses that a pawn will be won. That is when only
    /// pawns are threatened, the move is a capture or has no tempo, and the line shows no quiet
    /// reply.
    pub(super) fn unless_guessed(
        &self,
        step: &LineStep,
        threats: &[Threat],
        outcome: MotifOutcome,
    ) -> MotifOutcome {
        let is_guess = outcome.gain == 1
            && self.is_unanswered(step, outcome)
            && threats.iter().all(|threat| step.board().pawns().contains(threat.target))
            && (step.played.is_capture() || !step.has_tempo());
        if is_guess { MotifOutcome::NOTHING } else { outcome }
    }

    /// Whether the threat is still open because the line ends at `step`, or at a check in reply.
    pub fn is_unanswered(&self, step: &LineStep, outcome: MotifOutcome) -> bool {
        outcome.payoff == Payoff::Open && (self.reply(step).is_none() || self.line.end().is_check())
    }

    /// Returns `outcome`, or nothing if it is a pawn won in passing: one that is captured later
    /// than the next move, or in a line that also wins a piece.
    pub fn unless_in_passing(&self, step: &LineStep, outcome: MotifOutcome) -> MotifOutcome {
        let Payoff::Wins { ply, role: Role::Pawn } = outcome.payoff else { return outcome };
        let sequel = (ply + SEQUEL_PLIES).min(self.line.len());
        let wins_piece =
            || self.lasting_gain(ply).max(self.lasting_gain(sequel)) >= points(Role::Knight);
        if ply > step.ply() + 2 || wins_piece() { MotifOutcome::NOTHING } else { outcome }
    }
}

#[cfg(test)]
mod tests {
    use crate::tactics::Kind;
    use crate::tactics::testing::{assert_explains_nothing, assert_leads};

    #[test]
    fn a_threat_to_pawns_in_passing_needs_a_line() {
        assert_explains_nothing(Kind::Fork, "1r4k1/8/8/8/1P2P3/8/1P5K/8 b", "Rxb4");
        assert_explains_nothing(Kind::Fork, "6k1/8/8/8/8/8/3r1rPP/4R1K1 b", "Rxg2+");
        let expected = "fork: b4 > b2 e4, depth 1, open, needs pawn";
        assert_leads("6k1/8/8/8/r3P3/8/1P5K/8 b", "Rb4 Kg3", expected);
    }
}
