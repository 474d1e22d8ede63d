//! Remembers which file of an archive each new game came from, so that the games of a damaged file
//! can be taken back.

use std::sync::Arc;

/// The name of a part, as its records and errors give it.
pub type Part = Arc<str>;

/// The parts in the order of their games' numbers, each with the first number of a stretch.
#[derive(Clone, Default)]
pub struct Parts(Vec<(i64, Part)>);

impl Parts {
    /// Numbers must rise from call to call.
    pub fn note(&mut self, number: i64, part: &Part) {
        if self.0.last().is_none_or(|(_, last)| last != part) {
            self.0.push((number, part.clone()));
        }
    }

    /// `None` for a game from before this input.
    pub fn of(&self, number: i64) -> Option<&str> {
        let after = self.0.partition_point(|(first, _)| *first <= number);
        Some(&self.0[after.checked_sub(1)?].1)
    }
}
