//! Tests of the `koga` binary, with the real Stockfish and with DuckDB as the reader.
#![cfg(test)]

mod analyze;
mod backlog;
mod cards;
mod choosing;
mod copies;
mod diff;
mod engine_install;
mod engines;
mod errors;
mod examples;
mod export;
mod faults;
mod fetch;
mod filters;
mod format;
mod import;
mod library;
mod lines;
mod manual;
mod migrate;
mod mix;
mod motifs;
mod nightly;
mod players;
mod recipes;
mod remove;
mod reports;
mod research;
mod run;
mod shards;
mod support;
mod tables;
mod verdicts;
mod verify;
mod xray;
