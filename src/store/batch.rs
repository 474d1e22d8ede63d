//! A batch is a range of game numbers. Each table has a file for each batch, so a game's number
//! says which file holds it.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::disk::file;
use super::error::Result;

/// Games are numbered as they arrive, and each table has one file for each batch of numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Batch(pub u32);

impl Batch {
    pub(super) const GAMES: i64 = 8192;

    /// A run's files end a row group after each section of this many game numbers, so that a
    /// change to one game leaves the other sections as they are.
    const SECTION_GAMES: i64 = 1024;
    pub const SECTIONS: usize = (Batch::GAMES / Batch::SECTION_GAMES) as usize;

    /// Which section of its batch a game is in.
    pub fn section_of(number: i64) -> usize {
        (number % Batch::GAMES / Batch::SECTION_GAMES) as usize
    }

    pub fn of_game(number: i64) -> Batch {
        Batch((number / Batch::GAMES) as u32)
    }

    pub fn numbers(self) -> Range<i64> {
        i64::from(self.0) * Batch::GAMES..(i64::from(self.0) + 1) * Batch::GAMES
    }

    pub(super) fn file_in(self, folder: &Path) -> PathBuf {
        folder.join(format!("{self}.parquet"))
    }

    /// The batches that have a file or a folder in `folder`.
    pub(super) fn all_in(folder: &Path) -> Result<Vec<Batch>> {
        let mut batches: Vec<Batch> =
            file::names_in(folder)?.iter().filter_map(|name| Batch::of_name(name)).collect();
        batches.sort();
        Ok(batches)
    }

    pub(super) fn of_name(name: &str) -> Option<Batch> {
        let stem = name.strip_suffix(".parquet").unwrap_or(name);
        stem.parse().ok().map(Batch).filter(|batch| batch.to_string() == stem)
    }
}

impl fmt::Display for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:06}", self.0)
    }
}
