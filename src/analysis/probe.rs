//! A first look at the engine: its name, its speed and its build.

use std::num::NonZeroU64;

use shakmaty::{CastlingMode, Chess};

use super::worker::TRIES;
use crate::chess::Line;
use crate::engine::{Engine, EngineError, EngineSpec};

/// About a tenth of a second's search.
const NODES: NonZeroU64 = NonZeroU64::new(40_000).expect("not zero");
const HASH_MB: u32 = 16;

#[derive(Debug, Clone)]
pub struct Probe {
    pub name: String,
    /// Finite and above zero.
    pub nodes_per_second: f64,
    /// Whether it is a generic build, on a processor that could run a faster one.
    pub is_slow_build: bool,
}

/// Starts the engine and times one short search. An engine that starts and then fails gets as
/// many tries as it does at a game.
pub async fn probe(spec: &EngineSpec) -> Result<Probe, EngineError> {
    let mut tries = 0;
    loop {
        tries += 1;
        let mut engine = Engine::start(spec, HASH_MB).await?;
        let searched = async {
            engine.new_game(CastlingMode::Standard).await?;
            let answer = engine.search(&Line::at(Chess::new()), 0, NODES.into()).await?;
            Ok((answer, engine.is_slow_build().await?))
        };
        match searched.await {
            Ok((answer, is_slow_build)) => {
                let name = engine.name().to_owned();
                engine.quit().await;
                let seconds = answer.elapsed.as_secs_f64().max(1e-6);
                let nodes_per_second = NODES.get() as f64 / seconds;
                return Ok(Probe { name, nodes_per_second, is_slow_build });
            }
            Err(fault) => {
                engine.kill().await;
                if tries == TRIES {
                    return Err(EngineError::Unusable { path: spec.path.clone(), fault });
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::{Fake, stockfish};

    #[tokio::test]
    async fn stockfish_has_a_name_and_a_speed() {
        let probe = probe(&stockfish()).await.unwrap();
        assert!(probe.name.starts_with("Stockfish") && probe.nodes_per_second.is_normal());
    }

    #[tokio::test]
    async fn an_engine_that_can_never_search_is_unusable() {
        let fake = Fake::on_go("exit 1");
        assert!(matches!(probe(&fake.spec).await, Err(EngineError::Unusable { .. })));
        assert_eq!(fake.read("starts").lines().count(), TRIES);
    }
}
