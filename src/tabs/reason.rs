//! The names of the rules, and of their branches.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

/// The rule that decided a move.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumIter,
    EnumString,
    IntoStaticStr,
)]
#[strum(ascii_case_insensitive)]
pub enum Rule {
    /// The game or the move is out of scope.
    R1,
    /// The position was already lost.
    R2,
    /// A big drop with a concrete reason.
    R3,
    /// A big drop without one.
    R4,
    /// A small drop.
    R5,
    /// A small drop that misses a short mate.
    R6,
    /// A small drop that leaves the player still winning.
    R7,
    /// A small drop that misses a tactic worth one pawn.
    R8,
    /// A small drop where the best move's motif wins nothing.
    T8,
}

/// Which branch of its rule a move took.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumIter,
    EnumString,
    IntoStaticStr,
    Serialize,
    Deserialize,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[allow(clippy::enum_variant_names, reason = "the names are those of the `reason` column")]
pub enum Reason {
    Casual,
    Speed,
    Variant,
    NoEval,
    WalkedIntoMate,
    Stalemate,
    MissedMate,
    HungPiece,
    LostMaterial,
    MissedRecapture,
    FreePiece,
    MissedTactic,
    StillWinning,
    LostItToo,
    NoConcreteReason,
    NoLine,
    BoardSignal,
}
