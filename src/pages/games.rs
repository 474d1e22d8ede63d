//! A list of games, which can be searched and sorted.

use std::cmp::Reverse;

use anyhow::Result;
use askama::Template;
use shakmaty::Color;

use super::links::PlayerHeading;
use super::options::{SPEEDS, counts_without};
use super::pager::Pager;
use super::{Options, Page, PageLocation};
use crate::chess::{Game, GameResult, NameSet, Opening, opening_key};
use crate::filter::GameFilter;
use crate::report::{Index, Wanted, name};
use crate::store::{SideRow, StoredGame};
use crate::words::count;

const GAMES_A_PAGE: usize = 100;
const FILTERS: [&str; 7] = ["opponent", "opening", "result", "color", "speed", "since", "until"];
const RESULTS: &[(&str, &str)] = &[("won", "Won"), ("drawn", "Drawn"), ("lost", "Lost")];
const COLORS: &[(&str, &str)] = &[("white", "White"), ("black", "Black")];
const ORDERS: &[(&str, &str)] =
    &[("best", "Most accurate first"), ("worst", "Least accurate first")];

#[derive(Template)]
#[template(path = "games.html")]
struct GamesPage<'a> {
    site: PageLocation<'a>,
    /// Without it the list is nobody's, and counts for both sides.
    heading: Option<PlayerHeading<'a>>,
    options: &'a Options,
    total: u64,
    counts_without: String,
    without_lines: u64,
    entries: &'a [&'a Entry],
    pager: Pager,
}

struct Entry {
    game: Game,
    /// The side of the player whose list it is.
    side: Option<Color>,
    /// Such as `B20 Sicilian Defense`.
    opening: String,
    /// None until the game is classified.
    rows: Vec<SideRow>,
}

impl Entry {
    fn own_rows(&self) -> impl Iterator<Item = &SideRow> {
        self.rows.iter().filter(|row| self.side.is_none_or(|side| row.color == side))
    }

    /// The player's, or else the mean of both.
    fn accuracy(&self) -> Option<f64> {
        let all: Vec<f64> = self.own_rows().filter_map(|row| row.accuracy).collect();
        (!all.is_empty()).then(|| all.iter().sum::<f64>() / all.len() as f64)
    }

    /// The opponent, or else both players.
    fn opponent(&self) -> String {
        let sides = Color::ALL.into_iter().filter(|&color| Some(color) != self.side);
        let names: Vec<_> =
            sides.map(|color| name(self.game.players[color].name.as_deref(), color)).collect();
        names.join(" – ")
    }

    /// For the player: one of `RESULTS`, or empty.
    fn result(&self) -> &'static str {
        match (self.game.result, self.side) {
            (Some(GameResult::WhiteWon), Some(side)) => side.fold_wb("won", "lost"),
            (Some(GameResult::BlackWon), Some(side)) => side.fold_wb("lost", "won"),
            (Some(GameResult::Draw), _) => "drawn",
            _ => "",
        }
    }

    fn color(&self) -> &'static str {
        self.side.map_or("", |side| side.fold_wb("white", "black"))
    }

    fn speed(&self) -> &'static str {
        self.game.speed.map_or("", Into::into)
    }

    /// Whether the game is judged on evals without lines, which give only some of its cards.
    fn lacks_lines(&self) -> bool {
        self.rows.first().is_some_and(|row| row.left_out.is_none() && !row.has_lines())
    }

    fn marked_blunders(&self) -> i32 {
        self.own_rows().map(|row| row.blunder).sum()
    }

    fn cards(&self) -> [i32; 2] {
        self.own_rows().fold([0, 0], |[a, b], row| [a + row.blunders_cards, b + row.tactics_cards])
    }

    /// `assets/games.js` does the same in a single file. `span` has the options' speed and dates.
    fn passes(&self, options: &Options, span: &GameFilter) -> bool {
        let is = |name, value: &str| ["", value].contains(&options.get(name));
        self.opponent().to_lowercase().contains(&options.get("opponent").trim().to_lowercase())
            && fits_opening(&self.opening, options.get("opening"))
            && is("result", self.result())
            && is("color", self.color())
            && span.admits(&self.game)
    }
}

/// Whether each word of `search` is in the opening's name, however either is punctuated or spelt.
fn fits_opening(opening: &str, search: &str) -> bool {
    let opening = opening_key(opening);
    search.split([' ', '-']).all(|word| opening.contains(&opening_key(word)))
}

/// The side that one of `names` played, or else White.
pub(super) fn side_of(game: &Game, names: Option<&NameSet>) -> Color {
    let black = game.players.black.name.as_deref();
    Color::from_black(names.is_some_and(|names| names.contains(game.site(), black)))
}

fn entries(index: &Index, filter: &GameFilter, is_own: bool) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    index.each_game(filter, Wanted::Sides, |StoredGame { mut game, .. }, rows| {
        let opening = Opening::of(&game).to_string();
        let side = is_own.then(|| side_of(&game, filter.players.as_ref()));
        // The list holds all of a player's games at once, and needs only a partial date's tag.
        game.tags.retain(|(name, _)| name.eq_ignore_ascii_case("Date"));
        entries.push(Entry { side, rows: rows.sides, opening, game });
        Ok(())
    })?;
    Ok(entries)
}

/// The games that `whose` chooses. A server applies the options, and a single file's script does.
pub fn games_page(
    site: PageLocation,
    index: &Index,
    (player, whose): (Option<&str>, &GameFilter),
    options: &Options,
) -> Result<Page> {
    options.check([("result", RESULTS), ("color", COLORS), ("order", ORDERS)])?;
    let mut all = entries(index, whose, player.is_some())?;
    all.sort_by_key(|entry| Reverse((entry.game.date, entry.game.time)));
    let passing = |options: &Options| {
        let span = options.game_filter()?;
        Ok(all.iter().filter(|entry| entry.passes(options, &span)).collect::<Vec<_>>())
    };
    let mut shown = passing(options)?;
    if let order @ ("best" | "worst") = options.get("order") {
        let sign = if order == "best" { -1.0 } else { 1.0 };
        let key = |entry: &Entry| entry.accuracy().map_or(f64::INFINITY, |own| sign * own);
        shown.sort_by(|a, b| key(a).total_cmp(&key(b)));
    }
    let address = ("games", player.unwrap_or_default());
    let pager = Pager::new(site, address, options, shown.len(), GAMES_A_PAGE)?;
    let view = GamesPage {
        heading: player.map(|name| PlayerHeading { site, name, current: "games" }),
        total: shown.len() as u64,
        counts_without: counts_without(options, &FILTERS, |own| Ok(passing(own)?.len()))?,
        without_lines: all.iter().filter(|entry| entry.lacks_lines()).count() as u64,
        entries: &shown[pager.range.clone()],
        site,
        options,
        pager,
    };
    Ok(Page::new(player.map_or("Games".to_owned(), |name| format!("Games of {name}")), &view)?)
}

/// A filter's parameter, its label, and each of its values with the value's label.
type FilterList = (&'static str, &'static str, &'static [(&'static str, &'static str)]);

impl GamesPage<'_> {
    fn unfiltered(&self) -> String {
        self.site.page_of("games", self.heading.as_ref().map_or("", |heading| heading.name))
    }

    fn lists(&self) -> Vec<FilterList> {
        let own = [("result", "Result", RESULTS), ("color", "Colour", COLORS)];
        own.into_iter()
            .filter(|_| self.heading.is_some())
            .chain([("speed", "Speed", SPEEDS)])
            .collect()
    }
}
