//! Why a line wins material, in the words of a coach.

mod capture;
mod explain;
mod kind;
mod motif;
mod threat;

pub(super) use capture::{left_capture, missed_capture};
pub(super) use explain::{CardWords, explain};
pub use kind::Cause;
pub(super) use motif::motif_words;
