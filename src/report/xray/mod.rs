//! A player's X-ray report: a file for each question that it answers, and for each form that it takes.

mod chances;
mod clock;
mod comparison;
mod contrast;
mod conversion;
mod evals;
mod figures;
mod group;
mod habit;
mod habits;
mod json;
mod move_list;
mod openings;
mod own_game;
mod peers;
mod played;
mod repeated_errors;
mod report;
mod slice;
mod tables_text;
mod text;
mod topic;
mod trend;
mod turning_points;

pub use figures::Figures;
pub use group::Group;
pub use habit::Habit;
pub use habits::HabitCards;
pub use move_list::{ListedMove, MoveList};
pub(super) use peers::{PeerFigures, PeerSide};
pub use played::TimePressure;
pub use repeated_errors::RepeatedError;
pub use report::XRay;
pub use slice::Slice;
pub use trend::{Direction, Trend, TrendPoint};
