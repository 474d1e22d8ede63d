//! The commands, one to a file.

pub mod analyze;
pub mod cards;
pub mod classify;
pub mod compact;
pub mod diff;
pub mod engine;
mod engine_install;
pub mod explain;
pub mod export;
pub mod fetch;
pub mod import;
pub mod manual;
pub mod migrate;
pub mod mix;
pub mod motifs;
pub mod players;
pub mod remove;
pub mod review;
pub mod run;
pub mod serve;
pub mod snapshot;
pub mod status;
pub mod verify;
pub mod xray;
