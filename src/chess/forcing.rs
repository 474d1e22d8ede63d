//! Whether a gain of material is forced, by a search of captures alone.

use shakmaty::{Chess, Color, Move, Position};

use super::legal::{after, checks};
use super::{Line, material_won};

/// The plies that are searched, and those of them in which every answer to a check is tried.
const PLIES: u32 = 7;
const EVASION_PLIES: u32 = 3;
/// The positions that one question may take. Real games need a few hundred.
const POSITIONS: u32 = 20_000;

/// The material that one side is said to win in a line.
#[derive(Debug, Clone, Copy)]
pub struct Gain<'a> {
    pub line: &'a Line,
    pub taker: Color,
    pub points: i32,
    /// The plies of the line that are counted.
    pub plies: usize,
}

impl Gain<'_> {
    /// Whether the line wins the points, and every other defence on the way there loses as many
    /// to plain captures. The line's first move is taken as given.
    pub fn is_forced(&self) -> bool {
        let plies = self.plies.min(self.line.len());
        let is_won = |ply: &usize| self.line.gain(self.taker, *ply) >= self.points;
        let Some(won_at) = (1..=plies).rev().take_while(is_won).last() else { return false };
        let mut search = Captures { positions_left: POSITIONS };
        (1..won_at).filter(|&i| self.line.position(i).turn() != self.taker).all(|i| {
            let (position, owed) =
                (self.line.position(i), self.points - self.line.gain(self.taker, i));
            let others = position.legal_moves().into_iter().filter(|&m| m != self.line.moves()[i]);
            others.into_iter().all(|m| search.wins(&after(position, m), owed + material_won(m), 0))
                && search.positions_left > 0
        })
    }
}

/// The checks after which captures win `points` or more, whatever the answer.
pub fn winning_checks(position: &Chess, points: i32) -> impl Iterator<Item = Move> {
    checks(position).filter_map(move |(m, next)| {
        let mut search = Captures { positions_left: POSITIONS };
        let escapes = search.wins(&next, material_won(m) - points + 1, 1);
        (!escapes && search.positions_left > 0).then_some(m)
    })
}

struct Captures {
    positions_left: u32,
}

impl Captures {
    /// Whether the side to move comes out `points` ahead or more. Either side may stop taking.
    fn wins(&mut self, position: &Chess, points: i32, ply: u32) -> bool {
        self.positions_left = self.positions_left.saturating_sub(1);
        let mut moves = if ply < EVASION_PLIES && position.is_check() {
            position.legal_moves()
        } else if points <= 0 {
            return true;
        } else if ply == PLIES || self.positions_left == 0 {
            return false;
        } else {
            let mut captures = position.capture_moves();
            captures.retain(|&mut m| material_won(m) >= points);
            captures
        };
        moves.sort_unstable_by_key(|&m| (-material_won(m), m.role()));
        moves
            .iter()
            .any(|&m| !self.wins(&after(position, m), material_won(m) - points + 1, ply + 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{line_from, position};

    fn is_forced(board: &str, moves: &str, points: i32) -> bool {
        let line = line_from(position(&format!("{board} w - - 0 1")), moves);
        Gain { line: &line, taker: Color::White, points, plies: 4 }.is_forced()
    }

    #[test]
    fn a_fork_with_check_wins_against_every_defence() {
        const BOARD: &str = "r3k3/7p/8/3N4/8/8/7P/2K5";
        assert!(is_forced(BOARD, "Nc7+ Kd7 Nxa8 Kc6", 5));
        assert!(!is_forced(BOARD, "Nc7+ Kd7 Nxa8 Kc6", 6));
    }

    #[test]
    fn a_check_wins_only_what_no_answer_saves() {
        let squares = |board: &str, points| {
            let position = position(&format!("{board} w - - 0 1"));
            winning_checks(&position, points).map(|m| m.to().to_string()).collect::<Vec<_>>()
        };
        assert_eq!(squares("r3k3/7p/8/3N4/8/8/7P/2K5", 5), ["c7"]);
        assert!(squares("r3k3/7p/8/3N4/8/8/7P/2K5", 6).is_empty());
        // The bishop takes the knight.
        assert!(squares("r2bk3/7p/8/3N4/8/8/7P/2K5", 1).is_empty());
    }

    #[test]
    fn a_man_that_could_have_moved_away_is_not_won_by_force() {
        assert!(!is_forced("r3k3/7p/8/3N4/8/8/7P/2K5", "Nb6 h6 Nxa8 Kd7", 5));
    }

    #[test]
    fn a_defence_that_lets_the_taker_be_taken_is_an_escape() {
        // After Kc8 or Kc7 the king guards the rook, and White wins only the exchange.
        const BOARD: &str = "1r1k4/7p/8/4N3/8/8/7P/4K3";
        assert!(is_forced(BOARD, "Nc6+ Ke8 Nxb8 Kd8", 2));
        assert!(!is_forced(BOARD, "Nc6+ Ke8 Nxb8 Kd8", 3));
    }

    #[test]
    fn what_is_taken_back_within_the_count_is_not_won() {
        assert!(!is_forced("3rk3/7p/8/8/8/8/7P/3RK3", "Rxd8+ Kxd8 h3 h6", 1));
    }
}
