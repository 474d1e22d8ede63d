//! One UCI process, kept alive and honest.

mod answer;
mod budget;
mod build;
mod error;
mod locate;
mod output;
mod process;
mod proof;
mod slice;
#[cfg(test)]
pub mod testing;
mod uci;

pub use answer::{Answer, Unrest};
pub use budget::Budget;
pub use error::{EngineError, Fault};
pub use locate::locate;
pub use proof::Limits;
pub use slice::TimeSlice;
pub use uci::{Engine, EngineSpec};
