//! A player's X-ray report: what to work on, where the blunders fall, and why.

mod advice;
mod chances;
mod contrast;
mod count;
mod evals;
mod figures;
mod json;
mod peers;
mod played;
mod slice;
mod text;
mod topic;
mod trend;

pub use chances::Taken;
pub use count::XRay;
pub use figures::{Cards, Figures};
pub(super) use peers::{PeerFigures, PeerSide};
pub use played::TimePressure;
pub use slice::Slice;
pub use topic::Topic;
pub use trend::Trend;
