//! The causes that a card can give.

use strum::{EnumIter, IntoStaticStr};

use crate::tactics::Kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    #[strum(disabled)]
    Motif(Kind),
    Stalemate,
    Repetition,
    PerpetualCheck,
    /// Too little material is left to mate, or fifty moves have passed.
    DrawByRule,
    /// The moved piece can be taken for nothing.
    HungPiece,
    /// The moved piece can be taken by a cheaper one, or the moved pawn can be taken.
    UnsafeSquare,
    /// The move captures, and loses more on that square.
    MiscountedExchange,
    /// Something was attacked before the move, and still is.
    IgnoredThreat,
    /// The move takes a guard away.
    LeftUnguarded,
    /// The move gets out of an attacker's way.
    OpenedLine,
    MissedRecapture,
    FreePiece,
    /// A capture would have won a pawn, or a piece for a cheaper one.
    MissedCapture,
    /// A piece seems to be guarded, but taking back would cost more.
    FalseGuard,
    MateThreat,
    PassedPawn,
    /// Checks gain the time to take something.
    Checks,
    /// A move threatens material that cannot be saved.
    Threat,
    /// A trade comes first, and then a capture that it has made possible.
    Exchange,
}

impl Cause {
    /// The value of the `cause` column.
    pub fn name(self) -> &'static str {
        if let Cause::Motif(kind) = self { kind.into() } else { self.into() }
    }
}
