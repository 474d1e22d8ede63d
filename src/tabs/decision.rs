//! What the rules decide about a move.

use strum::{Display, EnumIter, EnumString, IntoStaticStr};

use super::Facts;
use crate::tactics::Motif;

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
)]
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum DropSize {
    Big,
    Small,
}

/// An entry of the Tactics tab.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listing {
    pub motif: Motif,
    /// Whether the motif is the opponent's reply rather than the move that was missed.
    pub punished: bool,
    /// Whether the tab shows it without being asked for deeper tactics.
    pub shown: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Decision {
    pub rule: Option<Rule>,
    pub reason: Option<Reason>,
    pub blunders_tab: bool,
    pub tactic: Option<Listing>,
    /// What the lines showed. They are read only for a drop.
    pub facts: Option<Box<Facts>>,
}

impl Decision {
    /// The entry of the Tactics tab in its default view.
    pub fn shown_tactic(&self) -> Option<&Listing> {
        self.tactic.as_ref().filter(|listing| listing.shown)
    }
}
