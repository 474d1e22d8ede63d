//! Finds a UCI engine, runs it as a child process, and checks what it answers.

mod answer;
mod budget;
mod build;
mod error;
pub mod install;
mod locate;
mod multi_pv;
mod options;
mod output;
mod process;
mod proof;
mod remarks;
mod settings;
mod slice;
mod spec;
mod tablebases;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod uci;
mod watchdog;

pub use answer::{Answer, Instability};
pub use budget::Budget;
pub use build::Build;
pub use error::{EngineError, Fault};
pub use locate::locate;
pub use multi_pv::Candidates;
pub use proof::Limits;
pub use settings::{EngineOption, EngineSettings};
pub use slice::TimeSlice;
pub use spec::EngineSpec;
pub use tablebases::Tablebases;
pub use uci::Engine;
