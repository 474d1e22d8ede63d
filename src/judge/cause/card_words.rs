//! The part of a card's sentence that gives a cause, with what the card stores about it.

use super::Cause;
use crate::judge::material_won::MaterialWon;
use crate::tactics::Motif;

/// Why a line wins, and what.
#[derive(Debug, Clone)]
pub struct CardWords<'a> {
    pub cause: Option<Cause>,
    pub motif: Option<&'a Motif>,
    /// The points of the material that `text` names.
    pub points: Option<i32>,
    pub text: String,
}

impl CardWords<'_> {
    pub fn of(cause: Cause, won: &MaterialWon, text: String) -> Self {
        CardWords { cause: Some(cause), motif: None, points: Some(won.points), text }
    }

    /// Words that name no amount of material.
    pub fn vague(cause: Cause, text: String) -> Self {
        CardWords { cause: Some(cause), motif: None, points: None, text }
    }

    /// The same words, after `verb`.
    pub fn after(self, verb: &str) -> Self {
        CardWords { text: format!("{verb} {}", self.text), ..self }
    }
}
