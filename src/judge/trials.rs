//! The evidence about a move, for people to read: what the engine tried, and what came of it.

use shakmaty::Position;

use super::proof::{Attack, MaterialWon, Side};
use super::words::material;
use crate::chess::{Line, Score, Trial, is_same_way};

/// A line is shown up to this length.
const SHOWN_PLIES: usize = 8;

/// Why something was tried.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Question {
    #[strum(to_string = "Defences to the reply")]
    DefencesToReply,
    Replies,
    #[strum(to_string = "The reply, if the player had passed")]
    ReplyAfterPass,
    #[strum(to_string = "The reply, after the best move")]
    ReplyAfterBest,
    #[strum(to_string = "Defences to the best move")]
    DefencesToBest,
    #[strum(to_string = "Other moves")]
    OtherMoves,
}

/// One thing that the engine tried.
#[derive(Debug, Clone, PartialEq)]
pub struct Tried {
    pub question: Question,
    /// The moves that were put to the engine.
    pub path: String,
    /// The engine's moves after them.
    pub line: String,
    /// For the player whose move is judged.
    pub score: Score,
    /// Whether the last move of `path` scores nearly as well as the best that was tried beside it.
    pub is_sound: bool,
    /// The material that the player wins or loses.
    pub outcome: String,
}

/// The defences along both lines, the other first moves, and the reply after a pass and after the
/// best move.
pub(super) fn tried([reply, best]: &[Attack; 2]) -> Vec<Tried> {
    let mut all = Vec::new();
    let mut add = |attack: &Attack, question: Question, trial: &Trial| {
        all.push(Tried::new(attack, question, trial));
    };
    let refutation = reply.line.moves().first().copied();
    for at in (1..reply.counted()).step_by(2) {
        let defences = reply.evidence.after(&reply.line.moves()[..at]);
        defences.for_each(|own| add(reply, Question::DefencesToReply, own));
    }
    reply.evidence.after(&[]).for_each(|own| add(reply, Question::Replies, own));
    let threat = refutation.and_then(|m| best.evidence.threat(m));
    threat.into_iter().for_each(|own| add(best, Question::ReplyAfterPass, own));
    let first = best.line.moves().get(..1).unwrap_or_default();
    let is_same =
        |own: &&Trial| own.index == 1 && refutation.is_some_and(|m| is_same_way(m, own.tried()));
    best.evidence
        .after(first)
        .filter(is_same)
        .for_each(|own| add(best, Question::ReplyAfterBest, own));
    for at in (1..best.counted()).step_by(2).filter(|_| best.total() > 0) {
        let defences = best.evidence.after(&best.line.moves()[..at]);
        defences.for_each(|own| add(best, Question::DefencesToBest, own));
    }
    best.evidence.after(&[]).for_each(|own| add(best, Question::OtherMoves, own));
    all
}

impl Tried {
    /// Such as "loses a rook; -5.20", with a remark if the last move is not sound.
    pub fn verdict(&self) -> String {
        let remark = if self.is_sound { "" } else { ", and the last move falls short" };
        format!("{}; {}{remark}", self.outcome, self.score)
    }

    fn new(attack: &Attack, question: Question, trial: &Trial) -> Tried {
        let (play, mover, index) = (attack.play(), attack.facts.mover, trial.index);
        let is_after_a_pass = trial.line.start().turn() != attack.line.start().turn();
        let line = match index == 0 {
            true => trial.line.clone(),
            false => play.line(&attack.evidence, &trial.line, index + 1),
        };
        let path = &line.moves()[..index];
        let is_own = line.position(index).turn() == mover;
        let score = if is_own { trial.score } else { trial.score.for_opponent() };
        let end = line.len().min(SHOWN_PLIES.max(play.window.counted(&line)).max(index + 1));
        Tried {
            question,
            path: line.notation(index + 1),
            line: line.part(index + 1, end).notation(usize::MAX),
            score,
            is_sound: is_after_a_pass
                || !attack.evidence.refutes(path, trial.tried(), play.defence),
            outcome: outcome(attack, &line, score),
        }
    }
}

fn outcome(attack: &Attack, line: &Line, score: Score) -> String {
    let moves = &line.moves()[..attack.play().window.counted(line)];
    let won = MaterialWon::by(attack.against.filter(|_| attack.side == Side::Allowed), moves);
    let won = if line.start().turn() == attack.facts.mover { won } else { won.for_opponent() };
    match (score, won.points) {
        (Score::Mating(_), _) => "mates".to_owned(),
        (Score::Mated(_), _) => "is mated".to_owned(),
        (_, 0) => "keeps the material even".to_owned(),
        (_, 1..) => format!("wins {}", material(&won)),
        _ => format!("the opponent wins {}", material(&won.for_opponent())),
    }
}
