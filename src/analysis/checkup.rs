//! A first look at the engine: its name, how it searches, its speed and its build.

use std::num::NonZeroU64;

use shakmaty::{CastlingMode, Chess};

use super::signature::signature;
use super::worker::TRIES;
use crate::chess::Line;
use crate::engine::{Answer, Build, Engine, EngineError, EngineSpec, Fault};

/// The speed is measured on a search of about this many seconds, and of at most this many nodes.
const TIMED_SECONDS: f64 = 0.2;
const TIMED_NODES: f64 = 40_000.0;

#[derive(Debug, Clone)]
pub struct Checkup {
    pub name: String,
    /// A hash of how the engine searches. `None` if it does not repeat its own searches.
    pub signature: Option<String>,
    /// Finite and above zero.
    pub nodes_per_second: f64,
    /// `None` for an engine other than Stockfish.
    pub build: Option<Build>,
    /// The names of the options that it offers.
    pub options: Vec<String>,
    /// How often the engine failed and was started again.
    pub restarts: u64,
}

impl Checkup {
    /// `spec`, with deadlines that suit the measured speed.
    pub fn timed(&self, spec: &EngineSpec) -> EngineSpec {
        EngineSpec { nodes_per_second: Some(self.nodes_per_second), ..spec.clone() }
    }
}

/// Starts the engine and makes a few short searches. An engine that starts and then fails gets as
/// many tries as it does at a game.
pub async fn check_up(spec: &EngineSpec, hash_mb: u32) -> Result<Checkup, EngineError> {
    let mut restarts = 0;
    loop {
        let mut engine = Engine::start(spec, hash_mb).await?;
        match examine(&mut engine, restarts as u64).await {
            Ok(checkup) => {
                engine.quit().await;
                let Checkup { name, signature, nodes_per_second, .. } = &checkup;
                tracing::info!(signature, "{name} searches {nodes_per_second:.0} nodes a second");
                return Ok(checkup);
            }
            Err(fault) => {
                let fault = engine.kill_after(fault).await;
                restarts += 1;
                if restarts == TRIES {
                    return Err(EngineError::Unusable { path: spec.path.clone(), fault });
                }
            }
        }
    }
}

async fn examine(engine: &mut Engine, restarts: u64) -> Result<Checkup, Fault> {
    let (first, _) = signature(engine).await?;
    // The first searches can include loading a network, so only the second ones are timed.
    let (second, answers) = signature(engine).await?;
    let nodes = (speed(&answers) * TIMED_SECONDS).min(TIMED_NODES) as u64;
    let nodes = NonZeroU64::new(nodes).unwrap_or(NonZeroU64::MIN);
    engine.new_game(CastlingMode::Standard).await?;
    let timed = engine.search(&Line::at(Chess::new()), 0, nodes.into()).await?;
    Ok(Checkup {
        name: engine.name().to_owned(),
        signature: (first == second).then_some(first),
        nodes_per_second: speed(&[timed]),
        build: engine.build().await?,
        options: engine.option_names(),
        restarts,
    })
}

fn speed(answers: &[Answer]) -> f64 {
    let nodes: f64 = answers.iter().map(|answer| answer.nodes.max(1) as f64).sum();
    let seconds: f64 = answers.iter().map(|answer| answer.elapsed.as_secs_f64()).sum();
    nodes / seconds.max(1e-6)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::{Fake, stockfish};

    #[tokio::test]
    async fn stockfish_has_a_name_and_a_speed() {
        let checkup = check_up(&stockfish(), 16).await.unwrap();
        assert!(checkup.name.starts_with("Stockfish") && checkup.nodes_per_second.is_normal());
        assert!(checkup.signature.is_some() && checkup.build.is_some());
    }

    #[tokio::test]
    async fn an_engine_that_can_never_search_is_unusable() {
        let fake = Fake::on_go("exit 1");
        assert!(matches!(check_up(&fake.spec, 16).await, Err(EngineError::Unusable { .. })));
        assert_eq!(fake.read("starts").lines().count(), TRIES);
    }
}
