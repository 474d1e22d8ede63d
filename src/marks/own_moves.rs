//! The moves that Lichess's engine chose itself, in an export with Lichess's judgements.
//!
//! Such an export has a line at each error, and none elsewhere. The score sometimes falls after the
//! engine's own move, and Lichess then leaves that move unjudged. So a fall with no line is no error.

use shakmaty::Position;

use super::{Mark, MarkRules};
use crate::chess::{Line, PositionEval};

/// Lichess's own thresholds. They are no rule of ours, so they stay when the default rules change.
const LICHESS: MarkRules = MarkRules {
    good: 2.0,
    inaccuracy: 5.0,
    mistake: 10.0,
    blunder: 15.0,
    mate_mistake_cp: 701,
    mate_inaccuracy_cp: 1000,
};

/// The indexes of those moves. `positions` must be Lichess's evals as they came with the game.
pub fn own_moves(game: &Line, positions: &[PositionEval]) -> Vec<usize> {
    let is_searched = positions.iter().any(|position| position.nodes.is_some());
    if is_searched || positions.iter().all(|position| position.line.is_empty()) {
        return Vec::new();
    }
    let is_unjudged_fall = |&index: &usize| {
        let mover = game.position(index).turn();
        let Some([before, after]) = positions.get(index..=index + 1) else { return false };
        let falls = before.eval.zip(after.eval).is_some_and(|(before, after)| {
            LICHESS.grade(before.seen_by(mover, mover), after.seen_by(mover, !mover))
                >= Mark::Inaccuracy
        });
        falls && before.line.is_empty()
    };
    (0..game.len()).filter(is_unjudged_fall).collect()
}
