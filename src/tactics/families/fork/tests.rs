use super::*;
use crate::tactics::testing::*;

#[test]
fn a_fork_wins_one_of_its_targets() {
    let fen = "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w";
    assert_leads(fen, "Nc7+ Kd7 Nxa8", "fork: c7 > e8 a8, depth 1, wins rook at 3");
    let fen = "6k1/8/2r1r3/8/3P4/2P2B2/8/6K1 w";
    assert_leads(fen, "d5 Rcd6 dxe6 Rxe6", "fork: d5 > c6 e6, depth 1, wins rook at 3");
    let fen = "2r3k1/8/2q5/3N4/8/8/8/6K1 w";
    assert_leads(fen, "Ne7+ Kf7 Nxc6 Rxc6", "fork: e7 > g8 c6 c8, depth 1, wins queen at 3");
}

#[test]
fn kings_fork_and_pawns_are_forked() {
    let fen = "k7/8/8/2n1n3/8/4K3/8/7R w";
    assert_leads(fen, "Kd4 Ne6+ Kxe5", "fork: d4 > c5 e5, depth 1, wins knight at 3");
    let fen = "rnbqkb1r/pp1p1ppp/4pn2/4P3/3N4/8/PPP2PPP/RNBQKB1R b KQkq";
    assert_leads(fen, "Qa5+ Nc3 Qxe5+", "fork: a5 > e1 e5, depth 1, wins pawn at 3, needs pawn");
}

#[test]
fn a_target_that_must_run_is_no_guard() {
    let fen = "r3k2r/ppp2pbp/3p4/4pn2/8/2NP1B1q/PPP1QB1P/R3K2R w";
    assert_leads(fen, "Bg4 Qh6 Bxf5 e4", "fork: g4 > h3 f5, depth 1, wins knight at 3");
}

#[test]
fn a_discovered_check_is_not_a_fork() {
    let fen = "r4rk1/pbp2N2/1pq4p/6p1/3p4/1B1P2PP/PPP3P1/R2Q1R1K w";
    let found = motifs(fen, "Nd8+ Kg7 Nxc6 Bxc6");
    assert!(!found.iter().any(|m| m.kind == Kind::Fork && m.explains_line()));
}

#[test]
fn a_fork_that_is_parried_at_a_cost_still_wins() {
    let fen = "r1bqk2r/ppp2ppp/2n5/1Bb1P3/4n3/3P1N2/PP4PP/RNBQ1R1K b";
    assert_leads(fen, "Nf2+ Rxf2 Bxf2", "fork: f2 > h1 d1, depth 1, wins rook at 3");
    let fen = "r2q1rk1/ppp2ppp/3b4/3P4/2B1RnQ1/8/PPPP1P2/R1B3K1 b";
    assert_leads(fen, "f5 Qxf4 Bxf4", "fork: f5 > g4 e4, depth 1, wins queen at 3");
}

#[test]
fn mate_may_be_one_of_the_threats() {
    assert_leads(
        "5rk1/5ppp/8/n7/8/3B4/8/3Q2K1 w",
        "Qh5 g6 Qxa5",
        "fork: h5 > a5 g8, depth 1, wins knight at 3",
    );
    assert_absent(Kind::Fork, "5rk1/5ppp/8/n7/8/8/8/3Q2K1 w", "Qh5 g6 Qxa5");
}

#[test]
fn a_pawn_that_falls_after_a_quiet_move_is_not_the_point() {
    assert_explains_nothing(Kind::Fork, "3qk3/8/8/4P3/8/8/7P/4K3 b", "Kf7 h3 Qa5+ Kf1 Qxe5");
}

#[test]
fn a_capture_that_would_mate_is_one_threat() {
    assert_absent(Kind::Fork, "5r1k/6pp/8/3Q4/8/8/8/6K1 w", "Qd6 h6 Qxf8+");
}

#[test]
fn castling_may_attack_with_king_and_rook() {
    assert_leads(
        "3k4/8/8/8/8/8/1r6/R3K3 w Q",
        "O-O-O+ Kc7 Kxb2",
        "fork: c1 > d8 b2, depth 1, wins rook at 3",
    );
}

#[test]
fn a_check_may_set_it_up() {
    assert_leads(
        "rnbqkbnr/ppp2ppp/8/3pP3/4P3/8/PPPP2PP/RNBQKBNR b",
        "Qh4+ g3 Qxe4+ Qe2 Qxh1",
        "fork: e4 > e1 h1, depth 2, wins rook at 5",
    );
}

#[test]
fn a_short_line_is_open_only_if_no_reply_parries() {
    let fen = "2r3k1/pp1n1ppp/8/3N4/8/2B2N1P/PP3PP1/3R2K1 w";
    assert_leads(fen, "Ne7+", "fork: e7 > g8 c8, depth 1, open");
    assert_leads(fen, "Ne7+ Kf8", "fork: e7 > g8 c8, depth 1, open");
    let fen = "3qk3/8/8/1N6/8/8/1P6/4K3 b";
    assert_explains_nothing(Kind::Fork, fen, "Qa5+");
    assert_explains_nothing(Kind::Fork, fen, "Qa5+ Nc3 Kf7 Kf2");
}

#[test]
fn a_fork_that_adds_nothing_does_not_explain() {
    let fen = "r3k3/2q5/8/3N4/8/8/P7/6K1 w";
    assert_explains_nothing(Kind::Fork, fen, "Nxc7+ Kd7 Nb5 Ra5");
    let fen = "r3k3/8/8/3N4/8/8/r6R/6K1 w";
    assert_leads(fen, "Nc7+ Kd7 Nxa8 Rxh2 Kxh2 Kc6", "fork: c7 > e8 a8, depth 1, wins rook at 3");
    let fen = "r3k3/8/8/3N4/8/8/7P/1r1Q2K1 w";
    assert_explains_nothing(Kind::Fork, fen, "Nc7+ Ke7 Nxa8 Rxd1+ Kf2 Rd8");
}

#[test]
fn guarded_equals_and_a_forker_that_is_lost_make_no_fork() {
    let fen = "1r2k3/1b6/8/8/4N3/8/8/6K1 w";
    assert_absent(Kind::Fork, fen, "Nd6+ Kd7 Nxb7 Rxb7");
    let fen = "r2bk3/8/8/3N4/8/8/8/6K1 w";
    assert_absent(Kind::Fork, fen, "Nc7+ Bxc7");
}

#[test]
fn a_check_does_not_save_a_target_that_has_nowhere_to_go() {
    let expected = "fork: c2 > e3 a1, depth 1, open";
    assert_leads("2kr4/ppp5/8/8/3n4/4Q3/PPP3PP/RN4K1 b", "Nxc2", expected);
}

#[test]
fn another_piece_may_take_what_the_forker_has_won() {
    assert_leads(
        "4k3/8/5n2/8/2q2B2/4K3/8/1Q6 b",
        "Nd5+ Kd2 Qxf4+ Kc2",
        "fork: d5 > e3 f4, depth 1, wins bishop at 3",
    );
}
