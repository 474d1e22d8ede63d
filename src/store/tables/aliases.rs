//! The names that the dataset knows to be one person's.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::chess::{NameSet, name_key};
use crate::store::disk::file;
use crate::store::error::Result;
use crate::store::{Dataset, Locks};

/// Groups of names. The first of a group is the one that its player is listed under.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aliases(Vec<Vec<String>>);

impl Aliases {
    pub fn read(dataset: &Dataset) -> Result<Aliases> {
        Ok(file::read_json(&Aliases::file(dataset))?.unwrap_or_default())
    }

    /// Reads the dataset's aliases, changes them and writes them back.
    pub fn change<T>(dataset: &Dataset, change: impl FnOnce(&mut Aliases) -> T) -> Result<T> {
        let _lock = Locks(dataset).wait_for("aliases")?;
        let mut aliases = Aliases::read(dataset)?;
        let outcome = change(&mut aliases);
        dataset.root.write_json(&Aliases::file(dataset), &aliases)?;
        Ok(outcome)
    }

    pub(in crate::store) fn file(dataset: &Dataset) -> PathBuf {
        dataset.root.join("aliases.json")
    }

    pub fn groups(&self) -> &[Vec<String>] {
        &self.0
    }

    /// From the key of each alias to the key of the name that its player is listed under.
    pub fn main_names(&self) -> HashMap<String, String> {
        let pairs = self.0.iter().flat_map(|group| group.iter().map(move |name| (name, &group[0])));
        pairs.map(|(name, main)| (name_key(name), name_key(main))).collect()
    }

    /// These players, under every name that they have.
    pub fn widen<S: AsRef<str>>(&self, names: &[S]) -> NameSet {
        let given: NameSet = names.iter().collect();
        let known =
            self.0.iter().filter(|group| group.iter().any(|name| given.contains(Some(name))));
        known.flatten().map(String::as_str).chain(names.iter().map(AsRef::as_ref)).collect()
    }

    /// Makes one player of `names` and of all their aliases, listed under the first.
    pub fn join(&mut self, names: &[String]) -> &[String] {
        let given: NameSet = names.iter().collect();
        let merged =
            self.0.extract_if(.., |group| group.iter().any(|name| given.contains(Some(name))));
        let mut group: Vec<String> = Vec::new();
        for name in names.iter().cloned().chain(merged.flatten()) {
            if group.iter().all(|known| name_key(known) != name_key(&name)) {
                group.push(name);
            }
        }
        self.0.push(group);
        &self.0[self.0.len() - 1]
    }

    /// Makes each of `names` stand alone again. Returns how many were aliases.
    pub fn forget(&mut self, names: &NameSet) -> usize {
        let before: usize = self.0.iter().map(Vec::len).sum();
        self.0.iter_mut().for_each(|group| group.retain(|name| !names.contains(Some(name))));
        let forgotten = before - self.0.iter().map(Vec::len).sum::<usize>();
        self.0.retain(|group| group.len() > 1);
        forgotten
    }
}
