//! Works off the backlog: one thread feeds the pool, and another stores what it finishes.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde::Serialize;
use tokio::runtime::Runtime;

use super::Stop;
use super::backlog::{Backlog, Size};
use super::pool::{Outcome, Pool};
use super::progress::Progress;
use crate::analysis::{Analysis, Pipeline, probe};
use crate::engine::EngineSpec;
use crate::store::{AnalysisRecord, Dataset, Failure, Journal, Lock, StoreError, StoredGame};

const PUBLISH_EVERY: Duration = Duration::from_secs(60);
/// When this many games fail in a row, the fault is the engine's and not theirs.
const FAILURES_IN_A_ROW: u32 = 10;
/// The last games, this many for each worker, go longest first, so that the workers end together.
const LAST_GAMES: u64 = 4;

#[derive(Debug, Clone)]
pub struct Settings {
    pub pipeline: Pipeline,
    pub engine: EngineSpec,
    pub workers: usize,
    pub retry_failed: bool,
}

/// What `analyze` is about to do.
#[derive(Debug, Clone, Serialize)]
pub struct Plan {
    pub analysis: String,
    pub engine: String,
    pub workers: usize,
    pub waiting: Size,
    /// Games on which the engine failed before.
    pub passed_over: u64,
    pub estimated_seconds: f64,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Analysed {
    pub analysed: u64,
    pub failed: u64,
    pub positions: u64,
    pub nodes: u64,
    /// The time that the pool ran.
    pub seconds: f64,
    /// The time that its engines spent searching, added up.
    pub engine_seconds: f64,
}

pub struct Job<'a> {
    pub plan: Plan,
    dataset: &'a Dataset,
    backlog: Backlog,
    pool: Pool,
    runtime: Runtime,
    /// Shared by every running `analyze`. While one holds it, no log is deleted.
    lock: Lock,
}

impl<'a> Job<'a> {
    pub fn prepare(dataset: &'a Dataset, settings: &Settings, stop: &Stop) -> Result<Job<'a>> {
        let lock = stop.wait_for("another koga", || dataset.try_lock_shared("logs"))?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let engine = runtime.block_on(probe(&settings.engine))?;
        let analysis = Analysis::new(settings.pipeline.clone(), engine.name);
        dataset.publish_logs()?;
        if settings.retry_failed {
            dataset.failures()?.iter().try_for_each(|failure| dataset.forget_failure(failure))?;
        }

        let backlog = Backlog::new(dataset, &settings.pipeline, &analysis.name)?;
        let waiting = backlog.size()?;
        let workers = settings.workers.min(waiting.games.max(1) as usize);
        let cores = thread::available_parallelism().map_or(1, usize::from).min(workers);
        let nodes = waiting.positions as f64 * settings.pipeline.nodes_per_position();
        let plan = Plan {
            analysis: analysis.name.clone(),
            engine: analysis.engine.clone(),
            workers,
            waiting,
            passed_over: backlog.failed(),
            estimated_seconds: nodes / engine.nodes_per_second / cores as f64,
        };
        let pool = Pool { engine: settings.engine.clone(), analysis: Arc::new(analysis), workers };
        Ok(Job { plan, dataset, backlog, pool, runtime, lock })
    }

    /// Works until the backlog is empty, the deadline passes or the user asks for a stop.
    pub fn run(self, deadline: Option<Instant>, stop: &Stop) -> Result<Analysed> {
        let mut analysed = Analysed::default();
        if self.plan.waiting.games > 0 {
            self.dataset.record_analysis(&record_of(&self.pool.analysis))?;
            analysed = self.work(deadline, stop)?;
        }
        drop(self.lock);
        if let Some(_alone) = self.dataset.try_lock("logs")? {
            self.dataset.fold_logs()?;
        }
        stop.check()?;
        Ok(analysed)
    }

    fn work(&self, deadline: Option<Instant>, stop: &Stop) -> Result<Analysed> {
        let Job { dataset, backlog, plan, .. } = self;
        let progress = Progress::new("analyze", "positions", Some(plan.waiting.positions));
        let (queue, games) = tokio::sync::mpsc::channel(1);
        let (finished, outcomes) = mpsc::channel();
        let started = Instant::now();
        thread::scope(|scope| {
            let feeder =
                scope.spawn(move || feed(backlog, plan, |game| queue.blocking_send(game).is_ok()));
            let recorder = scope.spawn(|| record(dataset, &plan.analysis, outcomes, &progress));
            let busy = self.runtime.block_on(self.pool.run(games, finished, |positions| {
                progress.advance(positions, positions);
                let is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
                !(stop.is_requested() || is_late || recorder.is_finished())
            }));
            let seconds = started.elapsed().as_secs_f64();
            let analysed = join(recorder)?;
            join(feeder)?;
            Ok(Analysed { seconds, engine_seconds: busy?.as_secs_f64(), ..analysed })
        })
    }
}

fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn feed(
    backlog: &Backlog,
    plan: &Plan,
    send: impl Fn(StoredGame) -> bool,
) -> Result<(), StoreError> {
    let in_order = plan.waiting.games.saturating_sub(LAST_GAMES * plan.workers as u64);
    let (mut seen, mut last) = (0, Vec::new());
    backlog.feed(|game| {
        seen += 1;
        if seen <= in_order {
            return send(game);
        }
        last.push(game);
        seen < plan.waiting.games
    })?;
    last.sort_by_key(|stored| Reverse(stored.game.moves.len()));
    last.into_iter().all(send);
    Ok(())
}

/// Logs each game as it is finished. Publishes the first at once, and then once a minute.
fn record(
    dataset: &Dataset,
    analysis: &str,
    outcomes: Receiver<Outcome>,
    progress: &Progress,
) -> Result<Analysed> {
    let mut journal = Journal::new(dataset, analysis);
    let (mut done, mut in_a_row) = (Analysed::default(), 0);
    let mut published: Option<Instant> = None;
    loop {
        match outcomes.recv_timeout(Duration::from_secs(1)) {
            Ok((stored, Ok(evals))) => {
                journal.append(&stored, &evals)?;
                done.analysed += 1;
                done.positions += evals.positions.len() as u64;
                done.nodes += evals.positions.iter().filter_map(|p| p.nodes).sum::<u64>();
                in_a_row = 0;
            }
            Ok((StoredGame { number, game }, Err(reason))) => {
                progress.note(&format!("game {}: {reason}; passed over", game.id));
                let analysis = analysis.to_owned();
                dataset.record_failure(&Failure {
                    game_id: game.id,
                    game_number: number,
                    analysis,
                    reason,
                })?;
                done.failed += 1;
                in_a_row += 1;
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if in_a_row == FAILURES_IN_A_ROW {
            journal.publish()?;
            bail!(
                "the engine failed on {in_a_row} games in a row; mend it, then add --retry-failed"
            );
        }
        if done.analysed > 0 && published.is_none_or(|at| at.elapsed() >= PUBLISH_EVERY) {
            journal.publish()?;
            published = Some(Instant::now());
        }
    }
    journal.publish()?;
    Ok(done)
}

fn record_of(Analysis { name, pipeline, engine, method }: &Analysis) -> AnalysisRecord {
    AnalysisRecord {
        name: name.clone(),
        pipeline: pipeline.name.clone(),
        rank: pipeline.rank,
        engine: engine.clone(),
        method: *method,
        nodes_per_position: pipeline.nodes_per_position() as u64,
        created: chrono::Utc::now(),
        settings: serde_json::json!(pipeline),
    }
}
