//! Who is in a dataset.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::fmt;

use chrono::NaiveDate;
use serde::Serialize;
use serde_json::json;
use thiserror::Error;

use super::Document;
use super::table::table;
use crate::chess::{PlayerName, Site, name_key, near_names};
use crate::store::{Aliases, Dataset, GamesTable, StoreError};
use crate::words::{count, number};

#[derive(Debug, Error)]
#[error("no game in this dataset is by `{name}`; {}", hint(near))]
pub struct UnknownPlayer {
    name: String,
    near: Vec<String>,
}

fn hint(near: &[String]) -> String {
    match near {
        [] => "`koga players` lists who is there".to_owned(),
        _ => format!("did you mean `{}`?", near.join("` or `")),
    }
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct PlayerEntry {
    pub name: String,
    /// What to give as `--player`: the name, with its site if another player has the name too.
    pub player: String,
    /// Null for a player on no known site, or on more than one.
    pub site: Option<Site>,
    /// The full names under which the player has games.
    pub accounts: BTreeSet<PlayerName>,
    /// The player's aliases, and other spellings in the games.
    pub aliases: BTreeSet<String>,
    pub games: u64,
    pub first_date: Option<NaiveDate>,
    pub last_date: Option<NaiveDate>,
}

/// Some games under one full name.
pub(super) struct Account {
    /// In the order in which they first occur.
    pub spellings: Vec<PlayerName>,
    pub games: u64,
    pub first_date: Option<NaiveDate>,
    pub last_date: Option<NaiveDate>,
}

/// Players, the one with the most games first.
#[derive(Debug)]
pub struct PlayerList {
    /// How many there are, before any limit.
    pub total: u64,
    pub players: Vec<PlayerEntry>,
}

impl PlayerList {
    /// Reads the header of every game, and needs no run.
    pub fn of(dataset: &Dataset) -> Result<PlayerList, StoreError> {
        let in_batch = |batch| -> Result<Vec<Account>, StoreError> {
            let mut accounts = Vec::new();
            for game in GamesTable(dataset).headers(batch)? {
                let game = game?;
                accounts.extend([game.white, game.black].into_iter().flatten().map(|name| {
                    Account {
                        spellings: vec![PlayerName::on(game.site, &name)],
                        games: 1,
                        first_date: game.date,
                        last_date: game.date,
                    }
                }));
            }
            Ok(accounts)
        };
        PlayerList::of_accounts(
            &Aliases::read(dataset)?,
            dataset.batches()?.into_iter().map(in_batch),
        )
    }

    /// The accounts come in parts, and may be in more than one.
    pub(super) fn of_accounts<E>(
        aliases: &Aliases,
        parts: impl IntoIterator<Item = Result<Vec<Account>, E>>,
    ) -> Result<PlayerList, E> {
        let main_names = aliases.main_names();
        let mut players: HashMap<PlayerName, PlayerEntry> = HashMap::new();
        for part in parts {
            for account in part? {
                let Some(name) = account.spellings.first() else { continue };
                let new = || PlayerEntry::new(main_names.of(name), main_names.group_of(name));
                players.entry(main_names.key_of(name)).or_insert_with(new).add(account);
            }
        }
        let mut players: Vec<PlayerEntry> = players.into_values().collect();
        shorten_unshared_names(&mut players);
        players.sort_by(|a, b| (Reverse(a.games), &a.player).cmp(&(Reverse(b.games), &b.player)));
        Ok(PlayerList { total: players.len() as u64, players })
    }

    /// The first `limit` of the players who have `text` in one of their names.
    pub fn search(&self, text: &str, limit: usize) -> Result<PlayerList, UnknownPlayer> {
        let wanted = PlayerName::from(text).key();
        let has_text = |player: &&PlayerEntry| {
            player.names().any(|own| name_key(own).contains(wanted.name()))
                && (wanted.is_bare()
                    || player.accounts.iter().any(|own| own.site() == wanted.site()))
        };
        let mut found = self.players.iter().filter(has_text);
        let players: Vec<PlayerEntry> = found.by_ref().take(limit).cloned().collect();
        match players.len() + found.count() {
            0 => Err(self.unknown(text)),
            total => Ok(PlayerList { total: total as u64, players }),
        }
    }

    /// The error for a name that is not in the list, with some that are like it.
    pub fn unknown(&self, name: &str) -> UnknownPlayer {
        let players = self.players.iter().map(|player| (&player.player, player.names()));
        let near =
            near_names(PlayerName::from(name).name(), players).into_iter().cloned().collect();
        UnknownPlayer { name: name.to_owned(), near }
    }

    pub fn json(&self) -> Document<'_> {
        let players = Document::rows(self.players.iter().map(|player| json!(player)));
        Document::from(json!({"total": self.total})).with("players", players)
    }
}

/// Leaves the site out of each `player` whose name nobody else has.
fn shorten_unshared_names(players: &mut [PlayerEntry]) {
    let mut bearers: HashMap<String, u32> = HashMap::new();
    for player in &*players {
        for key in BTreeSet::from_iter(player.names().map(name_key)) {
            *bearers.entry(key).or_default() += 1;
        }
    }
    for player in players {
        // A name such as `lichess:ann` in a game would be read as another player's full name.
        if bearers[&name_key(&player.name)] == 1 && PlayerName::from(&*player.name).is_bare() {
            player.player.clone_from(&player.name);
        }
    }
}

impl PlayerEntry {
    fn new(main_name: &PlayerName, aliases: &[PlayerName]) -> PlayerEntry {
        let name = main_name.name();
        let aliases = aliases.iter().map(PlayerName::name).filter(|&alias| alias != name);
        PlayerEntry {
            name: name.to_owned(),
            player: main_name.to_string(),
            aliases: aliases.map(str::to_owned).collect(),
            ..PlayerEntry::default()
        }
    }

    fn add(&mut self, account: Account) {
        for full_name in account.spellings {
            let spelling = full_name.name();
            if spelling != self.name && !self.aliases.contains(spelling) {
                self.aliases.insert(spelling.to_owned());
            }
            if !self.accounts.iter().any(|own| own.overlaps(&full_name)) {
                let is_only_site = self.accounts.iter().all(|own| own.site() == full_name.site());
                self.site = full_name.site().filter(|_| is_only_site);
                self.accounts.insert(full_name);
            }
        }
        self.games += account.games;
        self.first_date = self.first_date.into_iter().chain(account.first_date).min();
        self.last_date = self.last_date.max(account.last_date);
    }

    /// The known sites on which the player has games, as one text.
    pub fn sites(&self) -> String {
        let sites = BTreeSet::from_iter(self.accounts.iter().filter_map(PlayerName::site));
        Vec::from_iter(sites.into_iter().map(<&str>::from)).join(", ")
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        [&self.name].into_iter().chain(&self.aliases).map(String::as_str)
    }
}

impl fmt::Display for PlayerList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&count(self.total, "player"))?;
        if (self.players.len() as u64) < self.total {
            write!(f, ", of whom the first {} (--limit)", number(self.players.len() as u64))?;
        }
        let day = |date: Option<NaiveDate>| date.map_or(String::new(), |date| date.to_string());
        let rows = self.players.iter().map(|player| {
            let aliases = player.aliases.iter().map(String::as_str).collect::<Vec<_>>().join("; ");
            vec![
                player.player.clone(),
                player.sites(),
                aliases,
                day(player.first_date),
                day(player.last_date),
                number(player.games),
            ]
        });
        write!(f, ".\n\n{}", table(&["Player", "Site", "Also", "From", "To", "Games"], 5, rows))
    }
}
