//! Links between pages. On a server a page has a path, and in a single file a URL fragment.

use askama::Template;
use shakmaty::Color;

use crate::chess::GameId;
use crate::report::has_answer;
use crate::store::CardRow;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PageLocation<'a> {
    Served,
    File,
    /// The review at the review table of this name. Its game is not in the dataset.
    Table(&'a str),
}

impl PageLocation<'_> {
    /// A game from one side, at its start or after a move. Ids need no escaping.
    pub(super) fn game(self, id: &GameId, side: Color, ply: Option<i32>) -> String {
        let (page, before_ply) = match self {
            PageLocation::Served => (format!("/game/{id}{}", side.fold_wb("", "?side=black")), '#'),
            PageLocation::File => (format!("#game/{id}"), '/'),
            PageLocation::Table(name) => (format!("/table/{name}#{id}"), '/'),
        };
        ply.map_or(page.clone(), |ply| format!("{page}{before_ply}{ply}"))
    }

    /// What comes before a ply in a link from a game's page to one of its own moves.
    pub(super) fn own_moves(self, id: &GameId) -> String {
        match self {
            PageLocation::Served => "#".to_owned(),
            PageLocation::File => format!("#game/{id}/"),
            // Another game may have taken the table by the time that the link is followed.
            PageLocation::Table(_) => format!("#{id}/"),
        }
    }

    pub(super) fn why(self, id: &GameId, ply: i32) -> String {
        match self {
            PageLocation::Served => format!("/game/{id}/why/{ply}"),
            PageLocation::File => format!("#why/{id}/{ply}"),
            PageLocation::Table(name) => format!("/table/{name}/why/{ply}?game={id}"),
        }
    }

    /// A card by itself, with its answer hidden. A table's cards have no page.
    pub(super) fn puzzle(self, card: &CardRow) -> Option<String> {
        let start = match self {
            PageLocation::Served => '/',
            PageLocation::File => '#',
            PageLocation::Table(_) => return None,
        };
        has_answer(card).then(|| format!("{start}card/{}?try=on", card.id()))
    }

    pub(super) fn page_of(self, page: &str, name: &str) -> String {
        self.player(page, name, &[])
    }

    /// One of a player's pages, with options. A file has only one player.
    pub(super) fn player(self, page: &str, name: &str, options: &[(&str, String)]) -> String {
        let player = (self != PageLocation::File).then(|| ("player", name.to_owned()));
        let pairs: Vec<_> = player.iter().chain(options).collect();
        let query = serde_urlencoded::to_string(pairs).unwrap_or_default();
        let start = if self == PageLocation::File { '#' } else { '/' };
        format!("{start}{page}{}{query}", if query.is_empty() { "" } else { "?" })
    }
}

/// A player's name over links to that player's pages.
#[derive(Template)]
#[template(path = "player.html")]
pub(super) struct PlayerHeading<'a> {
    pub site: PageLocation<'a>,
    pub name: &'a str,
    pub current: &'a str,
}

const PAGES: [(&str, &str); 5] = [
    ("blunders", "Blunders"),
    ("tactics", "Tactics"),
    ("practice", "Practice"),
    ("xray", "X-ray"),
    ("games", "Games"),
];
