//! Batch chess analysis: PGN in, Stockfish evals in Parquet, Blunders and Tactics tabs out.

mod analysis;
mod chess;
mod cli;
mod engine;
mod ingest;
mod judge;
mod report;
mod review;
mod stages;
mod store;
mod tabs;
mod tactics;
mod words;

#[doc(hidden)]
pub use cli::main;
