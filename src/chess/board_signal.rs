//! An electronic board is told the result by putting the kings on the centre squares. If that
//! happens to be a legal move, the board records it as the game's last.

use shakmaty::{Bitboard, Color, Position, Role};

use super::{Game, GameResult, Line};

impl Game {
    /// Whether the game was played over the board and has a result, and its last move goes to the centre.
    pub(crate) fn may_end_in_a_signal(&self) -> bool {
        let is_online = self.rated.is_some()
            || self.link.as_ref().is_some_and(|link| !link.contains("/broadcast/"));
        let goes_to_centre =
            self.moves.last().and_then(|m| m.to()).is_some_and(|to| Bitboard::CENTER.contains(to));
        goes_to_centre
            && !is_online
            && self.result.is_some_and(|result| result != GameResult::Unfinished)
    }

    /// The indexes of the moves that could be such a signal: king moves to the centre at the end of
    /// `line`, the game's moves, by a player who did not lose.
    pub(crate) fn possible_signals(&self, line: &Line) -> Vec<usize> {
        if !self.may_end_in_a_signal() {
            return Vec::new();
        }
        let is_king_to_centre = |&index: &usize| {
            let m = line.moves()[index];
            m.role() == Role::King && !m.is_capture() && Bitboard::CENTER.contains(m.to())
        };
        let loser = match self.result {
            Some(GameResult::WhiteWon) => Some(Color::Black),
            Some(GameResult::BlackWon) => Some(Color::White),
            _ => None,
        };
        let last_moves = (0..line.len()).rev().take(2).take_while(is_king_to_centre);
        last_moves.filter(|&index| Some(line.position(index).turn()) != loser).collect()
    }
}
