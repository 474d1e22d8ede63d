//! Marks, accuracy and ACPL, as Lichess computes them. Pure.

mod accuracy;
mod mark;

pub use accuracy::{Accuracy, accuracy};
pub use mark::{Mark, MarkRules, STANDARD_START};
