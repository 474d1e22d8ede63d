//! What a piece attacks, what attacks it, and what stands behind it on a rank, file or diagonal.

use shakmaty::{Bitboard, Board, Chess, Color, Position, Role, Square, attacks};

use crate::chess::{checks, points};
use crate::tactics::Target;

/// A piece's points, for comparing two pieces. The king is worth more than any other.
pub fn value(role: Role) -> i32 {
    if role == Role::King { 100 } else { points(role) }
}

/// The pieces that stand on `squares`.
pub fn pieces_on(board: &Board, squares: Bitboard) -> impl Iterator<Item = Target> + '_ {
    squares.into_iter().filter_map(|square| Some(Target { square, role: board.role_at(square)? }))
}

/// The bishops, rooks and queens of `side`.
pub fn sliders(board: &Board, side: Color) -> Bitboard {
    board.sliders() & board.by_color(side)
}

/// Whether the piece on `square` has no guard, not even one that stands behind an attacker.
pub fn is_unguarded(board: &Board, square: Square) -> bool {
    board.color_at(square).is_some_and(|side| {
        let attackers = board.attacks_to(square, !side, board.occupied()) & board.sliders();
        board.attacks_to(square, side, board.occupied() & !attackers).is_empty()
    })
}

/// Whether the piece on `square` looks lost at a glance, with no count of the exchange: it is
/// attacked by a cheaper piece, or attacked and unguarded.
pub fn is_exposed(board: &Board, square: Square) -> bool {
    board.piece_at(square).is_some_and(|piece| {
        let attackers = board.attacks_to(square, !piece.color, board.occupied());
        pieces_on(board, attackers).any(|attacker| value(attacker.role) < value(piece.role))
            || attackers.any() && is_unguarded(board, square)
    })
}

/// Whether the side to move has a mate in one on any of `squares`.
pub fn mates_on(position: &Chess, squares: Bitboard) -> bool {
    checks(position).any(|(m, end)| squares.contains(m.to()) && end.is_checkmate())
}

/// The first piece beyond `front`, as seen from `from`.
pub fn behind(board: &Board, from: Square, front: Square) -> Option<Square> {
    let seen = attacks::queen_attacks(front, board.occupied()) & attacks::ray(from, front);
    let near_side = attacks::between(from, front).with(from);
    (seen & board.occupied() & !near_side).first()
}

/// A slider that attacks an enemy piece with another behind it: the shape of a pin or a skewer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Lineup {
    pub slider: Square,
    pub front: Target,
    pub rear: Target,
}

impl Lineup {
    /// Whether `square` is on the rank, file or diagonal of the three pieces.
    pub fn runs_through(&self, square: Square) -> bool {
        attacks::aligned(self.slider, self.front.square, square)
    }

    /// Whether the same three pieces line up on `board`.
    pub fn stands_on(&self, board: &Board, side: Color) -> bool {
        lineups(board, sliders(board, side) & self.slider, !side).any(|other| other == *self)
    }
}

/// Every place where one of `sliders` attacks a piece of `enemy` with another behind it.
pub fn lineups(board: &Board, sliders: Bitboard, enemy: Color) -> impl Iterator<Item = Lineup> {
    let enemies = board.by_color(enemy);
    sliders.into_iter().flat_map(move |slider| {
        pieces_on(board, board.attacks_from(slider) & enemies).filter_map(move |front| {
            let rear = pieces_on(board, enemies & behind(board, slider, front.square)?).next()?;
            Some(Lineup { slider, front, rear })
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;

    #[test]
    fn only_the_first_piece_on_the_far_side_stands_behind() {
        let position = position("3rk3/3b4/8/3n4/8/3R4/8/3K4 w - - 0 1");
        assert_eq!(behind(position.board(), Square::D3, Square::D5), Some(Square::D7));
        assert_eq!(behind(position.board(), Square::D5, Square::D3), Some(Square::D1));
        assert_eq!(behind(position.board(), Square::D3, Square::D1), None);
    }
}
