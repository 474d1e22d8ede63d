//! Cards that name a motif.

use super::{Case, explains};
use crate::chess::Score::{Cp, Mated};
use crate::judge::Tab::{Blunders, Tactics};
use crate::tabs::tests::boards::*;

#[test]
fn a_tactic_that_seems_to_hang_a_piece_says_why_it_does_not() {
    let board = "rn2kb1r/pp3ppp/2p1pn2/q2p1b2/2PP4/2N2N2/PP1BPPPP/R2QKB1R";
    Case::new(board, "e3", "Nxd5 Qd8 Nxf6+ gxf6 Bc3 Qe7", "Qd8 Qb3 Qb6 c5").says(
        Tactics,
        "1.e3 misses Nxd5, a discovered attack on the queen on a5, which wins a pawn, as cxd5 would be met by Bxa5",
    );
}

#[test]
fn a_skewer_names_the_plain_exchange_and_not_the_engines_detour() {
    let board = "rn2kbnr/pp1qp1pp/2p1bp2/8/5B2/2NP1Q2/PPP2PPP/2KR1BNR";
    explains(
        Case::new(board, "Kb1", "Nge2 Na6 h4 Nb4", "Bg4 Qg3 Bxd1 Bxb8 Bh5 d4 e5"),
        Some("skewer"),
        "which wins at least a rook for a bishop;",
    );
}

#[test]
fn an_allowed_tactic_says_what_it_costs_and_shows_the_clock() {
    let case = Case { clock_ms: Some(44_000), ..allows_fork().cp(0, -250) };
    let says =
        "1.Ra1 allows Nc2+, a fork of king and rook, which wins a rook; Kd2 was safe (0:42 left)";
    case.says(Tactics, says);
    case.says(Blunders, says);
}

#[test]
fn a_motif_that_pays_late_is_credited_with_what_it_wins() {
    let best = "Qh5+ g6 Qxe5+ Qe7 Qxh8 Nf6 a3";
    Case::new("rnbqkbnr/pppp2pp/8/4p3/3Pp3/8/PPP2PPP/RNBQKBNR", "h3", best, "h6 a3 a6").says(
        Tactics,
        "1.h3 misses 1.Qh5+ g6 2.Qxe5+, a fork of king and rook, which wins a rook and a pawn",
    );
}

#[test]
fn a_capture_en_passant_is_called_so_and_told_from_the_recapture() {
    let board = "2r1k2r/1b2qpp1/p2p1n1p/Qp2pP2/4P2B/P1PP4/B5PP/R4RK1";
    let case = Case::new(board, "Bf2", "fxg6 Bd5 Bxf6 Qa7+ Kh1 Rg8", "Kf8 Qb4 Qc7 h4");
    let case = Case { previous: "g5", ..case };
    explains(case.clone(), Some("discovered_attack"), "misses fxg6 en passant, a discovered");
    explains(case, Some("discovered_attack"), "as taking back would be met by Rxf6");
}

#[test]
fn a_pin_of_a_rook_does_not_claim_the_queen() {
    let board = "6k1/5p1p/Q3p1p1/1p6/8/3q4/Pr3PPP/3R2K1";
    explains(
        Case::new(board, "Rf1", "Re1 Qd4 Rf1 b4", "Rb1 Qc8+ Kg7 Qc3+ Qxc3 Rxb1 Qa3 g3"),
        Some("pin"),
        "which pins the rook to the king and wins material; Rb1 also threatens mate",
    );
}

#[test]
fn a_guard_that_flees_is_driven_away() {
    let board = "r3kb1r/ppp2ppp/2n2nb1/4p1N1/4P3/6P1/PPP2PBP/RNBR2K1";
    Case::new(board, "Be3", "Nc3 Bd6 Nf3 a6", "h6 Nf3 Nxe4 Ne1 Nd6 Nc3").says(
        Tactics,
        "1.Be3 allows h6, which drives the knight away from guarding the pawn on e4 and wins a pawn after 2.Nf3 Nxe4; Nc3 was safe",
    );
}

#[test]
fn a_fork_of_the_queen_quotes_no_line_that_gives_her_up() {
    let board = "3r2k1/pb1rbpp1/1pq1p2p/2p1P3/2P2P2/1P3N1P/PB2Q1P1/2R2RK1";
    explains(
        Case::new(board, "Nh2", "Bc3 a5 Kf2 a4", "Rd2 Qxd2 Rxd2 Nf3 Qe4 Rce1 Qxf4"),
        Some("fork"),
        "allows Rd2, a fork of queen and bishop, which wins material; Bc3",
    );
}

#[test]
fn a_trapped_piece_that_gives_itself_up_points_to_no_capture() {
    let board = "3r2nr/Qbk5/2p1p2p/1p1pPpp1/1b1P4/1P1B1N1P/5PP1/R2K4";
    let case =
        Case::new(board, "Bxb5", "Ra6 Ne7 Rb6 Rb8", "Ra8 Qxb7+ Kxb7 Bxc6+ Kxc6 Rxa8 Be7 Kc2");
    explains(case, Some("trapped_piece"), "the queen for a rook and two pawns; Ra6");
}

#[test]
fn a_pin_that_seems_to_hang_a_rook_shows_the_mate_behind_it() {
    let board = "6r1/4nr1k/2p1N3/1p1p2pP/6Q1/P7/1q3PK1/R6R";
    let case = Case::new(board, "Nxg5+", "Rhf1 Qf6 Kh1 Nf5", "Rxg5 Kh3 Rxg4 Kxg4 Qxf2 h6");
    let sentence = case.scores(Cp(-191), Mated(6)).verdict().cards.remove(1).sentence;
    assert!(sentence.contains("as Qxg5 would be met by Qxf2+ and mate"), "{sentence}");
}

#[test]
fn a_second_attacker_does_not_make_the_pin() {
    let board = "3R4/5ppk/p3p2p/2B5/4P3/5P1P/r5PK/1r6";
    let case = Case::new(board, "e5", "Kg3 Rb7 Bf2 Rc7", "Rbb2 Kg3 Rxg2+ Kf4 Rad2 Rc8");
    let sentence = case.big().verdict().cards.pop().unwrap().sentence;
    assert!(sentence.contains("Rbb2, which uses the pin of the pawn on g2"), "{sentence}");
}
