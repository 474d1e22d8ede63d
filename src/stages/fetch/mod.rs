//! Downloads the games of users of Lichess and chess.com into the dataset.

mod download;
mod job;
mod newest;
mod session;

pub use download::{Fetched, Reach};
pub use job::{Plan, fetch};
pub use newest::fetch_newest;
