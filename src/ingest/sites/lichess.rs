//! Lichess's export of a user's games.
//!
//! The export goes by when a game began, so asking from the newest game on would miss two kinds:
//! a game that was still in play, and one that was analysed later. Both are asked for by themselves.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::mem;

use chrono::{NaiveTime, Utc};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::cursor::{Seen, Stage};
use super::news::Listener;
use super::{Client, Cursor, News, Parcel, Trouble};
use crate::ingest::limits;

const DAY_MS: i64 = 86_400_000;
/// How far before the newest game a fetch starts, in case the site listed a game late.
const OVERLAP_MS: i64 = DAY_MS;
/// How far before the newest game a fetch looks for an analysis that is new.
const ANALYSIS_MS: i64 = 14 * DAY_MS;
/// The least `since` that the API takes.
const EARLIEST_MS: i64 = 1_356_998_400_070;
/// Five seconds of the stream, at the 20 games a second that it gives without a token.
const PARCEL_GAMES: u64 = 100;
const PARCEL_BYTES: usize = 4 << 20;
const IN_FULL: &str = "sort=dateAsc&clocks=true&evals=true&opening=true";

/// As much of a game as tells whether it is new.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Head {
    id: String,
    created_at: i64,
    #[serde(default)]
    status: String,
    analysis: Option<IgnoredAny>,
}

impl Head {
    fn stage(&self) -> Stage {
        match (&*self.status, self.analysis) {
            ("created" | "started", _) => Stage::InPlay,
            (_, None) => Stage::Finished,
            (_, Some(_)) => Stage::Analysed,
        }
    }
}

pub(super) fn fetch(
    client: &mut Client,
    handle: &str,
    cursor: Cursor,
    listener: Listener,
) -> Result<(), Trouble> {
    let mut export = Export { client, handle, listener };
    let name = format!("lichess:{handle}");
    let known = cursor.games.clone();
    let mut packer = Packer { name, known, cursor, bytes: Vec::new(), games: 0, listener };
    let outcome = export.all_that_is_new(&mut packer);
    packer.send();
    outcome
}

struct Export<'a> {
    client: &'a mut Client,
    handle: &'a str,
    listener: Listener<'a>,
}

impl Export<'_> {
    fn all_that_is_new(&mut self, packer: &mut Packer) -> Result<(), Trouble> {
        let Cursor { since, newest, .. } = packer.cursor;
        let wanted = since.map(|date| date.and_time(NaiveTime::MIN).and_utc().timestamp_millis());
        let start = |back: i64| newest.map(|newest| newest.saturating_sub(back)).max(wanted);
        let since = start(OVERLAP_MS).filter(|&since| since > EARLIEST_MS);
        let range = since.map(|since| format!("&since={since}")).unwrap_or_default();
        // A wrong date in the future must not hide the games until then.
        let now = Utc::now().timestamp_millis();
        let mut awaited = packer.known.clone();
        awaited.retain(|_, seen| seen.stage == Stage::InPlay);
        self.each(&format!("{IN_FULL}&ongoing=true{range}"), |head, line| {
            awaited.remove(&head.id);
            packer.cursor.newest = packer.cursor.newest.max(Some(head.created_at.min(now)));
            packer.take(head, line);
        })?;
        self.those_that_ended(awaited, packer)?;
        let Some(until) = since else { return Ok(()) };
        let since = start(ANALYSIS_MS).unwrap_or(until).max(EARLIEST_MS);
        if since < until {
            let query = format!("{IN_FULL}&analysed=true&since={since}&until={until}");
            self.each(&query, |head, line| packer.take(head, line))?;
        }
        Ok(())
    }

    /// Brings those of the `awaited` games that are no longer in play.
    fn those_that_ended(
        &mut self,
        mut awaited: BTreeMap<String, Seen>,
        packer: &mut Packer,
    ) -> Result<(), Trouble> {
        if awaited.is_empty() {
            return Ok(());
        }
        self.each("ongoing=true&finished=false&moves=false", |head, _| {
            if head.stage() == Stage::InPlay {
                awaited.remove(&head.id);
            }
        })?;
        for (id, Seen { began, .. }) in awaited {
            let (since, until) = (began.saturating_sub(1), began.saturating_add(1));
            let mut found = false;
            let query = format!("{IN_FULL}&ongoing=true&since={since}&until={until}");
            self.each(&query, |head, line| {
                found |= head.id == id;
                packer.take(head, line);
            })?;
            // Lichess deletes a game that nobody moved in.
            if !found {
                packer.cursor.games.remove(&id);
            }
        }
        Ok(())
    }

    /// Calls `take` with each whole game of one answer, and its line.
    fn each(&mut self, query: &str, mut take: impl FnMut(Head, &[u8])) -> Result<(), Trouble> {
        let path = format!("/api/games/user/{}?{query}", self.handle);
        let response =
            self.client.get(&path, &[("accept", "application/x-ndjson")], self.listener)?;
        match response.status().as_u16() {
            200 => {}
            404 | 410 => return Err(Trouble::UnknownUser),
            status => return Err(Trouble::status("the games", status)),
        }
        let mut body = BufReader::new(response.into_body().into_reader());
        let (mut line, mut number) = (Vec::new(), 1);
        loop {
            line.clear();
            let broken = |cause: &str| {
                Trouble::Broken(format!("the stream broke off at its game {number} ({cause})"))
            };
            let read = body.by_ref().take(limits::GAME_BYTES as u64).read_until(b'\n', &mut line);
            let length = read.map_err(|cause| broken(&cause.to_string()))?;
            let text = line.trim_ascii();
            match serde_json::from_slice(text) {
                Ok(head) => take(head, text),
                Err(_) if length == 0 => return Ok(()),
                Err(_) if text.is_empty() => continue,
                Err(error) if error.is_eof() && length < limits::GAME_BYTES => {
                    return Err(broken("it is cut short"));
                }
                Err(_) => {
                    let why = format!("line {number} of the answer is not a game of Lichess's");
                    return Err(Trouble::BadAnswer(why));
                }
            }
            number += 1;
        }
    }
}

/// Gathers into parcels the games that are over, and new or newly analysed.
struct Packer<'a> {
    name: String,
    /// The games as the last fetch saw them.
    known: BTreeMap<String, Seen>,
    cursor: Cursor,
    bytes: Vec<u8>,
    games: u64,
    listener: Listener<'a>,
}

impl Packer<'_> {
    fn take(&mut self, head: Head, line: &[u8]) {
        let stage = head.stage();
        let before = self.cursor.games.get(&head.id).or(self.known.get(&head.id));
        if before.is_some_and(|before| before.stage >= stage) {
            return;
        }
        self.cursor.games.insert(head.id, Seen { began: head.created_at, stage });
        if stage != Stage::InPlay {
            self.bytes.extend(line);
            self.bytes.push(b'\n');
            self.games += 1;
        }
        if self.games >= PARCEL_GAMES || self.bytes.len() >= PARCEL_BYTES {
            self.send();
        }
    }

    fn send(&mut self) {
        let recent = self.cursor.newest.map(|newest| newest.saturating_sub(ANALYSIS_MS));
        self.cursor
            .games
            .retain(|_, seen| seen.stage == Stage::InPlay || Some(seen.began) >= recent);
        (self.listener)(News::Parcel(Parcel {
            name: self.name.clone(),
            bytes: mem::take(&mut self.bytes),
            games: mem::take(&mut self.games),
            cursor: self.cursor.clone(),
        }));
    }
}
