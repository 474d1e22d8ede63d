//! What the rules are given about a move.

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move};

use super::Scope;
use crate::chess::{Line, Score, has_one_move, move_of_uci};

/// A move in its game, with what the engine said on both sides of it. Scores are the mover's.
#[derive(Debug, Clone, Copy)]
pub struct Situation<'a> {
    pub game: &'a Line,
    /// The move's index in `game`, from 0.
    pub index: usize,
    pub scope: Scope,
    pub before: Option<Score>,
    pub after: Option<Score>,
    /// The score after the opponent's next move in the game.
    pub after_next: Option<Score>,
    /// The engine's line before the move.
    pub best: &'a [UciMove],
    /// The engine's line after the move.
    pub reply: &'a [UciMove],
    /// Whether the move is an electronic board's signal for the result.
    pub is_signal: bool,
}

impl Situation<'_> {
    pub fn position(&self) -> &Chess {
        self.game.position(self.index)
    }

    pub fn played(&self) -> Move {
        self.game.moves()[self.index]
    }

    pub fn is_engine_move(&self) -> bool {
        self.best
            .first()
            .is_some_and(|&uci| move_of_uci(uci, self.position()) == Some(self.played()))
    }

    pub fn is_only_move(&self) -> bool {
        has_one_move(self.position())
    }
}
