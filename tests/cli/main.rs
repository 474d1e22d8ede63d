//! Tests of the `koga` binary, with the real Stockfish and with DuckDB as the reader.
#![cfg(test)]

mod analyze;
mod support;
