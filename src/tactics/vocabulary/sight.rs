//! What a man sees on a board, and what stands behind it.

use shakmaty::{Bitboard, Board, Chess, Color, Position, Role, Square, attacks};

use crate::chess::points;
use crate::tactics::Target;

/// Ranks men from cheap to dear: their points, with the king above all.
pub fn worth(role: Role) -> i32 {
    if role == Role::King { 100 } else { points(role) }
}

/// The men that stand on `squares`.
pub fn men(board: &Board, squares: Bitboard) -> impl Iterator<Item = Target> + '_ {
    squares.into_iter().filter_map(|square| Some(Target { square, role: board.role_at(square)? }))
}

/// The bishops, rooks and queens of `side`.
pub fn sliders(board: &Board, side: Color) -> Bitboard {
    board.sliders() & board.by_color(side)
}

/// Whether no friend bears on the man on `square`, not even from behind one of its attackers.
pub fn is_unguarded(board: &Board, square: Square) -> bool {
    board.color_at(square).is_some_and(|side| {
        let attackers = board.attacks_to(square, !side, board.occupied()) & board.sliders();
        board.attacks_to(square, side, board.occupied() & !attackers).is_empty()
    })
}

/// Whether the man on `square` looks lost at a glance, with no count of the exchange: it is
/// attacked by a cheaper man, or attacked and unguarded.
pub fn is_exposed(board: &Board, square: Square) -> bool {
    board.piece_at(square).is_some_and(|man| {
        let attackers = board.attacks_to(square, !man.color, board.occupied());
        men(board, attackers).any(|attacker| worth(attacker.role) < worth(man.role))
            || attackers.any() && is_unguarded(board, square)
    })
}

/// Whether the side to move has a mate in one on any of `squares`.
pub fn mates_on(position: &Chess, squares: Bitboard) -> bool {
    position.legal_moves().into_iter().filter(|m| squares.contains(m.to())).any(|m| {
        let mut end = position.clone();
        end.play_unchecked(m);
        end.is_check() && end.is_checkmate()
    })
}

/// The first man beyond `front`, as seen from `from`.
pub fn behind(board: &Board, from: Square, front: Square) -> Option<Square> {
    let seen = attacks::queen_attacks(front, board.occupied()) & attacks::ray(from, front);
    let near_side = attacks::between(from, front).with(from);
    (seen & board.occupied() & !near_side).first()
}

/// A slider that attacks an enemy man with another behind it: the shape of a pin or a skewer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Lineup {
    pub slider: Square,
    pub front: Target,
    pub rear: Target,
}

impl Lineup {
    /// Whether `square` is on the rank, file or diagonal of the three men.
    pub fn runs_through(&self, square: Square) -> bool {
        attacks::aligned(self.slider, self.front.square, square)
    }

    /// Whether the same three men line up on `board`.
    pub fn stands_on(&self, board: &Board, side: Color) -> bool {
        lineups(board, sliders(board, side) & self.slider, !side).any(|other| other == *self)
    }
}

/// Every lineup of two men of `enemy` before one of `sliders`.
pub fn lineups(board: &Board, sliders: Bitboard, enemy: Color) -> impl Iterator<Item = Lineup> {
    let enemies = board.by_color(enemy);
    sliders.into_iter().flat_map(move |slider| {
        men(board, board.attacks_from(slider) & enemies).filter_map(move |front| {
            let rear = men(board, enemies & behind(board, slider, front.square)?).next()?;
            Some(Lineup { slider, front, rear })
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;

    #[test]
    fn only_the_first_man_on_the_far_side_stands_behind() {
        let position = position("3rk3/3b4/8/3n4/8/3R4/8/3K4 w - - 0 1");
        assert_eq!(behind(position.board(), Square::D3, Square::D5), Some(Square::D7));
        assert_eq!(behind(position.board(), Square::D5, Square::D3), Some(Square::D1));
        assert_eq!(behind(position.board(), Square::D3, Square::D1), None);
    }
}
