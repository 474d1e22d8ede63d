//! The files that a copy of a dataset takes, and those that it leaves.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::store::disk::file;
use crate::store::disk::root::Root;
use crate::store::error::{At, Result, StoreError};
use crate::store::layout::{self, SNAPSHOT_CARD, SNAPSHOT_RECORD};

/// The most parts that the path of a file of koga's has. It ends a circle of links.
const DEEPEST: usize = 6;
/// The parts of `work/` that only a running command, or the dataset's keeper, has use for.
const NOT_LISTED: [&str; 6] = ["feed-key", "locks", "migration", "scratch", "set-aside", "staged"];

/// Each file by its path within the dataset, with its inode, its length and when it was written.
pub type FileVersions = BTreeMap<PathBuf, (u64, u64, i64, i64)>;

/// What becomes of symbolic links.
#[derive(Clone, Copy, PartialEq)]
pub enum Links {
    Follow,
    /// One in the place of a file or a folder of koga's is an error.
    LeaveOut,
}

#[derive(Default)]
pub struct Listing {
    pub files: FileVersions,
    /// The files and folders that are not koga's.
    pub foreign: Vec<PathBuf>,
}

impl Listing {
    pub fn of(root: &Root, links: Links) -> Result<Listing> {
        let mut listing = Listing::default();
        listing.add_folder(root, root.path(), links)?;
        listing.foreign.sort();
        root.check_in_place()?;
        Ok(listing)
    }

    fn add_folder(&mut self, root: &Root, folder: &Path, links: Links) -> Result<()> {
        for entry in file::if_exists(fs::read_dir(folder), folder)?.into_iter().flatten() {
            let path = entry.at(folder)?.path();
            let within = root.within(&path).to_owned();
            if NOT_LISTED.iter().any(|name| path == root.work(name))
                || [SNAPSHOT_RECORD, SNAPSHOT_CARD].iter().any(|name| within == **name)
                || within.starts_with("work/logs") && within.extension() == Some("claim".as_ref())
            {
                continue;
            }
            if !layout::is_reserved(&within) {
                self.foreign.push(within);
                continue;
            }
            let found = match links {
                Links::Follow => fs::metadata(&path),
                Links::LeaveOut => fs::symlink_metadata(&path),
            };
            let Some(found) = file::if_exists(found, &path)? else { continue };
            let depth = within.iter().count();
            if found.is_symlink() && (depth == 1 || layout::is_kept(&within)) {
                return Err(StoreError::Linked(path));
            } else if found.is_dir() && depth < DEEPEST {
                self.add_folder(root, &path, links)?;
            } else if !found.is_file() || !layout::is_kept(&within) {
                self.foreign.push(within);
            } else if within.starts_with("work/logs") {
                // A log only grows, and any beginning of it is a valid log.
                self.files.insert(within, (found.ino(), 0, 0, 0));
            } else {
                let version = (found.ino(), found.len(), found.mtime(), found.mtime_nsec());
                self.files.insert(within, version);
            }
        }
        Ok(())
    }
}
