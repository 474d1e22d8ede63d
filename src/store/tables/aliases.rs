//! The names that the dataset knows to be one person's.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::chess::{NameSet, PlayerName};
use crate::store::disk::file;
use crate::store::error::Result;
use crate::store::{Dataset, Ledger, Locks};

/// Groups of names. The first of a group is the one that its player is listed under. A bare
/// name belongs to its group on every site.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aliases(Vec<Vec<PlayerName>>);

impl Aliases {
    pub fn read(dataset: &Dataset) -> Result<Aliases> {
        Ok(file::read_json(&Aliases::file(dataset))?.unwrap_or_default())
    }

    /// Reads the dataset's aliases, changes them and writes them back.
    pub fn change<T>(dataset: &Dataset, change: impl FnOnce(&mut Aliases) -> T) -> Result<T> {
        let _lock = Locks(dataset).wait_for("aliases")?;
        let mut aliases = Aliases::read(dataset)?;
        let outcome = change(&mut aliases);
        Ledger(dataset).write_record(&Aliases::file(dataset), &aliases)?;
        Ok(outcome)
    }

    pub(in crate::store) fn file(dataset: &Dataset) -> PathBuf {
        dataset.root.join("aliases.json")
    }

    pub fn main_names(&self) -> MainNames {
        let mut groups = HashMap::new();
        for (place, group) in self.0.iter().enumerate() {
            let full_names = group.iter().flat_map(PlayerName::full_names);
            groups.extend(full_names.map(|full| (full.key(), place)));
        }
        MainNames { aliases: self.clone(), groups }
    }

    pub fn names(&self) -> impl Iterator<Item = &PlayerName> {
        self.0.iter().flatten()
    }

    /// Whether a group has this very name, and not just one that fits it.
    pub fn lists(&self, name: &PlayerName) -> bool {
        self.names().any(|own| own.key() == name.key())
    }

    /// These players, under every name that they have.
    pub fn widen(&self, names: &[PlayerName]) -> NameSet {
        let given: NameSet = names.iter().cloned().collect();
        let known = self.0.iter().filter(|group| group.iter().any(|name| given.overlaps(name)));
        known.flatten().chain(names).cloned().collect()
    }

    /// Makes one player of `names` and of all their aliases, listed under the first.
    pub fn join(&mut self, names: &[PlayerName]) -> &[PlayerName] {
        let given: NameSet = names.iter().cloned().collect();
        let merged = self.0.extract_if(.., |group| group.iter().any(|name| given.overlaps(name)));
        let mut group: Vec<PlayerName> = Vec::new();
        for name in names.iter().cloned().chain(merged.flatten()) {
            if group.iter().all(|known| known.key() != name.key()) {
                group.push(name);
            }
        }
        self.0.push(group);
        &self.0[self.0.len() - 1]
    }

    /// Makes each of `names` stand alone again. Returns how many were aliases.
    pub fn forget(&mut self, names: &NameSet) -> usize {
        let mut forgotten = 0;
        for group in &mut self.0 {
            for name in std::mem::take(group) {
                if names.overlaps(&name) {
                    forgotten += 1;
                    // A bare name stays an alias on the sites that were not named.
                    group.extend(name.full_names().filter(|full| !names.overlaps(full)));
                } else {
                    group.push(name);
                }
            }
        }
        self.0.retain(|group| group.len() > 1);
        forgotten
    }
}

/// The aliases, arranged to tell quickly who the player of a full name is.
pub struct MainNames {
    aliases: Aliases,
    /// From the key of each full name that has aliases to the place of its group.
    groups: HashMap<PlayerName, usize>,
}

impl MainNames {
    /// Empty for a name that has no aliases.
    pub fn group_of(&self, full_name: &PlayerName) -> &[PlayerName] {
        self.groups.get(&full_name.key()).map_or(&[], |&place| &self.aliases.0[place])
    }

    /// The name that the player is listed under.
    pub fn of<'a>(&'a self, full_name: &'a PlayerName) -> &'a PlayerName {
        self.group_of(full_name).first().unwrap_or(full_name)
    }

    /// A key that all of one player's names and spellings share.
    pub fn key_of(&self, full_name: &PlayerName) -> PlayerName {
        self.of(full_name).key()
    }
}
