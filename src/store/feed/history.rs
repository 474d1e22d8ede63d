//! The feed's notes on the earlier revisions of one batch's file of cards.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::contents::{ChangeKind, Contents, contents_of, differences, group_hashes};
use super::sealing::{Seal, is_sealed};
use crate::store::disk::footer::Footer;
use crate::store::disk::reader::LoadedFile;
use crate::store::disk::root::Root;
use crate::store::disk::row::row;
use crate::store::disk::splice::Splicer;
use crate::store::disk::writer::Writer;
use crate::store::error::{Result, unless_damaged};

row! {
    /// A card that differs from the revision before.
    struct Entry {
        pub card_id: CompactString,
        /// An index into the note's `revisions`. The entries are in this order.
        pub revision: i64,
        /// Null for a card that has gone.
        pub hash: Option<i64>,
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Note {
    revisions: Vec<String>,
    /// The hashes of the row groups of the last revision.
    groups: Vec<u64>,
}

pub struct History {
    path: PathBuf,
    file: Option<LoadedFile>,
    note: Note,
    entries: Vec<Entry>,
    /// The sealed form of each id that the file has so. `entries` has these ids in the clear.
    sealed: HashMap<CompactString, CompactString>,
    /// What the last revision holds.
    last: Contents,
}

impl History {
    /// A history that is missing or damaged knows no revision, and is begun anew.
    pub fn read(path: PathBuf, key: &Path) -> Result<History> {
        let read = || {
            let Some(file) = LoadedFile::checked(&path)? else { return Ok(None) };
            let all = file.only_groups(0..file.metadata().num_row_groups());
            let entries: Vec<Entry> = all.rows()?.collect::<Result<_>>()?;
            let note = serde_json::from_str::<Note>(&file.footer.note).ok();
            Ok(note.map(|note| (Some(file), note, entries)))
        };
        let (file, note, mut entries) = unless_damaged(read())?.flatten().unwrap_or_default();
        let mut sealed = HashMap::new();
        if entries.iter().any(|entry| is_sealed(&entry.card_id))
            && let Some(seal) = Seal::read(key)?
        {
            for entry in &mut entries {
                if let Some(id) = seal.open(&entry.card_id) {
                    sealed.insert(id.clone(), std::mem::replace(&mut entry.card_id, id));
                }
            }
        }
        Ok(History { path, file, note, sealed, last: replay(&entries), entries })
    }

    /// Whether the history at `path` knows a revision. Only its footer is read.
    pub fn knows(path: &Path, revision: &str) -> Result<bool> {
        let footer = unless_damaged(Footer::read(path))?.flatten();
        let note = footer.and_then(|footer| serde_json::from_str::<Note>(&footer.note).ok());
        Ok(note.is_some_and(|note| note.revisions.iter().any(|own| own == revision)))
    }

    /// What the batch held at a revision, if that is known. Without a file it held nothing.
    pub fn at(&self, revision: Option<&str>) -> Option<Contents> {
        let Some(revision) = revision else { return Some(Contents::new()) };
        let index = self.note.revisions.iter().position(|own| own == revision)?;
        let end = self.entries.partition_point(|entry| entry.revision <= index as i64);
        let contents = if end == self.entries.len() {
            self.last.clone()
        } else {
            replay(&self.entries[..end])
        };
        // Without the key, a revision that held a removed game's card is as good as unknown.
        (!contents.keys().any(|id| is_sealed(id))).then_some(contents)
    }

    /// What a file of the batch holds, whether or not the history knows it.
    pub fn contents_of(&self, cards: &LoadedFile) -> Result<Contents> {
        let known = self.at(Some(&cards.footer.revision));
        known.map_or_else(|| contents_of(cards, &self.last, &self.note.groups), Ok)
    }

    /// Adds the revision of the file `cards`, which holds `contents`, unless it is known.
    pub fn add(mut self, root: &Root, cards: &LoadedFile, contents: &Contents) -> Result<()> {
        if self.note.revisions.contains(&cards.footer.revision) {
            return Ok(());
        }
        let revision = self.note.revisions.len() as i64;
        let entry = |(kind, id): (ChangeKind, &CompactString)| Entry {
            card_id: self
                .sealed
                .get(id)
                .filter(|_| kind == ChangeKind::Removed)
                .unwrap_or(id)
                .clone(),
            revision,
            hash: (kind != ChangeKind::Removed).then(|| contents[id]),
        };
        let mut new: Vec<Entry> = differences(&self.last, contents).map(entry).collect();
        new.sort_unstable_by(|a, b| a.card_id.cmp(&b.card_id));
        self.note.revisions.push(cards.footer.revision.clone());
        self.note.groups = group_hashes(cards);
        let (note, old_rows) = (json!(self.note).to_string(), [self.entries.len() as u64]);
        let splicer =
            self.file.take().map(|file| Splicer::new(root, file, &old_rows)).transpose()?;
        if let Some(mut splicer) = splicer.flatten() {
            splicer.keep_section()?;
            splicer.replace_section(&new)?;
            return splicer.commit(|_| note);
        }
        self.entries.extend(new);
        self.write(root)
    }

    /// Encrypts the ids of the cards whose game `is_removed`.
    pub fn seal(
        mut self,
        root: &Root,
        key: &Path,
        is_removed: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let ids = self.entries.iter().map(|entry| &entry.card_id);
        let ids = Vec::from_iter(ids.filter(|id| !is_sealed(id) && is_removed(id)));
        if ids.is_empty() {
            return Ok(());
        }
        let seal = Seal::read_or_make(root, key)?;
        self.sealed.extend(ids.into_iter().map(|id| (id.clone(), seal.seal(id))));
        // Without the key, `last` could lack a card of these row groups.
        self.note.groups.clear();
        self.write(root)
    }

    fn write(self, root: &Root) -> Result<()> {
        let stored = |entry: Entry| match self.sealed.get(&entry.card_id) {
            Some(sealed) => Entry { card_id: sealed.clone(), ..entry },
            None => entry,
        };
        let mut writer = Writer::create(root, &self.path)?;
        writer.extend(self.entries.into_iter().map(stored))?;
        writer.commit(&json!(self.note).to_string())
    }
}

fn replay(entries: &[Entry]) -> Contents {
    let mut contents = Contents::with_capacity(entries.len());
    for entry in entries {
        match entry.hash {
            Some(hash) => contents.insert(entry.card_id.clone(), hash),
            None => contents.remove(&entry.card_id),
        };
    }
    contents
}
