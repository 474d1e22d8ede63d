//! What comes of a pattern, and the motif that says so.

use shakmaty::{Role, Square};

use crate::tactics::{Kind, Motif, Payoff, Target};

/// A payoff with its size in points.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Outcome {
    pub payoff: Payoff,
    pub gain: i32,
}

impl Outcome {
    pub const NOTHING: Outcome = Outcome { payoff: Payoff::Nothing, gain: 0 };

    /// A man is taken at `ply`, which is nothing unless `gain` is positive.
    pub fn wins(ply: usize, role: Role, gain: i32) -> Outcome {
        if gain > 0 { Outcome { payoff: Payoff::Wins { ply, role }, gain } } else { Self::NOTHING }
    }

    /// A threat to win `gain`, which is nothing unless that is positive.
    pub fn open(gain: i32) -> Outcome {
        if gain > 0 { Outcome { payoff: Payoff::Open, gain } } else { Self::NOTHING }
    }

    pub fn mates(ply: usize) -> Outcome {
        Outcome { payoff: Payoff::Mates { ply }, gain: 0 }
    }

    pub fn explains(&self) -> bool {
        self.payoff != Payoff::Nothing
    }

    /// The motif with this outcome, which needs no pawn and has no named pattern.
    pub fn motif(self, kind: Kind, depth: u32, actor: Square, targets: Vec<Target>) -> Motif {
        let Outcome { payoff, gain } = self;
        Motif { kind, depth, actor, targets, payoff, gain, needs_pawn: false, pattern: None }
    }
}
