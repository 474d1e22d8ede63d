//! What a game's tags say about it, before any move is read.

use chrono::{NaiveDate, NaiveTime};
use shakmaty::ByColor;

use super::pgn::{TagSection, result_suffix};
use crate::chess::{Game, GameResult, Player};

/// A game with its players, result, date and other tags, and nothing else.
pub fn describe(tags: &TagSection) -> Game {
    let player = |name, elo| Player {
        name: tags.get(name).map(Into::into),
        elo: tags.get(elo).and_then(rating),
    };
    let (date, time) = match tags.get("UTCDate").and_then(date) {
        Some(date) => (Some(date), tags.get("UTCTime")),
        None => {
            let time = ["Time", "StartTime", "UTCTime"].into_iter().find_map(|name| tags.get(name));
            (tags.get("Date").and_then(date), time)
        }
    };
    let mut game = Game {
        players: ByColor { white: player("White", "WhiteElo"), black: player("Black", "BlackElo") },
        result: tags.get("Result").and_then(result),
        date,
        time: time.and_then(time_of_day),
        time_control: tags.get("TimeControl").map(Into::into),
        rated: rated(tags),
        ..Game::default()
    };
    let mut others = Vec::with_capacity(tags.len());
    let unheld = tags.iter().filter(|&(name, value)| !holds(&game, name, value));
    others.extend(unheld.map(|(name, value)| (name.into(), value.into())));
    game.tags = others;
    game
}

/// Whether a field of `game` already holds this tag's value, so that the tag need not be kept.
fn holds(game: &Game, name: &str, value: &str) -> bool {
    let is = |known: &str| name.eq_ignore_ascii_case(known);
    let unknown = matches!(value, "" | "?" | "????.??.??");
    let held = if is("White") {
        game.players.white.name.as_deref() == Some(value)
    } else if is("Black") {
        game.players.black.name.as_deref() == Some(value)
    } else if is("WhiteElo") {
        same(game.players.white.elo, rating(value))
    } else if is("BlackElo") {
        same(game.players.black.elo, rating(value))
    } else if is("Result") {
        same(game.result, result(value))
    } else if is("Date") || is("UTCDate") {
        same(game.date, date(value))
    } else if is("UTCTime") {
        same(game.time, time_of_day(value))
    } else if is("TimeControl") {
        game.time_control.as_deref() == Some(value)
    } else {
        return false;
    };
    held || unknown
}

fn same<T: PartialEq>(field: Option<T>, tag: Option<T>) -> bool {
    field.is_some() && field == tag
}

fn rating(text: &str) -> Option<i32> {
    text.parse().ok().filter(|elo| (1..10_000).contains(elo))
}

fn result(text: &str) -> Option<GameResult> {
    result_suffix(text.as_bytes()).filter(|&(at, _)| at == 0).and_then(|(_, result)| result)
}

fn three_numbers(text: &str, separators: &[char]) -> Option<[u32; 3]> {
    let mut parts = text.split(separators).map(|part| part.parse().ok());
    let numbers = [parts.next()??, parts.next()??, parts.next()??];
    parts.next().is_none().then_some(numbers)
}

/// Reads only a date that starts with its year. In any other, the day and the month could be
/// swapped.
fn date(text: &str) -> Option<NaiveDate> {
    let [year, month, day] = three_numbers(text, &['.', '-', '/'])?;
    NaiveDate::from_ymd_opt((1000..=9999).contains(&year).then_some(year as i32)?, month, day)
}

fn time_of_day(text: &str) -> Option<NaiveTime> {
    let [hour, minute, second] = three_numbers(text, &[':'])?;
    NaiveTime::from_hms_opt(hour, minute, second)
}

/// A rating change proves that a game was rated. The lack of one proves nothing.
fn rated(tags: &TagSection) -> Option<bool> {
    if let Some(stated) = tags.get("Rated").and_then(|value| value.to_lowercase().parse().ok()) {
        return Some(stated);
    }
    if tags.get("WhiteRatingDiff").or_else(|| tags.get("BlackRatingDiff")).is_some() {
        return Some(true);
    }
    let mut negated = false;
    for word in tags.get("Event")?.split(|c: char| !c.is_alphanumeric()) {
        let is = |known: &str| word.eq_ignore_ascii_case(known);
        if is("rated") {
            return Some(!negated);
        } else if is("casual") || is("unrated") {
            return Some(false);
        }
        negated = is("non") || is("not") || is("un");
    }
    None
}
