//! chess.com's monthly archives. A game is in the month in which it ended.

use std::collections::BTreeSet;
use std::io::Read;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value as Json, json};
use ureq::Body;
use ureq::http::Response;

use super::cursor::Month;
use super::{Cursor, FetchError, FetchEvent, GameChunk, NewestGames, Requests};
use crate::chess::id_in_link;
use crate::http::header;

/// How many of the newest months are requested again at every fetch. One is not enough: the site's
/// cache may show a new month before the last games of the month before.
const OPEN_MONTHS: usize = 2;
/// Ten thousand games take about 50 MiB.
const MONTH_BYTES: u64 = 256 << 20;
const LIST_BYTES: u64 = 1 << 20;
const ACCEPT: (&str, &str) = ("accept", "application/json");

#[derive(Deserialize)]
struct MonthList {
    archives: Vec<String>,
}

#[derive(Deserialize)]
struct MonthArchive<G> {
    games: Vec<G>,
}

pub(super) fn fetch(requests: &Requests, handle: &str, cursor: Cursor) -> Result<(), FetchError> {
    let first = cursor.since.map(|date| format!("{:.7}", date.to_string().replace('-', "/")));
    let mut archives = Archives { requests, handle, cursor };
    let months = months(requests, handle)?;
    let mut outcome = Ok(());
    for (index, month) in months.iter().enumerate() {
        let is_closed = archives.cursor.months.get(month).is_some_and(|known| known.closed);
        if is_closed || first.as_ref().is_some_and(|first| month < first) {
            continue;
        }
        // A month that fails does not stop the later ones, and is requested again next time.
        match archives.fetch_month(month, index + OPEN_MONTHS < months.len()) {
            Err(error) if error.affects_whole_site() => return Err(error),
            fetched => outcome = outcome.and(fetched),
        }
    }
    outcome
}

pub(super) fn newest(
    requests: &Requests,
    handle: &str,
    limit: usize,
) -> Result<NewestGames, FetchError> {
    let mut newest: Vec<Json> = Vec::new();
    for month in months(requests, handle)?.iter().rev() {
        if newest.len() >= limit {
            break;
        }
        let (_turn, response) = requests.get(&month_path(handle, month), &[ACCEPT])?;
        let (MonthArchive::<Json> { mut games }, _) = match response.status().as_u16() {
            200 => read(month, response, MONTH_BYTES)?,
            410 => continue,
            status => return Err(FetchError::status(month, status)),
        };
        games.sort_by_key(|game| game["end_time"].as_i64());
        newest.extend(games.into_iter().rev().take(limit - newest.len()));
    }
    let ids = newest.iter().filter_map(|game| id_in_link(game["url"].as_str()?)).collect();
    Ok(NewestGames { bytes: json!({"games": newest}).to_string().into_bytes(), ids })
}

/// A user's months, as `YYYY/MM`. The addresses in the list are never followed.
fn months(requests: &Requests, handle: &str) -> Result<BTreeSet<String>, FetchError> {
    const WHAT: &str = "the list of months";
    let (_turn, response) =
        requests.get(&format!("/pub/player/{handle}/games/archives"), &[ACCEPT])?;
    let (MonthList { archives }, _) = match response.status().as_u16() {
        200 => read(WHAT, response, LIST_BYTES)?,
        404 | 410 => return Err(FetchError::UnknownUser),
        status => return Err(FetchError::status(WHAT, status)),
    };
    let months: Option<_> = archives.iter().map(|url| month_of(url)).collect();
    months.ok_or_else(|| FetchError::BadAnswer(format!("{WHAT} has an entry that is not a month")))
}

fn month_path(handle: &str, month: &str) -> String {
    format!("/pub/player/{handle}/games/{month}")
}

struct Archives<'a> {
    requests: &'a Requests<'a>,
    handle: &'a str,
    cursor: Cursor,
}

impl Archives<'_> {
    /// Passes a month's games to the listener if they have changed. `closed` means that the month
    /// will not be requested again.
    fn fetch_month(&mut self, month: &str, closed: bool) -> Result<(), FetchError> {
        let known = self.cursor.months.get(month).cloned().unwrap_or_default();
        // Last-Modified is precise only to the second, so it is used only when there is no ETag.
        let condition = (known.etag.as_deref().map(|etag| ("if-none-match", etag)))
            .or(known.last_modified.as_deref().map(|date| ("if-modified-since", date)));
        let headers: Vec<_> = [ACCEPT].into_iter().chain(condition).collect();
        let (turn, response) = self.requests.get(&month_path(self.handle, month), &headers)?;
        let (seen, bytes, games) = match response.status().as_u16() {
            200 => {
                let copy = |name| header(&response, name).map(String::from);
                let seen =
                    Month { etag: copy("etag"), last_modified: copy("last-modified"), closed };
                let (MonthArchive::<IgnoredAny> { games }, bytes) =
                    read(month, response, MONTH_BYTES)?;
                if games.is_empty() {
                    (self.requests.listener)(FetchEvent::EmptyMonth(month.to_owned()));
                }
                (seen, bytes, games.len() as u64)
            }
            304 if condition.is_some() => (Month { closed, ..known }, Vec::new(), 0),
            // The site says that this month will never have any games.
            410 => {
                (self.requests.listener)(FetchEvent::EmptyMonth(month.to_owned()));
                (Month { closed: true, ..Month::default() }, Vec::new(), 0)
            }
            status => return Err(FetchError::status(month, status)),
        };
        drop(turn);
        self.cursor.months.insert(month.to_owned(), seen);
        let name = format!("chesscom:{}/{month}", self.handle);
        (self.requests.listener)(FetchEvent::Games(GameChunk {
            name,
            bytes,
            games,
            cursor: self.cursor.clone(),
        }));
        Ok(())
    }
}

/// A whole JSON answer, as a value and as it came. `limit` counts bytes after unpacking.
fn read<T: DeserializeOwned>(
    what: &str,
    response: Response<Body>,
    limit: u64,
) -> Result<(T, Vec<u8>), FetchError> {
    let broken = |cause: &str| FetchError::Broken(format!("{what} broke off ({cause})"));
    let mut bytes = Vec::new();
    let read = response.into_body().into_reader().take(limit + 1).read_to_end(&mut bytes);
    if read.map_err(|cause| broken(&cause.to_string()))? as u64 > limit {
        return Err(FetchError::BadAnswer(format!("{what} is larger than {} MiB", limit >> 20)));
    }
    match serde_json::from_slice(&bytes) {
        Ok(value) => Ok((value, bytes)),
        Err(error) if error.is_eof() => Err(broken("it is cut short")),
        Err(_) => {
            Err(FetchError::BadAnswer(format!("the answer for {what} is not chess.com's JSON")))
        }
    }
}

fn month_of(url: &str) -> Option<String> {
    let mut parts = url.trim_end_matches('/').rsplit('/');
    let (month, year): (u8, u16) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
    ((1..=12).contains(&month) && year <= 9999).then(|| format!("{year:04}/{month:02}"))
}
