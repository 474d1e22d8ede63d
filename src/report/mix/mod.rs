//! What rests on our evals and on Lichess's, and how far the two agree.

mod agreement;
mod mates;
mod overview;
mod shares;
mod spread;

pub use overview::Mix;
