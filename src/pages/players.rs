//! The list of players.

use anyhow::Result;
use askama::Template;

use super::{Page, PageLocation};
use crate::report::{Index, PlayerList, UnknownPlayer};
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

pub fn players_page(index: &Index, search: &str) -> Result<Page> {
    let (list, complaint) = match index.search_players(search, PLAYERS_SHOWN) {
        Ok(list) => (Some(list), String::new()),
        Err(error) => (None, for_a_page(&error.downcast::<UnknownPlayer>()?.to_string())),
    };
    Ok(Page::new("Players", &PlayersPage { list, search, complaint })?)
}
