//! Lists of players and of games.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;
use askama::Template;
use rayon::prelude::*;
use shakmaty::Color;

use super::links::PlayerHeading;
use super::{BadOption, Options, Page, PageLocation};
use crate::chess::{Game, NameSet};
use crate::filter::GameFilter;
use crate::report::PlayerList;
use crate::report::ids_of;
use crate::report::name;
use crate::store::{Batch, Dataset, Run, SideRow};
use crate::words::{count, number};

const PLAYERS_SHOWN: usize = 50;
const GAMES_A_PAGE: usize = 100;

/// The part of a list that a page shows, with links to the rest. A file shows it all.
#[derive(Template)]
#[template(path = "pager.html")]
pub(super) struct Pager {
    pub range: Range<usize>,
    total: usize,
    previous: Option<String>,
    next: Option<String>,
}

impl Pager {
    pub fn new(
        site: PageLocation,
        (page, player): (&str, &str),
        options: &Options,
        total: usize,
        size: usize,
    ) -> Result<Pager, BadOption> {
        let size = if site == PageLocation::File { total.max(1) } else { size };
        let last = total.div_ceil(size).max(1);
        let own = options.read::<usize>("page")?.clamp(1, last);
        let link = |number: usize| {
            let mut options = options.without(&["player", "page"]);
            options.push(("page", number.to_string()));
            site.player(page, player, &options)
        };
        Ok(Pager {
            range: (own - 1) * size..total.min(own * size),
            total,
            previous: (own > 1).then(|| link(own - 1)),
            next: (own < last).then(|| link(own + 1)),
        })
    }
}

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
    let complaint = found.as_ref().err().map(ToString::to_string).unwrap_or_default();
    Ok(Page::new("Players", &PlayersPage { list: found.ok(), search, complaint })?)
}

#[derive(Template)]
#[template(path = "games.html")]
struct GamesPage<'a> {
    site: PageLocation<'a>,
    heading: Option<PlayerHeading<'a>>,
    total: u64,
    without_lines: u64,
    entries: &'a [Entry],
    pager: Pager,
}

struct Entry {
    game: Game,
    /// The side of the player whose list it is.
    side: Color,
    /// None until the game is classified.
    rows: Vec<SideRow>,
}

impl Entry {
    fn accuracy(&self, color: Color) -> String {
        let own = self.rows.iter().find(|row| row.color == color).and_then(|row| row.accuracy);
        own.map_or(String::new(), |accuracy| format!("{accuracy:.0}%"))
    }

    /// Whether the game is judged on evals without lines, which give only some of its cards.
    fn lacks_lines(&self) -> bool {
        self.rows.first().is_some_and(|row| row.left_out.is_none() && !row.has_lines())
    }

    fn cards(&self, of_both: bool) -> [i32; 2] {
        let own = self.rows.iter().filter(|row| of_both || row.color == self.side);
        own.fold([0, 0], |[a, b], row| [a + row.blunders_cards, b + row.tactics_cards])
    }
}

/// The side that one of `names` played, or else White.
pub(super) fn side_of(game: &Game, names: Option<&NameSet>) -> Color {
    let is_black = names.is_some_and(|names| names.contains(game.players.black.name.as_deref()));
    Color::from_black(is_black)
}

/// The chosen games, the newest first.
pub fn games_page(
    site: PageLocation,
    (dataset, run): (&Dataset, &Run),
    (player, filter): (Option<&str>, &GameFilter),
    options: &Options,
) -> Result<Page> {
    let entries_of = |batch: Batch| -> Result<Vec<Entry>> {
        let games = filter.games_in(dataset, batch)?;
        let mut sides = HashMap::<_, Vec<SideRow>>::new();
        for row in run.sides_of(batch, &ids_of(&games))? {
            let row = row?;
            sides.entry(row.game_id.clone()).or_default().push(row);
        }
        let entry = |game: Game| Entry {
            side: side_of(&game, filter.players.as_ref()),
            rows: sides.remove(&game.id).unwrap_or_default(),
            // The list holds all of a player's games at once, and shows no tag.
            game: Game { tags: Vec::new(), ..game },
        };
        Ok(games.into_iter().map(|stored| stored.game).map(entry).collect())
    };
    let parts = dataset.batches()?.into_par_iter().map(entries_of).collect::<Result<Vec<_>>>()?;
    let mut entries: Vec<Entry> = parts.into_iter().flatten().collect();
    entries.sort_by_key(|entry| Reverse((entry.game.date, entry.game.time)));

    let address = ("games", player.unwrap_or_default());
    let pager = Pager::new(site, address, options, entries.len(), GAMES_A_PAGE)?;
    let view = GamesPage {
        heading: player.map(|name| PlayerHeading { site, name, current: "games" }),
        total: entries.len() as u64,
        without_lines: entries.iter().filter(|entry| entry.lacks_lines()).count() as u64,
        entries: &entries[pager.range.clone()],
        site,
        pager,
    };
    Ok(Page::new(player.map_or("Games".to_owned(), |name| format!("Games of {name}")), &view)?)
}
