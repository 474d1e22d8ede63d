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

#[test]
fn a_motif_that_pays_late_is_credited_with_all_that_it_wins() {
    let best = "Qh5+ g6 Qxe5+ Qe7 Qxh8";
    let says = "1.h3 misses 1.Qh5+ g6 2.Qxe5+, a fork of king and rook";
    let case = Case::new("rnbqkbnr/pppp2pp/8/4p3/3Pp3/8/PPP2PPP/RNBQKBNR", "h3", best, "h6 a3 a6");
    case.says(Tactics, says);
    case.best(&format!("{best} Nf6 a3"))
        .says(Tactics, &format!("{says}, which wins a rook and a pawn"));
}

#[test]
fn men_that_fall_on_the_way_to_mate_are_not_the_story() {
    let board = "3r2k1/3q1ppp/3r4/8/8/2R2N2/5PPP/R5K1";
    let mate = "Rd1+ Ne1 Rxe1#";
    Case::new(board, "Ra7", "h3 h6 Kh2 Kh7", mate)
        .scores(Cp(0), Mated(2))
        .rule("walked_into_mate_moves = 1")
        .says(Blunders, "1.Ra7 allows Rd1+, a back-rank mate in 2; h3 was safe");
}
