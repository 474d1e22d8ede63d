//! Cards for a threat of mate, an attack on a piece, or a pawn that promotes.

use super::{Case, blunder, explains};
use crate::judge::Tab::Blunders;

#[test]
fn a_threat_of_mate_that_costs_material() {
    let board = "2q3k1/5pp1/7p/3p4/4p3/5pP1/3N1P1P/1R4K1";
    blunder(
        Case::new(board, "Ra1", "Kh1 Kh7 Rg1 Kg8", "Qh3 Nxf3 exf3 Kh1 Kh7"),
        ("mate_threat", 2),
        "1.Ra1 allows Qh3, which threatens Qg2#; stopping that costs at least a knight for a pawn after 2.Nxf3 exf3",
    );
}

#[test]
fn a_pawn_that_runs() {
    let case =
        Case::new("6k1/8/8/8/8/1p6/5PPP/2N3K1", "Ne2", "Kf1 Kf8 Nxb3 Ke7", "b2 h3 b1=Q+ Kh2 Kf8");
    let says = "1.Ne2 allows b2, which gets a new queen after 2.h3 b1=Q+; Kf1 was safe";
    case.big().says(Blunders, says);
}

#[test]
fn a_move_out_of_check_attacks_nothing_that_hung_already() {
    let board = "4R3/5p2/1N5k/1pp2bp1/3q1b2/1P6/2P3QP/5K2";
    explains(
        Case::new(board, "Qc6+", "Nd5 Be5 Qf3 Bg4", "Kg7 Qf3 Bxc2 h3 Bd3+ Kg2"),
        None,
        "allows 1...Kg7 2.Qf3 Bxc2, which wins material",
    );
}

#[test]
fn an_attack_that_only_gains_time_names_no_forced_sequel() {
    let board = "3Qr1k1/5p2/5np1/7p/2P2P1q/P3P2P/4B2K/5R2";
    explains(
        Case::new(board, "Qd6", "Qd3 Ne4 Rf3 Qe1", "Ne4 Qd7 Rd8 Qa7 Qg3+ Kh1 Qxh3+ Kg1 Qg3+ Kh1"),
        Some("threat"),
        "which attacks the queen on d6 and so gains time to win material, with Qg3+ and Qxh3+ to come",
    );
}

#[test]
fn a_piece_that_is_traded_at_once_threatens_no_mate() {
    let board = "3r2k1/7p/p3R1p1/1p3n2/8/P1r4P/5PPB/4R1K1";
    let case = Case::new(board, "Re8+", "Rxa6 Rcd3 Bc7 Rf8", "Rxe8 Rxe8+ Kf7 Re1 Rxa3 Bc7");
    let sentence = case.big().verdict().cards.remove(0).sentence;
    assert!(
        sentence.contains("Kf7, which threatens Rc1+") && !sentence.contains("Rxe1#"),
        "{sentence}"
    );
}

#[test]
fn a_threat_of_mate_by_checks_is_named_before_a_quiet_plan() {
    let board = "3r2k1/1p3r2/7p/p3R3/2Q5/P1N2qB1/1P6/6K1";
    explains(
        Case::new(board, "Bh2", "Kh2 b5 Qe4 Qxe4", "Kh8 Qxf7 Qxf7 Bg3 Qf3 Kh2"),
        Some("mate_threat"),
        "allows Kh8, which threatens Rg8+ and mate",
    );
}

#[test]
fn a_piece_that_has_a_safe_square_is_not_said_to_have_no_escape() {
    let board = "5rk1/p1r1qp1p/5RpP/4p1P1/1Ppp4/5R2/P4Q2/2K5";
    explains(
        Case::new(board, "Ra3", "Qg3 e4 R3f4 d3", "Qxb4 Qc2 Qxa3+ Kd1 Rb8 Rf2"),
        Some("threat"),
        "which attacks the rook on a3 and wins material, since moving it away costs as much",
    );
}

#[test]
fn a_check_that_only_puts_off_a_mate_is_not_its_price() {
    let board = "r1bqk2r/pppp4/5p1p/2bPp1p1/2B5/2PP1Q2/PP3PPP/R1B1K2R";
    explains(
        Case::new(board, "Be3", "d6 Bxf2+ Kxf2 Rh7 Qf5 Rg7", "d6 Bxc5 dxc5 Kf1 Qd6"),
        Some("mate_threat"),
        "misses d6, which threatens Qh5+ and mate; stopping that costs material",
    );
}

#[test]
fn an_attack_beside_a_piece_that_hangs_names_both() {
    let board = "rnbq1rk1/ppp2ppp/8/2bpp1N1/2B5/2P5/PPP2PPP/R1BQK2R";
    explains(
        Case::new(board, "Qh5", "Bxd5 Nd7 Qh5 Nf6", "h6 Bb3 hxg5 Bxg5 Be7 f4 Bxg5 fxg5"),
        Some("threat"),
        "allows h6, which attacks the knight on g5 while the bishop on c4 still hangs",
    );
}

#[test]
fn a_pawn_that_has_promoted_was_not_stopped() {
    let board = "8/6pp/2r1n3/7P/4k3/3R3N/2p4K/8";
    explains(
        Case::new(board, "Rg3", "Nf2+ Kf5 Rd5+ Kf4 Nd3+", "c1=Q Nf2+ Kf5 Rf3+ Qf4+ Rxf4+ Nxf4 Kg3"),
        Some("passed_pawn"),
        "allows c1=Q, which promotes the pawn and wins material",
    );
}

#[test]
fn a_piece_that_flees_and_is_caught_had_no_escape() {
    let board = "r2qk2r/2pb1ppp/p2b1n2/2pp4/5Q2/4P3/PPP2PPP/RNB1K1NR";
    explains(
        Case::new(board, "Qg5", "Qh4 Kf8 Nf3 Rc8", "h6 Qxg7 Rh7 Qxh7 Nxh7 Nc3 Bc6"),
        Some("threat"),
        "allows h6, which leaves the queen on g5 with no good escape",
    );
}
