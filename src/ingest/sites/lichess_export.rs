//! The requests to Lichess's export of a user's games, and their answers.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Read};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::cursor::LichessGameState;
use super::{FetchError, Requests};
use crate::ingest::limits;

/// The games of one request. They take five seconds at the pace that Lichess gives without a
/// token, and whoever waits for the site then has a turn.
const PAGE_GAMES: usize = 100;

/// The fields of a game that show whether it is new.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct GameSummary {
    pub id: String,
    pub created_at: i64,
    #[serde(default)]
    pub last_move_at: i64,
    #[serde(default)]
    status: String,
    analysis: Option<IgnoredAny>,
}

impl GameSummary {
    /// The export lists aborted games only if it is asked for those in play.
    pub fn is_finished(&self) -> bool {
        self.stage() != LichessGameState::InPlay && self.status != "aborted"
    }

    pub fn stage(&self) -> LichessGameState {
        match (&*self.status, self.analysis) {
            ("created" | "started", _) => LichessGameState::InPlay,
            (_, None) => LichessGameState::Finished,
            (_, Some(_)) => LichessGameState::Analysed,
        }
    }
}

/// The order in which games are listed.
#[derive(Clone, Copy)]
pub(super) enum Listing {
    /// From this start on, if there is one.
    OldestFirst(Option<i64>),
    /// From this last move on, as the search index dates its games.
    ByLastMove(i64),
    /// This many are wanted, and a few more may come.
    NewestFirst(usize),
}

pub(super) struct Export<'a> {
    pub requests: &'a Requests<'a>,
    pub handle: &'a str,
}

impl Export<'_> {
    /// Calls `take` once with each game of a listing, however many requests that takes. A request
    /// starts at the instant at which the one before ended, since games can share an instant.
    pub fn each_of_listing(
        &self,
        query: &str,
        listing: Listing,
        mut take: impl FnMut(GameSummary, &[u8]),
    ) -> Result<(), FetchError> {
        let (sort, bound, mut from, mut wanted) = match listing {
            Listing::OldestFirst(since) => ("dateAsc", "since", since, usize::MAX),
            Listing::ByLastMove(since) => ("dateAsc", "since", Some(since), usize::MAX),
            Listing::NewestFirst(games) => ("dateDesc", "until", None, games),
        };
        let (mut max, mut before) = (PAGE_GAMES.min(wanted), HashSet::new());
        loop {
            let range = from.map(|time| format!("&{bound}={time}")).unwrap_or_default();
            let (mut page, mut next) = (HashSet::new(), from);
            self.each(&format!("max={max}&sort={sort}&{query}{range}"), |summary, line| {
                next = Some(match listing {
                    Listing::OldestFirst(_) => summary.created_at,
                    Listing::ByLastMove(_) => summary.created_at.max(summary.last_move_at),
                    Listing::NewestFirst(_) => summary.created_at.saturating_add(1),
                });
                if page.insert(summary.id.clone()) && !before.contains(&summary.id) {
                    wanted = wanted.saturating_sub(1);
                    take(summary, line);
                }
            })?;
            if page.len() < max || wanted == 0 {
                return Ok(());
            }
            let has_advanced = match listing {
                Listing::NewestFirst(_) => from.is_none() || next < from,
                _ => next > from,
            };
            // Only a longer page gets past a whole page of games of one instant.
            (from, max) = if has_advanced { (next, PAGE_GAMES) } else { (from, 2 * max) };
            before = page;
        }
    }

    /// Calls `take` with each whole game of one answer, and its line.
    pub fn each(
        &self,
        query: &str,
        mut take: impl FnMut(GameSummary, &[u8]),
    ) -> Result<(), FetchError> {
        let path = format!("/api/games/user/{}?{query}", self.handle);
        let (_turn, response) = self.requests.get(&path, &[("accept", "application/x-ndjson")])?;
        match response.status().as_u16() {
            200 => {}
            404 | 410 => return Err(FetchError::UnknownUser),
            status => return Err(FetchError::status("the games", status)),
        }
        let mut body = BufReader::new(response.into_body().into_reader());
        let (mut line, mut number) = (Vec::new(), 1);
        loop {
            line.clear();
            let broken = |cause: &str| {
                FetchError::Broken(format!("the stream broke off at its game {number} ({cause})"))
            };
            let read = body.by_ref().take(limits::GAME_BYTES as u64).read_until(b'\n', &mut line);
            let length = read.map_err(|cause| broken(&cause.to_string()))?;
            let text = line.trim_ascii();
            match serde_json::from_slice(text) {
                Ok(summary) => take(summary, text),
                Err(_) if length == 0 => return Ok(()),
                Err(_) if text.is_empty() => continue,
                Err(error) if error.is_eof() && length < limits::GAME_BYTES => {
                    return Err(broken("it is cut short"));
                }
                Err(_) => {
                    let why = format!("line {number} of the answer is not a game of Lichess's");
                    return Err(FetchError::BadAnswer(why));
                }
            }
            number += 1;
        }
    }
}
