//! A game's time control, speed and clocks, in whatever units its file wrote them.

mod correspondence;
mod elapsed;
mod period;
mod settle;
mod units;

pub use elapsed::fill_clocks;
pub use settle::{TimeDoubt, settle, settle_stored};
pub use units::{ClockForm, EARLY_CLOCKS};
