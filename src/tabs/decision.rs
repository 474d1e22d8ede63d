//! What the rules decide about a move.

use super::{Facts, Reason, Rule};
use crate::tactics::Motif;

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
