//! One move of a line, and what it threatens.

use shakmaty::{Bitboard, Board, Chess, Move, Position, Square};

use super::{Exchange, exchange_gain, mates_on};
use crate::chess::plain_gain;

/// One of the mover's moves.
#[derive(Debug, Clone, Copy)]
pub struct LineStep<'a> {
    /// Its place in the line, from 0.
    pub index: usize,
    pub played: Move,
    pub before: &'a Chess,
    pub after: &'a Chess,
    /// Where the moved piece stands afterwards; in castling, the rook.
    pub lands: Square,
}

impl<'a> LineStep<'a> {
    pub fn ply(&self) -> usize {
        self.index + 1
    }

    /// Which of the mover's moves it is, from 1.
    pub fn depth(&self) -> u32 {
        self.index as u32 / 2 + 1
    }

    /// The board after the move.
    pub fn board(&self) -> &'a Board {
        self.after.board()
    }

    /// The enemy pieces that the piece on `square` attacks after the move.
    pub fn attacked_from(&self, square: Square) -> Bitboard {
        self.board().attacks_from(square) & self.after.us()
    }

    /// The board on which to count what the mover would win if it were the mover's turn again.
    pub fn threats(&self) -> Exchange<'a> {
        Exchange::after_check(self.after)
    }

    /// Whether the opponent cannot win the mover's piece on `square`.
    pub fn is_safe(&self, square: Square) -> bool {
        exchange_gain(self.after, square) == 0
    }

    /// What the move wins by static exchange. Negative if it gives material away.
    pub fn exchange(&self) -> i32 {
        Exchange::on(self.before.board()).of_move(self.before.turn(), self.played)
    }

    /// Like `exchange`, but with pinned guards counted too. It is what can be won without a tactic.
    pub fn plain_exchange(&self) -> i32 {
        plain_gain(self.before, self.played)
    }

    /// Whether the move checks, or the moved piece threatens to win a piece.
    pub fn has_tempo(&self) -> bool {
        let mut pieces = (self.attacked_from(self.lands) & !self.board().pawns()).into_iter();
        self.after.is_check() || pieces.any(|piece| self.threats().by(self.lands, piece) > 0)
    }

    /// Whether the move captures, checks or threatens a piece, so that the opponent must respond.
    pub fn is_forcing(&self) -> bool {
        self.played.is_capture() || self.has_tempo()
    }

    /// Whether the enemy piece on `from` has a move that loses nothing.
    pub fn has_safe_move(&self, from: Square) -> bool {
        let board = self.board();
        let Some(role) = board.role_at(from) else { return false };
        (board.attacks_from(from) & !self.after.us()).into_iter().any(|to| {
            let flight =
                Move::Normal { role, from, capture: board.role_at(to), to, promotion: None };
            Exchange::on(board).of_move(self.after.turn(), flight) >= 0
        })
    }

    /// Whether the mover threatens mate in one, by a move to any square but `square`.
    pub fn threatens_mate_off(&self, square: Square) -> bool {
        self.after.clone().swap_turn().is_ok_and(|again| mates_on(&again, !Bitboard::from(square)))
    }

    /// Where the piece that the move takes stood.
    pub fn taken_on(&self) -> Option<Square> {
        (self.before.them() & !self.after.us()).first()
    }
}
