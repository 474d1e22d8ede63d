//! The library's public surface. It wraps the modules' types, so that those stay free to change.

use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, Position};

use crate::chess::{self, Line, PositionEval, Replay, Score, Source};
use crate::ingest::{Parsed, single_game};
use crate::judge::{self, Judge, own_moves};
use crate::words::printable;

/// Input that cannot be used. The message names the place and the cause.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

fn error(message: impl ToString) -> Error {
    Error(message.to_string())
}

/// One game of chess or Chess960, with legal moves.
#[derive(Debug, Clone)]
pub struct Game {
    game: chess::Game,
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

/// What an engine says about one position. Scores are from White's side, whoever is to move.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Eval {
    score: Option<chess::Eval>,
    line: String,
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

    /// No score. Checkmate and a draw by rule need none, and neither does the standard start.
    pub fn unknown() -> Eval {
        Eval { score: None, line: String::new() }
    }

    /// Adds the engine's line from this position, in UCI with spaces between: `e2e4 e7e5`.
    ///
    /// Marks need only scores. Most cards need the lines before and after their move.
    #[must_use]
    pub fn with_line(self, uci: &str) -> Eval {
        Eval { line: uci.to_owned(), ..self }
    }

    fn embedded(position: &PositionEval) -> Eval {
        let moves: Vec<String> = position.line.iter().map(UciMove::to_string).collect();
        // The board says where the checkmate is, so a file's word for it adds nothing.
        let score = position.eval.filter(|&eval| eval != chess::Eval::Checkmate);
        Eval { score, line: moves.join(" ") }
    }

    /// The eval as the dataset would hold it, or why it cannot be that of `position`.
    fn fitted_to(&self, position: &Chess, castling: CastlingMode) -> Result<PositionEval, String> {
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
        Ok(PositionEval { eval: self.score, line, ..PositionEval::default() })
    }
}

/// The thresholds of the marks and the tabs. The default is that of `koga classify`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rules(judge::Rules);

impl Rules {
    /// Reads a rules file, such as a run's `rules.toml`. A key that it lacks keeps its default.
    ///
    /// ```
    /// let strict = koga::Rules::from_toml("big_drop = 40\nenough_points = 3")?;
    /// assert_ne!(strict, koga::Rules::default());
    /// # Ok::<(), koga::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is not TOML, a key is unknown, or a value does not suit its key.
    pub fn from_toml(text: &str) -> Result<Rules, Error> {
        judge::Rules::from_toml(text).map(Rules).map_err(error)
    }
}

/// What [`classify`] says about a game.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Classification {
    /// One for each move, in order.
    pub moves: Vec<Verdict>,
    /// From 0 to 100, by Lichess's formula.
    pub white_accuracy: Option<f64>,
    /// From 0 to 100, by Lichess's formula.
    pub black_accuracy: Option<f64>,
}

/// One move. The fields are columns of a run's `moves` table, and take the same values.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// The move's place in the game, from 1.
    pub ply: usize,
    /// The mover: `white` or `black`.
    pub color: &'static str,
    /// The move, such as `Nxc7+`.
    pub san: String,
    /// The mover's chance to win before the move, from 0 to 100.
    pub win_before: Option<f64>,
    /// The mover's chance to win after it.
    pub win_after: Option<f64>,
    /// `book`, `forced`, `best`, `excellent`, `good`, `inaccuracy`, `mistake` or `blunder`;
    /// `None` where a missing score leaves it unknown.
    pub mark: Option<&'static str>,
    /// The rule that decided its tabs: `R1` to `R8`, or `T8`.
    pub rule: Option<&'static str>,
    /// The branch of that rule, such as `hung_piece`.
    pub reason: Option<&'static str>,
    /// Its cards, at most one on each tab.
    pub cards: Vec<Card>,
}

/// An entry of a tab. The fields are columns of a run's `cards` table, and take the same values.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Card {
    /// `blunders` or `tactics`.
    pub tab: &'static str,
    /// The leading motif, such as `fork`.
    pub motif: Option<&'static str>,
    /// Why the move fails: the motif, or a cause such as `left_unguarded`.
    pub cause: Option<&'static str>,
    /// The points of material that the sentence names.
    pub points: Option<i32>,
    /// Whether the card is about what the move allowed, rather than what it missed.
    pub punished: bool,
    /// False for a tactic so deep that the tab shows it only on request.
    pub default_view: bool,
    /// Whether the card is likely to stand under a much deeper search.
    pub confirmed: bool,
    /// The card in words. The wording may change between releases.
    pub sentence: String,
}

/// Marks each move of a game and puts it on the tabs, exactly as `koga classify` does.
///
/// `evals` has one entry for each position: the start, and then the position after each move.
///
/// # Errors
///
/// If there are not [`Game::plies`] + 1 evals, or one does not fit its position.
pub fn classify(game: &Game, evals: &[Eval], rules: &Rules) -> Result<Classification, Error> {
    let (given, plies) = (evals.len(), game.plies());
    if given != plies + 1 {
        return Err(error(format!(
            "the game needs {} evals, one for the start and one after each move, but has {given}",
            plies + 1
        )));
    }
    let line = Replay::of(&game.game).map_err(error)?.line;
    let fit = |(ply, eval): (usize, &Eval)| {
        eval.fitted_to(line.position(ply), game.game.variant.castling_mode()).map_err(|why| {
            let last = ply.checked_sub(1).map(|index| line.numbered_san(index));
            let place = last.map_or("at the start".to_owned(), |san| format!("after {san}"));
            error(format!("eval {ply}, {place}: {why}"))
        })
    };
    let positions = evals.iter().enumerate().map(fit).collect::<Result<Vec<_>, _>>()?;
    let judge = Judge::new(&game.game, &positions, &rules.0).map_err(error)?;
    let accuracy = judge.accuracy();
    Ok(Classification {
        moves: judge.verdicts().map(|verdict| public_verdict(verdict, &line)).collect(),
        white_accuracy: accuracy.white.percent,
        black_accuracy: accuracy.black.percent,
    })
}

fn public_verdict(verdict: judge::Verdict, line: &Line) -> Verdict {
    let card = |card: judge::Card| Card {
        tab: card.tab.into(),
        motif: card.motif.map(|motif| motif.kind.into()),
        cause: card.cause.map(judge::Cause::name),
        points: card.points,
        punished: card.punished,
        default_view: card.shown,
        confirmed: card.confirmed,
        sentence: card.sentence,
    };
    Verdict {
        ply: verdict.ply,
        color: verdict.mover.fold_wb("white", "black"),
        san: line.san(verdict.ply - 1).to_string(),
        win_before: verdict.before.map(Score::win_percent),
        win_after: verdict.after.map(Score::win_percent),
        mark: verdict.mark.map(Into::into),
        rule: verdict.decision.rule.map(Into::into),
        reason: verdict.decision.reason.map(Into::into),
        cards: verdict.cards.into_iter().map(card).collect(),
    }
}
