//! Sparse positions with one idea each. A rule reads what the lines show, sound or not.

use super::case::Case;
use crate::chess::Score::{Cp, Mated, Mating};

const WHITE_WALKS: &str = "Kf1 Kf8 Ke2 Ke7";
const BLACK_WALKS: &str = "Kf8 Kf1 Ke7 Ke2";
const FORK: &str = "Nc7+ Kd7 Nxa8 Kc6";
const FORK_IS_GONE: &str = "Kd7 Kd2 Kd6 Ne3";

/// Nothing happens in either line.
pub fn quiet() -> Case {
    Case::new("6k1/5ppp/8/8/8/8/5PPP/6K1", "h3", WHITE_WALKS, BLACK_WALKS)
}

pub fn hangs_knight() -> Case {
    Case::new("6k1/5ppp/8/4p3/8/5N2/5PPP/6K1", "Nd4", "Kf1 f6 Ke2 Kf7", "exd4 Kf1 Kf8 Ke2")
}

pub fn hangs_pawn() -> Case {
    Case::new("n5k1/5ppp/8/4p3/8/3P4/5PPP/N5K1", "d4", WHITE_WALKS, "exd4 Kf1 Kf8 Ke2")
}

pub fn hangs_pawn_among_six_pieces() -> Case {
    Case { board: "rn4k1/n4ppp/8/4p3/8/3P4/N4PPP/RN4K1", ..hangs_pawn() }
}

/// A rook for a bishop: two points.
pub fn loses_exchange() -> Case {
    Case::new("6k1/5ppp/8/2b5/8/2P5/5PPP/3R2K1", "Rd4", WHITE_WALKS, "Bxd4 cxd4 Kf8 Kf1")
}

/// The best line loses one point where the played move loses two.
pub fn half_saved() -> Case {
    loses_exchange().best("Kh1 Bxf2 g3 Kf8")
}

/// White gives a knight, and checks until `finish`, which starts 12 plies past the window.
pub fn sacrifice(finish: &str) -> Case {
    let reply = format!("exd4 h3 h6 {}{finish}", "Qe8+ Kh7 Qe4+ Kg8 ".repeat(3));
    Case::new("n5k1/5ppp/8/4p3/8/5N2/5PPP/4Q1K1", "Nd4", "Kf1 f6 Kg1 Kf7", &reply)
}

pub fn allows_mate() -> Case {
    Case::new("r5k1/5ppp/8/8/8/8/5PPP/5K2", "Kg1", "Ke2 Kf8 Ke3 Ke7", "Ra1#")
        .scores(Cp(-600), Mated(1))
}

pub fn misses_mate() -> Case {
    Case::new("6k1/5ppp/8/8/8/8/5PPP/R5K1", "h3", "Ra8#", BLACK_WALKS).scores(Mating(1), Cp(600))
}

pub fn stalemates() -> Case {
    Case::new("k7/8/1K6/8/8/8/8/2Q5", "Qc7", "Qc8#", "").scores(Mating(1), Cp(900))
}

/// Black throws the rook away and has no move left.
pub fn allows_stalemate() -> Case {
    Case::new("7k/5K2/6P1/1P6/8/8/r7/8", "b6", "g7+ Kh7 g8=Q+ Kh6", "Ra7+ bxa7").cp(900, 0)
}

pub fn misses_recapture() -> Case {
    let board = "6k1/5ppp/8/8/1b6/2N5/1P3PPP/6K1";
    Case { previous: "Bxc3", ..Case::new(board, "h3", "bxc3 Kf8 Kf1 Ke7", "Bf6 b3 Kf8 Kf1") }
}

pub fn misses_free_knight() -> Case {
    Case::new("8/5pk1/6p1/n7/8/7p/5PPP/R5K1", "Kf1", "Rxa5 Kf6 Kf1 Ke6", "Nc6 Ke2 Kf6 Ke3")
}

/// The fork wins a rook.
pub fn misses_fork() -> Case {
    Case::new("r3k3/7p/8/3N4/8/8/7P/2K5", "h3", FORK, FORK_IS_GONE)
}

/// The fork would win five points, and the played move wins three.
pub fn takes_knight_instead() -> Case {
    Case::new("r3k3/7p/8/3N4/8/6n1/7P/2K5", "hxg3", FORK, FORK_IS_GONE)
}

/// The fork would win five points, and so does the played move.
pub fn takes_rook_instead() -> Case {
    Case::new("r3k3/7p/8/3N4/8/6r1/7P/2K5", "hxg3", FORK, FORK_IS_GONE)
}

/// The fork comes on the second move and pays on the third.
pub fn misses_later_fork() -> Case {
    misses_fork().best("h4 h5 Nc7+ Kd7 Nxa8 Kc6")
}

pub fn misses_pawn_fork() -> Case {
    Case::new("4k3/7p/p7/3N4/8/8/7P/2K5", "h3", "Nc7+ Kd7 Nxa6 Kc6", FORK_IS_GONE)
}

pub fn misses_fork_and_allows_skewer() -> Case {
    Case::new("r3k3/7p/8/3N4/8/8/7P/2K4R", "h3", FORK, "Ra1+ Kd2 Rxh1 Ne3")
}

pub fn allows_fork() -> Case {
    Case::new("2k5/7p/8/8/3n4/8/7P/1R2K3", "Ra1", "Kd2 Kd7 Kd3 Ne6", "Nc2+ Kd2 Nxa1 Kc3")
}

pub fn allows_pawn_fork() -> Case {
    Case::new("2k5/7p/8/8/3n4/6p1/P6P/4K3", "a3", "Kd2 Kd7 Kd3 Ne6", "Nc2+ Kd2 Nxa3 Kc3")
}
