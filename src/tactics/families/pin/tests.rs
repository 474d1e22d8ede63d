use super::*;
use crate::tactics::testing::*;

#[test]
fn a_pinned_piece_is_won() {
    let fen = "4k3/8/8/4q3/8/8/5K2/R7 w";
    assert_leads(fen, "Re1 Qxe1+ Kxe1", "pin: e1 > e5 e8, depth 1, wins queen at 3");
    assert_leads(fen, "Re1", "pin: e1 > e5 e8, depth 1, open");
    let fen = "4k3/pp6/2n5/8/3P4/8/8/4KB2 w";
    assert_explains_nothing(Kind::Pin, fen, "Bb5 Ke7 Bxc6 bxc6");
    assert_leads(fen, "Bb5 a5 d5 Ke7 dxc6 bxc6", "pin: b5 > c6 e8, depth 1, wins knight at 5");
}

#[test]
fn an_old_pin_to_the_queen_is_exploited() {
    let fen = "3q2k1/6p1/5n2/6B1/4P3/8/8/6K1 w";
    assert_leads(fen, "e5 Qe8 exf6 gxf6 Bxf6", "pin: g5 > f6 d8, depth 1, wins knight at 3");
    assert_leads(fen, "e5 Nd7 Bxd8 Nxe5", "pin: g5 > f6 d8, depth 1, wins queen at 3");
}

#[test]
fn a_pinned_piece_guards_nothing() {
    let fen = "4k3/8/4b3/3n4/8/8/8/3RR1K1 w";
    assert_leads(fen, "Rxd5 Ke7 Kf2 Kf6", "pin: e1 > e6 e8 d5, depth 1, wins knight at 1");
}

#[test]
fn a_pinned_piece_that_takes_back_loses_the_one_behind() {
    let fen = "r3k2r/4nbpp/p1n2p2/1p6/3q1N2/NP1P2P1/PQ4BP/5RK1 w";
    assert_leads(fen, "Qxd4 Nxd4 Bxa8 g5", "pin: g2 > c6 a8, depth 1, wins rook at 3");
}

#[test]
fn a_pin_may_be_what_makes_a_mate() {
    let found = motifs("6rk/6pp/8/4N3/8/8/8/1K5R w", "Ng6#");
    assert_eq!(found[0].kind, Kind::Checkmate);
    assert_eq!(describe(&found[1]), "pin: h1 > h7 h8, depth 1, mates at 1, needs pawn");
}

#[test]
fn a_pin_that_merely_stands_is_not_named() {
    let fen = "4k3/1p6/2n5/1B6/7r/8/8/4K2R w";
    assert_absent(Kind::Pin, fen, "Rxh4 Kd7 Kd2 Kd6");
    let fen = "3r2k1/4b3/3n4/8/8/8/8/Q5K1 w";
    assert_absent(Kind::Pin, fen, "Qd1 Kf7");
}

#[test]
fn a_piece_may_be_held_by_the_check_behind_it() {
    let fen = "4k2r/1b2n3/8/8/6Q1/8/5PPP/5RK1 b";
    assert_leads(fen, "Rg8 f3 Rxg4 fxg4", "pin: g8 > g4, depth 1, wins queen at 3");
    assert_absent(Kind::Pin, "4k2r/4n3/8/8/6Q1/8/5PPP/5RK1 b", "Rg8 f3 Rxg4 fxg4");
}

#[test]
fn a_pawn_that_another_piece_takes_back_for_was_not_unprotected() {
    let fen = "3qk3/8/4pn2/3p4/2P4B/2N5/8/4K3 w";
    assert!(
        !motifs(fen, "cxd5 exd5 Bxf6 Qxf6 Nxd5 Qe6+")
            .iter()
            .any(|m| m.kind == Kind::Pin && m.pays_at() == Some(1))
    );
}
