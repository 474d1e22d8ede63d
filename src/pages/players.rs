//! The list of players.

use anyhow::Result;
use askama::Template;

use super::{Page, PageLocation};
use crate::report::PlayerList;
use crate::words::{count, for_a_page, number};

const PLAYERS_SHOWN: usize = 50;

#[derive(Template)]
#[template(path = "players.html")]
struct PlayersPage<'a> {
    list: Option<PlayerList>,
    search: &'a str,
    /// The error to show instead of the list.
    complaint: String,
}

pub fn players_page(all: &PlayerList, search: &str) -> Result<Page> {
    let found = if search.is_empty() {
        let players = all.players.iter().take(PLAYERS_SHOWN).cloned().collect();
        Ok(PlayerList { total: all.total, players })
    } else {
        all.search(search, PLAYERS_SHOWN)
    };
    let complaint =
        found.as_ref().err().map(|error| for_a_page(&error.to_string())).unwrap_or_default();
    Ok(Page::new("Players", &PlayersPage { list: found.ok(), search, complaint })?)
}
