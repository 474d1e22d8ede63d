//! Cards for a piece that is hung, left unguarded or only seems to be guarded.

use super::{Case, WALK, blunder, explains};
use crate::judge::Tab::{Blunders, Tactics};
use crate::tabs::tests::boards::*;

#[test]
fn a_piece_that_is_moved_into_a_capture() {
    blunder(hangs_knight(), ("hung_piece", 3), "1.Nd4 hangs the knight to exd4");
    blunder(
        loses_exchange(),
        ("unsafe_square", 2),
        "1.Rd4 puts the rook where it can be taken, and loses a rook for a bishop after 1...Bxd4 2.cxd4",
    );
    blunder(
        Case::new("6k1/5ppp/4p3/3p4/8/2N5/5PPP/6K1", "Nxd5", WALK, "exd5 Kf1 Kf8 Ke2"),
        ("miscounted_exchange", 2),
        "1.Nxd5 takes a guarded pawn, and loses a knight for a pawn to exd5",
    );
}

#[test]
fn another_piece_that_the_move_leaves_to_be_taken() {
    blunder(
        Case::new("3r2k1/5ppp/8/8/3N4/8/5PPP/6K1", "h3", "Kf1 Kf8 Nf3 Ke7", "Rxd4 Kh2 Kf8 Kg3"),
        ("ignored_threat", 3),
        "1.h3 leaves the knight on d4 under attack: Rxd4 wins a knight",
    );
    blunder(
        Case::new("3r2k1/5ppp/8/8/3N4/4P2P/5PP1/6K1", "e4", WALK, "Rxd4 Kh2 Kf8 f3"),
        ("left_unguarded", 3),
        "1.e4 leaves the knight on d4 unguarded: Rxd4 wins a knight",
    );
    blunder(
        Case::new("6k1/5pbp/6p1/8/8/2P5/5PPP/R5K1", "c4", "Kf1 Kf8 Rc1 Ke7", "Bxa1 Kf1 Kf8 Ke2"),
        ("opened_line", 5),
        "1.c4 opens a line to the rook on a1: Bxa1 wins a rook",
    );
}

#[test]
fn a_piece_that_hangs_leads_over_a_check_that_comes_first() {
    let case = Case::new("r5k1/5ppp/4b3/8/8/7P/2Q2PP1/6K1", "Qb3", WALK, "Ra1+ Kh2 Bxb3 Kg3");
    blunder(case, ("hung_piece", 9), "1.Qb3 hangs the queen to Bxb3");
}

#[test]
fn a_guard_that_cannot_take_back_is_explained() {
    let board = "1r3rk1/1bq2ppp/pp2p3/2p5/P1p1P3/3PQ1RP/1P2N1P1/R6K";
    explains(
        Case::new(board, "Qh6", "Kg1 Kh8 Kh1 Kg8", "Qxg3 Qc1 Qxd3 Nc3 Rbd8"),
        Some("false_guard"),
        "allows Qxg3, which takes the rook and wins material, as Nxg3 would be met by gxh6",
    );
}

#[test]
fn a_trade_that_cannot_be_finished_is_blamed_on_the_pawn_ending() {
    explains(
        Case::new("8/kp5R/p7/8/6K1/3r3p/8/8", "Rxh3", "Rh5 b5 Kf4 Kb6", "Rxh3 Kf5 a5 Ke6 Kb6"),
        Some("false_guard"),
        "as Kxh3 would leave a lost pawn ending",
    );
}

#[test]
fn a_hung_queen_comes_before_the_fork_that_its_capture_makes() {
    let case =
        Case::new("2k5/7p/8/8/3n4/8/7P/R2QK3", "Qc2+", "Kf2 Kb7 Qxd4 h6", "Nxc2+ Kd2 Nxa1 Kc3");
    let hangs = "1.Qc2+ hangs the queen to Nxc2+";
    case.clone()
        .cp(100, -900)
        .best("Kf2 Kb7 Ke3 h6")
        .says(Blunders, &format!("{hangs}, and more falls after that; Kf2 was safe"));
    let also = format!("{hangs}, and that capture is also a fork of king and rook; Kf2 was safe");
    case.cp(100, -900).best("Kf2 Kb7 Ke3 h6").says(Tactics, &also);
}

#[test]
fn a_guard_that_is_pinned_to_the_queen_can_take_back_at_a_price() {
    let board = "r1bqr1k1/pp3ppp/8/b7/8/3PBN1P/P3QPP1/3R1RK1";
    explains(
        Case::new(board, "Ng5", "Qb2 b6 Ne5 f6", "Qxg5 Rc1 Qg6 Qf3 Bd8"),
        Some("pin"),
        "as the bishop on e3 is pinned, and taking back would lose the queen",
    );
}

#[test]
fn a_piece_that_falls_anyway_is_not_the_whole_story() {
    let board = "4kn2/1b3r2/1p1b4/1NpPp1pP/4P1P1/5q2/PPP5/R2K1B1R";
    explains(
        Case::new(board, "Be2", "Kd2 Ke7 Nc3 Kd7", "Qxh1+ Kd2 Qxa1 Nc3 Ke7 b3"),
        Some("ignored_threat"),
        "allows 1...Qxh1+ 2.Kd2 Qxa1, which wins two rooks",
    );
}

#[test]
fn a_hung_piece_is_no_trade_for_what_the_line_wins_back_later() {
    let board = "8/ppp2Qpk/5n1p/5q2/4n3/6P1/4R1KP/8";
    let reply = "Kxg6 Rc2 Ng5 Rf2 Qxf2+ Kxf2 Nfe4+ Ke3 Nf6";
    let case = Case::new(board, "Qg6+", "Qxc7 Qd5 Kh3 a6", reply).big();
    let sentence = case.verdict().cards.remove(0).sentence;
    assert!(sentence.starts_with("1.Qg6+ puts the queen where Kxg6 takes it"), "{sentence}");
}

#[test]
fn a_recapture_that_the_line_declines_is_not_refuted_by_a_guess() {
    // After Nxe2, taking the knight wins less than the line does.
    let board = "4r1k1/5pp1/8/7q/8/2N3Pp/5P1P/1R3BK1";
    explains(
        Case::new(board, "Be2", "Rd1 Qg4 Rd4 Qe6", "Rxe2 Rf1 Rc2 Ne4 Qe5"),
        Some("false_guard"),
        "allows Rxe2, which takes the bishop and wins material, as taking back is no better",
    );
}

#[test]
fn a_guard_may_be_false_because_a_pawn_queens() {
    explains(
        Case::new(
            "8/8/5k2/8/4R3/2P5/r2R3p/4KB1r",
            "Kf2",
            "Rf4+ Ke5 Rff2 Ra1+ Rd1 Ke6",
            "Rxf1+ Ke3 Ra3 Rxh2 Kg5 Kd2",
        ),
        Some("false_guard"),
        "as Kxf1 would be met by h1=Q+",
    );
}

#[test]
fn a_pawn_that_is_taken_elsewhere_for_an_unguarded_piece_is_quoted() {
    let board = "3r2k1/p4ppp/8/8/3N4/4P2P/5PP1/R5K1";
    explains(
        Case::new(board, "e4", WALK, "Rxd4 Rxa7 h6 f3 Kf8"),
        Some("left_unguarded"),
        "leaves the knight on d4 unguarded: Rxd4 wins a knight for a pawn after 2.Rxa7",
    );
}
