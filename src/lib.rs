//! Batch chess analysis: PGN in, Stockfish evals in Parquet, Blunders and Tactics tabs out.
//!
//! The `koga` command runs that pipeline. This library is its last stage for one game: [`classify`]
//! takes a [`Game`], an [`Eval`] for each position and the [`Rules`], and needs no engine or file.
//!
//! ```
//! use koga::{Eval, Game, Rules};
//!
//! let game = Game::from_pgn(
//!     r#"[FEN "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 b - - 0 24"]
//!
//!     24... h6 25. Nc7+ *"#,
//! )?;
//! // The start, and the position after each move. Scores are from White's side.
//! let evals = [
//!     Eval::cp(-350).with_line("a8d8 d5e3 d8d2 b2b3"),
//!     Eval::cp(40).with_line("d5c7 e8d7 c7a8 d7c6"),
//!     Eval::cp(40).with_line("e8d7 c7a8 d7c6 g1f1"),
//! ];
//! let moves = koga::classify(&game, &evals, &Rules::default())?.moves;
//!
//! assert_eq!((moves[0].mark, moves[0].rule), (Some("blunder"), Some("R3")));
//! let card = &moves[0].cards[0];
//! assert_eq!((card.tab, card.motif), ("blunders", Some("fork")));
//! assert!(card.sentence.contains("Nc7+, which forks king and rook"));
//! assert_eq!(moves[1].mark, Some("best"));
//! # Ok::<(), koga::Error>(())
//! ```
//!
//! For a game that brings its evals from Lichess, pass [`Game::evals`].
//!
//! The default feature `cli` builds the command. With `default-features = false` all of this library
//! remains, and the crates for the engine, the dataset and the server are not built.

#![warn(missing_docs)]
// The modules that the library shares with the command also hold what only the command uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod analysis;
mod api;
mod chess;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod engine;
#[cfg(feature = "cli")]
mod filter;
#[cfg(feature = "cli")]
mod http;
mod ingest;
mod judge;
mod marks;
#[cfg(feature = "cli")]
mod pages;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod sha256;
#[cfg(feature = "cli")]
mod stages;
#[cfg(feature = "cli")]
mod store;
mod tabs;
mod tactics;
#[cfg(feature = "cli")]
mod tagger;
#[cfg(feature = "cli")]
mod user_input;
#[cfg(feature = "cli")]
mod web;
mod words;

/// Runs the example of the manual as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

pub use api::{Card, Classification, Error, Eval, Game, Motif, Rules, Verdict, classify, motifs};
/// The `koga` command, for its binary and its Python package alone. It is no part of the library's stable surface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{main, main_with};
