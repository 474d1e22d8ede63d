//! What a record says of its game before any move is played: enough to choose games by.

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::header;
use super::identity::origin_of;
use super::pgn::{TagSection, clock_form, clocks, has_score};
use super::start::Start;
use crate::chess::Game;
use crate::chess::time_control::{self, EARLY_CLOCKS};

#[derive(Debug)]
pub struct Preview {
    /// The game without its start and its moves. Its id is empty unless its site gave it one.
    pub game: Game,
    pub has_evals: bool,
    /// A hash of the site's id or, where there is none, of the game's words.
    pub fingerprint: u64,
}

impl Preview {
    /// `None` when even the tags cannot be read.
    pub(super) fn of(text: &str) -> Option<Preview> {
        let (tags, moves_at) = TagSection::read(text).ok()?;
        let (origin, moves) = (origin_of(&tags), &text.as_bytes()[moves_at..]);
        let mut game = header::describe(&tags);
        game.variant = Start::of(&tags).map(|start| start.variant).unwrap_or_default();
        game.clocks = clocks(moves).take(EARLY_CLOCKS).map(Some).collect();
        (game.id, game.link) = (origin.id.clone().unwrap_or_default(), origin.link);
        time_control::settle(&mut game, origin.site, clock_form(moves));
        Some(Preview {
            game,
            has_evals: has_score(moves),
            fingerprint: origin.id.map_or_else(|| hash_words(text), |id| xxh3_64(id.as_bytes())),
        })
    }
}

/// A hash that does not depend on line ends or wrapping.
fn hash_words(text: &str) -> u64 {
    let mut hasher = Xxh3Default::new();
    text.split_whitespace().for_each(|word| hasher.update(word.as_bytes()));
    hasher.digest()
}
