//! chess.com's monthly archives. A game is in the month in which it ended.

use std::collections::BTreeSet;
use std::io::Read;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use ureq::Body;
use ureq::http::Response;

use super::cursor::Month;
use super::event::Listener;
use super::{Client, Cursor, FetchError, FetchEvent, GameChunk};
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
struct MonthArchive {
    games: Vec<IgnoredAny>,
}

pub(super) fn fetch(
    client: &mut Client,
    handle: &str,
    cursor: Cursor,
    listener: Listener,
) -> Result<(), FetchError> {
    let first = cursor.since.map(|date| format!("{:.7}", date.to_string().replace('-', "/")));
    let mut archives = Archives { client, handle, cursor, listener };
    let months = archives.list()?;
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

struct Archives<'a> {
    client: &'a mut Client,
    handle: &'a str,
    cursor: Cursor,
    listener: Listener<'a>,
}

impl Archives<'_> {
    /// The months, as `YYYY/MM`. The addresses in the list are never followed.
    fn list(&mut self) -> Result<BTreeSet<String>, FetchError> {
        const WHAT: &str = "the list of months";
        let path = format!("/pub/player/{}/games/archives", self.handle);
        let response = self.client.get(&path, &[ACCEPT], self.listener)?;
        let (MonthList { archives }, _) = match response.status().as_u16() {
            200 => read(WHAT, response, LIST_BYTES)?,
            404 | 410 => return Err(FetchError::UnknownUser),
            status => return Err(FetchError::status(WHAT, status)),
        };
        let months: Option<_> = archives.iter().map(|url| month_of(url)).collect();
        months.ok_or_else(|| {
            FetchError::BadAnswer(format!("{WHAT} has an entry that is not a month"))
        })
    }

    /// Passes a month's games to the listener if they have changed. `closed` means that the month
    /// will not be requested again.
    fn fetch_month(&mut self, month: &str, closed: bool) -> Result<(), FetchError> {
        let known = self.cursor.months.get(month).cloned().unwrap_or_default();
        // Last-Modified is precise only to the second, so it is used only when there is no ETag.
        let condition = (known.etag.as_deref().map(|etag| ("if-none-match", etag)))
            .or(known.last_modified.as_deref().map(|date| ("if-modified-since", date)));
        let headers: Vec<_> = [ACCEPT].into_iter().chain(condition).collect();
        let path = format!("/pub/player/{}/games/{month}", self.handle);
        let response = self.client.get(&path, &headers, self.listener)?;
        let (seen, bytes, games) = match response.status().as_u16() {
            200 => {
                let copy = |name| header(&response, name).map(String::from);
                let seen =
                    Month { etag: copy("etag"), last_modified: copy("last-modified"), closed };
                let (MonthArchive { games }, bytes) = read(month, response, MONTH_BYTES)?;
                if games.is_empty() {
                    (self.listener)(FetchEvent::EmptyMonth(month.to_owned()));
                }
                (seen, bytes, games.len() as u64)
            }
            304 if condition.is_some() => (Month { closed, ..known }, Vec::new(), 0),
            // The site says that this month will never have any games.
            410 => {
                (self.listener)(FetchEvent::EmptyMonth(month.to_owned()));
                (Month { closed: true, ..Month::default() }, Vec::new(), 0)
            }
            status => return Err(FetchError::status(month, status)),
        };
        self.cursor.months.insert(month.to_owned(), seen);
        let name = format!("chesscom:{}/{month}", self.handle);
        (self.listener)(FetchEvent::Games(GameChunk {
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
