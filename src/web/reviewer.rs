//! Reviews the games at the tables, one at a time, with one engine.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;

use super::app::App;
use super::tables::{ReviewProgress, ReviewTable, ReviewTables, Reviewed};
use crate::analysis::{Analysis, Milestone, Pipeline, Worker, check_up};
use crate::engine::{EngineError, EngineSpec};
use crate::report::GameReview;
use crate::stages::classify::rows;
use crate::stages::note;
use crate::store::{StoreError, StoredGame};

pub(super) struct Reviewer {
    worker: Worker,
    /// The first pass's share of the work, in percent.
    first_pass: usize,
}

impl Reviewer {
    pub async fn new(spec: EngineSpec, pipeline: Pipeline) -> Result<Reviewer, EngineError> {
        let engine =
            check_up(&EngineSpec { slice: None, ..spec.clone() }, pipeline.hash_mb()).await?;
        let first_pass = (100.0 * pipeline.first_pass_share()) as usize;
        let analysis = Analysis::new(pipeline, &engine.name, engine.signature.as_deref());
        let worker = Worker::new(engine.timed(&spec), Arc::new(analysis));
        Ok(Reviewer { worker, first_pass })
    }

    /// One with the same engine and pipeline. Its engine starts when it is first needed.
    pub fn second_worker(&self) -> Worker {
        self.worker.twin()
    }

    /// Returns only if there are no tables.
    pub async fn run(mut self, app: &App) -> Option<Infallible> {
        let tables = app.tables.as_ref().ok()?;
        loop {
            let table = tables.next().await;
            // Dropping the review kills its engine.
            tokio::select! {
                reviewed = self.review(tables, &table, app) => {
                    let stage = reviewed.map_or_else(failed, |done| ReviewProgress::Done(Arc::new(done)));
                    tables.advance(table.ticket, stage);
                }
                () = tables.replaced(table.ticket) => {}
            }
        }
    }

    async fn review(
        &mut self,
        tables: &ReviewTables,
        table: &ReviewTable,
        app: &App,
    ) -> Result<Reviewed> {
        let rules = app.rules()?;
        let (game, first_pass, done) = (&*table.game, self.first_pass, AtomicUsize::new(0));
        let report = |step: Milestone| {
            let part = if step == Milestone::FirstPass { first_pass } else { 100 - first_pass };
            let done = part + done.fetch_add(part, Ordering::Relaxed);
            let percent = (done / (game.moves.len() + 1)).min(99) as u8;
            tables.advance(table.ticket, ReviewProgress::Running { percent });
        };
        let evals = self.worker.analyze(game, &[], report).await?;
        let rows = rows::of_game(game, &evals, &rules)?;
        let review = GameReview::new(StoredGame { number: 0, game: game.clone() }, rows)?;
        Ok(Reviewed { review, evals: evals.positions, rules })
    }
}

/// The error may have the server's paths in it, so a visitor is told only its kind.
fn failed(error: anyhow::Error) -> ReviewProgress {
    note(&format!("koga: a review failed: {error:#}"));
    ReviewProgress::Failed(match error.is::<StoreError>() {
        true => "the server's rules for judging moves are damaged or cannot be read",
        false => "the chess engine stopped working",
    })
}
