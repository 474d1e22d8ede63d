//! The one place where a card's facts become words.

mod causes;
mod pieces;
mod remark;
mod sentence;

pub use pieces::material;
pub use remark::Remark;
pub use sentence::Sentence;
