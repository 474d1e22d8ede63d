//! The deep search that settles whether a position holds a forced mate.

use std::num::{NonZeroU8, NonZeroU64};

use shakmaty::CastlingMode;

use super::WorkerError;
use super::worker::TRIES;
use crate::chess::{Finding, Line};
use crate::engine::{Answer, Engine, EngineSpec, Limits};

pub const MATE_DEPTH: NonZeroU8 = NonZeroU8::new(30).expect("not zero");
/// The hash table of a search for a mate, unless the user gives another.
pub const MATE_HASH_MB: u32 = 64;

#[derive(Debug)]
pub struct MateSearch {
    pub engine: String,
    pub finding: Finding,
    pub answer: Answer,
}

/// Searches the position after `ply` moves of a game. Each try has an engine of its own, so the
/// result depends on no other search. Dropping the future kills the engine.
pub async fn seek_mate(
    spec: &EngineSpec,
    (game, ply): (&Line, usize),
    castling: CastlingMode,
    max_nodes: NonZeroU64,
    hash_mb: u32,
) -> Result<MateSearch, WorkerError> {
    let limits = Limits { depth: MATE_DEPTH, nodes: max_nodes };
    let mut tries = 0;
    loop {
        tries += 1;
        let mut engine = Engine::start(spec, hash_mb).await.map_err(WorkerError::Engine)?;
        let searched = async {
            engine.new_game(castling).await?;
            engine.seek_mate(game, ply, limits).await
        };
        match searched.await {
            Ok((answer, finding)) => {
                let name = engine.name().to_owned();
                engine.quit().await;
                return Ok(MateSearch { engine: name, finding, answer });
            }
            Err(fault) => {
                let fault = engine.kill_after(fault).await;
                if tries == TRIES {
                    let why = format!("the engine {fault}, in the last of {TRIES} tries");
                    return Err(WorkerError::Game(why));
                }
            }
        }
    }
}
