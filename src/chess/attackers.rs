//! Who bears on a square.
//!
//! shakmaty looks a slider's attacks up in a table of 700 KB, which drops out of the cache when
//! games stream through it. Few sliders stand in line with any one square, so it is quicker to ask
//! of each whether its way is clear.

use shakmaty::{Bitboard, Board, Chess, Color, Position, Square, attacks};

/// The pieces of `side` that bear on `square`, if only the `occupied` squares block them.
pub fn attackers(board: &Board, square: Square, side: Color, occupied: Bitboard) -> Bitboard {
    let leapers = attacks::knight_attacks(square) & board.knights()
        | attacks::king_attacks(square) & board.kings()
        | attacks::pawn_attacks(!side, square) & board.pawns();
    let in_line = attacks::rook_attacks(square, Bitboard::EMPTY) & board.rooks_and_queens()
        | attacks::bishop_attacks(square, Bitboard::EMPTY) & board.bishops_and_queens();
    let own = board.by_color(side);
    leapers & own | unblocked(in_line & own, square, occupied)
}

/// Those of `pieces` that have nothing between them and `square`.
pub(super) fn unblocked(pieces: Bitboard, square: Square, occupied: Bitboard) -> Bitboard {
    pieces.into_iter().fold(Bitboard::EMPTY, |clear, piece| {
        let is_clear = !attacks::between(square, piece).intersects(occupied);
        clear | Bitboard(u64::from(is_clear) << piece.to_u32())
    })
}

pub(super) fn is_check(position: &Chess) -> bool {
    let (board, side) = (position.board(), position.turn());
    board.king_of(side).is_some_and(|king| attackers(board, king, !side, board.occupied()).any())
}
