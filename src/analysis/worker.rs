//! A worker: one engine at a time, replaced when it fails.

use std::sync::Arc;
use std::time::Duration;

use thiserror::Error;

use super::Analysis;
use super::passes::Passes;
use crate::chess::{Game, GameEvals, Replay, Source};
use crate::engine::{Engine, EngineError, EngineSpec};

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

/// Analyses games one after another. Its engine starts with the first.
pub struct Worker {
    spec: EngineSpec,
    analysis: Arc<Analysis>,
    /// The engine, between games.
    idle: Option<Engine>,
    busy: Duration,
}

impl Worker {
    pub fn new(spec: EngineSpec, analysis: Arc<Analysis>) -> Worker {
        Worker { spec, analysis, idle: None, busy: Duration::ZERO }
    }

    /// Evaluates every position of a game, and calls `on_position` once for each as the first pass
    /// gets to it, however many tries that takes.
    ///
    /// Dropping the future kills the engine; the next game starts another.
    pub async fn analyze(
        &mut self,
        game: &Game,
        on_position: impl Fn() + Send + Sync,
    ) -> Result<GameEvals, WorkerError> {
        let replay = Replay::of(game).map_err(|error| WorkerError::Game(error.to_string()))?;
        let mut reported = 0;
        let mut progress = |done: usize| {
            if done > reported {
                reported = done;
                on_position();
            }
        };
        let mut tries = 1;
        loop {
            match self.try_once(game, &replay, &mut progress).await {
                Err(_) if tries < TRIES => tries += 1,
                Err(WorkerError::Game(why)) => {
                    return Err(WorkerError::Game(format!("{why}, in the last of {TRIES} tries")));
                }
                result => return result,
            }
        }
    }

    /// The time that its engines have spent between `go` and a sound `bestmove`.
    pub fn busy(&self) -> Duration {
        self.busy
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
        replay: &Replay,
        progress: impl FnMut(usize),
    ) -> Result<GameEvals, WorkerError> {
        let mut engine = match self.idle.take() {
            Some(engine) => engine,
            None => self.start().await?,
        };
        let Analysis { name, pipeline, engine: engine_name, .. } = &*self.analysis;
        let castling = game.variant.castling_mode();
        let passes = Passes::new(&mut engine, pipeline, replay, castling, &mut self.busy);
        match passes.run(progress).await {
            Ok(positions) => {
                self.idle = Some(engine);
                Ok(GameEvals {
                    analysis: name.into(),
                    source: Source::Koga,
                    engine: Some(engine_name.into()),
                    positions,
                })
            }
            Err(fault) => {
                engine.kill().await;
                Err(WorkerError::Game(format!("the engine {fault}")))
            }
        }
    }

    async fn start(&self) -> Result<Engine, EngineError> {
        let engine = Engine::start(&self.spec, self.analysis.pipeline.search.hash_mb).await?;
        if engine.name() == self.analysis.engine {
            return Ok(engine);
        }
        let (was, now) = (self.analysis.engine.clone(), engine.name().to_owned());
        engine.quit().await;
        Err(EngineError::Changed { path: self.spec.path.clone(), was, now })
    }
}
