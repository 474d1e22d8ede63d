//! Flags in, one call, exit code out. One file a command.

mod analyze;
mod cards;
mod choice;
mod classify;
mod context;
mod diff;
mod entry;
mod explain;
mod fetch;
mod flags;
mod import;
mod mix;
mod motifs;
mod players;
mod review;
mod roster;
mod run;
mod selection;
mod status;

pub use entry::main;
