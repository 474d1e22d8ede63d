//! One game's marks and cards, from its evals.

use serde::Serialize;
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, EnPassantMode};

use super::error::{Error, error};
use super::{Eval, Game};
use crate::chess::{Line, Replay, Score};
use crate::judge::{self, Judge};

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
#[derive(Debug, Clone, PartialEq, Serialize)]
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
#[derive(Debug, Clone, PartialEq, Serialize)]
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
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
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
    /// Whether its cause and its cost are proved, and it is not minor.
    pub confirmed: bool,
    /// Whether it costs little and is about no mate.
    pub minor: bool,
    /// The card in words. The wording may change between releases.
    pub sentence: String,
    /// The first half of `sentence`: what the move overlooks, and what that costs.
    pub why: String,
    /// The second half: what the better move does.
    pub better: Option<String>,
    /// The position before the move.
    pub fen: String,
    /// The move, in UCI, as are the lines and the other moves.
    pub played_move: String,
    /// The engine's line before the move. It is empty if there is none.
    pub best_line: Vec<String>,
    /// Its line after the move or, failing that, the game's next move.
    pub reply_line: Vec<String>,
    /// Moves that are as good as the first of `best_line`.
    pub other_moves: Vec<String>,
    /// The square of the piece that makes the leading motif.
    pub motif_actor: Option<String>,
    /// The squares of the pieces that it aims at.
    pub motif_targets: Vec<String>,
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
    let castling = game.game.variant.castling_mode();
    Ok(Classification {
        moves: judge.verdicts().map(|verdict| public_verdict(verdict, &judge, castling)).collect(),
        white_accuracy: accuracy.white.percent,
        black_accuracy: accuracy.black.percent,
    })
}

fn public_verdict(verdict: judge::Verdict, judge: &Judge, castling: CastlingMode) -> Verdict {
    let (line, index, facts) = (judge.line(), verdict.ply - 1, verdict.decision.facts.as_deref());
    let uci = |own: &Line| own.moves().iter().map(|m| m.to_uci(castling).to_string()).collect();
    let card = |card: judge::Card| Card {
        fen: Fen::from_position(line.position(index), EnPassantMode::Legal).to_string(),
        played_move: line.moves()[index].to_uci(castling).to_string(),
        best_line: facts.map(|facts| uci(&facts.best)).unwrap_or_default(),
        reply_line: facts.map(|facts| uci(&facts.reply)).unwrap_or_default(),
        other_moves: judge.other_moves(verdict.ply).iter().map(ToString::to_string).collect(),
        motif_actor: card.motif.as_ref().map(|motif| motif.actor.to_string()),
        motif_targets: card.motif.iter().flat_map(|motif| motif.target_squares()).collect(),
        tab: card.tab.into(),
        motif: card.motif.map(|motif| motif.kind.into()),
        cause: card.cause,
        points: card.points,
        punished: card.punished,
        default_view: card.shown,
        confirmed: card.confirmed,
        minor: card.minor,
        sentence: card.sentence.to_string(),
        why: card.sentence.why,
        better: card.sentence.better,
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
