//! Which of a dataset's players a name means.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use rayon::prelude::*;
use thiserror::Error;

use super::Index;
use crate::chess::{NameSet, PlayerName, name_key};
use crate::store::{Aliases, Dataset, GamesTable, MainNames, StoreError};

#[derive(Debug, Error)]
#[error(
    "`{name}` is the name of more than one player: give `{}`. If they are one person, \
     `koga players --alias` joins them",
    .players.join("` or `")
)]
pub struct AmbiguousPlayer {
    name: String,
    players: Vec<String>,
}

impl AmbiguousPlayer {
    pub fn new<'a>(name: &PlayerName, players: impl IntoIterator<Item = &'a PlayerName>) -> Self {
        let mut players = Vec::from_iter(players.into_iter().map(PlayerName::to_string));
        players.sort();
        AmbiguousPlayer { name: name.to_string(), players }
    }
}

/// The players of a dataset who have one of some names, on whatever site.
pub struct PlayerLookup {
    aliases: Aliases,
    main_names: MainNames,
    /// The full names of those who have a game, by their keys.
    with_games: BTreeMap<PlayerName, PlayerName>,
}

impl PlayerLookup {
    /// Only `names` may be asked about afterwards. It reads every game's header, and needs no run.
    pub fn of(dataset: &Dataset, names: &[PlayerName]) -> Result<PlayerLookup, StoreError> {
        let aliases = Aliases::read(dataset)?;
        let wanted: HashSet<String> =
            aliases.widen(names).keys().map(|key| key.name().to_owned()).collect();
        let in_batch = |batch| {
            let mut found = BTreeMap::new();
            for game in GamesTable(dataset).headers(batch)? {
                let game = game?;
                for name in [&game.white, &game.black].into_iter().flatten() {
                    if wanted.contains(&name_key(name)) {
                        let player = PlayerName::on(game.site, name);
                        found.entry(player.key()).or_insert(player);
                    }
                }
            }
            Ok(found)
        };
        let batches = if names.is_empty() { Vec::new() } else { dataset.batches()? };
        let found =
            batches.into_par_iter().map(in_batch).collect::<Result<Vec<_>, StoreError>>()?;
        let with_games = found.into_iter().flatten().collect();
        Ok(PlayerLookup { main_names: aliases.main_names(), aliases, with_games })
    }

    /// The full names that `name` fits, among those in the games and in the aliases.
    pub fn fitting(&self, name: &PlayerName) -> Vec<PlayerName> {
        let known = |full: PlayerName| {
            let in_games = self.with_games.get(&full.key()).cloned();
            in_games.or_else(|| self.aliases.lists(&full).then_some(full))
        };
        name.full_names().filter_map(known).collect()
    }

    /// Fails for a bare name that fits two players whom no alias joins.
    pub fn check(&self, name: &PlayerName) -> Result<(), AmbiguousPlayer> {
        let fitting = self.fitting(name);
        let people: HashSet<_> = fitting.iter().map(|full| self.main_names.key_of(full)).collect();
        if people.len() < 2 {
            return Ok(());
        }
        Err(AmbiguousPlayer::new(name, &fitting))
    }

    /// Every name of the player whom `name` means.
    pub fn names(&self, name: &PlayerName) -> NameSet {
        self.aliases.widen(std::slice::from_ref(name))
    }

    /// Whether the player has a game, under any alias.
    pub fn has_games(&self, name: &PlayerName) -> bool {
        let names = self.names(name);
        let mut full_names = names.keys().flat_map(PlayerName::full_names);
        full_names.any(|full| self.with_games.contains_key(&full))
    }
}

/// A player who has a game in the dataset.
pub struct KnownPlayer {
    /// The name as it was given, but without its site if the bare name means the same player.
    pub name: String,
    pub names: NameSet,
}

impl Index {
    /// As [`PlayerLookup::of`], but with no game read.
    pub fn lookup(&self, names: &[PlayerName]) -> Result<PlayerLookup> {
        let aliases = Aliases::read(&self.dataset)?;
        let wanted = aliases.widen(names);
        let accounts = self.accounts(&wanted.keys().map(PlayerName::bare).collect())?;
        let spellings = accounts.into_iter().filter_map(|own| own.spellings.into_iter().next());
        let with_games = spellings.map(|own| (own.key(), own)).collect();
        Ok(PlayerLookup { main_names: aliases.main_names(), aliases, with_games })
    }

    /// The error for a name with no game suggests others.
    pub fn player(&self, asked: &str) -> Result<KnownPlayer> {
        let name = PlayerName::from(asked);
        let lookup = self.lookup(std::slice::from_ref(&name))?;
        lookup.check(&name)?;
        if !lookup.has_games(&name) {
            return Err(self.unknown_player(asked)?.into());
        }
        let bare = name.bare();
        let is_enough = lookup.check(&bare).is_ok() && PlayerName::from(bare.name()).is_bare();
        let shortest = if is_enough { &bare } else { &name };
        Ok(KnownPlayer { name: shortest.to_string(), names: lookup.names(&name) })
    }
}
