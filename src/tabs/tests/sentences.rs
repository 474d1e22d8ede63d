//! What the cards say.

use super::boards::*;
use super::case::Case;
use crate::chess::Score::{Cp, Mated};
use crate::judge::Tab::{Blunders, Tactics};

#[test]
fn a_loss_names_the_men() {
    hangs_knight().says(Blunders, "1.Nd4 hangs the knight to exd4; Kf1 was safe");
    loses_exchange()
        .says(Blunders, "1.Rd4 loses a rook for a bishop after 1...Bxd4 2.cxd4; Kf1 was safe");
}

#[test]
fn the_best_move_is_called_safe_only_when_it_is() {
    hangs_knight().cp(-300, -600).says(Blunders, "1.Nd4 hangs the knight to exd4; Kf1 was better");
    hangs_knight().best("").says(Blunders, "1.Nd4 hangs the knight to exd4");
}

#[test]
fn an_allowed_tactic_shows_the_reply_and_the_clock() {
    let case = Case { clock_ms: Some(44_000), ..allows_fork() };
    case.says(Tactics, "1.Ra1 allows Nc2+, a fork of king and rook; Kd2 was safe (0:42 left)");
    allows_fork().says(
        Blunders,
        "1.Ra1 allows Nc2+, a fork of king and rook, and loses a rook; Kd2 was safe",
    );
}

#[test]
fn a_miss_says_what_the_line_wins() {
    misses_fork().says(Tactics, "1.h3 misses Nc7+, a fork of king and rook, which wins a rook");
    misses_fork().best("Nc7+").says(Tactics, "1.h3 misses Nc7+, a fork of king and rook");
    misses_free_knight().big().says(Blunders, "1.Kf1 misses Rxa5, a free knight");
    misses_recapture().big().says(Blunders, "2.h3 misses the recapture bxc3");
}

#[test]
fn a_mate_with_no_line_names_no_move() {
    misses_mate().best("").says(Blunders, "1.h3 misses mate in 1");
    quiet().reply("").scores(Cp(0), Mated(2)).says(Blunders, "1.h3 allows mate in 2; Kf1 was safe");
}

#[test]
fn a_stalemate_is_given_or_allowed() {
    stalemates().says(Blunders, "1.Qc7 is stalemate; Qc8# was mate");
    allows_stalemate().says(
        Blunders,
        "1.b6 allows a stalemate after 1...Ra7+ 2.bxa7; g7+ wins 8 points of material",
    );
}
