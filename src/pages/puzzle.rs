//! A card as a puzzle: what the player must find, and what becomes of every other move.

use serde::Serialize;
use shakmaty::Position;

use super::answer::{LegalMove, each_move};
use crate::chess::{Eval, Line, Score, is_mated_next_move};
use crate::judge::{Grade, Guess, Remark, Stored};
use crate::store::CardRow;

/// A combination or a mate that takes more plies than this is not played out.
const MOST_PLIES: usize = 9;
const REFUTATION_PLIES: usize = 5;

/// One of the player's turns.
#[derive(Serialize)]
struct Turn {
    /// Every legal move. One has an answer if the card or the board settles it.
    moves: Vec<LegalMove>,
    /// The engine's move, and the opponent's reply if the puzzle goes on after it.
    best: String,
    reply: Option<LegalMove>,
}

/// The turns as JSON. `played` is the game's move, and `reply` the line after it.
pub(super) fn turns(
    card: &CardRow,
    [best, played, reply]: [&Line; 3],
) -> serde_json::Result<String> {
    let others = card.other_moves.iter().flatten().filter_map(|uci| uci.to_move(best.start()).ok());
    let (others, plies) = (others.collect::<Vec<_>>(), plies_to_play(card, best));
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
                _ if is_first && m == played.moves()[0] => refuted_as_in_the_game(card, reply),
                wrong if wrong.grade == Grade::Wrong => wrong,
                _ if mates_in_two && is_mated_next_move(own.end()) => right(Remark::MatesAsQuickly),
                // Before cards were proved, nothing tested these moves against the card's reply.
                _ if is_first && card.why.is_some() && others.contains(&m) => right(Remark::AsGood),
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

fn refuted_as_in_the_game(card: &CardRow, reply: &Line) -> Guess {
    let why = card.why.as_ref().map_or(String::new(), |why| format!(" {why}."));
    let plies = match (card.punished, reply.end().is_checkmate()) {
        (false, _) => 0,
        (true, true) => reply.len(),
        (true, false) => reply.len().min(REFUTATION_PLIES),
    };
    let text = format!("That is the move of the game.{why}");
    Guess { grade: Grade::Wrong, text, better: None, refutation: reply.prefix(plies) }
}

/// How much of the best line is played: up to the mate, or to the move that collects what was
/// missed. Where the card is about what was allowed, one sound move is the answer.
fn plies_to_play(card: &CardRow, best: &Line) -> usize {
    let mates = card.mate_before.is_some() && best.end().is_checkmate();
    let collects = |points| {
        (1..=best.len()).step_by(2).find(|plies| best.gain(card.color, plies + 1) >= points)
    };
    let missed = [
        card.motif_pays_at.map(|ply| ply as usize).max(card.points.and_then(collects)),
        card.motif_pays_at.map(|ply| ply as usize),
        card.motif_depth.map(|depth| 2 * depth as usize - 1),
    ];
    let missed = missed.into_iter().flatten().filter(|_| !card.punished);
    let mut ends = mates.then_some(best.len()).into_iter().chain(missed);
    ends.find(|&plies| plies % 2 == 1 && plies <= best.len().min(MOST_PLIES)).unwrap_or(1)
}
