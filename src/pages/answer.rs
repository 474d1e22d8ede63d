//! What the scripts are told of a move that a player tries out.

use serde::Serialize;
use shakmaty::Position;

use super::frame::{LineMove, Note, changes, shown_moves};
use super::game::bar_text;
use crate::chess::{Eval, Line};
use crate::judge::{Grade, Guess};

#[derive(Serialize)]
pub struct Answer {
    grade: Grade,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    better: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    refutation: Vec<LineMove>,
    /// How the game stands after the move, if an engine was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    standing: Option<Standing>,
}

#[derive(Serialize)]
struct Standing {
    /// As the bar shows it, and as White's win%.
    eval: String,
    win: f64,
    /// The engine's next move, and its arrow.
    best: Option<String>,
    arrow: Option<String>,
}

impl From<Guess> for Answer {
    fn from(Guess { grade, text, better, refutation }: Guess) -> Answer {
        Answer { grade, text, better, refutation: shown_moves(&refutation), standing: None }
    }
}

impl Answer {
    /// `line` is the engine's, from the position after the move.
    pub fn with_standing(self, eval: Eval, line: &Line) -> Answer {
        let (turn, best) = (line.start().turn(), line.moves().first());
        let standing = Standing {
            eval: bar_text(eval, !turn),
            win: eval.seen_by(shakmaty::Color::White, turn).win_percent(),
            best: best.map(|_| line.numbered_san(0)),
            arrow: best.map(|&m| Note::Arrow("best", m).to_string()),
        };
        Answer { standing: Some(standing), ..self }
    }
}

#[derive(Serialize)]
pub struct LegalMove {
    san: String,
    changes: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    answer: Option<Answer>,
}

impl LegalMove {
    /// The first move of `played`.
    pub(super) fn of(played: &Line) -> LegalMove {
        LegalMove { san: played.san(0).to_string(), changes: changes(played, 0), answer: None }
    }

    pub(super) fn with(self, answer: Answer) -> LegalMove {
        LegalMove { answer: Some(answer), ..self }
    }
}

/// Each legal move at the end of a line, as a line of its own.
pub(super) fn each_move(line: &Line) -> impl Iterator<Item = Line> {
    line.end().legal_moves().into_iter().map(|m| {
        let mut played = Line::at(line.end().clone());
        played.push(m);
        played
    })
}

pub fn legal_moves(line: &Line) -> Vec<LegalMove> {
    each_move(line).map(|played| LegalMove::of(&played)).collect()
}
