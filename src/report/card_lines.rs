//! A card's lines on its board.

use anyhow::{Context, Result};
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position};

use crate::chess::{Line, played_to_mate, start_position};
use crate::store::CardRow;

/// A combination or a mate that takes more plies than this is not played out.
const MOST_PLIES: usize = 9;
const REFUTATION_PLIES: usize = 5;

/// A short mate is played to its end, even where the stored line stops before it.
pub struct CardLines {
    pub best: Line,
    /// The move of the game, alone.
    pub played: Line,
    /// The line after that move.
    pub reply: Line,
    pub stored_reply: Line,
}

impl CardLines {
    pub fn of(card: &CardRow) -> Result<CardLines> {
        let damaged =
            || format!("the card {}#{} does not fit its position", card.game_id, card.ply);
        let start = card_position(card).ok().with_context(damaged)?;
        let mut best = Line::legal_prefix(start.clone(), moves(&card.best_line));
        let played = Line::legal_prefix(start, &[card.played_move]);
        played.moves().first().with_context(damaged)?;
        let stored_reply = Line::legal_prefix(played.end().clone(), moves(&card.reply_line));
        let (mut reply, sign) = (stored_reply.clone(), card.color.fold_wb(1, -1));
        if let Some(moves @ 1..) = card.mate_before.map(|moves| moves * sign) {
            best = played_to_mate(best, moves.unsigned_abs());
        }
        if let Some(moves @ ..0) = card.mate_after.map(|moves| moves * sign) {
            reply = played_to_mate(reply, moves.unsigned_abs());
        }
        Ok(CardLines { best, played, reply, stored_reply })
    }

    /// What the player must find: the best line up to the mate, or to the move that collects what
    /// was missed. Where the card is about what was allowed, one sound move is the answer.
    pub fn answer(&self, card: &CardRow) -> Line {
        let best = &self.best;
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
        let plies = ends.find(|&plies| plies % 2 == 1 && plies <= best.len().min(MOST_PLIES));
        best.prefix(plies.unwrap_or(best.len().min(1)))
    }

    /// The other first moves that are also right, each as a line of one move. A card without a
    /// `why` gets none: an older classifier made it, and did not test those moves against the
    /// card's reply.
    pub fn as_good(&self, card: &CardRow) -> Vec<Line> {
        let others = moves(&card.other_moves).iter().filter(|_| card.why.is_some());
        let lines = others.map(|&uci| Line::legal_prefix(self.best.start().clone(), &[uci]));
        lines.filter(|line| !line.is_empty()).collect()
    }

    /// As much of the reply as shows what the move of the game allowed.
    pub fn refutation(&self, card: &CardRow) -> Line {
        self.reply.prefix(match (card.punished, self.reply.end().is_checkmate()) {
            (false, _) => 0,
            (true, true) => self.reply.len(),
            (true, false) => self.reply.len().min(REFUTATION_PLIES),
        })
    }
}

/// The position before a card's move.
pub fn card_position(card: &CardRow) -> Result<Chess> {
    start_position(&card.fen, card.variant)
        .with_context(|| format!("the card {} has no legal position", card.id()))
}

fn moves(line: &Option<Vec<UciMove>>) -> &[UciMove] {
    line.as_deref().unwrap_or_default()
}
