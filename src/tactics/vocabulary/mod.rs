//! The ideas that every motif is defined in.

mod chase;
mod combination;
mod exchange;
mod focus;
mod net;
mod outcome;
mod reading;
mod sight;
mod words;

pub use chase::Aim;
pub use combination::Combination;
pub use exchange::{Exchange, exchange_gain};
pub use net::Net;
pub use outcome::Outcome;
pub use reading::{Reading, Step};
pub use sight::{Lineup, is_exposed, is_unguarded, lineups, men, sliders, worth};
pub use words::{list, name};
