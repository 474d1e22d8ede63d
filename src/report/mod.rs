//! Questions to a dataset, and their answers as text and as JSON.

mod board;
mod cards;
mod coverage;
mod diff;
mod diff_output;
mod explain;
mod mix;
mod players;
mod review;
mod status;
mod table;

pub use cards::{CardFilter, CardList, CardOrder};
pub use coverage::Coverage;
pub use diff::Diff;
pub use explain::Explanation;
pub use mix::Mix;
pub use players::{PlayerList, UnknownPlayer, find_player, without_games};
pub use review::{GameReview, NotFound};
pub use status::{AnalysisEntry, Pace, Searched, Status};
