//! Flags in, one call, exit code out. One file a command.

mod analyze;
mod cards;
mod choice;
mod classify;
mod compact;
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
mod remove;
mod review;
mod roster;
mod run;
mod selection;
mod status;
mod verify;

pub use entry::main;
