//! How much a batch may hold. Every command works through a dataset batch by batch, so this bounds
//! its memory however large the games are.

use super::embedded::EmbeddedEvals;
use crate::chess::Game;

/// A batch takes no new game once it is this large. One that is full of Lichess's games has 8 MiB.
pub const BATCH_BYTES: usize = 12 << 20;
/// Longer copies of its games may make a batch this large, and no larger.
pub const GROWN_BATCH_BYTES: usize = 3 * BATCH_BYTES;

/// A game's text, and a few bytes for each tag and each ply.
pub fn game_bytes(game: &Game) -> usize {
    const ITEM_BYTES: usize = 8;
    let fields = [&game.players.white.name, &game.players.black.name, &game.time_control];
    let fields: usize = fields.into_iter().flatten().map(|text| text.len()).sum();
    let tags: usize = game.tags.iter().map(|(name, value)| name.len() + value.len()).sum();
    fields + tags + ITEM_BYTES * (game.tags.len() + game.moves.len())
}

/// The size of a game together with the engine's lines that came with it.
pub fn arrival_bytes(game: &Game, evals: Option<&EmbeddedEvals>) -> usize {
    game_bytes(game) + evals.map_or(0, EmbeddedEvals::line_bytes)
}
