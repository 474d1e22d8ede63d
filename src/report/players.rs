//! Who is in a dataset.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::fmt;

use anyhow::Result;
use chrono::NaiveDate;
use serde::Serialize;
use serde_json::json;
use thiserror::Error;

use super::Document;
use super::table::table;
use crate::chess::{NameSet, name_key, near_names};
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
    /// The player's aliases, and other spellings in the games.
    pub aliases: BTreeSet<String>,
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
    pub fn of(dataset: &Dataset) -> Result<PlayerList, StoreError> {
        let aliases = Aliases::read(dataset)?;
        let groups = aliases.groups().iter();
        let group_of: HashMap<String, &[String]> = groups
            .flat_map(|group| group.iter().map(|name| (name_key(name), &group[..])))
            .collect();
        let mut players: HashMap<String, PlayerEntry> = HashMap::new();
        for batch in dataset.batches()? {
            for game in GamesTable(dataset).headers(batch)? {
                let game = game?;
                for name in [game.white, game.black].into_iter().flatten() {
                    let key = name_key(&name);
                    let group = group_of.get(&key).copied().unwrap_or_default();
                    let entry = players.entry(group.first().map_or(key, |main| name_key(main)));
                    let player = entry.or_insert_with(|| PlayerEntry {
                        name: group.first().map_or(name.to_string(), String::clone),
                        aliases: group.iter().skip(1).cloned().collect(),
                        ..PlayerEntry::default()
                    });
                    player.add(&name, game.date);
                }
            }
        }
        let mut players: Vec<PlayerEntry> = players.into_values().collect();
        players.sort_by(|a, b| (Reverse(a.games), &a.name).cmp(&(Reverse(b.games), &b.name)));
        Ok(PlayerList { total: players.len() as u64, players })
    }

    /// The first `limit` of the players who have `text` in one of their names.
    pub fn search(&self, text: &str, limit: usize) -> Result<PlayerList, UnknownPlayer> {
        let key = name_key(text);
        let has_text =
            |player: &&PlayerEntry| player.names().any(|own| name_key(own).contains(&key));
        let mut found = self.players.iter().filter(has_text);
        let players: Vec<PlayerEntry> = found.by_ref().take(limit).cloned().collect();
        match players.len() + found.count() {
            0 => Err(self.unknown(text)),
            total => Ok(PlayerList { total: total as u64, players }),
        }
    }

    /// The error for a name that is not in the list, with some that are like it.
    pub fn unknown(&self, name: &str) -> UnknownPlayer {
        let players = self.players.iter().map(|player| (&player.name, player.names()));
        let near = near_names(name, players).into_iter().cloned().collect();
        UnknownPlayer { name: name.to_owned(), near }
    }

    pub fn json(&self) -> Document<'_> {
        let players = Document::rows(self.players.iter().map(|player| json!(player)));
        Document::from(json!({"total": self.total})).with("players", players)
    }
}

impl PlayerEntry {
    fn add(&mut self, spelling: &str, date: Option<NaiveDate>) {
        if spelling != self.name && !self.aliases.contains(spelling) {
            self.aliases.insert(spelling.to_owned());
        }
        self.games += 1;
        self.first_date = self.first_date.into_iter().chain(date).min();
        self.last_date = self.last_date.max(date);
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        [&self.name].into_iter().chain(&self.aliases).map(String::as_str)
    }
}

/// All the names of a player who has a game in the dataset.
pub fn find_player(dataset: &Dataset, name: &str) -> Result<NameSet> {
    match known_player(dataset, name)? {
        Some(names) => Ok(names),
        None => Err(PlayerList::of(dataset)?.unknown(name).into()),
    }
}

/// The same, but it suggests nobody in the place of a name that has no game.
pub fn known_player(dataset: &Dataset, name: &str) -> Result<Option<NameSet>, StoreError> {
    let names = Aliases::read(dataset)?.widen(&[name]);
    for batch in dataset.batches()? {
        for game in GamesTable(dataset).headers(batch)? {
            if game?.is_by(&names) {
                return Ok(Some(names));
            }
        }
    }
    Ok(None)
}

/// Those of `names` who have no game in the dataset, under any alias.
pub fn without_games(dataset: &Dataset, mut names: Vec<String>) -> Result<Vec<String>, StoreError> {
    let main_names = Aliases::read(dataset)?.main_names();
    let person = |name: &str| {
        let key = name_key(name);
        main_names.get(&key).cloned().unwrap_or(key)
    };
    let mut unseen: BTreeSet<String> = names.iter().map(|name| person(name)).collect();
    for batch in dataset.batches()? {
        if unseen.is_empty() {
            break;
        }
        for game in GamesTable(dataset).headers(batch)? {
            let game = game?;
            for name in [game.white, game.black].into_iter().flatten() {
                unseen.remove(&person(&name));
            }
        }
    }
    names.retain(|name| unseen.contains(&person(name)));
    Ok(names)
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
                player.name.clone(),
                aliases,
                day(player.first_date),
                day(player.last_date),
                number(player.games),
            ]
        });
        write!(f, ".\n\n{}", table(&["Player", "Also", "From", "To", "Games"], 4, rows))
    }
}
