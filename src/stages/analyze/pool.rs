//! The pool of engines. It knows nothing of the dataset: games come in and outcomes go out.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::Sender;

use tokio::sync::{Mutex, mpsc, watch};
use tokio::task::JoinSet;

use crate::analysis::{Analysis, Milestone, Worker, WorkerError, WorkerTally};
use crate::chess::{GameEvals, PositionEval};
use crate::engine::{EngineError, EngineSpec};
use crate::stages::Stop;
use crate::store::{GameClaim, StoredGame};

pub(super) struct Task {
    pub stored: StoredGame,
    /// Lichess's evals, for a pipeline that keeps them.
    pub given: Vec<PositionEval>,
    pub claim: GameClaim,
}

/// A game with its evals, or with why the engine kept failing on it.
pub(super) type SearchedGame = (Task, Result<GameEvals, String>);

pub(super) struct Pool {
    pub engine: EngineSpec,
    pub analysis: Arc<Analysis>,
    pub workers: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    Search,
    /// The searches that have begun are finished, and the engines then wait.
    Pause,
    Halt,
}

#[derive(Default)]
struct Positions {
    /// The positions that have had their first pass.
    begun: AtomicU64,
    /// The positions of the games that are finished.
    finished: AtomicU64,
}

impl Positions {
    /// Counts a position in part until its game's recheck is over.
    fn done(&self, first_pass_share: f64) -> u64 {
        let finished = self.finished.load(Ordering::Relaxed);
        let in_progress = self.begun.load(Ordering::Relaxed).saturating_sub(finished);
        finished + (in_progress as f64 * first_pass_share) as u64
    }
}

#[derive(Clone)]
struct WorkerContext {
    games: Arc<Mutex<mpsc::Receiver<Task>>>,
    outcomes: Sender<SearchedGame>,
    positions: Arc<Positions>,
    halted: watch::Receiver<bool>,
}

impl Pool {
    /// Works until `games` runs dry or `pace`, given the positions searched so far, says to halt.
    /// Unfinished games are then dropped. Returns what the engines did, added up, and any error.
    pub async fn run(
        &self,
        games: mpsc::Receiver<Task>,
        outcomes: Sender<SearchedGame>,
        mut pace: impl FnMut(u64) -> Pace,
    ) -> (WorkerTally, anyhow::Result<()>) {
        let (halt, halted) = watch::channel(false);
        let positions = Arc::new(Positions::default());
        let shared =
            WorkerContext { games: Arc::new(Mutex::new(games)), outcomes, positions, halted };
        let (pause, paused) = watch::channel(false);
        let engine = EngineSpec { paused: Some(paused), ..self.engine.clone() };
        let mut tasks = JoinSet::new();
        for _ in 0..self.workers {
            let worker = Worker::new(engine.clone(), self.analysis.clone());
            tasks.spawn(work(worker, shared.clone()));
        }

        let (mut total, mut failure) = (WorkerTally::default(), None);
        let mut ticks = tokio::time::interval(Stop::POLL);
        loop {
            tokio::select! {
                ended = tasks.join_next() => match ended {
                    Some(Ok((WorkerTally { busy, restarts }, worked))) => {
                        total.busy += busy;
                        total.restarts += restarts;
                        failure = worked.err().or(failure);
                    }
                    Some(Err(panic)) => return (total, Err(panic.into())),
                    None => return (total, failure.map_or(Ok(()), |error| Err(error.into()))),
                },
                _ = ticks.tick() => {
                    let done = shared.positions.done(self.analysis.pipeline.first_pass_share());
                    let pace = pace(done);
                    pause.send_replace(pace == Pace::Pause);
                    if pace == Pace::Halt || failure.is_some() {
                        halt.send_replace(true);
                    }
                }
            }
        }
    }
}

async fn work(mut worker: Worker, shared: WorkerContext) -> (WorkerTally, Result<(), EngineError>) {
    let mut halted = shared.halted.clone();
    let ended = tokio::select! {
        ended = take_games(&mut worker, &shared) => ended,
        _ = halted.changed() => Ok(()),
    };
    let tally = worker.tally();
    worker.finish().await;
    (tally, ended)
}

async fn take_games(worker: &mut Worker, shared: &WorkerContext) -> Result<(), EngineError> {
    let count = |step| {
        shared
            .positions
            .begun
            .fetch_add(u64::from(step == Milestone::FirstPass), Ordering::Relaxed);
    };
    loop {
        let Some(task) = shared.games.lock().await.recv().await else { return Ok(()) };
        let game = &task.stored.game;
        tracing::info!(game = %game.id, plies = game.moves.len(), "searching");
        let evals = match worker.analyze(game, &task.given, count).await {
            Ok(evals) => {
                let nodes: u64 = evals.positions.iter().filter_map(|position| position.nodes).sum();
                tracing::info!(game = %game.id, nodes, "finished");
                Ok(evals)
            }
            Err(WorkerError::Game(why)) => Err(why),
            Err(WorkerError::Engine(error)) => return Err(error),
        };
        shared
            .positions
            .finished
            .fetch_add(task.stored.game.moves.len() as u64 + 1, Ordering::Relaxed);
        if shared.outcomes.send((task, evals)).is_err() {
            return Ok(());
        }
    }
}
