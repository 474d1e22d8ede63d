//! The members, who are the players that `koga night` is set to fetch. A member's games stay when
//! the opponent is removed.

use std::path::PathBuf;

use crate::chess::{NameSet, PlayerName};
use crate::store::disk::file;
use crate::store::error::Result;
use crate::store::{Aliases, Dataset, NightBacklog};

/// The members of a dataset, as of its last night with a players file and the fetches since.
pub struct Members<'a>(pub &'a Dataset);

impl Members<'_> {
    /// Under every alias. Empty if no night or fetch has had a players file.
    pub fn read(&self) -> Result<NameSet> {
        let names = self.listed()?.unwrap_or_default();
        Ok(Aliases::read(self.0)?.widen(&Vec::from_iter(names.keys().cloned())))
    }

    /// The members under every alias, or `None` if the dataset lists none.
    pub fn read_if_any(&self) -> Result<Option<NameSet>> {
        Ok(Some(self.read()?).filter(|members| members.keys().next().is_some()))
    }

    pub fn save(&self, members: &NameSet) -> Result<()> {
        self.0.root.write_json(&self.file(), members)
    }

    /// Lists more members, until a night saves its own list.
    pub fn add(&self, members: Vec<PlayerName>) -> Result<()> {
        let listed = self.listed()?.unwrap_or_default();
        self.save(&listed.keys().cloned().chain(members).collect())
    }

    /// Puts the names that `change` gives in the place of each listed one.
    pub(in crate::store) fn change(
        &self,
        change: impl Fn(&PlayerName) -> Vec<PlayerName>,
    ) -> Result<()> {
        let changed = |names: &NameSet| names.keys().flat_map(&change).collect();
        if let Some(names) = self.listed()? {
            self.save(&changed(&names))?;
        }
        if let Some(mut backlog) = NightBacklog::read(self.0)? {
            backlog.choice.players = backlog.choice.players.as_ref().map(changed);
            backlog.save(self.0)?;
        }
        Ok(())
    }

    /// Before format 3, only the backlog had the members.
    fn listed(&self) -> Result<Option<NameSet>> {
        match file::read_json(&self.file())? {
            None => Ok(NightBacklog::read(self.0)?.and_then(|backlog| backlog.choice.players)),
            listed => Ok(listed),
        }
    }

    pub(in crate::store) fn file(&self) -> PathBuf {
        self.0.root.work("members.json")
    }
}
