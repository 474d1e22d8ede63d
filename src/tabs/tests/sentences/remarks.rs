//! What the cards add to the cause: the better move, a second fault, and how the game stands.

use super::{Case, explains};
use crate::chess::Score::{Cp, Mated};
use crate::judge::Tab::{Blunders, Tactics};
use crate::tabs::tests::boards::*;

#[test]
fn a_better_move_that_meets_the_same_reply_is_not_called_safe() {
    let case =
        Case::new("3r2k1/5ppp/8/8/3N4/8/5PPP/6K1", "h3", "Kf1 Rxd4 Ke2 Kf8", "Rxd4 Kh2 Kf8 Kg3");
    let sentence = case.big().verdict().cards.remove(0).sentence;
    assert!(sentence.ends_with("; Kf1 also allows Rxd4, but on better terms"), "{sentence}");
}

#[test]
fn a_missed_tactic_does_not_hide_a_mate_that_the_move_allows() {
    let says = "1.h3 misses Nc7+, a fork of king and rook, which wins at least a rook; h3 also allows mate in 9 or fewer";
    misses_fork().scores(Cp(300), Mated(9)).says(Tactics, says);
}

#[test]
fn a_miss_adds_no_loss_that_the_line_wins_back() {
    let board = "4r3/1kp5/pp2N3/4b3/7P/6P1/P1R2P1K/4R3";
    let case = Case::new(board, "Kh3", "Rxe5 Rc8 g4 a5", "Rxe6 f4 a5 fxe5 c5");
    case.cp(400, 0).says(Blunders, "1.Kh3 misses Rxe5, a free bishop");
}

#[test]
fn the_best_move_is_called_safe_only_when_it_is() {
    hangs_knight().big().says(Blunders, "1.Nd4 hangs the knight to exd4; Kf1 was safe");
    hangs_knight().cp(-200, -600).says(Blunders, "1.Nd4 hangs the knight to exd4; Kf1 was better");
    let little = "1.Nd4 hangs the knight to exd4; Kf1 was a little better";
    let compensation = "the engine sees compensation for most of that material";
    hangs_knight().cp(-160, -250).says(Blunders, &format!("{little}; {compensation}"));
    // The bishop attacks the rook too, although this line does not take it.
    let board = "4R3/1pp3pk/p1nr2bp/8/1P1P1p2/P2Q3P/1B3PP1/6K1";
    let case = Case::new(board, "d5", "Qc3 Rd5 Re6 Rd6", "Bxd3 dxc6 Rxc6 Re7 Rg6");
    explains(case, Some("ignored_threat"), "; Qc3 was better");
    hangs_knight().big().best("").says(Blunders, "1.Nd4 hangs the knight to exd4");
}

#[test]
fn a_card_for_a_good_move_says_why_it_is_marked_so() {
    let says = "1.Nd4 hangs the knight to exd4; Kf1 was safe; it is marked";
    hangs_knight()
        .cp(900, 700)
        .says(Blunders, &format!("{says} Good because the game is still won"));
    hangs_knight()
        .cp(0, -50)
        .says(Blunders, &format!("{says} Good because the engine's score hardly changes"));
}

#[test]
fn a_card_says_where_the_game_was_lost_before_or_is_lost_now() {
    let before =
        "1.Nd4 hangs the knight to exd4; Kf1 may hold out longer; the position was losing already";
    hangs_knight().cp(-300, -600).says(Blunders, before);
    let now = "1.Kf1 misses Rxa5, a free knight; after Nc6 the position is losing";
    misses_free_knight().cp(100, -300).says(Blunders, now);
    let still = "1.Nd4 hangs the knight to exd4; Kf1 was safe; the position is still winning";
    hangs_knight().cp(600, 300).says(Blunders, still);
}

#[test]
fn a_queen_that_falls_later_and_a_piece_that_was_there_to_take_are_named() {
    let board = "r2qr1k1/ppp2ppp/4b3/1N6/3p4/3Q4/PPP2PPP/R3K2R";
    let case = Case::new(board, "Nxd4", "Kf1 c5 Re1 Qb6", "Bc4+ Kf1 Qxd4 Rd1 Qe4 h4 Bxd3+ Kg1");
    let sentence = case.big().verdict().cards.remove(1).sentence;
    assert!(sentence.contains("with Bxd3+ to come, taking the queen"), "{sentence}");
    let board = "3k3r/2p1qp1r/Q2p4/4pP2/2p3pb/2P3P1/PP1B2RP/R5K1";
    let case = Case::new(board, "Qxc4", "gxh4 Rxh4 Be1 Rh3", "Bxg3 Qe4 Bxh2+ Kf1 Bf4 Qa8+ Kd7");
    let sentence = case.cp(345, -104).verdict().cards.remove(1).sentence;
    assert!(sentence.ends_with("; gxh4 would have taken the bishop"), "{sentence}");
}

#[test]
fn a_capture_that_only_seems_to_win_a_piece_is_answered() {
    let board = "4rrk1/pp3pp1/2p4p/4N3/4n3/2P4P/PP3PP1/R3R1K1";
    let case = Case::new(board, "Rxe4", "Nd7 Nf6 Nxf8 Rxf8 Rad1", "f6 Rae1 fxe5 Rxe5 Rd8");
    let sentence = case.cp(419, 173).verdict().cards.remove(0).sentence;
    assert!(sentence.ends_with("; after Rxe4, f6 wins the piece back"), "{sentence}");
}

#[test]
fn a_missed_tactic_does_not_hide_a_greater_loss() {
    let board = "r2q1rk1/pp3pp1/2nbp1bp/3p2P1/3p3B/2PBPN1P/PP1Q1P2/R3K2R";
    let case = Case::new(board, "cxd4", "gxh6 Be7 hxg7 Re8", "Bb4 Qxb4 Nxb4 Ke2 Qa5");
    let sentence = case.big().verdict().cards.remove(1).sentence;
    assert!(sentence.contains("; cxd4 also loses material to Bb4"), "{sentence}");
}
