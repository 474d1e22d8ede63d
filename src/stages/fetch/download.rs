//! One user's new games to the dataset.
//!
//! What has come is imported about once a minute, and only then does the user's cursor move.

use std::mem;
use std::time::{Duration, Instant};

use anyhow::Result;
use chrono::NaiveDate;

use super::session::{Event, Session, waiting_note};
use crate::ingest::Input;
use crate::ingest::sites::{
    Account, Client, Cursor, FetchError, FetchEvent, GameChunk, fetch_new_games,
};
use crate::stages::import::{ImportSettings, import};
use crate::stages::progress::Progress;
use crate::stages::{Stop, note};
use crate::store::{Cursors, Dataset, ImportCounts, Imports, InputRecord, Locks, StoreError};

/// What has come is stored when it is this old, or this large.
const HELD_TIME: Duration = Duration::from_secs(60);
const HELD_BYTES: usize = 32 << 20;

/// Which of a user's games are asked for.
#[derive(Debug, Clone, Copy)]
pub struct Reach {
    pub since: Option<NaiveDate>,
    /// Also those that were fetched before.
    pub again: bool,
}

#[derive(Debug)]
pub struct Fetched {
    pub account: Account,
    pub games: ImportCounts,
    pub rejected: u64,
    pub in_play: u64,
    pub empty_months: Vec<String>,
    pub error: Option<FetchError>,
}

impl Fetched {
    pub(super) fn nothing(account: Account) -> Fetched {
        let (games, empty_months) = Default::default();
        Fetched { account, games, rejected: 0, in_play: 0, empty_months, error: None }
    }
}

pub(super) struct Download<'a> {
    pub dataset: &'a Dataset,
    pub reach: Reach,
    pub deadline: Option<Instant>,
    pub stop: &'a Stop,
}

impl Download<'_> {
    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn run(&self, client: &Client, fetched: &mut Fetched) -> Result<()> {
        let handle = match fetched.account.handle() {
            Ok(handle) => handle,
            Err(error) => {
                fetched.error = Some(error);
                return Ok(());
            }
        };
        let saved = self.saved_cursor(&fetched.account, &handle)?;
        let cursor = if self.reach.again { saved.clone().rewound() } else { saved.clone() };
        let cursor = self.reach.since.into_iter().fold(cursor, Cursor::since);
        let user = handle.clone();
        let session = Session::start(self.dataset, client, move |requests| {
            fetch_new_games(requests, &user, cursor)
        });
        let mut hold = Hold::new(self.dataset, handle, saved);
        let (progress, mut received) = (Progress::new("fetch", "games", None), 0);
        let outcome = loop {
            if self.stop.is_requested() || self.is_late() {
                break Err(FetchError::OutOfTime);
            }
            if hold.is_due() {
                hold.store(fetched, self.stop)?;
            }
            let Some(event) = session.next(&fetched.account)? else { continue };
            match event {
                Event::End(outcome) => break outcome,
                Event::Progress(FetchEvent::EmptyMonth(month)) => fetched.empty_months.push(month),
                Event::Progress(FetchEvent::Waiting(time)) => {
                    progress.note(&waiting_note(&fetched.account, time))
                }
                Event::Progress(FetchEvent::Games(chunk)) => {
                    received += chunk.games;
                    progress.advance(received, received);
                    hold.add(chunk);
                }
            }
        };
        drop((progress, session));
        // After a stop the games in hand are still stored, unless that would mean waiting.
        let is_last_chance =
            self.stop.is_requested() && Locks(self.dataset).try_alone("import")?.is_some();
        hold.store(fetched, &if is_last_chance { Stop::default() } else { self.stop.clone() })?;
        fetched.error = fetched.error.take().or(outcome.err());
        Ok(())
    }

    fn saved_cursor(&self, account: &Account, handle: &str) -> Result<Cursor> {
        match Cursors(self.dataset).read(account.site.into(), handle) {
            Err(StoreError::Damaged { path, .. }) => {
                note(&format!("{} is damaged; fetching all of {account} again", path.display()));
                Ok(Cursor::default())
            }
            read => Ok(read?.unwrap_or_default()),
        }
    }
}

/// Chunks that have come and are not yet stored.
struct Hold<'a> {
    dataset: &'a Dataset,
    handle: String,
    inputs: Vec<Input>,
    bytes: usize,
    since: Instant,
    cursor: Option<Cursor>,
    saved: Cursor,
}

impl<'a> Hold<'a> {
    fn new(dataset: &'a Dataset, handle: String, saved: Cursor) -> Hold<'a> {
        let since = Instant::now();
        Hold { dataset, handle, inputs: Vec::new(), bytes: 0, since, cursor: None, saved }
    }

    fn add(&mut self, GameChunk { name, bytes, games, cursor }: GameChunk) {
        if games > 0 {
            self.bytes += bytes.len();
            self.inputs.push(Input::in_memory(name, bytes));
        }
        self.cursor = Some(cursor);
    }

    fn is_due(&self) -> bool {
        self.bytes >= HELD_BYTES || self.since.elapsed() >= HELD_TIME
    }

    /// Once a chunk could not be read, the cursor stays behind it.
    fn store(&mut self, fetched: &mut Fetched, stop: &Stop) -> Result<()> {
        if !self.inputs.is_empty() {
            let inputs = mem::take(&mut self.inputs);
            let imported = import(self.dataset, &inputs, &ImportSettings::default(), stop)?;
            let site = InputRecord { name: fetched.account.site.to_string(), ..Default::default() };
            Imports(self.dataset).record(&ImportSettings::default().record(vec![site]))?;
            fetched.games += imported.games;
            fetched.rejected += imported.rejected;
            if let Some(failure) = imported.failed_inputs.into_iter().next() {
                fetched.error.get_or_insert(FetchError::BadAnswer(failure));
            }
        }
        let cursor = self.cursor.take().filter(|cursor| *cursor != self.saved);
        if let Some(cursor) = cursor.filter(|_| fetched.error.is_none()) {
            Cursors(self.dataset).save(fetched.account.site.into(), &self.handle, &cursor)?;
            self.saved = cursor;
        }
        fetched.in_play = self.saved.in_play();
        (self.bytes, self.since) = (0, Instant::now());
        Ok(())
    }
}
