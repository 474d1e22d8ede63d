//! Users of Lichess and chess.com to the dataset, one after another.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::download::{Download, Fetched, Reach};
use crate::chess::PlayerName;
use crate::ingest::sites::{Account, Client, FetchError, Site};
use crate::stages::{Stop, note};
use crate::store::{Dataset, Locks, RemovedPlayers};

/// A site that fails this many users in a row is left alone until the next fetch.
const FAILURES_IN_A_ROW: usize = 3;

pub struct Plan {
    pub accounts: Vec<Account>,
    /// One for each site of the accounts.
    pub clients: Vec<Client>,
    pub reach: Reach,
    pub max_time: Option<Duration>,
}

/// A user's error is part of that user's result. `done` hears of each user in turn.
pub fn fetch(
    dataset: &Dataset,
    plan: Plan,
    stop: &Stop,
    mut done: impl FnMut(Fetched),
) -> Result<()> {
    let deadline = plan.max_time.map(|time| Instant::now() + time);
    // Two fetches would ask for the same games, and move the same cursors.
    let _lock = stop.wait_for("another fetch", || Locks(dataset).try_alone("fetch"))?;
    let _writing = stop.wait_to_write(dataset)?;
    let download = Download { dataset, reach: plan.reach, deadline, stop };
    let clients: HashMap<Site, Client> =
        plan.clients.into_iter().map(|client| (client.site(), client)).collect();
    let mut failures: HashMap<Site, usize> = HashMap::new();
    let removed = RemovedPlayers::read(dataset)?;
    for account in plan.accounts {
        if removed.has(&PlayerName::on(Some(account.site), &account.user)) {
            note(&format!("{account} was removed from this dataset, and is not fetched."));
            continue;
        }
        let site = account.site;
        let failures = failures.entry(site).or_default();
        let mut fetched = Fetched::nothing(account);
        if *failures >= FAILURES_IN_A_ROW {
            fetched.error = Some(FetchError::Skipped);
        } else if let Some(client) = clients.get(&site).filter(|_| !download.is_late()) {
            download.run(client, &mut fetched)?;
            let affects_whole_site =
                fetched.error.as_ref().is_some_and(FetchError::affects_whole_site);
            *failures = if affects_whole_site { *failures + 1 } else { 0 };
        } else {
            fetched.error = Some(FetchError::OutOfTime);
        }
        stop.check()?;
        done(fetched);
    }
    Ok(())
}
