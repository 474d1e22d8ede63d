//! A game played through, with what the board alone says about each position.

use shakmaty::fen::Fen;
use shakmaty::{Chess, Position, PositionError};
use thiserror::Error;

use super::{Eval, Game, GameId, Line, Variant};

/// A result that stands on the board, whether or not the players went on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Checkmate,
    Stalemate,
    DeadMaterial,
    Repetition,
    FiftyMoves,
}

impl Ending {
    /// The ending after `plies` moves of a line. Repetitions count from the line's start.
    pub fn at(line: &Line, plies: usize) -> Option<Ending> {
        let position = line.position(plies);
        let reversible = plies.min(position.halfmoves() as usize);
        // It takes four plies to come back to a position.
        let earlier = (4..reversible + 1).step_by(2).map(|back| line.position(plies - back));
        // A move that follows proves that there was a legal one.
        if plies == line.len() && position.legal_moves().is_empty() {
            Some(if position.is_check() { Ending::Checkmate } else { Ending::Stalemate })
        } else if position.is_insufficient_material() {
            Some(Ending::DeadMaterial)
        } else if position.halfmoves() >= 100 {
            Some(Ending::FiftyMoves)
        } else if reversible >= 8 && earlier.filter(|&other| other == position).count() >= 2 {
            Some(Ending::Repetition)
        } else {
            None
        }
    }

    /// The eval that needs no search.
    pub fn eval(self) -> Eval {
        match self {
            Ending::Checkmate => Eval::Checkmate,
            _ => Eval::Cp(0),
        }
    }
}

#[derive(Debug, Error)]
pub enum ReplayError {
    #[error("game {game}: the start position `{fen}` is not legal")]
    Start { game: GameId, fen: String },
    #[error("game {game}: the move {uci} at ply {ply} is not legal")]
    Move { game: GameId, ply: usize, uci: String },
}

/// Every position of a game.
#[derive(Debug, Clone)]
pub struct Replay {
    pub line: Line,
    /// Whether the game starts as standard chess does, where Lichess assumes a score.
    pub standard_start: bool,
}

impl Replay {
    pub fn of(game: &Game) -> Result<Replay, ReplayError> {
        let start = match &game.start_fen {
            None => Chess::new(),
            Some(fen) => start_position(fen, game.variant)
                .ok_or_else(|| ReplayError::Start { game: game.id.clone(), fen: fen.clone() })?,
        };
        let standard_start = game.variant == Variant::Standard && start == Chess::new();
        let line = Line::legal_prefix(start, &game.moves);
        match game.moves.get(line.len()) {
            None => Ok(Replay { line, standard_start }),
            Some(uci) => Err(ReplayError::Move {
                game: game.id.clone(),
                ply: line.len() + 1,
                uci: uci.to_string(),
            }),
        }
    }
}

pub fn start_position(fen: &str, variant: Variant) -> Option<Chess> {
    let fen: Fen = fen.parse().ok()?;
    fen.into_position(variant.castling_mode())
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_impossible_check)
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{START, line};

    fn ending(fen: &str, moves: &str) -> Option<Ending> {
        let line = line(fen, moves);
        Ending::at(&line, line.len())
    }

    #[test]
    fn every_ending_is_read_from_the_board() {
        assert_eq!(ending(START, "f3 e5 g4 Qh4#"), Some(Ending::Checkmate));
        assert_eq!(ending("k7/8/1K6/8/8/8/8/2Q5 w - - 0 1", "Qc7"), Some(Ending::Stalemate));
        assert_eq!(ending("k7/8/8/8/8/8/1p6/KN6 w - - 0 1", "Kxb2"), Some(Ending::DeadMaterial));
        assert_eq!(ending("k7/8/8/8/8/8/8/KR6 w - - 99 80", "Rc1"), Some(Ending::FiftyMoves));
        assert_eq!(ending("k7/8/8/8/8/8/8/KR6 w - - 98 80", "Rc1"), None);
    }

    #[test]
    fn only_the_third_occurrence_is_a_draw() {
        assert_eq!(ending(START, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1"), None);
        assert_eq!(ending(START, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8"), Some(Ending::Repetition));
    }

    #[test]
    fn mate_on_the_fiftieth_move_is_mate() {
        assert_eq!(ending("k7/8/1K6/8/8/8/8/7R w - - 99 80", "Rh8#"), Some(Ending::Checkmate));
    }
}
