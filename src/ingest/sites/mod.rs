//! Lichess and chess.com: what to ask each for, and how.
//!
//! Nothing here reads a game's moves or touches the dataset. A fetch gives [`GameChunk`]s of the
//! site's own JSON, each with the [`Cursor`] to save once its games are stored.

mod account;
mod chesscom;
mod client;
mod cursor;
mod error;
mod event;
mod fetch;
mod lichess;
mod lichess_export;
mod turns;

pub use crate::chess::Site;
pub use account::Account;
pub use client::{Client, Requests, Token};
pub use cursor::Cursor;
pub use error::FetchError;
pub use event::{FetchEvent, GameChunk, NewestGames};
pub use fetch::{fetch_new_games, fetch_newest_games};
pub use turns::{Turn, Turns};
