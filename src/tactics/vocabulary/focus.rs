//! Whether a win is what its line is about.

use shakmaty::{Position, Role};

use super::{Aim, Outcome, Reading, Step};
use crate::chess::points;
use crate::tactics::Payoff;

/// How far past the win of a pawn to look for a greater one.
const SEQUEL_PLIES: usize = 4;

impl Reading<'_> {
    /// The outcome of some threats, unless it is a single point that cannot be the story: the line
    /// mates, or only pawns are threatened, without tempo, and the line shows no quiet answer.
    pub(super) fn unless_trifling(&self, step: &Step, aims: &[Aim], outcome: Outcome) -> Outcome {
        let is_guess = || {
            let only_pawns = aims.iter().all(|aim| step.board().pawns().contains(aim.prey));
            only_pawns && !step.has_tempo() && self.is_unanswered(step, outcome)
        };
        let is_trifle = outcome.gain == 1 && (self.mate_in().is_some() || is_guess());
        if is_trifle { Outcome::NOTHING } else { outcome }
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
    use crate::chess::testing::line;
    use crate::tactics::testing::{SETTING, assert_idle, assert_leads};
    use crate::tactics::{Kind, Setting, find};

    #[test]
    fn a_quiet_threat_to_pawns_must_be_seen_through() {
        assert_idle(Kind::Fork, "1r4k1/8/8/8/1P2P3/8/1P5K/8 b", "Rxb4");
        let expected = "a fork of two pawns: b4 > b2 e4, depth 1, open, needs pawn";
        assert_leads("6k1/8/8/8/r3P3/8/1P5K/8 b", "Rb4 Kg3", expected);
    }

    #[test]
    fn a_pawn_is_not_the_point_of_a_line_that_mates() {
        let check = line("3qk3/8/8/4P3/8/8/8/4K3 b", "Qa5+");
        let forks = |mate_in| {
            let found = find(&check, Setting { mate_in, ..SETTING });
            found.iter().any(|m| m.kind == Kind::Fork && m.explains_line())
        };
        assert_eq!([forks(None), forks(Some(8))], [true, false]);
    }
}
