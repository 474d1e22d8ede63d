//! Where each user's last fetch ended: a JSON file for each user of each site.

use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;
use strum::IntoEnumIterator;

use crate::chess::{NameSet, Site};
use crate::store::Dataset;
use crate::store::disk::file;
use crate::store::error::Result;

/// The cursors of a dataset.
pub struct Cursors<'a>(pub &'a Dataset);

impl Cursors<'_> {
    /// `site` and `handle` must be safe as names of files.
    pub fn read<C: DeserializeOwned>(&self, site: &str, handle: &str) -> Result<Option<C>> {
        file::read_json(&self.file(site, handle))
    }

    /// Call this only after the games that the cursor has passed are committed.
    pub fn save(&self, site: &str, handle: &str, cursor: &impl Serialize) -> Result<()> {
        self.0.root.write_json(&self.file(site, handle), cursor)
    }

    /// The files of some players' cursors.
    pub(in crate::store) fn files_of(&self, players: &NameSet) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for site in Site::iter() {
            let folder = self.folder().join(site.to_string());
            let names = file::names_in(&folder)?.into_iter();
            let own = names.filter(|name| players.contains(Some(site), name.strip_suffix(".json")));
            files.extend(own.map(|name| folder.join(name)));
        }
        Ok(files)
    }

    pub(in crate::store) fn folder(&self) -> PathBuf {
        self.0.root.work("cursors")
    }

    fn file(&self, site: &str, handle: &str) -> PathBuf {
        self.folder().join(site).join(format!("{handle}.json"))
    }
}
