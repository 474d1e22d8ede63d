//! A game's time control, speed and clocks, in whatever units its file wrote them.

mod correspondence;
mod period;
mod settle;
mod units;

pub use settle::{TimeDoubt, settle, settle_stored};
pub use units::EARLY_CLOCKS;
