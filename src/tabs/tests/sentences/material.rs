//! Which material a card names, and which moves it quotes for it.

use super::{Case, WALK, blunder, explains};
use crate::chess::Score::{Cp, Mating};
use crate::judge::Tab::{Blunders, Tactics};
use crate::tabs::tests::boards::*;

#[test]
fn only_what_the_cause_wins_is_named() {
    // White then gives the rook away too, which the hung knight did not force.
    let case = Case::new("3r2k1/5ppp/8/4p3/8/5N2/5PPP/2R3K1", "Nd4", WALK, "exd4 Rc8 Rxc8 Kf1");
    blunder(case, ("hung_piece", 3), "1.Nd4 hangs the knight to exd4, and more falls after that");
}

#[test]
fn material_that_falls_after_the_quoted_moves_is_pointed_to() {
    let board = "2r2rk1/1p3pp1/1b1q1n1p/p2p4/7B/1N1Q1P2/PP4PP/2R2R1K";
    explains(
        Case::new(board, "Nd4", "a3 Kh8 a4 Kg8", "Rxc1 Rxc1 Qf4 Rd1 Qxh4 Nf5 Qc4"),
        Some("attraction"),
        "after 2.Rxc1 Qf4, with Qxh4 to come",
    );
}

#[test]
fn a_miss_says_what_the_line_wins() {
    let fork = "1.h3 misses Nc7+, a fork of king and rook, which";
    misses_fork().says(Tactics, &format!("{fork} wins a rook"));
    misses_fork().best("Nc7+").says(Tactics, &format!("{fork} threatens to win material"));
    blunder(misses_free_knight(), ("free_piece", 3), "1.Kf1 misses Rxa5, a free knight");
    blunder(
        misses_recapture(),
        ("missed_recapture", 3),
        "2.h3 misses the recapture bxc3, which wins a bishop",
    );
}

#[test]
fn of_a_loss_and_a_miss_the_larger_leads() {
    let case =
        Case::new("8/5pk1/6p1/n7/8/7p/5PPP/R5K1", "Kf1", "Rxa5 Kf6 Kf1 Ke6", "hxg2+ Kg1 Nc6 Ra2");
    blunder(case.clone(), ("free_piece", 3), "1.Kf1 misses Rxa5, a free knight");
    case.scores(Mating(3), Cp(0)).says(Blunders, "1.Kf1 misses Rxa5, mate in 3");
}

#[test]
fn taking_back_on_another_square_is_no_tactic() {
    // A knight for a bishop, and then a pawn for a pawn.
    let board = "4k3/pp3ppp/2p5/3Bp3/3nP3/2P5/PP3PPP/4K3";
    let trade = Case::new(board, "cxd4", "Bc4 Ne6 Kd2 Ke7", "cxd5 exd5 exd4 Kd2");
    trade.is("R5 no_concrete_reason");
}

#[test]
fn a_line_cut_in_mid_exchange_wins_nothing_that_it_does_not_show() {
    let case = Case::new("6k1/5ppp/2b5/8/8/4N3/3P1PPP/3R2K1", "h3", "d4 Bxg2", "Kf8 Kf1 Ke7 Ke2");
    case.big().is("R4 no_line");
}

#[test]
fn a_capture_that_needs_a_trade_first_is_not_given_alone() {
    let board = "r4r1k/pR5p/3p2pb/q2P4/2P1p3/1Q3N2/P3BPPP/4R1K1";
    explains(
        Case::new(board, "Qb4", "Qb2+ Kg8 Rb5 Qd8", "Qxb4 Rxb4 exf3 Bxf3 Bd2 Rbb1"),
        Some("exchange"),
        "allows 1...Qxb4 2.Rxb4 exf3 3.Bxf3, an exchange that wins a knight for a pawn",
    );
}

#[test]
fn a_recapture_that_the_line_avoids_is_not_counted_on() {
    let board = "7r/p7/2pR1p2/4pkpr/6b1/P1P2N2/1P3PK1/3R4";
    let case = Case::new(board, "Nd4+", "Kg3 a5 Kg2 a4", "exd4 Rg1 Rh2+ Kf1 Bf3 Ke1");
    explains(case, Some("unsafe_square"), "loses at least a knight for a pawn to exd4");
}

#[test]
fn a_line_with_no_cause_is_not_cut_where_a_piece_hangs() {
    let board = "r1b1kb1r/ppp3pp/2n5/4p3/2PpP2q/1P1P1P1N/PB2B2R/R2QKN1n";
    explains(
        Case::new(board, "Nf2", "Kd2 Nb4 Qe1 Qh6+ Kd1", "Bb4+ Qd2 Qxh2 Nxh2 Bxd2+ Kxd2 Nxf2 Rf1"),
        None,
        "allows Bb4+, which starts a combination that wins material, with Bxd2+ to come",
    );
}

#[test]
fn a_later_capture_comes_with_the_move_that_sets_it_up() {
    let board = "3r4/1p1n1p2/1p1p1k2/2p2P2/1PP1Pn2/P2Pq3/6QP/R1R4K";
    explains(
        Case::new(board, "Qg3", "Qg4 Nxd3 Qh4+ Kg7", "Qxg3 hxg3 Rh8+ Kg1 Ne2+ Kg2 Nxc1 Rxc1 Ra8"),
        None,
        "with Ne2+ and Nxc1 to come",
    );
}

#[test]
fn a_capture_is_named_even_where_its_gain_is_only_a_number() {
    let board = "4r2k/p1p4p/1pn1N3/2q3p1/2Q2p2/5P1P/P5P1/4R2K";
    explains(
        Case::new(board, "Qxc5", "Nxc5 Rxe1+ Kh2 bxc5 Qxc5 h6", "bxc5 Re4 c4 Nxg5"),
        Some("missed_capture"),
        "misses Nxc5, which takes the queen and wins 2 points of material",
    );
}
