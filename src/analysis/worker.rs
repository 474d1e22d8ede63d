//! A worker: one engine at a time, replaced when it fails.

use std::sync::Arc;
use std::time::Duration;

use shakmaty::Move;
use thiserror::Error;

use super::line_passes::LinePasses;
use super::passes::Passes;
use super::searches::Searches;
use super::signature::signature;
use super::{Analysis, KnownPositions};
use crate::chess::{Game, GameEvals, PositionEval, Replay, Wdl};
use crate::engine::{Engine, EngineError, EngineSpec, Fault};

/// How many engines get to try one game.
pub(super) const TRIES: usize = 3;

#[derive(Debug, Error)]
pub enum WorkerError {
    /// This game keeps failing. Others may not.
    #[error("{0}")]
    Game(String),
    /// No game can be analysed.
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// What has just been done for one position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Milestone {
    FirstPass,
    /// The move that leads to it has had its rechecks.
    Settled,
}

/// What a worker's engines have done.
#[derive(Debug, Clone, Copy, Default)]
pub struct WorkerTally {
    /// The time between `go` and a sound `bestmove`.
    pub busy: Duration,
    /// How often an engine failed and had to be replaced.
    pub restarts: u64,
}

/// Analyses games one after another. Its engine starts with the first.
pub struct Worker {
    spec: EngineSpec,
    analysis: Arc<Analysis>,
    /// The engine, between games.
    idle: Option<Engine>,
    tally: WorkerTally,
}

impl Worker {
    pub fn new(spec: EngineSpec, analysis: Arc<Analysis>) -> Worker {
        Worker { spec, analysis, idle: None, tally: WorkerTally::default() }
    }

    /// Another worker for the same analysis, with an engine of its own.
    pub fn twin(&self) -> Worker {
        Worker::new(self.spec.clone(), self.analysis.clone())
    }

    /// Evaluates every position of a game, and calls `on_step` at most once for each position and
    /// step, however many tries that takes. `given` is Lichess's evals of the game, for a
    /// pipeline that keeps them.
    ///
    /// Dropping the future kills the engine; the next game starts another.
    pub async fn analyze(
        &mut self,
        game: &Game,
        given: &[PositionEval],
        on_step: impl Fn(Milestone) + Send + Sync,
    ) -> Result<GameEvals, WorkerError> {
        let replay = Replay::of(game).map_err(|error| WorkerError::Game(error.to_string()))?;
        let mut reported = 0;
        let mut progress = |done: usize| {
            for step in reported..done {
                on_step(if step <= game.moves.len() {
                    Milestone::FirstPass
                } else {
                    Milestone::Settled
                });
            }
            reported = reported.max(done);
        };
        let mut tries = 1;
        loop {
            match self.try_once(game, given, &replay, &mut progress).await {
                Err(_) if tries < TRIES => tries += 1,
                Err(WorkerError::Game(why)) => {
                    return Err(WorkerError::Game(format!("{why}, in the last of {TRIES} tries")));
                }
                result => return result,
            }
        }
    }

    /// Evaluates only the positions on both sides of a game's last move, with one try. `rival` is a
    /// move that may be better.
    pub async fn search_last_move(
        &mut self,
        game: &Game,
        rival: Option<Move>,
        known: &mut KnownPositions,
    ) -> Result<Vec<PositionEval>, WorkerError> {
        let replay = Replay::of(game).map_err(|error| WorkerError::Game(error.to_string()))?;
        let mut engine = match self.idle.take() {
            Some(engine) => engine,
            None => self.start().await?,
        };
        let (pipeline, castling) = (&self.analysis.pipeline, game.variant.castling_mode());
        let searched = async {
            let busy = &mut self.tally.busy;
            let searches = Searches::start(&mut engine, pipeline, &replay, castling, &[], busy);
            known.search_last_move(searches.await?, rival).await
        };
        match searched.await {
            Ok(positions) => {
                self.idle = Some(engine);
                Ok(positions)
            }
            Err(fault) => Err(self.replace(engine, fault).await),
        }
    }

    pub fn tally(&self) -> WorkerTally {
        self.tally
    }

    /// Ends the engine and waits for it.
    pub async fn finish(self) {
        if let Some(engine) = self.idle {
            engine.quit().await;
        }
    }

    /// Every try starts from the game's last position and an empty hash table, so the evals do not
    /// show that there was a fault.
    async fn try_once(
        &mut self,
        game: &Game,
        given: &[PositionEval],
        replay: &Replay,
        progress: impl FnMut(usize),
    ) -> Result<GameEvals, WorkerError> {
        let results = self.table_results(replay)?;
        let mut engine = match self.idle.take() {
            Some(engine) => engine,
            None => self.start().await?,
        };
        let Analysis { name, pipeline, engine: engine_name, .. } = &*self.analysis;
        let castling = game.variant.castling_mode();
        let searched = async {
            let searches = Searches::start(
                &mut engine,
                pipeline,
                replay,
                castling,
                &results,
                &mut self.tally.busy,
            )
            .await?;
            match &pipeline.lichess_scores {
                Some(rules) => LinePasses::new(searches, rules, given).run(progress).await,
                None => Passes::new(searches).run(progress).await,
            }
        };
        match searched.await {
            Ok(positions) => {
                self.idle = Some(engine);
                Ok(GameEvals {
                    analysis: name.into(),
                    source: pipeline.source(),
                    engine: Some(engine_name.into()),
                    positions,
                })
            }
            Err(fault) => Err(self.replace(engine, fault).await),
        }
    }

    fn table_results(&self, replay: &Replay) -> Result<Vec<Option<Wdl>>, EngineError> {
        let Some(tables) = &self.spec.tablebases else { return Ok(Vec::new()) };
        (0..=replay.line.len()).map(|plies| tables.result(&replay.line, plies)).collect()
    }

    async fn replace(&mut self, engine: Engine, fault: Fault) -> WorkerError {
        self.tally.restarts += 1;
        WorkerError::Game(format!("the engine {}", engine.kill_after(fault).await))
    }

    /// Starts an engine, and checks that it still is the one that the analysis names.
    async fn start(&mut self) -> Result<Engine, WorkerError> {
        let mut engine = Engine::start(&self.spec, self.analysis.pipeline.hash_mb()).await?;
        let mut now = engine.name().to_owned();
        if now == self.analysis.engine {
            let Some(expected) = &self.analysis.signature else { return Ok(engine) };
            match signature(&mut engine).await {
                Ok((found, _)) if found == *expected => return Ok(engine),
                Ok(_) => now = "one of the same name that searches differently".to_owned(),
                Err(fault) => return Err(self.replace(engine, fault).await),
            }
        }
        engine.quit().await;
        let (path, was) = (self.spec.path.clone(), self.analysis.engine.clone());
        Err(EngineError::Changed { path, was, now }.into())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::analysis::{Pipeline, check_up};
    use crate::chess::testing::{START, game};
    use crate::engine::testing::{Fake, stockfish};

    const TRAP: &str = "e4 e5 Nf3 Nc6 Bc4 Nd4 Nxe5 Qg5 Nxf7 Qxg2";

    fn worker(spec: &EngineSpec, engine: &str) -> Worker {
        let pipeline = Pipeline::load("standard").unwrap().with_nodes(1_000).unwrap();
        Worker::new(spec.clone(), Arc::new(Analysis::new(pipeline, engine, None)))
    }

    async fn real_worker() -> Worker {
        worker(&stockfish(), &check_up(&stockfish(), 16).await.unwrap().name)
    }

    #[tokio::test]
    async fn evals_do_not_depend_on_what_the_worker_did_before() {
        let (trap, other) = (game(START, TRAP), game(START, "e4 e5 Nf3 Nc6 Bc4 Bc5"));
        let mut worker = real_worker().await;
        let first = worker.analyze(&trap, &[], |_| {}).await.unwrap();
        worker.analyze(&other, &[], |_| {}).await.unwrap();
        assert_eq!(worker.analyze(&trap, &[], |_| {}).await.unwrap(), first);

        // A game is dropped after its first position.
        let started = tokio::sync::Notify::new();
        tokio::select! {
            biased;
            () = started.notified() => {}
            _ = worker.analyze(&other, &[], |_| started.notify_one()) => panic!("it ran to its end"),
        }
        assert_eq!(worker.analyze(&trap, &[], |_| {}).await.unwrap(), first);
        assert!(worker.tally().busy > Duration::ZERO);
        worker.finish().await;
    }

    #[tokio::test]
    async fn a_crash_in_mid_game_leaves_no_trace() {
        let mut steady = real_worker().await;
        // Stockfish, which the first time gets only twenty commands.
        let fake = Fake::script(&format!(
            "echo started >> starts
            [ -e crashed ] && exec '{0}'
            touch crashed
            for i in $(seq 20); do read -r line; echo \"$line\"; done | '{0}'",
            stockfish().path.display()
        ));
        let spec = EngineSpec { timeout: None, ..fake.spec.clone() };
        let mut shaky = worker(&spec, &steady.analysis.engine);
        let (game, calls) = (game(START, TRAP), AtomicUsize::new(0));
        let evals = shaky
            .analyze(&game, &[], |step| {
                _ = calls.fetch_add(usize::from(step == Milestone::FirstPass), Ordering::Relaxed)
            })
            .await;
        assert_eq!(evals.unwrap(), steady.analyze(&game, &[], |_| {}).await.unwrap());
        assert_eq!((calls.into_inner(), fake.read("starts").lines().count()), (11, 2));
        assert_eq!((shaky.tally().restarts, steady.tally().restarts), (1, 0));
    }

    #[tokio::test]
    async fn a_game_that_keeps_failing_is_given_up() {
        let faults = [
            ("exit 1", "stopped"),
            ("sleep 60", "no `bestmove`"),
            ("echo bestmove a1h8", "illegal"),
        ];
        for (on_go, expected) in faults {
            let fake = Fake::on_go(on_go);
            let result = worker(&fake.spec, "Fake").analyze(&game(START, "e4"), &[], |_| {}).await;
            assert!(matches!(result, Err(WorkerError::Game(why)) if why.contains(expected)));
            assert_eq!(fake.read("starts").lines().count(), TRIES);
        }
    }

    #[tokio::test]
    async fn a_missing_or_changed_engine_is_not_the_games_fault() {
        let (fake, game) = (Fake::on_go("exit 1"), game(START, "e4"));
        let changed = worker(&fake.spec, "Older").analyze(&game, &[], |_| {}).await;
        assert!(matches!(changed, Err(WorkerError::Engine(EngineError::Changed { .. }))));
        let Analysis { pipeline, engine, .. } = &*real_worker().await.analysis;
        let other_search = Arc::new(Analysis::new(pipeline.clone(), engine, Some("1f")));
        let changed = Worker::new(stockfish(), other_search).analyze(&game, &[], |_| {}).await;
        assert!(matches!(changed, Err(WorkerError::Engine(EngineError::Changed { .. }))));
        let gone = EngineSpec { path: fake.spec.path.with_extension("gone"), ..stockfish() };
        let missing = worker(&gone, "Fake").analyze(&game, &[], |_| {}).await;
        assert!(matches!(missing, Err(WorkerError::Engine(EngineError::Spawn { .. }))));
    }

    #[tokio::test]
    async fn an_illegal_game_never_reaches_the_engine() {
        let fake = Fake::on_go("exit 1");
        let mut worker = worker(&fake.spec, "Fake");
        let game = Game { moves: vec!["e2e5".parse().unwrap()], ..Game::default() };
        // Spawning also proves that the future is `Send`.
        let result =
            tokio::spawn(async move { worker.analyze(&game, &[], |_| {}).await }).await.unwrap();
        assert!(matches!(result, Err(WorkerError::Game(why)) if why.contains("e2e5")));
        assert_eq!(fake.read("starts"), "");
    }
}
