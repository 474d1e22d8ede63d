//! The squares and pieces around a mated king. They are addressed relative to the king and the
//! checking piece, so that one definition of a mate covers all its rotations and reflections.

use shakmaty::{Bitboard, Board, Chess, Color, Position, Role, Square, attacks};

use super::pieces_on;
use crate::tactics::Target;

/// A square as steps from the king: first "ahead", towards the checker, and then sideways.
pub type Offset = (i32, i32);

/// A mate in one orientation. A rook checks from `(n, 0)`, a bishop from `(n, n)`, and a knight
/// from `(2, 1)`.
#[derive(Debug, Clone, Copy)]
pub struct MatingNet<'a> {
    pub board: &'a Board,
    pub loser: Color,
    pub king: Square,
    pub checker: Square,
    pub role: Role,
    /// Where the checker stands.
    pub from: Offset,
    pub is_double_check: bool,
    /// Whether "ahead" runs along the king's rank, and not along its file.
    pub along_rank: bool,
    /// Which way files and ranks are counted.
    signs: (i32, i32),
}

impl<'a> MatingNet<'a> {
    /// The mate in every orientation that fits a checker. There are two for a check along a line,
    /// each the mirror image of the other.
    pub fn views(position: &'a Chess) -> Vec<MatingNet<'a>> {
        let (board, loser, checkers) = (position.board(), position.turn(), position.checkers());
        let Some(king) = board.king_of(loser) else { return Vec::new() };
        let mut views = Vec::new();
        for Target { square: checker, role } in pieces_on(board, checkers) {
            for signs in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
                let files = (checker.file() - king.file()) * signs.0;
                let ranks = (checker.rank() - king.rank()) * signs.1;
                for (along_rank, from) in [(true, (files, ranks)), (false, (ranks, files))] {
                    if from.0 >= from.1 && from.1 >= 0 {
                        views.push(MatingNet {
                            board,
                            loser,
                            king,
                            checker,
                            role,
                            from,
                            is_double_check: checkers.more_than_one(),
                            along_rank,
                            signs,
                        });
                    }
                }
            }
        }
        views
    }

    /// The square at `offset`; none if that is off the board.
    pub fn at(&self, (ahead, sideways): Offset) -> Bitboard {
        let (files, ranks) = if self.along_rank { (ahead, sideways) } else { (sideways, ahead) };
        let file = self.king.file().offset(files * self.signs.0);
        let rank = self.king.rank().offset(ranks * self.signs.1);
        file.zip(rank).map_or(Bitboard::EMPTY, |(f, r)| Square::from_coords(f, r).into())
    }

    /// The squares next to the king.
    pub fn ring(&self) -> Bitboard {
        attacks::king_attacks(self.king)
    }

    /// The king's own pieces next to it.
    pub fn blockers(&self) -> Bitboard {
        self.ring() & self.board.by_color(self.loser)
    }

    /// The squares next to the king that its own pieces leave open.
    pub fn flights(&self) -> Bitboard {
        self.ring() & !self.blockers()
    }

    /// The winner's pieces of one kind.
    pub fn winner_pieces(&self, role: Role) -> Bitboard {
        self.board.by_piece(role.of(!self.loser))
    }

    /// The winner's pieces that attack any of `squares`, through the king too.
    pub fn guards(&self, squares: Bitboard) -> Bitboard {
        let occupied = self.board.occupied().without(self.king);
        let on = |square| self.board.attacks_to(square, !self.loser, occupied);
        squares.into_iter().fold(Bitboard::EMPTY, |all, square| all | on(square))
    }

    /// Whether the winner has a piece of this role at `offset`.
    pub fn has(&self, role: Role, offset: Offset) -> bool {
        self.winner_pieces(role).intersects(self.at(offset))
    }

    /// Whether one of the king's own pieces stands at `offset`.
    pub fn is_blocked(&self, offset: Offset) -> bool {
        self.blockers().intersects(self.at(offset))
    }

    pub fn is_vacant(&self, offset: Offset) -> bool {
        (self.at(offset) & !self.board.occupied()).any()
    }

    /// Whether a piece of this role checks from `offset`.
    pub fn checks(&self, role: Role, offset: Offset) -> bool {
        (self.role, self.from) == (role, offset)
    }

    /// Whether a rook or queen checks along a rank or file.
    pub fn is_straight(&self) -> bool {
        self.from.1 == 0
    }

    /// The winner's pieces of one kind that protect the checker.
    pub fn protectors(&self, role: Role) -> Bitboard {
        self.guards(self.checker.into()) & self.winner_pieces(role)
    }

    pub fn in_corner(&self) -> bool {
        Bitboard::CORNERS.contains(self.king)
    }

    pub fn on_home_rank(&self) -> bool {
        self.king.rank() == self.loser.backrank()
    }
}
