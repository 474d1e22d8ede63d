//! The summary in the footer of a run's file: what it was made from, and its counts.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::inputs::Inputs;
use super::rows::SideRow;
use super::tally::Tally;
use crate::store::disk::footer::Footer;
use crate::store::disk::reader::Reader;
use crate::store::disk::root::Root;
use crate::store::disk::row::Row;
use crate::store::error::{Result, damaged};
use crate::store::tables::of_games::{GameIds, rewrite_without};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RunNote {
    /// A hash of the revisions of the files that the batch was classified from.
    pub inputs: String,
    /// The counts of the batch. They are read only from the note of `sides`.
    pub tally: Tally,
    /// The revisions themselves. The batch has all their games only if `inputs` is their hash.
    #[serde(default)]
    pub revisions: Option<Inputs>,
    /// The file's rows in each section of the batch. Empty if the file is not divided so.
    #[serde(default)]
    pub section_rows: Vec<u64>,
}

impl RunNote {
    pub fn read(path: &Path) -> Result<Option<RunNote>> {
        Footer::read(path)?.map(|footer| RunNote::parse(&footer.note, path)).transpose()
    }

    pub fn parse(text: &str, path: &Path) -> Result<RunNote> {
        serde_json::from_str(text).map_err(|error| damaged(path, error))
    }

    /// The text for a file with these sections.
    pub fn text_with(&self, section_rows: Vec<u64>) -> String {
        RunNote { section_rows, ..self.clone() }.text()
    }

    /// The text for the file once a removal has changed its rows. The batch then does not match its
    /// inputs, and its files disagree until all are rewritten.
    pub fn after_removal(self, tally: Tally) -> String {
        RunNote { inputs: self.inputs + "-", tally, ..RunNote::default() }.text()
    }

    fn text(&self) -> String {
        serde_json::json!(self).to_string()
    }
}

/// Takes some games out of a run's file.
pub fn drop_games<R: Row>(root: &Root, path: &Path, ids: &GameIds) -> Result<()> {
    drop_and_note::<R>(root, path, ids, Tally::default())
}

/// Takes some games out of a run's `sides` file, whose note then counts what is left.
pub fn drop_sides(root: &Root, path: &Path, ids: &GameIds) -> Result<()> {
    let mut tally = Tally::default();
    for side in Reader::<SideRow>::open(path)? {
        Some(side?).filter(|side| !ids.contains(&side.game_id)).inspect(|side| tally.count(side));
    }
    drop_and_note::<SideRow>(root, path, ids, tally)
}

fn drop_and_note<R: Row>(root: &Root, path: &Path, ids: &GameIds, tally: Tally) -> Result<()> {
    rewrite_without::<R>(root, path, ids, |old| Ok(RunNote::parse(old, path)?.after_removal(tally)))
}
