//! The flags that choose players, alike for every command.

use std::path::PathBuf;

use anyhow::Result;

use super::roster;
use crate::chess::{NameSet, PlayerName, Site};
use crate::report::{Index, PlayerList, PlayerLookup, UnknownPlayer};
use crate::stages::note;
use crate::store::{Aliases, Dataset};

#[derive(Debug, clap::Args)]
pub struct PlayerFlags {
    /// Only this player: a name, an alias, lichess:NAME or chesscom:NAME; may be repeated
    #[arg(long, value_name = "NAME")]
    pub player: Vec<String>,
    /// Only the players in this file, one name a line
    #[arg(long, value_name = "FILE")]
    pub players: Option<PathBuf>,
}

impl PlayerFlags {
    /// The name of `--player`, if it is the only one that is chosen.
    pub fn only_one(&self) -> Option<&str> {
        match (&self.player[..], &self.players) {
            ([name], None) => Some(name),
            _ => None,
        }
    }

    /// The chosen players, or `None` for everyone. A `--player` with no games is an error, since the
    /// name must be mistyped. A name in `--players` with no games gets only a note.
    pub fn among_stored(&self, dataset: &Dataset) -> Result<Option<NameSet>> {
        let lookup = |names: &[PlayerName]| Ok(PlayerLookup::of(dataset, names)?);
        self.with_games(dataset, lookup, |name| Ok(PlayerList::of(dataset)?.unknown(name)))
    }

    /// The chosen players, as `among_stored` gives them, but looked up in the index and not in
    /// every game.
    pub fn in_index(&self, index: &Index) -> Result<Option<NameSet>> {
        self.with_games(
            &index.dataset,
            |names| index.lookup(names),
            |name| index.unknown_player(name),
        )
    }

    /// The chosen players, who need have no games yet. A bare name that fits more than one player is
    /// taken for the one on `usual_site`.
    pub fn with_or_without_games(
        &self,
        dataset: &Dataset,
        usual_site: Option<Site>,
    ) -> Result<Option<NameSet>> {
        let Some(given) = self.given_names()? else { return Ok(None) };
        let lookup = PlayerLookup::of(dataset, &given)?;
        Ok(Some(Aliases::read(dataset)?.widen(&present(dataset, &lookup, given, usual_site)?)))
    }

    /// Fails if a bare name fits two players, as it may once more games have been imported.
    pub fn check_names(&self, dataset: &Dataset) -> Result<()> {
        let names = self.given_names()?.unwrap_or_default();
        let lookup = PlayerLookup::of(dataset, &names)?;
        Ok(names.iter().try_for_each(|name| lookup.check(name))?)
    }

    fn with_games(
        &self,
        dataset: &Dataset,
        lookup: impl FnOnce(&[PlayerName]) -> Result<PlayerLookup>,
        unknown: impl FnOnce(&str) -> Result<UnknownPlayer>,
    ) -> Result<Option<NameSet>> {
        let Some(given) = self.given_names()? else { return Ok(None) };
        let lookup = lookup(&given)?;
        let names = present(dataset, &lookup, given, None)?;
        if let Some(name) = self.player.iter().find(|name| !lookup.has_games(&name.as_str().into()))
        {
            return Err(unknown(name)?.into());
        }
        let absent = names.iter().filter(|name| !lookup.has_games(name));
        let absent: Vec<String> = absent.map(PlayerName::to_string).collect();
        if !absent.is_empty() {
            note(&format!("No game in this dataset is by: {}.", absent.join("; ")));
        }
        Ok(Some(Aliases::read(dataset)?.widen(&names)))
    }

    fn given_names(&self) -> Result<Option<Vec<PlayerName>>> {
        let mut names = self.players.as_deref().map(roster::read).transpose()?.unwrap_or_default();
        names.extend(self.player.iter().cloned().map(PlayerName::from));
        Ok(Some(names).filter(|names| !names.is_empty()))
    }
}

/// The given names without those of removed players. Each must fit one player at most.
fn present(
    dataset: &Dataset,
    lookup: &PlayerLookup,
    given: Vec<PlayerName>,
    usual_site: Option<Site>,
) -> Result<Vec<PlayerName>> {
    let (mut names, removed) = roster::without_removed(dataset, given)?;
    for name in removed {
        note(&format!("{name} was removed from this dataset, and is left out."));
    }
    for name in &mut names {
        if usual_site.is_some() && lookup.check(name).is_err() {
            *name = PlayerName::on(usual_site, name.name());
        }
        lookup.check(name)?;
    }
    Ok(names)
}
