//! Flags in, one call, exit code out. One file a command.

mod analyze;
mod cards;
mod choice;
mod classify;
mod compact;
mod context;
mod destination;
mod diff;
mod entry;
mod explain;
mod export;
mod fetch;
mod flags;
mod import;
mod manual;
mod mix;
mod motifs;
mod players;
mod remove;
mod review;
mod roster;
mod run;
mod selection;
mod serve;
mod span;
mod status;
mod verify;
mod xray;

pub use entry::main;
