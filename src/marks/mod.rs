//! Marks, accuracy and ACPL, as Lichess computes them. Pure.

mod accuracy;
mod mark;
mod own_moves;

pub use accuracy::{Accuracy, Blend, accuracy, move_accuracy, weighed_moves};
pub use mark::{Mark, MarkRules, STANDARD_START};
pub use own_moves::own_moves;
