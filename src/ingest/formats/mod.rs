//! Each format's way from an unpacked stream to records.
//!
//! A game that is not PGN is transcribed into it, with no move replayed. So one reader gives every
//! game its header, its id and its evals, and a game is the same in every format.

mod chesscom;
mod json;
mod json_object;
mod json_split;
mod lichess;
mod parquet;
mod parquet_column;
mod parquet_pages;
mod pgn;
mod transcript;

pub use json::{JsonGames, is_empty_json, is_json};
pub use parquet::ParquetGames;
pub use pgn::PgnGames;
