//! Downloads the games of users of Lichess and chess.com into the dataset.

mod download;
mod job;

pub use download::{Fetched, Reach};
pub use job::{Plan, fetch};
