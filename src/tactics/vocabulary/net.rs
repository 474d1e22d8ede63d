//! A mated king's surroundings, seen from the king towards a man that checks it.

use shakmaty::{Bitboard, Board, Chess, Color, Position, Role, Square, attacks};

use super::men;
use crate::tactics::Target;

/// A square by its steps from the king: ahead, towards the checker, and then aside.
pub type Place = (i32, i32);

/// One view of a mate. A rook checks from `(n, 0)`, a bishop from `(n, n)`, a knight from `(2, 1)`.
#[derive(Debug, Clone, Copy)]
pub struct Net<'a> {
    pub board: &'a Board,
    pub loser: Color,
    pub king: Square,
    pub checker: Square,
    pub role: Role,
    /// Where the checker stands.
    pub from: Place,
    pub is_double_check: bool,
    /// Whether "ahead" runs along the king's rank, and not along its file.
    pub along_rank: bool,
    /// Which way files and ranks are counted.
    signs: (i32, i32),
}

impl<'a> Net<'a> {
    /// Every view of the checks in `position`. A check along a line has two, one the other's mirror.
    pub fn views(position: &'a Chess) -> Vec<Net<'a>> {
        let (board, loser, checkers) = (position.board(), position.turn(), position.checkers());
        let Some(king) = board.king_of(loser) else { return Vec::new() };
        let mut views = Vec::new();
        for Target { square: checker, role } in men(board, checkers) {
            for signs in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
                let files = (checker.file() - king.file()) * signs.0;
                let ranks = (checker.rank() - king.rank()) * signs.1;
                for (along_rank, from) in [(true, (files, ranks)), (false, (ranks, files))] {
                    if from.0 >= from.1 && from.1 >= 0 {
                        views.push(Net {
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

    /// The square at `place`; none if that is off the board.
    pub fn at(&self, (ahead, aside): Place) -> Bitboard {
        let (files, ranks) = if self.along_rank { (ahead, aside) } else { (aside, ahead) };
        let file = self.king.file().offset(files * self.signs.0);
        let rank = self.king.rank().offset(ranks * self.signs.1);
        file.zip(rank).map_or(Bitboard::EMPTY, |(f, r)| Square::from_coords(f, r).into())
    }

    /// The squares next to the king.
    pub fn ring(&self) -> Bitboard {
        attacks::king_attacks(self.king)
    }

    /// The king's own men next to it.
    pub fn blockers(&self) -> Bitboard {
        self.ring() & self.board.by_color(self.loser)
    }

    /// The squares next to the king that its own men leave open.
    pub fn flights(&self) -> Bitboard {
        self.ring() & !self.blockers()
    }

    /// The winner's men of one kind.
    pub fn men(&self, role: Role) -> Bitboard {
        self.board.by_piece(role.of(!self.loser))
    }

    /// The winner's men that bear on any of `squares`, through the king too.
    pub fn guards(&self, squares: Bitboard) -> Bitboard {
        let occupied = self.board.occupied().without(self.king);
        let on = |square| self.board.attacks_to(square, !self.loser, occupied);
        squares.into_iter().fold(Bitboard::EMPTY, |all, square| all | on(square))
    }

    /// Whether the winner has such a man at `place`.
    pub fn has(&self, role: Role, place: Place) -> bool {
        self.men(role).intersects(self.at(place))
    }

    /// Whether one of the king's own men stands at `place`.
    pub fn is_blocked(&self, place: Place) -> bool {
        self.blockers().intersects(self.at(place))
    }

    pub fn is_vacant(&self, place: Place) -> bool {
        (self.at(place) & !self.board.occupied()).any()
    }

    /// Whether such a man checks from `place`.
    pub fn checks(&self, role: Role, place: Place) -> bool {
        (self.role, self.from) == (role, place)
    }

    /// Whether a rook or queen checks along a rank or file.
    pub fn is_straight(&self) -> bool {
        self.from.1 == 0
    }

    /// The winner's men of one kind that protect the checker.
    pub fn backers(&self, role: Role) -> Bitboard {
        self.guards(self.checker.into()) & self.men(role)
    }

    pub fn in_corner(&self) -> bool {
        Bitboard::CORNERS.contains(self.king)
    }

    pub fn on_home_rank(&self) -> bool {
        self.king.rank() == self.loser.backrank()
    }
}
