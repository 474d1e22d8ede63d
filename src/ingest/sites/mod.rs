//! Lichess and chess.com: what to ask each for, and how. docs/fetch.md gives the rules.
//!
//! Nothing here reads a game's moves or touches the dataset. A fetch gives [`Parcel`]s of the
//! site's own JSON, each with the [`Cursor`] that holds once its games are stored.

mod account;
mod chesscom;
mod client;
mod cursor;
mod fetch;
mod lichess;
mod news;
mod trouble;

pub use account::{Account, Site};
pub use client::{Client, Token};
pub use cursor::Cursor;
pub use fetch::fetch_new_games;
pub use news::{News, Parcel};
pub use trouble::Trouble;
