//! Lichess's export of a user's games.
//!
//! The export selects games by their start time. A request for the games after the newest known one
//! would therefore miss a game that was still in play, and a game that was analysed later. Each of
//! those kinds has a request of its own. The one for analysed games goes to the site's search index,
//! which selects them by their last move.

use std::collections::BTreeMap;
use std::mem;

use chrono::{NaiveTime, Utc};

use super::cursor::{LichessGameState, Seen};
use super::event::Listener;
use super::lichess_export::{Export, GameSummary, Listing};
use super::{Cursor, FetchError, FetchEvent, GameChunk, NewestGames, Requests};

const DAY_MS: i64 = 86_400_000;
/// How far before the newest game a fetch starts, in case the site listed a game late.
const OVERLAP_MS: i64 = DAY_MS;
/// How far before the newest game a fetch looks for an analysis that is new.
const ANALYSIS_MS: i64 = 14 * DAY_MS;
/// The least `since` that the API takes.
const EARLIEST_MS: i64 = 1_356_998_400_070;
/// Five seconds of the stream, at the 20 games a second that it gives without a token.
const CHUNK_GAMES: u64 = 100;
const CHUNK_BYTES: usize = 4 << 20;
const IN_FULL: &str = "clocks=true&evals=true&opening=true";

pub(super) fn newest(
    requests: &Requests,
    handle: &str,
    limit: usize,
) -> Result<NewestGames, FetchError> {
    let (export, mut newest) = (Export { requests, handle }, NewestGames::default());
    export.each_of_listing(IN_FULL, Listing::NewestFirst(limit), |summary, line| {
        if summary.is_finished() && newest.ids.len() < limit {
            newest.ids.push(summary.id.as_str().into());
            newest.bytes.extend(line);
            newest.bytes.push(b'\n');
        }
    })?;
    Ok(newest)
}

pub(super) fn fetch(requests: &Requests, handle: &str, cursor: Cursor) -> Result<(), FetchError> {
    let (export, listener) = (Export { requests, handle }, requests.listener);
    let name = format!("lichess:{handle}");
    let known = cursor.games.clone();
    let mut chunks = ChunkBuilder { name, known, cursor, bytes: Vec::new(), games: 0, listener };
    let outcome = export.fetch_new_games(&mut chunks);
    chunks.send();
    outcome
}

impl Export<'_> {
    fn fetch_new_games(&self, chunks: &mut ChunkBuilder) -> Result<(), FetchError> {
        let Cursor { since, newest, .. } = chunks.cursor;
        let wanted = since.map(|date| date.and_time(NaiveTime::MIN).and_utc().timestamp_millis());
        let start = |back: i64| newest.map(|newest| newest.saturating_sub(back)).max(wanted);
        let since = start(OVERLAP_MS).filter(|&since| since > EARLIEST_MS);
        // A wrong date in the future must not hide the games until then.
        let now = Utc::now().timestamp_millis();
        let mut awaited = chunks.known.clone();
        awaited.retain(|_, seen| seen.stage == LichessGameState::InPlay);
        let query = format!("{IN_FULL}&ongoing=true");
        self.each_of_listing(&query, Listing::OldestFirst(since), |summary, line| {
            awaited.remove(&summary.id);
            chunks.cursor.newest = chunks.cursor.newest.max(Some(summary.created_at.min(now)));
            chunks.take(summary, line);
        })?;
        self.fetch_ended_games(awaited, chunks)?;
        let Some(fetched_from) = since else { return Ok(()) };
        let since = start(ANALYSIS_MS).unwrap_or(fetched_from).max(EARLIEST_MS);
        if since < fetched_from {
            // There is no `until`, since a game that began before those above may have ended today.
            let starts = wanted.unwrap_or(i64::MIN)..fetched_from;
            let query = format!("{IN_FULL}&analysed=true");
            self.each_of_listing(&query, Listing::ByLastMove(since), |summary, line| {
                if starts.contains(&summary.created_at) {
                    chunks.take(summary, line);
                }
            })?;
        }
        Ok(())
    }

    /// Fetches those of the `awaited` games that are no longer in play.
    fn fetch_ended_games(
        &self,
        mut awaited: BTreeMap<String, Seen>,
        chunks: &mut ChunkBuilder,
    ) -> Result<(), FetchError> {
        if awaited.is_empty() {
            return Ok(());
        }
        self.each("ongoing=true&finished=false&moves=false", |summary, _| {
            if summary.stage() == LichessGameState::InPlay {
                awaited.remove(&summary.id);
            }
        })?;
        for (id, Seen { began, .. }) in awaited {
            let (since, until) = (began.saturating_sub(1), began.saturating_add(1));
            let mut found = false;
            let query = format!("{IN_FULL}&ongoing=true&since={since}&until={until}");
            self.each(&query, |summary, line| {
                found |= summary.id == id;
                chunks.take(summary, line);
            })?;
            // Lichess deletes a game that nobody moved in.
            if !found {
                chunks.cursor.games.remove(&id);
            }
        }
        Ok(())
    }
}

/// Collects into chunks the finished games that are new or newly analysed.
struct ChunkBuilder<'a> {
    name: String,
    /// The games as the last fetch saw them.
    known: BTreeMap<String, Seen>,
    cursor: Cursor,
    bytes: Vec<u8>,
    games: u64,
    listener: Listener<'a>,
}

impl ChunkBuilder<'_> {
    fn take(&mut self, summary: GameSummary, line: &[u8]) {
        let stage = summary.stage();
        let before = self.cursor.games.get(&summary.id).or(self.known.get(&summary.id));
        if before.is_some_and(|before| before.stage >= stage) {
            return;
        }
        let seen = Seen { began: summary.created_at, last_move: summary.last_move_at, stage };
        if summary.is_finished() {
            self.bytes.extend(line);
            self.bytes.push(b'\n');
            self.games += 1;
        }
        self.cursor.games.insert(summary.id, seen);
        if self.games >= CHUNK_GAMES || self.bytes.len() >= CHUNK_BYTES {
            self.send();
        }
    }

    fn send(&mut self) {
        let recent = self.cursor.newest.map(|newest| newest.saturating_sub(ANALYSIS_MS));
        self.cursor.games.retain(|_, seen| {
            seen.stage == LichessGameState::InPlay || Some(seen.began.max(seen.last_move)) >= recent
        });
        (self.listener)(FetchEvent::Games(GameChunk {
            name: self.name.clone(),
            bytes: mem::take(&mut self.bytes),
            games: mem::take(&mut self.games),
            cursor: self.cursor.clone(),
        }));
    }
}
