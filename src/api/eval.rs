//! An engine's word on one position, as the library takes it.

use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, Position};

use crate::chess::{self, Line, PositionEval, Probe, Wdl};
use crate::words::printable;

/// What an engine says about one position. Scores are from White's side, whoever is to move.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Eval {
    score: Option<chess::Eval>,
    line: String,
    is_fair: bool,
    other_moves: String,
    probes: Vec<(String, Eval)>,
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
        let (line, other_moves) = (String::new(), String::new());
        Eval { score: None, line, is_fair: false, other_moves, probes: Vec::new() }
    }

    /// Adds the engine's line from this position, in UCI with spaces between: `e2e4 e7e5`.
    ///
    /// Marks need only scores. Most cards need the lines before and after their move.
    #[must_use]
    pub fn with_line(self, uci: &str) -> Eval {
        Eval { line: uci.to_owned(), is_fair: false, ..self }
    }

    /// Adds a line in which each side plays the sound move that leaves it the most material, as where
    /// a dataset's `fair_line` is true. With its probes, it proves more than the board alone does.
    #[must_use]
    pub fn with_fair_line(self, uci: &str) -> Eval {
        Eval { is_fair: true, ..self.with_line(uci) }
    }

    /// Adds the moves that are as good as the line's first, in UCI with spaces between.
    #[must_use]
    pub fn with_other_moves(self, uci: &str) -> Eval {
        Eval { other_moves: uci.to_owned(), ..self }
    }

    /// Adds a row of a dataset's `probes`: what the engine says at the end of `path`, which is UCI
    /// with spaces between. A path may start with a pass, `0000`.
    #[must_use]
    pub fn with_probe(mut self, path: &str, result: Eval) -> Eval {
        self.probes.push((path.to_owned(), result));
        self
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
        let line = legal_line(position, &self.line, "its line")?;
        let line = line.moves().iter().map(|m| m.to_uci(castling)).collect();
        let probes = self.probes.iter().map(|(path, own)| own.probe_at(position, path, castling));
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
            probes: probes.collect::<Result<_, _>>()?,
            ..PositionEval::default()
        })
    }

    /// This eval as the result of a probe along `path` from `position`.
    fn probe_at(
        &self,
        position: &Chess,
        path: &str,
        castling: CastlingMode,
    ) -> Result<Probe, String> {
        let refusal = |why: &str| printable(&format!("its probe `{path:.60}`: {why}"));
        let rest = path.trim_start().strip_prefix("0000");
        let start = match rest {
            Some(_) => position.clone().swap_turn().map_err(|_| refusal("no pass is possible"))?,
            None => position.clone(),
        };
        let moves =
            legal_line(&start, rest.unwrap_or(path), "its path").map_err(|why| refusal(&why))?;
        let end = self.fitted_to(moves.end(), castling).map_err(|why| refusal(&why))?;
        let eval = end.eval.filter(|_| !moves.is_empty());
        let eval = eval.ok_or_else(|| refusal("it needs a move and a score"))?;
        let moves = moves.moves().iter().map(|m| m.to_uci(castling));
        let path = rest.map(|_| UciMove::Null).into_iter().chain(moves).collect();
        Ok(Probe { path, eval, line: end.line, depth: None, nodes: 0 })
    }
}

/// The moves of `uci` from `start`. `name` says what they are, for the error.
fn legal_line(start: &Chess, uci: &str, name: &str) -> Result<Line, String> {
    let mut line = Line::at(start.clone());
    for (number, word) in (1..).zip(uci.split_whitespace()) {
        let refuse = |why| printable(&format!("move {number} of {name}, `{word:.12}`, {why}"));
        let uci: UciMove = word.parse().map_err(|_| refuse("is not UCI, such as g1f3"))?;
        line.push(uci.to_move(line.end()).map_err(|_| refuse("is not legal"))?);
    }
    Ok(line)
}
