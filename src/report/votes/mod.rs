//! People's votes on cards: the sheet that asks for them, and two runs scored against them.

mod file;
mod output;
mod score;
mod sheet;

pub use file::{Votes, VotesError};
pub use score::VoteScores;
pub use sheet::VoteSheet;
