//! The jobs that give new members their first cards: a queue, and what became of each.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use serde::Serialize;

use crate::ingest::sites::{Account, FetchError};
use crate::stages::{Stop, note};

/// The games of a new member, unless another number is asked for.
pub const USUAL_GAMES: usize = 20;
pub(super) const MOST_GAMES: usize = 100;
const MOST_QUEUED: usize = 50;
const MOST_KEPT: usize = 1000;

/// What a job has come to after its fetch.
pub enum MemberStep {
    Analyzing { games: u64, analysed: u64 },
    Classifying,
}

/// Does one job, for an account and a limit. Returns the member's cards, or why the fetch failed.
pub type MemberWork = Box<
    dyn Fn(
            &Account,
            usize,
            &Stop,
            &(dyn Fn(MemberStep) + Sync),
        ) -> anyhow::Result<Result<u64, FetchError>>
        + Send,
>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum State {
    Queued,
    Fetching,
    Analyzing,
    Classifying,
    Done,
    Failed,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Job {
    /// In lower case. It names the job.
    pub account: String,
    limit: usize,
    state: State,
    games: u64,
    analysed: u64,
    cards: Option<u64>,
    result: Option<&'static str>,
    error: Option<String>,
}

impl Job {
    fn has_ended(&self) -> bool {
        matches!(self.state, State::Done | State::Failed)
    }
}

/// In the order in which they were asked for, one for each account.
#[derive(Default)]
pub(super) struct MemberJobs(Mutex<VecDeque<Job>>);

impl MemberJobs {
    /// The account's unfinished job, or else a new one. `None` if the queue is full.
    pub fn submit(&self, account: &Account, limit: usize) -> Option<Job> {
        let (mut jobs, account) = (self.lock(), account.to_string().to_lowercase());
        if let Some(job) = jobs.iter().find(|job| job.account == account && !job.has_ended()) {
            return Some(job.clone());
        }
        if jobs.iter().filter(|job| job.state == State::Queued).count() >= MOST_QUEUED {
            return None;
        }
        jobs.retain(|job| job.account != account);
        // Jobs end in their order, so the first has ended.
        if jobs.len() >= MOST_KEPT {
            jobs.pop_front();
        }
        let (state, cards, result, error) = (State::Queued, None, None, None);
        jobs.push_back(Job { account, limit, state, games: 0, analysed: 0, cards, result, error });
        jobs.back().cloned()
    }

    pub fn find(&self, account: &Account) -> Option<Job> {
        let account = account.to_string().to_lowercase();
        self.lock().iter().find(|job| job.account == account).cloned()
    }

    /// Does the jobs one at a time, until a stop.
    pub fn work_off(&self, work: &MemberWork, stop: &Stop) {
        while !stop.is_requested() {
            if !self.do_next(work, stop) {
                thread::sleep(Stop::POLL);
            }
        }
    }

    /// Returns whether there was one.
    fn do_next(&self, work: &MemberWork, stop: &Stop) -> bool {
        let next = self.lock().iter().find(|job| !job.has_ended()).cloned();
        let Some((account, limit)) =
            next.and_then(|job| Some((Account::parse(&job.account)?, job.limit)))
        else {
            return false;
        };
        self.change_current(|job| job.state = State::Fetching);
        let outcome = work(&account, limit, stop, &|step| {
            self.change_current(|job| match step {
                MemberStep::Analyzing { games, analysed } => {
                    (job.state, job.games, job.analysed) = (State::Analyzing, games, analysed);
                }
                MemberStep::Classifying => job.state = State::Classifying,
            });
        });
        // A message about the dataset has the server's paths in it, so only the log gets it.
        let logged = |cause: String| {
            note(&format!("koga: {account}: {cause}"));
            ("error", "the server could not do this; its log says why".to_owned())
        };
        let outcome = match outcome {
            Ok(Ok(cards)) => Ok(cards),
            Ok(Err(error @ FetchError::NoTurn(_))) => Err(logged(error.to_string())),
            Ok(Err(error)) => Err(((&error).into(), error.to_string())),
            Err(error) => Err(logged(format!("{error:#}"))),
        };
        self.change_current(|job| match outcome {
            Ok(cards) => {
                (job.state, job.result, job.cards) = (State::Done, Some("ok"), Some(cards))
            }
            Err((result, why)) => {
                (job.state, job.result, job.error) = (State::Failed, Some(result), Some(why))
            }
        });
        true
    }

    fn change_current(&self, change: impl FnOnce(&mut Job)) {
        if let Some(job) = self.lock().iter_mut().find(|job| !job.has_ended()) {
            change(job);
        }
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<Job>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn account(number: usize) -> Account {
        Account::parse(&format!("lichess:Ann{number}")).unwrap()
    }

    #[test]
    fn the_queue_and_the_memory_of_jobs_are_bounded() {
        let (jobs, stop) = (MemberJobs::default(), Stop::default());
        let work: MemberWork = Box::new(|_, limit, _, _| Ok(Ok(limit as u64)));
        assert!((0..MOST_QUEUED).all(|number| jobs.submit(&account(number), 5).is_some()));
        assert!(jobs.submit(&account(MOST_QUEUED), 5).is_none());
        assert_eq!(jobs.submit(&account(0), 9).unwrap().limit, 5);
        for number in MOST_QUEUED..=MOST_KEPT {
            assert!(jobs.do_next(&work, &stop));
            jobs.submit(&account(number), 5).unwrap();
        }
        assert!(jobs.find(&account(0)).is_none());
        assert_eq!(jobs.find(&account(1)).unwrap().cards, Some(5));
        jobs.do_next(&work, &stop);
        assert_eq!(jobs.submit(&account(1), 9).unwrap().state, State::Queued);
    }
}
