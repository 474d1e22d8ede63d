//! chess.com's monthly archives. A game is in the month in which it ended.

use std::collections::BTreeSet;
use std::io::Read;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use ureq::Body;
use ureq::http::Response;

use super::cursor::Month;
use super::news::Listener;
use super::{Client, Cursor, News, Parcel, Trouble};
use crate::http::header;

/// The newest months stay open. One is not enough: the site's cache may show a new month before
/// the last games of the month before.
const OPEN_MONTHS: usize = 2;
/// Ten thousand games take about 50 MiB.
const MONTH_BYTES: u64 = 256 << 20;
const LIST_BYTES: u64 = 1 << 20;
const ACCEPT: (&str, &str) = ("accept", "application/json");

#[derive(Deserialize)]
struct List {
    archives: Vec<String>,
}

#[derive(Deserialize)]
struct Archive {
    games: Vec<IgnoredAny>,
}

pub(super) fn fetch(
    client: &mut Client,
    handle: &str,
    cursor: Cursor,
    listener: Listener,
) -> Result<(), Trouble> {
    let first = cursor.since.map(|date| format!("{:.7}", date.to_string().replace('-', "/")));
    let mut archives = Archives { client, handle, cursor, listener };
    let months = archives.list()?;
    let mut outcome = Ok(());
    for (index, month) in months.iter().enumerate() {
        let is_closed = archives.cursor.months.get(month).is_some_and(|known| known.closed);
        if is_closed || first.as_ref().is_some_and(|first| month < first) {
            continue;
        }
        // One bad month does not hold up the later ones. It stays open.
        match archives.bring(month, index + OPEN_MONTHS < months.len()) {
            Err(trouble) if trouble.is_the_sites() => return Err(trouble),
            brought => outcome = outcome.and(brought),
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
    fn list(&mut self) -> Result<BTreeSet<String>, Trouble> {
        const WHAT: &str = "the list of months";
        let path = format!("/pub/player/{}/games/archives", self.handle);
        let response = self.client.get(&path, &[ACCEPT], self.listener)?;
        let (List { archives }, _) = match response.status().as_u16() {
            200 => read(WHAT, response, LIST_BYTES)?,
            404 | 410 => return Err(Trouble::UnknownUser),
            status => return Err(Trouble::status(WHAT, status)),
        };
        let months: Option<_> = archives.iter().map(|url| month_of(url)).collect();
        months.ok_or_else(|| Trouble::BadAnswer(format!("{WHAT} has an entry that is no month")))
    }

    /// Hands a month over if it has changed. `closed` is whether this is the last look at it.
    fn bring(&mut self, month: &str, closed: bool) -> Result<(), Trouble> {
        let known = self.cursor.months.get(month).cloned().unwrap_or_default();
        // A date is true only to the second, so it serves only where there is no ETag.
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
                let (Archive { games }, bytes) = read(month, response, MONTH_BYTES)?;
                if games.is_empty() {
                    (self.listener)(News::EmptyMonth(month.to_owned()));
                }
                (seen, bytes, games.len() as u64)
            }
            304 if condition.is_some() => (Month { closed, ..known }, Vec::new(), 0),
            // The site's word that there will never be anything here.
            410 => {
                (self.listener)(News::EmptyMonth(month.to_owned()));
                (Month { closed: true, ..Month::default() }, Vec::new(), 0)
            }
            status => return Err(Trouble::status(month, status)),
        };
        self.cursor.months.insert(month.to_owned(), seen);
        let name = format!("chesscom:{}/{month}", self.handle);
        (self.listener)(News::Parcel(Parcel { name, bytes, games, cursor: self.cursor.clone() }));
        Ok(())
    }
}

/// A whole JSON answer, as a value and as it came. `limit` counts bytes after unpacking.
fn read<T: DeserializeOwned>(
    what: &str,
    response: Response<Body>,
    limit: u64,
) -> Result<(T, Vec<u8>), Trouble> {
    let broken = |cause: &str| Trouble::Broken(format!("{what} broke off ({cause})"));
    let mut bytes = Vec::new();
    let read = response.into_body().into_reader().take(limit + 1).read_to_end(&mut bytes);
    if read.map_err(|cause| broken(&cause.to_string()))? as u64 > limit {
        return Err(Trouble::BadAnswer(format!("{what} is larger than {} MiB", limit >> 20)));
    }
    match serde_json::from_slice(&bytes) {
        Ok(value) => Ok((value, bytes)),
        Err(error) if error.is_eof() => Err(broken("it is cut short")),
        Err(_) => Err(Trouble::BadAnswer(format!("the answer for {what} is not chess.com's JSON"))),
    }
}

fn month_of(url: &str) -> Option<String> {
    let mut parts = url.trim_end_matches('/').rsplit('/');
    let (month, year): (u8, u16) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
    ((1..=12).contains(&month) && year <= 9999).then(|| format!("{year:04}/{month:02}"))
}
