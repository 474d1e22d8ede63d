//! A game for the library to classify.

use super::error::{Error, error};
use super::eval::Eval;
use crate::chess::{self, Replay, Source};
use crate::ingest::{Parsed, single_game};
use crate::marks::own_moves;

/// One game of chess or Chess960, with legal moves.
#[derive(Debug, Clone)]
pub struct Game {
    pub(super) game: chess::Game,
    evals: Option<Vec<Eval>>,
}

impl Game {
    /// Reads one game as `koga import` does. Bare moves will do, in SAN or in UCI.
    ///
    /// The tags say whether the game can get cards: by default a casual or a bullet game gets none.
    ///
    /// # Errors
    ///
    /// If the text holds no game, several, or one that `koga import` would reject or cut short.
    pub fn from_pgn(pgn: &str) -> Result<Game, Error> {
        let Parsed { game, evals, .. } = single_game("PGN", pgn.into()).map_err(error)?;
        let line = Replay::of(&game).map_err(error)?.line;
        let evals = evals.map(|mut evals| {
            let is_lichess = evals.source == Source::Lichess;
            for index in own_moves(&line, &evals.positions).into_iter().filter(|_| is_lichess) {
                evals.positions[index].line.push(game.moves[index]);
            }
            evals.positions.iter().map(Eval::embedded).collect()
        });
        Ok(Game { game, evals })
    }

    /// The number of moves, counting both players'.
    pub fn plies(&self) -> usize {
        self.game.moves.len()
    }

    /// The evals in the PGN's `[%eval]` comments, if it has any, with Lichess's lines.
    pub fn evals(&self) -> Option<&[Eval]> {
        self.evals.as_deref()
    }
}
