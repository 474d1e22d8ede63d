//! Batch chess analysis.

mod analysis;
mod chess;
mod engine;
mod ingest;
mod review;
mod tactics;
