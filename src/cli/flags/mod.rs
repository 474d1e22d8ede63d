//! The groups of flags that several commands share, and the readers of their values.

pub mod card_filter;
pub mod choice;
mod empty;
pub mod engine;
pub mod import_filter;
pub mod named_games;
pub mod players;
pub mod report_filter;
pub mod roster;
pub mod sites;
mod values;

pub use empty::refuse_empty_values;
pub use values::{duration, one_of, read_text};

pub use crate::user_input::{clock, date, game_id, move_address};
