//! What a pattern achieves in its line: material, mate, an open threat, or nothing.

use shakmaty::{Role, Square};

use crate::tactics::{Kind, Motif, Payoff, Target};

/// A payoff with its size in points.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MotifOutcome {
    pub payoff: Payoff,
    pub gain: i32,
}

impl MotifOutcome {
    pub const NOTHING: MotifOutcome = MotifOutcome { payoff: Payoff::Nothing, gain: 0 };

    /// A piece is captured at `ply`. This is `NOTHING` unless `gain` is positive.
    pub fn wins(ply: usize, role: Role, gain: i32) -> MotifOutcome {
        if gain > 0 {
            MotifOutcome { payoff: Payoff::Wins { ply, role }, gain }
        } else {
            Self::NOTHING
        }
    }

    /// A threat to win `gain` points. This is `NOTHING` unless `gain` is positive.
    pub fn open(gain: i32) -> MotifOutcome {
        if gain > 0 { MotifOutcome { payoff: Payoff::Open, gain } } else { Self::NOTHING }
    }

    pub fn mates(ply: usize) -> MotifOutcome {
        MotifOutcome { payoff: Payoff::Mates { ply }, gain: 0 }
    }

    pub fn explains(&self) -> bool {
        self.payoff != Payoff::Nothing
    }

    /// Makes a motif with this outcome, with `needs_pawn` false and no named mate.
    pub fn motif(self, kind: Kind, depth: u32, actor: Square, targets: Vec<Target>) -> Motif {
        let MotifOutcome { payoff, gain } = self;
        Motif { kind, depth, actor, targets, payoff, gain, needs_pawn: false, pattern: None }
    }
}
