//! A run of legal moves with the position before each, and the material along it.

use std::slice;

use shakmaty::san::{SanPlus, Suffix};
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Color, Move, Position, Role, Square};

use super::attackers::is_check;
use super::legal::{move_of_uci, san_of_move};

/// The squares between which a player sees a move go. Castling is the king's move, or in Chess960
/// the king's reach for the rook where it stays put.
pub fn travel(m: Move) -> (Square, Square) {
    let from = m.from().unwrap_or(m.to());
    let castled =
        m.castling_side().map(|side| Square::from_coords(side.king_to_file(), from.rank()));
    (from, castled.filter(|&to| to != from).unwrap_or(m.to()))
}

/// Material points. The king is never taken, so it has none.
pub fn points(role: Role) -> i32 {
    match role {
        Role::Pawn => 1,
        Role::Knight | Role::Bishop => 3,
        Role::Rook => 5,
        Role::Queen => 9,
        Role::King => 0,
    }
}

/// The points that a move wins on the spot, by capture and by promotion.
pub fn material_won(m: Move) -> i32 {
    m.capture().map_or(0, points) + m.promotion().map_or(0, |role| points(role) - 1)
}

/// Legal moves from a position. Moves are indexed from 0; move `i` leads from `position(i)` to
/// `position(i + 1)`.
#[derive(Debug, Clone)]
pub struct Line {
    positions: Vec<Chess>,
    moves: Vec<Move>,
}

impl Line {
    /// The line of no moves.
    pub fn at(start: Chess) -> Line {
        Line::legal_prefix(start, &[])
    }

    /// Plays `moves` up to the first that is not legal.
    pub fn legal_prefix(start: Chess, moves: &[UciMove]) -> Line {
        // There is room for one more move, which callers often add.
        let mut line = Line { positions: Vec::with_capacity(moves.len() + 2), moves: Vec::new() };
        line.positions.push(start);
        line.extend(moves);
        line
    }

    /// The line of `m` in `start`, and then `rest`, which must begin where `m` leads.
    pub fn joined(start: &Chess, m: Move, rest: &Line) -> Line {
        let positions = [slice::from_ref(start), &rest.positions].concat();
        Line { positions, moves: [&[m], rest.moves()].concat() }
    }

    /// Plays on with `moves`, up to the first that is not legal.
    pub fn extend(&mut self, moves: &[UciMove]) {
        self.positions.reserve(moves.len());
        self.moves.reserve(moves.len());
        for &uci in moves {
            match move_of_uci(uci, self.end()) {
                Some(m) => self.push(m),
                None => break,
            }
        }
    }

    /// Plays on with a move that is legal at the end of the line.
    pub fn push(&mut self, m: Move) {
        self.positions.extend_from_within(self.moves.len()..);
        self.moves.push(m);
        self.positions[self.moves.len()].play_unchecked(m);
    }

    /// The line of the first `plies` moves. Panics beyond the end of the line.
    pub fn prefix(&self, plies: usize) -> Line {
        self.part(0, plies)
    }

    /// The line between the positions after `from` and after `to` moves.
    pub fn part(&self, from: usize, to: usize) -> Line {
        Line { positions: self.positions[from..=to].to_vec(), moves: self.moves[from..to].to_vec() }
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn len(&self) -> usize {
        self.moves.len()
    }

    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    /// The position after `plies` moves. Panics beyond the end of the line.
    pub fn position(&self, plies: usize) -> &Chess {
        &self.positions[plies]
    }

    pub fn start(&self) -> &Chess {
        self.position(0)
    }

    pub fn end(&self) -> &Chess {
        self.position(self.len())
    }

    /// The change in `side`'s material, net of the other side's, over the first `plies` moves.
    pub fn gain(&self, side: Color, plies: usize) -> i32 {
        let played = self.moves.iter().zip(&self.positions).take(plies);
        played
            .map(|(&m, before)| material_won(m) * if before.turn() == side { 1 } else { -1 })
            .sum()
    }

    /// How many moves to read: `window`, then at most `more` for as long as the next is a
    /// capture, a check or an escape from check. Never more than the line has.
    pub fn read_on(&self, window: usize, more: usize) -> usize {
        let window = window.min(self.len());
        let forcing = |&i: &usize| {
            self.moves[i].is_capture()
                || self.positions[i].is_check()
                || self.positions[i + 1].is_check()
        };
        window + (window..self.len()).take(more).take_while(forcing).count()
    }

    /// Move `i` in standard notation, such as `Nc7+`.
    pub fn san(&self, i: usize) -> SanPlus {
        let after = &self.positions[i + 1];
        let suffix = if is_check(after) { Suffix::from_position(after) } else { None };
        SanPlus { san: san_of_move(self.moves[i], &self.positions[i]), suffix }
    }

    /// Move `i` with its number, such as `23.Nc7+` or `23...Ra8`.
    pub fn numbered_san(&self, i: usize) -> String {
        let before = &self.positions[i];
        let dots = before.turn().fold_wb(".", "...");
        format!("{}{dots}{}", before.fullmoves(), self.san(i))
    }

    /// The first `plies` moves as a score sheet has them: `23...Ra8 24.Nc7+ Kd7`.
    pub fn notation(&self, plies: usize) -> String {
        let write = |i: usize| match (i, self.positions[i].turn()) {
            (1.., Color::Black) => self.san(i).to_string(),
            _ => self.numbered_san(i),
        };
        (0..plies.min(self.len())).map(write).collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{START, line};

    #[test]
    fn gain_counts_captures_and_promotions_for_both_sides() {
        let line = line("1r2k3/P7/8/8/8/8/7q/4K3 w - - 0 1", "axb8=Q+ Qxb8");
        assert_eq!(line.gain(Color::White, 1), 13);
        assert_eq!(line.gain(Color::White, 4), 4);
        assert_eq!(line.gain(Color::Black, 4), -4);
    }

    #[test]
    fn reading_goes_on_through_captures_checks_and_escapes() {
        let line = line(START, "e4 d5 exd5 Qxd5 Nc3 Qe5+ Be2 Nf6 Nf3");
        assert_eq!(line.read_on(2, 12), 4);
        assert_eq!(line.read_on(2, 1), 3);
        assert_eq!(line.read_on(5, 12), 7);
        assert_eq!(line.read_on(20, 12), 9);
    }

    #[test]
    fn notation_numbers_the_first_move_of_either_side() {
        let line = line("4k3/8/8/8/8/8/4P3/4K3 b - - 0 40", "Kd7 e4 Kd6");
        assert_eq!(line.notation(9), "40...Kd7 41.e4 Kd6");
    }
}
