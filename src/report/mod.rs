//! Questions to a dataset, and their answers as text and as JSON.

mod board;
mod cards;
mod coverage;
mod explain;
mod review;
mod table;

pub use cards::{CardFilter, CardList, CardOrder};
pub use coverage::Coverage;
pub use explain::Explanation;
pub use review::{GameReview, NotFound};
