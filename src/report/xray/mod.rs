//! A player's X-ray report: where the blunders fall, and why.

mod count;
mod output;
mod slice;

pub use count::{Figures, TimePressure, XRay};
pub use slice::Slice;
