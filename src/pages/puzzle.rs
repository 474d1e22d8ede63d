//! A card as a puzzle: what the player must find, and what becomes of every other move.

use serde::Serialize;
use shakmaty::Position;

use super::answer::{LegalMove, each_move};
use crate::chess::{Eval, Line, Score, is_mated_next_move};
use crate::judge::{Grade, Guess, Remark, Stored};
use crate::report::CardLines;
use crate::store::CardRow;

/// One of the player's turns.
#[derive(Serialize)]
struct Turn {
    /// Every legal move. One has an answer if the card or the board settles it.
    moves: Vec<LegalMove>,
    /// The engine's move, and the opponent's reply if the puzzle goes on after it.
    best: String,
    reply: Option<LegalMove>,
}

/// The turns as JSON.
pub(super) fn turns(card: &CardRow, lines: &CardLines) -> serde_json::Result<String> {
    let CardLines { best, played, reply, .. } = lines;
    let (as_good, plies) = (lines.as_good(card), lines.answer(card).len());
    let eval = Eval::from_columns(card.cp_before, card.mate_before, card.tablebase_before);
    let score = eval.map_or(Score::Cp(0), |eval| eval.seen_by(card.color, card.color));
    let turn = |index: usize| {
        let (rest, is_first) = (best.part(index, best.len()), index == 0);
        let stored = Stored {
            score,
            lost_anyway: (-rest.gain(card.color, 2)).max(0),
            reply: reply.moves().first().copied().filter(|_| is_first),
        };
        let mates_in_two = rest.end().is_checkmate() && rest.len() == 3;
        let answered = |own: Line| {
            let (m, right) = (own.moves()[0], |remark| Guess::plain(Grade::Right, remark, &own));
            let guess = match Guess::by_board(own.start(), m, Some(stored)) {
                mate if mate.grade == Grade::Right => mate,
                _ if m == rest.moves()[0] => right(Remark::Best),
                _ if is_first && m == played.moves()[0] => refuted_as_in_the_game(card, lines),
                wrong if wrong.grade == Grade::Wrong => wrong,
                _ if mates_in_two && is_mated_next_move(own.end()) => right(Remark::MatesAsQuickly),
                _ if is_first && as_good.iter().any(|other| other.moves() == [m]) => {
                    right(Remark::AsGood)
                }
                _ => return LegalMove::of(&own),
            };
            LegalMove::of(&own).with(guess.into())
        };
        Turn {
            moves: each_move(&rest.prefix(0)).map(answered).collect(),
            best: rest.san(0).to_string(),
            reply: (index + 1 < plies).then(|| LegalMove::of(&rest.part(1, 2))),
        }
    };
    serde_json::to_string(&Vec::from_iter((0..plies).step_by(2).map(turn)))
}

fn refuted_as_in_the_game(card: &CardRow, lines: &CardLines) -> Guess {
    let why = card.why.as_ref().map_or(String::new(), |why| format!(" {why}."));
    let text = format!("That is the move of the game.{why}");
    Guess { grade: Grade::Wrong, text, better: None, refutation: lines.refutation(card) }
}
