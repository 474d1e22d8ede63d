//! How much of a run uses koga's evals and how much Lichess's, and how far the two agree.

mod agreement;
mod mates;
mod overview;
mod scale;
mod shares;
mod spread;

pub use overview::Mix;
