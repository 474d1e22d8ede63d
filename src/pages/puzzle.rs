//! A card as a puzzle: what the player must find, and what becomes of every other move.

use shakmaty::{Move, Position};

use super::frame::changes;
use crate::chess::{Line, is_mated_next_move};
use crate::store::CardRow;

/// A combination or a mate that takes more plies than this is not played out.
const MOST_PLIES: usize = 9;

/// Whether the card has a better move to find.
pub(super) fn has_answer(card: &CardRow) -> bool {
    let best = card.best_line.as_deref().and_then(<[_]>::first);
    best.is_some_and(|best| *best != card.played_move)
}

/// The player's turns, with `|` between. Each lists every legal move as `SAN:CHANGES:VERDICT`, and
/// the opponent's answer to the engine's move with the verdict `reply`.
///
/// The engine's move is `best`. A mate is `right` too, and so is a move that mates as quickly, or
/// one of the card's `other_moves`. The game's move is `played`, and the rest have no verdict.
pub(super) fn turns(card: &CardRow, best: &Line, played: Move) -> String {
    let others = card.other_moves.iter().flatten().filter_map(|uci| uci.to_move(best.start()).ok());
    let (others, plies) = (others.collect::<Vec<_>>(), plies_to_play(card, best));
    let turn = |index: usize| {
        let mates_in_two = best.end().is_checkmate() && best.len() == index + 3;
        let guess = |own: Move| {
            let mut line = Line::at(best.position(index).clone());
            line.push(own);
            let verdict = match own {
                _ if own == best.moves()[index] => "best",
                _ if index == 0 && own == played => "played",
                _ if line.end().is_checkmate() || (index == 0 && others.contains(&own)) => "right",
                _ if mates_in_two && is_mated_next_move(line.end()) => "right",
                _ => "",
            };
            format!("{}:{}:{verdict}", line.san(0), changes(&line, 0))
        };
        let reply = (index + 1 < plies)
            .then(|| format!("{}:{}:reply", best.san(index + 1), changes(best, index + 1)));
        let guesses = best.position(index).legal_moves().into_iter().map(guess);
        guesses.chain(reply).collect::<Vec<_>>().join(" ")
    };
    (0..plies).step_by(2).map(turn).collect::<Vec<_>>().join("|")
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
