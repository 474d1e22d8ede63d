//! Static exchange evaluation: what a series of captures on one square wins, with pins and x-rays.

use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Rank, Role, Square, attacks};

use super::attackers::reach;
use super::{attackers, material_won, points};

/// The points that the side to move wins by starting captures on `square`; 0 if it had better not.
/// A capture en passant counts on the square where the capturing pawn lands.
pub fn exchange_gain(position: &Chess, square: Square) -> i32 {
    let exchange = Exchange::on(position.board());
    if position.maybe_ep_square() != Some(square) {
        return exchange.best(position.turn(), square);
    }
    let captures = position.en_passant_moves();
    captures.iter().map(|&m| exchange.of_move(position.turn(), m)).fold(0, i32::max)
}

/// The points that a legal move wins once the captures on its square are over. Negative if it loses.
pub fn move_gain(position: &Chess, m: Move) -> i32 {
    Exchange::on(position.board()).of_move(position.turn(), m)
}

/// The side to move's captures and promotions that win something, with what each wins, the most first.
pub fn winning_captures(position: &Chess) -> Vec<(Move, i32)> {
    let moves = position.legal_moves().into_iter().filter(|&m| material_won(m) > 0);
    let mut gains: Vec<_> =
        moves.map(|m| (m, move_gain(position, m))).filter(|&(_, gain)| gain > 0).collect();
    gains.sort_by_key(|&(m, gain)| (-gain, m.role()));
    gains
}

/// Like `move_gain`, but pinned guards may take back too. It is what can be won without a tactic.
pub fn plain_gain(position: &Chess, m: Move) -> i32 {
    Exchange::on(position.board()).ignoring_pins().of_move(position.turn(), m)
}

/// The points that the side which has just moved threatens to win on `square`.
pub fn standing_threat(position: &Chess, square: Square) -> i32 {
    Exchange::after_check(position).best(!position.turn(), square)
}

/// A board on which to count captures. Each side captures with its least valuable piece, and may
/// stop at any time. Sliders join in from behind the pieces that have gone, and no capture may
/// leave its own king in check.
#[derive(Debug, Clone, Copy)]
pub struct Exchange<'a> {
    board: &'a Board,
    occupied: Bitboard,
    /// Pieces whose checks and pins are ignored.
    ignored_checkers: Bitboard,
    /// Pieces that are not allowed to capture.
    frozen: Bitboard,
}

impl<'a> Exchange<'a> {
    pub fn on(board: &'a Board) -> Self {
        let none = Bitboard::EMPTY;
        Exchange { board, occupied: board.occupied(), ignored_checkers: none, frozen: none }
    }

    /// For counting threats: as if a check that stands on the board had been answered.
    pub fn after_check(position: &'a Chess) -> Self {
        Exchange { ignored_checkers: position.checkers(), ..Exchange::on(position.board()) }
    }

    /// As if pinned pieces could take, and a discovered check needed no answer.
    pub fn ignoring_pins(self) -> Self {
        Exchange { ignored_checkers: Bitboard::FULL, ..self }
    }

    /// As if the piece on `square` had left the board.
    pub fn without(self, square: Square) -> Self {
        Exchange { occupied: self.occupied.without(square), ..self }
    }

    /// As if the piece on `square` could not move.
    pub fn with_frozen(self, square: Square) -> Self {
        Exchange { frozen: self.frozen.with(square), ..self }
    }

    /// The pieces of `side`, pinned or not, that attack or defend `square`.
    pub fn attackers(&self, side: Color, square: Square) -> Bitboard {
        attackers(self.board, square, side, self.occupied) & self.occupied
    }

    /// What `side` wins by taking on `square` with the piece of its choice; at least 0.
    pub fn best(&self, side: Color, square: Square) -> i32 {
        let takers = self.attackers(side, square).into_iter();
        takers.map(|from| self.by_attacker(from, square)).fold(0, i32::max)
    }

    /// The cheapest of the pieces with which `side` wins most by taking on `square`, if any wins.
    pub fn taker(&self, side: Color, square: Square) -> Option<Square> {
        let takers = self
            .attackers(side, square)
            .into_iter()
            .map(|from| (self.by_attacker(from, square), from));
        takers
            .filter(|&(gain, _)| gain > 0)
            .min_by_key(|&(gain, from)| {
                (-gain, self.board.role_at(from), self.tie_break(side, from))
            })
            .map(|(_, from)| from)
    }

    /// What the piece on `from` wins by taking on `square`; 0 if it cannot, or had better not.
    pub fn by(&self, from: Square, square: Square) -> i32 {
        let in_line = |piece| reach(piece, from).contains(square);
        let has_clear_path = self.occupied.contains(from)
            && self.board.piece_at(from).is_some_and(in_line)
            && !attacks::between(square, from).intersects(self.occupied);
        if has_clear_path { self.by_attacker(from, square) } else { 0 }
    }

    /// Like `by`, for a piece that is known to attack `square`.
    fn by_attacker(&self, from: Square, square: Square) -> i32 {
        let side = Color::from_white(self.board.white().contains(from));
        let capturable = self.board.by_color(!side) & !self.board.kings();
        match self.board.role_at(square) {
            Some(taken) if capturable.contains(square) && self.may_take(side, from, square) => {
                self.take(side, from, square, taken).max(0)
            }
            _ => 0,
        }
    }

    /// What a legal move wins once the captures on its square are over. Negative if it loses.
    pub fn of_move(&self, side: Color, m: Move) -> i32 {
        let Some(from) = m.from().filter(|_| !m.is_castle()) else { return 0 };
        let mut after = self.without(from);
        after.occupied.add(m.to());
        if m.is_en_passant() {
            after = after.without(Square::from_coords(m.to().file(), from.rank()));
        }
        material_won(m) - after.take_back(!side, m.to(), m.promotion().unwrap_or(m.role()))
    }

    fn take(&self, side: Color, from: Square, square: Square, taken: Role) -> i32 {
        let role = self.board.role_at(from).unwrap_or(Role::Pawn);
        let promotes = role == Role::Pawn && square.rank() == side.relative_rank(Rank::Eighth);
        let lands = if promotes { Role::Queen } else { role };
        let won = points(taken) + points(lands) - points(role);
        won - self.without(from).take_back(!side, square, lands)
    }

    fn take_back(&self, side: Color, square: Square, taken: Role) -> i32 {
        if taken == Role::King {
            return 0;
        }
        let mut takers = self.attackers(side, square).without(square);
        while let Some(from) = self.cheapest(side, takers) {
            if self.may_take(side, from, square) {
                return self.take(side, from, square, taken).max(0);
            }
            takers.discard(from);
        }
        0
    }

    fn cheapest(&self, side: Color, pieces: Bitboard) -> Option<Square> {
        if !pieces.more_than_one() {
            return pieces.first();
        }
        let of_role = Role::ALL
            .iter()
            .map(|&role| pieces & self.board.by_role(role))
            .find(|own| own.any())?;
        of_role
            .single_square()
            .or_else(|| of_role.into_iter().min_by_key(|&from| self.tie_break(side, from)))
    }

    /// A key that breaks ties between pieces of one role. It gives the same order when the colours
    /// are swapped or the board is mirrored.
    fn tie_break(&self, side: Color, square: Square) -> Square {
        let square = side.fold_wb(square, square.flip_vertical());
        let queenside = self.board.king_of(side).is_some_and(|king| u32::from(king.file()) < 4);
        if queenside { square.flip_horizontal() } else { square }
    }

    fn may_take(&self, side: Color, from: Square, square: Square) -> bool {
        let after = self.without(from);
        let dangers = match self.board.king_of(side) {
            Some(king) if king == from => after.attackers(!side, square),
            Some(king) if self.occupied.contains(king) => {
                after.attackers(!side, king) & !self.ignored_checkers
            }
            _ => Bitboard::EMPTY,
        };
        !self.frozen.contains(from) && dangers.without(square).is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;

    #[test]
    fn exchanges_count_defenders_x_rays_pins_and_checks() {
        for (why, fen, square, gain) in [
            ("free", "4k3/8/8/3n4/8/8/8/3RK3 w - - 0 1", Square::D5, 3),
            ("defended", "4k3/8/4p3/3n4/8/8/8/3RK3 w - - 0 1", Square::D5, 0),
            ("more valuable", "4k3/8/4p3/3r4/8/2N5/8/4K3 w - - 0 1", Square::D5, 2),
            ("battery", "3rk3/8/8/3n4/8/8/3R4/3RK3 w - - 0 1", Square::D5, 3),
            ("both batteries", "3rk3/3r4/8/3n4/8/8/3R4/3RK3 w - - 0 1", Square::D5, 0),
            ("pinned defender", "4k3/8/4p3/3n4/8/8/8/3RR1K1 w - - 0 1", Square::D5, 3),
            ("pinned attacker", "4r1k1/8/8/3p4/8/4N3/8/4K3 w - - 0 1", Square::D5, 0),
            ("in check", "4r1k1/8/8/3p4/8/2N5/8/4K3 w - - 0 1", Square::D5, 0),
            ("king takes back", "4k3/5p2/8/6N1/8/8/8/4K3 w - - 0 1", Square::F7, 0),
            ("king may not", "4k3/5p2/8/6N1/2B5/8/8/4K3 w - - 0 1", Square::F7, 1),
            ("promotion", "1r2k3/P7/8/8/8/8/8/4K3 w - - 0 1", Square::B8, 13),
            ("en passant", "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2", Square::D6, 1),
            ("empty", "4k3/8/8/8/8/8/8/3RK3 w - - 0 1", Square::D5, 0),
            ("own piece", "4k3/8/8/3N4/8/8/8/3RK3 w - - 0 1", Square::D5, 0),
        ] {
            assert_eq!(exchange_gain(&position(fen), square), gain, "{why}");
        }
    }
}
