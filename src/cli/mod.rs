//! The command line: it reads the flags, makes one call and returns an exit code.

mod commands;
mod context;
mod destination;
mod entry;
mod flags;
mod logging;
mod overwrite;
#[cfg(test)]
mod reference;
mod whole_file;

pub use entry::{main, main_with};
