//! Where each user's last fetch ended: a JSON file for each user of each site.

use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::chess::NameSet;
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

    /// Makes the next fetch of these users their first. Returns how many cursors
    /// there were. Call it before their games are removed, with other writers shut out.
    pub fn forget(&self, users: &NameSet) -> Result<usize> {
        let mut forgotten = 0;
        for site in file::names_in(&self.folder())? {
            let folder = self.folder().join(&site);
            for name in file::names_in(&folder)? {
                if users.contains(site.parse().ok(), name.strip_suffix(".json")) {
                    file::remove(&folder.join(name))?;
                    forgotten += 1;
                }
            }
        }
        Ok(forgotten)
    }

    pub(in crate::store) fn folder(&self) -> PathBuf {
        self.0.root.work("cursors")
    }

    fn file(&self, site: &str, handle: &str) -> PathBuf {
        self.folder().join(site).join(format!("{handle}.json"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_is_forgotten_on_every_site_and_alone() {
        let dir = tempfile::tempdir().unwrap();
        let dataset = crate::store::open_or_create(dir.path()).unwrap();
        let ann: NameSet = ["Ann"].into_iter().collect();
        assert_eq!(Cursors(&dataset).forget(&ann).unwrap(), 0);
        let users = [("lichess", "ann"), ("chesscom", "ann"), ("lichess", "anna")];
        for (site, handle) in users {
            Cursors(&dataset).save(site, handle, &7).unwrap();
        }
        assert_eq!(Cursors(&dataset).forget(&ann).unwrap(), 2);
        let left = users.map(|(site, handle)| Cursors(&dataset).read::<u8>(site, handle).unwrap());
        assert_eq!(left, [None, None, Some(7)]);
    }
}
