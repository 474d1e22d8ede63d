//! The ideas that every motif is defined in.

mod combination;
mod mating_net;
mod minor_gains;
mod outcome;
mod rays;
mod reading;
mod step;
mod threat;

pub use crate::chess::{Exchange, exchange_gain};
pub use combination::Combination;
pub use mating_net::MatingNet;
pub use outcome::MotifOutcome;
pub use rays::{Lineup, is_exposed, is_unguarded, lineups, mates_on, pieces_on, sliders, value};
pub use reading::Reading;
pub use step::LineStep;
pub use threat::Threat;
