//! Flags in, one call, exit code out. One file a command.

mod analyze;
mod cards;
mod classify;
mod context;
mod entry;
mod explain;
mod flags;
mod import;
mod motifs;
mod review;
mod run;

pub use entry::main;
