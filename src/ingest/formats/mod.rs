//! Each format's way from an unpacked stream to records.
//!
//! A game that is not PGN is transcribed into it, with no move replayed. So one reader gives every
//! game its header, its id and its evals, and a game is the same in every format.

mod chesscom;
mod json;
mod json_object;
mod json_split;
mod lichess;
#[cfg(feature = "cli")]
mod parquet;
#[cfg(feature = "cli")]
mod parquet_row;
mod pgn;
mod text_games;
mod transcript;

#[cfg(feature = "cli")]
pub use parquet::ParquetGames;
pub use text_games::TextGames;
pub use transcript::Transcript;
