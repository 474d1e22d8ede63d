//! The one place where a card's facts become words.

mod causes;
mod pieces;
mod sentence;

pub use pieces::material;
pub use sentence::{Sentence, clock_text};
