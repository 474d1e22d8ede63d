//! Why a line wins material, in the words of a coach.

mod capture;
mod card_words;
mod explain;
mod first_move;
mod kind;
mod motif;
mod threat;

pub(super) use capture::{MORE_FALLS, beyond_the_capture, left_capture, missed_capture};
pub(super) use card_words::CardWords;
pub(super) use explain::explain;
pub use kind::Cause;
pub(super) use motif::motif_words;
