//! The players in the index. It has a row for each account, under the key of its full name. Aliases
//! are applied when it is read, so they can change freely.

use std::collections::BTreeSet;

use anyhow::Result;
use rusqlite::Connection;
use serde_json::json;

use super::Index;
use super::blob::DamagedBlob;
use crate::chess::{NameSet, PlayerName, near_names};
use crate::report::players::{Account, PlayerList, UnknownPlayer};
use crate::store::Aliases;

/// Names are compared with a mistyped one this many at a time.
const NAMES_AT_ONCE: usize = 10_000;

/// The keys of the full names that these fit, as a JSON list.
pub(super) fn keys(names: &NameSet) -> String {
    json!(BTreeSet::from_iter(names.keys().flat_map(PlayerName::full_names))).to_string()
}

pub(super) fn add_game(
    connection: &Connection,
    player: &str,
    spelling: &str,
    date: Option<&str>,
) -> Result<()> {
    let sql = "INSERT INTO players VALUES (?1, json_array(?2), 1, ?3, ?3) ON CONFLICT DO UPDATE SET
        games = games + 1,
        spellings = iif(instr(spellings, json_quote(?2)), spellings, json_insert(spellings, '$[#]', ?2)),
        first_date = coalesce(min(first_date, ?3), first_date, ?3),
        last_date = coalesce(max(last_date, ?3), last_date, ?3)";
    connection.prepare_cached(sql)?.execute((player, spelling, date))?;
    Ok(())
}

pub(super) fn recount(connection: &Connection, player: &str) -> Result<()> {
    connection.prepare_cached("DELETE FROM players WHERE player = ?")?.execute([player])?;
    let sql = "INSERT INTO players
        SELECT player, json_group_array(DISTINCT spelling), count(*), min(date), max(date)
        FROM sides WHERE player = ? GROUP BY player";
    connection.prepare_cached(sql)?.execute([player])?;
    Ok(())
}

impl Index {
    /// Those of the accounts that have games.
    pub(in crate::report) fn accounts(&self, names: &NameSet) -> Result<Vec<Account>> {
        let sql = "SELECT player, spellings, games, first_date, last_date FROM players
            WHERE player IN (SELECT value FROM json_each(?))";
        let account = |row: &rusqlite::Row| {
            let site = PlayerName::from(row.get::<_, String>(0)?).site();
            let spellings: Vec<String> =
                serde_json::from_str(&row.get::<_, String>(1)?).map_err(|_| DamagedBlob)?;
            let date = |column| -> Result<_> {
                Ok(row.get::<_, Option<String>>(column)?.and_then(|date| date.parse().ok()))
            };
            Ok(Account {
                spellings: spellings.iter().map(|name| PlayerName::on(site, name)).collect(),
                games: row.get::<_, u32>(2)?.into(),
                first_date: date(3)?,
                last_date: date(4)?,
            })
        };
        self.read(|connection| {
            connection.prepare_cached(sql)?.query_and_then([keys(names)], account)?.collect()
        })
    }

    /// The first `limit` of the players who have `text` in one of their names.
    pub fn search_players(&self, text: &str, limit: usize) -> Result<PlayerList> {
        let wanted = PlayerName::from(text).key();
        let site = if wanted.is_bare() {
            String::new()
        } else {
            PlayerName::on(wanted.site(), "").to_string()
        };
        let condition = match text {
            "" => "WHERE ?1 = ?2",
            _ => {
                "WHERE instr(player, ?1) = 1 AND instr(substr(player, instr(player, ':') + 1), ?2)"
            }
        };
        let aliases = Aliases::read(&self.dataset)?;
        let (accounts, busiest) = self.read(|connection| {
            let values = (&site, wanted.name());
            let count = format!("SELECT count(*) FROM players {condition}");
            let accounts: i64 = connection.query_row(&count, values, |row| row.get(0))?;
            let most = limit + aliases.names().count();
            let busiest = format!(
                "SELECT player FROM players {condition} ORDER BY games DESC, player LIMIT {most}"
            );
            let mut query = connection.prepare(&busiest)?;
            let names = query.query_map(values, |row| row.get::<_, String>(0))?;
            Ok((accounts.unsigned_abs(), names.collect::<rusqlite::Result<Vec<_>>>()?))
        })?;
        let some = self.players_among(busiest.into_iter().map(PlayerName::from), &aliases)?;
        // Any account that is not among these is a player of its own.
        let is_match = |name: &&PlayerName| {
            let key = name.key();
            key.to_string().starts_with(&site) && key.name().contains(wanted.name())
        };
        let seen = some.players.iter().flat_map(|player| &player.accounts).filter(is_match).count();
        match some.search(text, limit) {
            Ok(found) => Ok(PlayerList {
                total: found.total + accounts.saturating_sub(seen as u64),
                ..found
            }),
            Err(_) if text.is_empty() => Ok(some),
            Err(_) => Err(self.unknown_player(text)?.into()),
        }
    }

    /// The error for a name that has no games, with some that are like it.
    pub fn unknown_player(&self, name: &str) -> Result<UnknownPlayer> {
        let (wanted, mut near) = (PlayerName::from(name), Vec::<PlayerName>::new());
        let mut keep_nearest = |more: &mut Vec<PlayerName>| {
            near.append(more);
            let nearest = near_names(wanted.name(), near.iter().map(|own| (own, [own.name()])));
            near = nearest.into_iter().cloned().collect();
        };
        self.read(|connection| {
            let mut query =
                connection.prepare("SELECT player FROM players ORDER BY games DESC, player")?;
            let mut more = Vec::new();
            for player in query.query_map([], |row| row.get::<_, String>(0))? {
                more.push(player?.into());
                if more.len() == NAMES_AT_ONCE {
                    keep_nearest(&mut more);
                }
            }
            keep_nearest(&mut more);
            Ok(())
        })?;
        Ok(self.players_among(near.into_iter(), &Aliases::read(&self.dataset)?)?.unknown(name))
    }

    /// These players and all who have aliases, with their namesakes on other sites.
    fn players_among(
        &self,
        names: impl Iterator<Item = PlayerName>,
        aliases: &Aliases,
    ) -> Result<PlayerList> {
        let names = names.chain(aliases.names().cloned()).map(|name| name.bare()).collect();
        PlayerList::of_accounts(aliases, [self.accounts(&names)])
    }
}
