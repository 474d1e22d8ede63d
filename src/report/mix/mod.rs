//! How much of a run uses koga's evals and how much Lichess's, and how far the two agree.

mod agreement;
mod card_rates;
mod mates;
mod movement;
mod overview;
mod scale;
mod shares;
mod spread;

pub use movement::{Movement, NightMix};
pub use overview::Mix;
