//! What a record says of its game before any move is played: enough to choose games by.

use std::ops::RangeInclusive;

use chrono::{Months, NaiveDate};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::identity::Origin;
use super::pgn::{Tags, clocks, has_score};
use super::start::Start;
use super::{header, time_control};
use crate::chess::Game;

/// Enough clocks to show the unit of a time control.
const EARLY_CLOCKS: usize = 6;

#[derive(Debug)]
pub struct Preview {
    /// The game without its id, its start and its moves.
    pub game: Game,
    /// The days on which it can have been played: a year or a month, if the date says no more.
    pub days: Option<RangeInclusive<NaiveDate>>,
    pub has_evals: bool,
    /// A hash of the site's id or, where there is none, of the game's words.
    pub fingerprint: u64,
}

impl Preview {
    /// `None` when even the tags cannot be read.
    pub(super) fn of(text: &str) -> Option<Preview> {
        let (tags, moves_at) = Tags::read(text).ok()?;
        let (origin, moves) = (Origin::of(&tags), &text.as_bytes()[moves_at..]);
        let mut game = header::describe(&tags);
        game.variant = Start::of(&tags).map(|start| start.variant).unwrap_or_default();
        game.clocks = clocks(moves).take(EARLY_CLOCKS).map(Some).collect();
        time_control::settle(&mut game, origin.site);
        Some(Preview {
            days: game.date.map(|day| day..=day).or_else(|| partial_date(tags.get("Date")?)),
            game,
            has_evals: has_score(moves),
            fingerprint: origin.id.map_or_else(|| hash_words(text), |id| xxh3_64(id.as_bytes())),
        })
    }
}

/// The days of `1985.??.??` or `1985.09.??`.
fn partial_date(text: &str) -> Option<RangeInclusive<NaiveDate>> {
    let mut parts = text.split(['.', '-', '/']);
    let year = parts.next().filter(|year| year.len() == 4)?.parse().ok()?;
    let month = parts.next().and_then(|month| month.parse().ok()).filter(|&month| month > 0);
    let first = NaiveDate::from_ymd_opt(year, month.unwrap_or(1), 1)?;
    let length = Months::new(if month.is_some() { 1 } else { 12 });
    Some(first..=first.checked_add_months(length)?.pred_opt()?)
}

/// The same whatever the line ends and the wrapping.
fn hash_words(text: &str) -> u64 {
    let mut hasher = Xxh3Default::new();
    text.split_whitespace().for_each(|word| hasher.update(word.as_bytes()));
    hasher.digest()
}
