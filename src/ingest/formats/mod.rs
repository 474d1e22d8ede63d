//! The readers that turn an unpacked stream into records, one for each format.
//!
//! A game in another format is converted to PGN, without replaying its moves. The PGN reader then
//! gives every game its header, id and evals, so a game is the same in every format.

mod chesscom;
mod foreign;
mod json;
mod json_object;
mod json_split;
mod lichess;
#[cfg(feature = "cli")]
mod parquet;
#[cfg(feature = "cli")]
mod parquet_row;
mod pgn;
mod pgn_builder;
mod text_games;

#[cfg(feature = "cli")]
pub use parquet::ParquetGames;
pub use pgn_builder::PgnBuilder;
pub use text_games::TextGames;
