//! Who bears on a square.
//!
//! shakmaty looks a slider's attacks up in a table of 700 KB, which drops out of the cache when
//! games stream through it. Few sliders stand in line with any one square, so it is quicker to ask
//! of each whether its way is clear.

use shakmaty::{Bitboard, Board, Chess, Color, Piece, Position, Role, Square, attacks};

/// What each piece attacks on an empty board, by its colour, its role and its square.
static REACH: [[[Bitboard; 64]; 6]; 2] = {
    let (mut table, mut n) = ([[[Bitboard::EMPTY; 64]; 6]; 2], 0);
    while n < 2 * 6 * 64 {
        let (color, role, square) = (Color::ALL[n % 2], Role::ALL[n / 2 % 6], n / 12);
        table[color as usize][role as usize - 1][square] =
            attacks::attacks(Square::ALL[square], Piece { color, role }, Bitboard::EMPTY);
        n += 1;
    }
    table
};

/// The squares that `piece` attacks from `square` on an empty board.
#[inline]
pub(super) fn reach(piece: Piece, square: Square) -> Bitboard {
    REACH[piece.color as usize][piece.role as usize - 1][square.to_usize()]
}

/// The pieces of `side` that bear on `square`, if only the `occupied` squares block them.
#[inline]
pub fn attackers(board: &Board, square: Square, side: Color, occupied: Bitboard) -> Bitboard {
    let leapers = attacks::knight_attacks(square) & board.knights()
        | attacks::king_attacks(square) & board.kings()
        | attacks::pawn_attacks(!side, square) & board.pawns();
    let in_line = reach(Color::White.rook(), square) & board.rooks_and_queens()
        | reach(Color::White.bishop(), square) & board.bishops_and_queens();
    let own = board.by_color(side);
    leapers & own | unblocked(in_line & own, square, occupied)
}

/// Those of `pieces` that have nothing between them and `square`.
#[inline]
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
