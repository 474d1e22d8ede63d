//! The ideas that every motif is defined in.

mod chase;
mod combination;
mod exchange;
mod focus;
mod net;
mod outcome;
mod reading;
mod sight;
mod step;
mod words;

pub use chase::Aim;
pub use combination::Combination;
pub use exchange::{Exchange, exchange_gain};
pub use net::Net;
pub use outcome::Outcome;
pub use reading::Reading;
pub use sight::{Lineup, is_exposed, is_unguarded, lineups, mates_on, men, sliders, worth};
pub use step::Step;
pub use words::{list, name};
