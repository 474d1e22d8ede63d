//! An account's newest games, fetched between the requests of any other fetch.

use anyhow::Result;

use super::session::{Event, Session, waiting_note};
use crate::chess::{GameId, PlayerName};
use crate::ingest::Input;
use crate::ingest::sites::{Account, Client, FetchError, FetchEvent, fetch_newest_games};
use crate::stages::{Stop, note};
use crate::store::{Dataset, RemovedPlayers};

pub struct Newest {
    /// `None` if the account has no games.
    pub input: Option<Input>,
    pub ids: Vec<GameId>,
}

/// This stores nothing and moves no cursor, so a later `fetch` still brings all the account's games.
pub fn fetch_newest(
    dataset: &Dataset,
    client: &Client,
    account: &Account,
    limit: usize,
    stop: &Stop,
) -> Result<Result<Newest, FetchError>> {
    if RemovedPlayers::read(dataset)?.has(&PlayerName::on(Some(account.site), &account.user)) {
        return Ok(Err(FetchError::Removed));
    }
    let own = account.clone();
    let session = Session::start(dataset, client, move |requests| {
        fetch_newest_games(requests, &own.handle()?, limit)
    });
    loop {
        stop.check()?;
        match session.next(account)? {
            Some(Event::End(fetched)) => {
                let name = account.to_string().to_lowercase();
                return Ok(fetched.map(|games| Newest {
                    input: (!games.ids.is_empty()).then(|| Input::in_memory(name, games.bytes)),
                    ids: games.ids,
                }));
            }
            Some(Event::Progress(FetchEvent::Waiting(time))) => note(&waiting_note(account, time)),
            _ => {}
        }
    }
}
