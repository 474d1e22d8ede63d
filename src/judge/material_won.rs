//! The material that changes hands along a line, in a player's words.

use std::fmt;

use shakmaty::{ByRole, Move, Role};

use crate::chess::points;
use crate::tactics::role_name;

/// A list of more kinds of piece than this is harder to read than a number.
const MOST_KINDS: usize = 3;

/// What one side takes and gives, with even trades cancelled.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct MaterialWon {
    taken: ByRole<usize>,
    given: ByRole<usize>,
    /// The side's own pawns that became queens and are still on the board.
    new_queens: usize,
    /// The net gain.
    pub points: i32,
    /// The plies of the line that it takes to win this.
    pub plies: usize,
}

impl MaterialWon {
    /// What the side that makes the first of `moves` wins. `before` is the opponent's move before
    /// them, if what that took counts against the gain.
    pub fn by(before: Option<Move>, moves: &[Move]) -> MaterialWon {
        let (mut taken, mut given) = (ByRole::<usize>::default(), ByRole::<usize>::default());
        let mut queened = 0;
        let own = moves.iter().zip([true, false].into_iter().cycle());
        let mut all = before.iter().map(|m| (m, false)).chain(own).peekable();
        let takes_minor = |m: &Move| {
            matches!(m.capture(), Some(Role::Knight | Role::Bishop)) && !m.is_promotion()
        };
        while let Some((m, is_own)) = all.next() {
            // A trade of a knight and a bishop goes first, so that the piece named is the one that is won.
            let is_trade = |(next, _): &(&Move, bool)| {
                takes_minor(m) && takes_minor(next) && next.to() == m.to()
            };
            if all.next_if(is_trade).is_some() {
                continue;
            }
            let (gains, loses) =
                if is_own { (&mut taken, &mut given) } else { (&mut given, &mut taken) };
            m.capture().into_iter().chain(m.promotion()).for_each(|role| gains[role] += 1);
            loses.pawn += usize::from(m.is_promotion());
            queened += usize::from(is_own && m.promotion() == Some(Role::Queen));
        }
        let sum = |pieces: ByRole<usize>| -> i32 {
            Role::ALL.into_iter().map(|role| points(role) * pieces[role] as i32).sum()
        };
        let net = sum(taken) - sum(given);
        // A new queen makes up for a queen that was given, before it counts as new.
        let new_queens = queened.min(taken.queen.saturating_sub(given.queen));
        taken.queen -= new_queens;
        given.pawn -= new_queens;
        let minors = [(Role::Knight, Role::Bishop), (Role::Bishop, Role::Knight)];
        for (ours, theirs) in Role::ALL.map(|role| (role, role)).into_iter().chain(minors) {
            let even = taken[ours].min(given[theirs]);
            taken[ours] -= even;
            given[theirs] -= even;
        }
        let last = moves.iter().rposition(|m| m.is_capture() || m.is_promotion());
        MaterialWon { taken, given, new_queens, points: net, plies: last.map_or(0, |i| i + 1) }
    }

    /// Whether this is one piece of this kind, for nothing.
    pub fn is_only(&self, role: Role) -> bool {
        self.taken[role] == 1 && self.points == points(role) && names(self.given).is_empty()
    }

    pub fn includes(&self, role: Role) -> bool {
        self.taken[role] > 0
    }

    /// The same material, said to be won in `plies`.
    pub fn over(self, plies: usize) -> MaterialWon {
        MaterialWon { plies, ..self }
    }

    pub fn has_new_queen(&self) -> bool {
        self.new_queens > 0
    }
}

/// Such as "a rook for a knight".
impl fmt::Display for MaterialWon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut taken, given) = (names(self.taken), names(self.given));
        taken.extend(self.has_new_queen().then(|| "a new queen".to_owned()));
        if taken.is_empty() || taken.len() + given.len() > MOST_KINDS || self.new_queens > 1 {
            let unit = if self.points == 1 { "point" } else { "points" };
            return write!(f, "{} {unit} of material", self.points);
        }
        f.write_str(&list(taken))?;
        if given.is_empty() { Ok(()) } else { write!(f, " for {}", list(given)) }
    }
}

fn names(pieces: ByRole<usize>) -> Vec<String> {
    let name = |role: Role| match (pieces[role], role_name(role)) {
        (0, _) => None,
        (1, "queen") => Some("the queen".to_owned()),
        (1, name) => Some(format!("a {name}")),
        (2, name) => Some(format!("two {name}s")),
        (3, name) => Some(format!("three {name}s")),
        (count, name) => Some(format!("{count} {name}s")),
    };
    Role::ALL.into_iter().rev().filter_map(name).collect()
}

fn list(mut names: Vec<String>) -> String {
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{START, line};

    fn won(fen: &str, moves: &str) -> (String, i32) {
        let won = MaterialWon::by(None, line(fen, moves).moves());
        (won.to_string(), won.points)
    }

    #[test]
    fn even_trades_cancel() {
        assert_eq!(won(START, "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6 Nxe5"), ("a pawn".into(), 1));
    }

    #[test]
    fn the_piece_that_falls_after_a_trade_is_the_one_that_is_won() {
        let fen = "4k3/1p6/2n5/1B2b3/8/8/8/4RK2 w - - 0 1";
        assert_eq!(won(fen, "Bxc6+ bxc6 Rxe5+").0, "a bishop");
    }

    #[test]
    fn what_the_move_before_took_counts_against_the_gain() {
        let line = line(START, "e4 e5 Qh5 Nc6 Qxe5+ Nxe5 Bc4 Nxc4");
        let won = MaterialWon::by(Some(line.moves()[4]), &line.moves()[5..]);
        assert_eq!(
            (won.to_string().as_str(), won.points),
            ("the queen and a bishop for a pawn", 11)
        );
    }

    #[test]
    fn a_new_queen_is_not_a_captured_one() {
        assert_eq!(won("7k/P7/8/8/8/8/8/K7 w - - 0 1", "a8=Q+"), ("a new queen".into(), 8));
        assert_eq!(
            won("7k/1p6/P7/8/8/8/8/K7 w - - 0 1", "axb7 Kh7 b8=Q").0,
            "a pawn and a new queen"
        );
        let stopped = won("3r3k/P7/8/8/8/8/8/R5K1 w - - 0 1", "a8=Q Rxa8 Rxa8+");
        assert_eq!(stopped, ("a rook for a pawn".into(), 4));
    }
}
