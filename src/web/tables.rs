//! The review tables, and the queue of games that wait for a review. A review table is a named
//! address that holds one game. All of this is kept only in memory.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use chrono::Utc;
use tokio::sync::Notify;

use crate::chess::{Game, PositionEval};
use crate::judge::Rules;
use crate::report::GameReview;

/// Beyond this many tables, the one whose finished review is oldest is forgotten.
const MAX_TABLES: usize = 200;

pub(super) struct Reviewed {
    pub review: GameReview,
    pub evals: Vec<PositionEval>,
    pub rules: Rules,
}

#[derive(Clone)]
pub(super) enum ReviewProgress {
    Waiting,
    Running { percent: u8 },
    Done(Arc<Reviewed>),
    Failed(&'static str),
}

#[derive(Clone)]
pub(super) struct ReviewTable {
    /// A number that rises with each game submitted at any table, so it also gives the order of the
    /// queue.
    pub ticket: u64,
    pub game: Arc<Game>,
    /// The game as it was handed in, to offer again if its review fails.
    pub text: Arc<str>,
    pub stage: ReviewProgress,
}

impl ReviewTable {
    fn is_waiting(&self) -> bool {
        matches!(self.stage, ReviewProgress::Waiting)
    }

    fn is_unfinished(&self) -> bool {
        matches!(self.stage, ReviewProgress::Waiting | ReviewProgress::Running { .. })
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct QueueFull;

pub(super) struct ReviewTables {
    by_name: Mutex<HashMap<String, ReviewTable>>,
    queue: usize,
    /// Tickets start from the time, so that a page from before a restart knows none of the new ones.
    first_ticket: u64,
    /// Wakes the one reviewer.
    submitted: Notify,
}

impl ReviewTables {
    pub fn new(queue: usize) -> ReviewTables {
        let first_ticket = Utc::now().timestamp_millis().unsigned_abs();
        ReviewTables { by_name: Mutex::default(), queue, first_ticket, submitted: Notify::new() }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, ReviewTable>> {
        self.by_name.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Puts a game at the back of the queue, in the place of whatever the table had. The same
    /// game once more, as from a double click, changes nothing unless its review failed.
    pub fn submit(&self, name: &str, game: Game, text: &str) -> Result<(), QueueFull> {
        let mut tables = self.lock();
        let is_same = |table: &ReviewTable| {
            *table.game == game && !matches!(table.stage, ReviewProgress::Failed(_))
        };
        if tables.get(name).is_some_and(is_same) {
            return Ok(());
        }
        let others = tables.iter().filter(|(own, table)| *own != name && table.is_waiting());
        // Replacing an unfinished review frees its place, so it is allowed even when the queue is
        // full.
        let frees_engine = tables.get(name).is_some_and(ReviewTable::is_unfinished);
        if others.count() >= self.queue && !frees_engine {
            return Err(QueueFull);
        }
        let ticket =
            tables.values().map(|table| table.ticket).max().unwrap_or(self.first_ticket) + 1;
        tables.insert(
            name.to_owned(),
            ReviewTable {
                ticket,
                game: Arc::new(game),
                text: text.into(),
                stage: ReviewProgress::Waiting,
            },
        );
        if tables.len() > MAX_TABLES {
            let finished = tables.values().filter(|table| !table.is_unfinished());
            let oldest = finished.map(|table| table.ticket).min();
            tables.retain(|_, table| Some(table.ticket) != oldest);
        }
        self.submitted.notify_one();
        Ok(())
    }

    /// A table, and its place among those that wait, from 1.
    pub fn look_at(&self, name: &str) -> Option<(ReviewTable, usize)> {
        let tables = self.lock();
        let own = tables.get(name)?;
        let ahead = tables.values().filter(|other| other.is_waiting() && other.ticket < own.ticket);
        Some((own.clone(), ahead.count() + 1))
    }

    /// Waits for a game, and starts its review.
    pub async fn next(&self) -> ReviewTable {
        loop {
            let first =
                self.lock().values().filter(|t| t.is_waiting()).min_by_key(|t| t.ticket).cloned();
            if let Some(table) = first {
                self.advance(table.ticket, ReviewProgress::Running { percent: 0 });
                return table;
            }
            self.submitted.notified().await;
        }
    }

    /// Does nothing if another game has taken the table.
    pub fn advance(&self, ticket: u64, stage: ReviewProgress) {
        if let Some(table) = self.lock().values_mut().find(|table| table.ticket == ticket) {
            table.stage = stage;
        }
    }

    /// Returns once another game has taken this one's table.
    pub async fn replaced(&self, ticket: u64) {
        while self.lock().values().any(|table| table.ticket == ticket) {
            self.submitted.notified().await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_new_game_goes_to_the_back_and_a_full_queue_refuses_only_new_tables() {
        let tables = ReviewTables::new(2);
        let count = std::cell::Cell::new(0);
        let submit = |name| {
            let id = count.replace(count.get() + 1).to_string().as_str().into();
            tables.submit(name, Game { id, ..Game::default() }, "")
        };
        let place = |name| tables.look_at(name).unwrap().1;
        submit("a").unwrap();
        let running = tables.next().await.ticket;
        assert_eq!(["b", "c", "d"].map(submit), [Ok(()), Ok(()), Err(QueueFull)]);
        assert_eq!(["b", "c"].map(place), [1, 2]);

        assert_eq!(["b", "a"].map(submit), [Ok(()), Ok(())]);
        tables.replaced(running).await;
        tables.advance(running, ReviewProgress::Failed("too late"));
        assert_eq!(["c", "b", "a"].map(place), [1, 2, 3]);
        assert!(tables.look_at("a").unwrap().0.is_waiting());
    }

    #[tokio::test]
    async fn the_oldest_finished_table_is_forgotten_first() {
        let tables = ReviewTables::new(1);
        for name in 0..=MAX_TABLES {
            tables.submit(&name.to_string(), Game::default(), "").unwrap();
            let ticket = tables.next().await.ticket;
            if name > 0 {
                tables.advance(ticket, ReviewProgress::Failed(""));
            }
        }
        assert_eq!(["0", "1", "2"].map(|name| tables.look_at(name).is_some()), [true, false, true]);
    }
}
