//! Opening, middlegame and endgame, divided as Lichess divides them.

use std::array;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Board, Color, Position};
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

use super::Line;

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumIter,
    EnumString,
    IntoStaticStr,
    Serialize,
    Deserialize,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

impl Phase {
    /// The phase of the board after each move: Lichess counts the move that starts a phase in it.
    /// A game never goes back to an earlier phase.
    pub fn along(game: &Line) -> impl Iterator<Item = Phase> {
        (1..=game.len()).scan(Phase::Opening, |phase, i| {
            let board = game.position(i).board();
            if count_pieces(board) <= 6 {
                *phase = Phase::Endgame;
            } else if *phase == Phase::Opening && has_left_opening(board) {
                *phase = Phase::Middlegame;
            }
            Some(*phase)
        })
    }
}

/// The knights, bishops, rooks and queens of both sides.
pub fn count_pieces(board: &Board) -> usize {
    (board.occupied() & !board.pawns() & !board.kings()).count()
}

fn has_left_opening(board: &Board) -> bool {
    let home_is_sparse = |side: Color| (board.by_color(side) & side.backrank()).count() < 4;
    count_pieces(board) <= 10
        || Color::ALL.into_iter().any(home_is_sparse)
        || mixedness(board) > 150
}

/// How far the armies have run into each other, summed over every block of 2×2 squares.
fn mixedness(board: &Board) -> i32 {
    /// By a block's lower rank, and then by its white pieces and its black pieces, four bits each.
    static SCORES: LazyLock<[[i8; 256]; 7]> = LazyLock::new(|| {
        let score = |rank: usize, pieces: usize| {
            block_score(rank as i8 + 1, (pieces & 15).count_ones(), (pieces >> 4).count_ones())
        };
        array::from_fn(|rank| array::from_fn(|pieces| score(rank, pieces)))
    });
    let mut sum = 0;
    for (rank, scores) in SCORES.iter().enumerate() {
        for corner in (0..7).map(|file| 8 * rank + file) {
            let block =
                |pieces: Bitboard| (pieces.0 >> corner & 3 | pieces.0 >> corner >> 6 & 12) as usize;
            sum += i32::from(scores[block(board.white()) | block(board.black()) << 4]);
        }
    }
    sum
}

/// The score of a block whose lower rank is `y`, from 1.
fn block_score(y: i8, white_men: u32, black_men: u32) -> i8 {
    match (white_men, black_men) {
        (1, 0) => 9 - y,
        (2, 0) if y > 2 => y,
        (3 | 4, 0) if y > 1 => y + 2,
        (0, 1) => 1 + y,
        (0, 2) if y < 6 => 8 - y,
        (0, 3 | 4) if y < 7 => 10 - y,
        (1, 1) => 5 + (4 - y).abs(),
        (2, 1) => y + 3,
        (3, 1) => y + 4,
        (1, 2) => 11 - y,
        (1, 3) => 12 - y,
        (2, 2) => 7,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{START, line};

    fn phases(fen: &str, moves: &str) -> Vec<Phase> {
        Phase::along(&line(fen, moves)).collect()
    }

    #[test]
    fn a_sparse_home_rank_ends_the_opening_for_good() {
        let fen = "rnbqkbnr/pppppppp/8/8/8/2NQBN2/PPPPPPPP/R3KB1R w KQkq - 0 1";
        assert_eq!(phases(START, "e4"), [Phase::Opening]);
        assert_eq!(phases(fen, "Kd1 a6 Rb1 a5").last(), Some(&Phase::Opening),);
        let fen = "rnbqkbnr/pppppppp/8/8/8/2NQBNP1/PPPPPP1P/R3KB1R w KQkq - 0 1";
        assert_eq!(
            phases(fen, "a3 a6 Bg2 a5 Bf1"),
            [
                Phase::Opening,
                Phase::Opening,
                Phase::Middlegame,
                Phase::Middlegame,
                Phase::Middlegame
            ],
        );
    }

    #[test]
    fn the_endgame_starts_at_six_pieces() {
        let fen = "r2qk3/8/2n5/8/8/8/8/R2QKB1R w - - 0 1";
        assert_eq!(phases(fen, "Rh2 Rxa1"), [Phase::Middlegame, Phase::Endgame]);
    }
}
