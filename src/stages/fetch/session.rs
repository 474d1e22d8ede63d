//! A thread that talks to a site, so that a stop never waits on the network.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail};
use chrono::{DateTime, Utc};

use crate::ingest::sites::{Account, Client, FetchError, FetchEvent, Requests, Turn, Turns};
use crate::stages::Stop;
use crate::store::{Dataset, SiteTurns, StoreError};
use crate::words::span;

pub(super) enum Event<T> {
    Progress(FetchEvent),
    End(Result<T, FetchError>),
}

/// The thread is never joined. Once this is dropped, it begins no further request.
pub(super) struct Session<T> {
    events: Receiver<Event<T>>,
    _wanted: Arc<()>,
}

impl<T: Send + 'static> Session<T> {
    pub fn start(
        dataset: &Dataset,
        client: &Client,
        work: impl FnOnce(&Requests) -> Result<T, FetchError> + Send + 'static,
    ) -> Session<T> {
        let ((sender, events), wanted) = (mpsc::sync_channel(2), Arc::new(()));
        let shared = SiteTurns { dataset: dataset.clone(), site: client.site() };
        let (client, turns) =
            (client.clone(), SessionTurns { shared, wanted: Arc::downgrade(&wanted) });
        thread::spawn(move || {
            let listener = |event| drop(sender.send(Event::Progress(event)));
            let outcome = work(&Requests { client: &client, turns: &turns, listener: &listener });
            let _ = sender.send(Event::End(outcome));
        });
        Session { events, _wanted: wanted }
    }

    /// `None` when it is time to look whether to stop.
    pub fn next(&self, account: &Account) -> Result<Option<Event<T>>> {
        match self.events.recv_timeout(Stop::POLL) {
            Ok(event) => Ok(Some(event)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => bail!("{account}: fetching failed"),
        }
    }
}

pub(super) fn waiting_note(account: &Account, time: Duration) -> String {
    format!("{account}: too many requests (HTTP 429); waiting {}", span(time))
}

struct SessionTurns {
    shared: SiteTurns,
    wanted: Weak<()>,
}

impl Turns for SessionTurns {
    fn take(&self) -> Result<Turn, FetchError> {
        let lock = self.shared.take().map_err(no_turn)?;
        self.wanted.upgrade().ok_or(FetchError::OutOfTime)?;
        Ok(Box::new(lock))
    }

    fn paused_until(&self) -> Option<DateTime<Utc>> {
        self.shared.paused_until()
    }

    fn pause_until(&self, end: DateTime<Utc>) -> Result<(), FetchError> {
        self.shared.pause_until(end).map_err(no_turn)
    }
}

fn no_turn(error: StoreError) -> FetchError {
    FetchError::NoTurn(error.to_string())
}
