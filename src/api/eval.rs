//! An engine's word on one position, as the library takes it.

use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, Position};

use crate::chess::{self, Line, PositionEval, Wdl};
use crate::words::printable;

/// What an engine says about one position. Scores are from White's side, whoever is to move.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Eval {
    score: Option<chess::Eval>,
    line: String,
    is_fair: bool,
    other_moves: String,
}

impl Eval {
    /// A score in centipawns: positive when White is better.
    pub fn cp(centipawns: i32) -> Eval {
        Eval { score: Some(chess::Eval::Cp(centipawns)), ..Eval::unknown() }
    }

    /// A forced mate in this many moves: positive when White mates, and 0 for mate on the board.
    pub fn mate(moves: i32) -> Eval {
        Eval { score: chess::Eval::from_columns(None, Some(moves), None), ..Eval::unknown() }
    }

    /// What endgame tablebases prove: positive when White wins, 0 for a draw, negative when Black wins.
    pub fn tablebase(result: i32) -> Eval {
        Eval { score: Some(chess::Eval::Tablebase(Wdl::of_sign(result))), ..Eval::unknown() }
    }

    /// No score. Checkmate and a draw by rule need none, and neither does the standard start.
    pub fn unknown() -> Eval {
        Eval { score: None, line: String::new(), is_fair: false, other_moves: String::new() }
    }

    /// Adds the engine's line from this position, in UCI with spaces between: `e2e4 e7e5`.
    ///
    /// Marks need only scores. Most cards need the lines before and after their move.
    #[must_use]
    pub fn with_line(self, uci: &str) -> Eval {
        Eval { line: uci.to_owned(), is_fair: false, ..self }
    }

    /// Adds a line in which the side that loses material is known to play its best sound defence, as
    /// where a dataset's `fair_line` is true. Only such a line confirms a card's material.
    #[must_use]
    pub fn with_fair_line(self, uci: &str) -> Eval {
        Eval { is_fair: true, ..self.with_line(uci) }
    }

    /// Adds the moves that are as good as the line's first, in UCI with spaces between.
    #[must_use]
    pub fn with_other_moves(self, uci: &str) -> Eval {
        Eval { other_moves: uci.to_owned(), ..self }
    }

    pub(super) fn embedded(position: &PositionEval) -> Eval {
        let moves: Vec<String> = position.line.iter().map(UciMove::to_string).collect();
        // The board says where the checkmate is, so a file's word for it adds nothing.
        let score = position.eval.filter(|&eval| eval != chess::Eval::Checkmate);
        Eval { score, line: moves.join(" "), ..Eval::unknown() }
    }

    /// The eval as the dataset would hold it, or why it cannot be that of `position`.
    pub(super) fn fitted_to(
        &self,
        position: &Chess,
        castling: CastlingMode,
    ) -> Result<PositionEval, String> {
        if self.score == Some(chess::Eval::Checkmate) && !position.is_checkmate() {
            return Err("it is mate in 0, but the position is not checkmate".to_owned());
        }
        let mut line = Line::at(position.clone());
        for (number, word) in (1..).zip(self.line.split_whitespace()) {
            let refuse =
                |why| printable(&format!("move {number} of its line, `{word:.12}`, {why}"));
            let uci: UciMove = word.parse().map_err(|_| refuse("is not UCI, such as g1f3"))?;
            line.push(uci.to_move(line.end()).map_err(|_| refuse("is not legal"))?);
        }
        let line = line.moves().iter().map(|m| m.to_uci(castling)).collect();
        let other_move = |word: &str| {
            let legal = word.parse::<UciMove>().ok().and_then(|uci| uci.to_move(position).ok());
            let refusal = || printable(&format!("its other move `{word:.12}` is not legal UCI"));
            legal.map(|own| own.to_uci(castling)).ok_or_else(refusal)
        };
        Ok(PositionEval {
            eval: self.score,
            line,
            fair_line: self.is_fair.then_some(true),
            other_moves: self
                .other_moves
                .split_whitespace()
                .map(other_move)
                .collect::<Result<_, _>>()?,
            ..PositionEval::default()
        })
    }
}
