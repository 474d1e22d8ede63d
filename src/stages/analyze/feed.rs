//! Hands the backlog to the pool, game by game, each under a claim.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};
use std::{mem, thread};

use tokio::sync::mpsc::Sender;

use super::backlog::Backlog;
use super::order::{self, Order};
use super::pool::Task;
use crate::chess::PositionEval;
use crate::stages::Stop;
use crate::stages::progress::Progress;
use crate::store::{Batch, Claimed, EvalsTable, GameClaim, GamesTable, StoreError, StoredGame};
use crate::words::count;

/// The games that are read from the dataset at one time.
const WINDOW: usize = 1024;

/// A wait for another process is announced when it has lasted this long.
const SILENT_WAIT: Duration = Duration::from_secs(2);

/// A game, with the evals that its pipeline starts from.
type GameWithEvals = (StoredGame, Vec<PositionEval>);

pub(super) struct Feed<'a> {
    backlog: &'a Backlog,
    analysis: &'a str,
    queue: Sender<Task>,
    /// Games that another process was searching when their turn came.
    deferred: Vec<GameWithEvals>,
    done_elsewhere: u64,
}

impl<'a> Feed<'a> {
    pub fn new(backlog: &'a Backlog, analysis: &'a str, queue: Sender<Task>) -> Feed<'a> {
        Feed { backlog, analysis, queue, deferred: Vec::new(), done_elsewhere: 0 }
    }

    /// Feeds `games` games until the pool stops. The `last` of them go longest first, so that the
    /// workers end together. The `retries` come after them all, so that they hold up no other
    /// game. Returns how many another process did instead.
    pub fn run(
        mut self,
        order: Order,
        games: u64,
        last: u64,
        retries: &[i64],
        progress: &Progress,
    ) -> Result<u64, StoreError> {
        let (mut left, mut tail) = (games, Vec::new());
        order::each_part(self.backlog, order, |numbers| {
            for window in numbers.chunks(WINDOW) {
                for stored in self.load(window)? {
                    if left == 0 || self.queue.is_closed() {
                        return Ok(false);
                    }
                    left -= 1;
                    if left < last { tail.push(stored) } else { self.offer(stored)? }
                }
            }
            Ok(true)
        })?;
        tail.sort_by_key(|(stored, _)| Reverse(stored.game.moves.len()));
        tail.into_iter().try_for_each(|stored| self.offer(stored))?;
        for window in retries.chunks(WINDOW) {
            self.load(window)?.into_iter().try_for_each(|stored| self.offer(stored))?;
        }
        // The other process may stop before it has finished them.
        let mut silent_since = Some(Instant::now());
        while !self.deferred.is_empty() && !self.queue.is_closed() {
            if silent_since.take_if(|since| since.elapsed() >= SILENT_WAIT).is_some() {
                progress.note(&format!(
                    "Waiting for another `koga analyze`, which has taken {}. If that process is \
                     suspended, resume it or end it; this one then searches what is left.",
                    count(self.deferred.len() as u64, "game"),
                ));
            }
            thread::sleep(Stop::POLL);
            mem::take(&mut self.deferred).into_iter().try_for_each(|stored| self.offer(stored))?;
        }
        Ok(self.done_elsewhere)
    }

    fn load(&self, numbers: &[i64]) -> Result<Vec<GameWithEvals>, StoreError> {
        let places: HashMap<i64, usize> = numbers.iter().copied().zip(0..).collect();
        let batches: BTreeSet<Batch> = numbers.iter().copied().map(Batch::of_game).collect();
        let mut games = vec![None; numbers.len()];
        for batch in batches.into_iter().take_while(|_| !self.queue.is_closed()) {
            let Backlog { dataset, given, .. } = self.backlog;
            let open =
                |given| EvalsTable(dataset).read(given, batch, &GamesTable(dataset).keys(batch)?);
            let mut reader = given.map(open).transpose()?;
            for stored in GamesTable(dataset).read(batch)? {
                let stored = stored?;
                if let Some(&place) = places.get(&stored.number) {
                    let evals =
                        reader.as_mut().map_or(Ok(None), |evals| evals.of(&stored.key()))?;
                    games[place] =
                        Some((stored, evals.map_or(Vec::new(), |evals| evals.positions)));
                }
            }
        }
        Ok(games.into_iter().flatten().collect())
    }

    fn offer(&mut self, (stored, given): GameWithEvals) -> Result<(), StoreError> {
        match GameClaim::take(&self.backlog.dataset, self.analysis, &stored)? {
            // A pool that has stopped takes no more, and the claim is then released.
            Claimed::Ours(claim) => drop(self.queue.blocking_send(Task { stored, given, claim })),
            Claimed::Busy => self.deferred.push((stored, given)),
            Claimed::Done => self.done_elsewhere += 1,
        }
        Ok(())
    }
}
