//! What the cards say about the cause of an error, and its cost.

use super::boards::*;
use super::case::Case;
use crate::chess::Score::{Cp, Mated, Mating};
use crate::judge::Tab::{Blunders, Tactics};

const WALK: &str = "Kf1 Kf8 Ke2 Ke7";

/// Asserts the Blunders card of a big drop: its cause, its points and its words about the material.
#[track_caller]
fn blunder(case: Case, (cause, points): (&str, i32), words: &str) {
    let card = case.big().verdict().cards.remove(0);
    let sentence = card.sentence.rsplit_once("; K").map_or(&*card.sentence, |(story, _)| story);
    let sentence = sentence.split("; after ").next().unwrap();
    assert_eq!(
        (card.cause.map(|c| c.name()), card.points, sentence),
        (Some(cause), Some(points), words)
    );
}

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
fn only_what_the_cause_wins_is_named() {
    // White then gives the rook away too, which the hung knight did not force.
    let case = Case::new("3r2k1/5ppp/8/4p3/8/5N2/5PPP/2R3K1", "Nd4", WALK, "exd4 Rc8 Rxc8 Kf1");
    blunder(case, ("hung_piece", 3), "1.Nd4 hangs the knight to exd4, and more falls after that");
}

#[test]
fn a_piece_that_hangs_leads_over_a_check_that_comes_first() {
    let case = Case::new("r5k1/5ppp/4b3/8/8/7P/2Q2PP1/6K1", "Qb3", WALK, "Ra1+ Kh2 Bxb3 Kg3");
    blunder(case, ("hung_piece", 9), "1.Qb3 hangs the queen to Bxb3");
}

#[test]
fn a_threat_of_mate_that_costs_material() {
    let board = "2q3k1/5pp1/7p/3p4/4p3/5pP1/3N1P1P/1R4K1";
    blunder(
        Case::new(board, "Ra1", "Kh1 Kh7 Rg1 Kg8", "Qh3 Nxf3 exf3 Kh1 Kh7"),
        ("mate_threat", 2),
        "1.Ra1 allows Qh3, which threatens Qg2#; stopping that costs at least a knight for a pawn after 2.Nxf3 exf3",
    );
}

/// Asserts that the Blunders card of a big drop has this cause, and these words among others.
#[track_caller]
pub(super) fn explains(case: Case, cause: Option<&str>, words: &str) {
    let card = case.big().verdict().cards.remove(0);
    assert_eq!(card.cause.map(|c| c.name()), cause, "{}", card.sentence);
    assert!(card.sentence.contains(words), "{}", card.sentence);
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
fn a_tactic_that_seems_to_hang_a_piece_says_why_it_does_not() {
    let board = "rn2kb1r/pp3ppp/2p1pn2/q2p1b2/2PP4/2N2N2/PP1BPPPP/R2QKB1R";
    Case::new(board, "e3", "Nxd5 Qd8 Nxf6+ gxf6 Bc3 Qe7", "Qd8 Qb3 Qb6 c5").says(
        Tactics,
        "1.e3 misses Nxd5, a discovered attack on the queen on a5, which wins a pawn, as cxd5 would be met by Bxa5",
    );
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
fn a_skewer_names_the_plain_exchange_and_not_the_engines_detour() {
    let board = "rn2kbnr/pp1qp1pp/2p1bp2/8/5B2/2NP1Q2/PPP2PPP/2KR1BNR";
    explains(
        Case::new(board, "Kb1", "Nge2 Na6 h4 Nb4", "Bg4 Qg3 Bxd1 Bxb8 Bh5 d4 e5"),
        Some("skewer"),
        "which wins at least a rook for a bishop;",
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
fn a_pawn_that_runs() {
    let case =
        Case::new("6k1/8/8/8/8/1p6/5PPP/2N3K1", "Ne2", "Kf1 Kf8 Nxb3 Ke7", "b2 h3 b1=Q+ Kh2 Kf8");
    let says = "1.Ne2 allows b2, which gets a new queen after 2.h3 b1=Q+; Kf1 was safe";
    case.big().says(Blunders, says);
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
fn a_short_mate_needs_no_line_and_is_given_in_full() {
    misses_mate().best("").says(Blunders, "1.h3 misses Ra8#, a back-rank mate");
    let case = Case::new("3r2k1/3q1ppp/3r4/8/8/2R2N2/5PPP/R5K1", "Ra7", "h3 h6 Kh2 Kh7", "");
    // The game's next move misses the mate.
    let says = "1.Ra7 allows Rd1+, a back-rank mate in 2: 2.Ne1 Rxe1#; h3 was safe";
    case.clone().next("h6").scores(Cp(0), Mated(2)).says(Blunders, says);
    // Pieces that fall on the way to mate are not the story.
    let longer = case.reply("Rd1+ Ne1 Rxe1#").rule("walked_into_mate_moves = 1");
    longer.scores(Cp(0), Mated(2)).says(Blunders, says);
}

#[test]
fn a_mate_that_cannot_be_found_names_no_move() {
    quiet().reply("").scores(Cp(0), Mated(2)).says(Blunders, "1.h3 allows mate in 2; Kf1 was safe");
}

#[test]
fn a_line_that_ends_in_mate_is_no_mate_without_a_mate_score() {
    let case = Case::new("r5k1/5ppp/8/8/8/8/1R3PPP/6K1", "Rc2", WALK, "h6 Rc7 Ra1+ Rc1 Rxc1#");
    let cards = case.big().verdict().cards;
    assert!(
        !cards.is_empty()
            && cards.iter().all(|card| card.motif.is_none() && !card.sentence.contains("mate in")),
        "{cards:?}"
    );
}

#[test]
fn a_draw_leads_over_material() {
    stalemates().says(Blunders, "1.Qc7 is stalemate; Qc8# was mate");
    allows_stalemate()
        .says(Blunders, "1.b6 allows a stalemate after 1...Ra7+ 2.bxa7; g7+ was better");
    let board = "6k1/5pp1/7p/n7/8/6PP/5PK1/R7";
    let shuffle = "Kh7 Rb1 Kg8 Ra1 Kh7 Rb1 Kg8";
    let repeats = Case { previous: shuffle, ..Case::new(board, "Ra1", "Rb8+ Kh7 Rb5 Nc4", "") };
    let repeats = repeats.best("Rb5 Kh7 Rxa5 Kg6").cp(500, 500);
    repeats
        .says(Blunders, "5.Ra1 repeats the position a third time, which is a draw; Rb5 was better");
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
fn a_lone_king_is_still_mated() {
    let case = Case::new("8/8/4RPk1/8/5K2/8/8/8", "Re5", "Ke5 Kf7 Kf5 Kf8", "Kxf6 Ra5 Ke6 Ke4");
    case.scores(Mating(9), Cp(900)).is("-");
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
fn a_guard_that_is_pinned_to_the_queen_can_take_back_at_a_price() {
    let board = "r1bqr1k1/pp3ppp/8/b7/8/3PBN1P/P3QPP1/3R1RK1";
    explains(
        Case::new(board, "Ng5", "Qb2 b6 Ne5 f6", "Qxg5 Rc1 Qg6 Qf3 Bd8"),
        Some("pin"),
        "as the bishop on e3 is pinned, and taking back would lose the queen",
    );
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
fn a_guard_that_flees_is_driven_away() {
    let board = "r3kb1r/ppp2ppp/2n2nb1/4p1N1/4P3/6P1/PPP2PBP/RNBR2K1";
    Case::new(board, "Be3", "Nc3 Bd6 Nf3 a6", "h6 Nf3 Nxe4 Ne1 Nd6 Nc3").says(
        Tactics,
        "1.Be3 allows h6, which drives the knight away from guarding the pawn on e4 and wins a pawn after 2.Nf3 Nxe4; Nc3 was safe",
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
fn a_hung_piece_is_no_trade_for_what_the_line_wins_back_later() {
    let board = "8/ppp2Qpk/5n1p/5q2/4n3/6P1/4R1KP/8";
    let reply = "Kxg6 Rc2 Ng5 Rf2 Qxf2+ Kxf2 Nfe4+ Ke3 Nf6";
    let case = Case::new(board, "Qg6+", "Qxc7 Qd5 Kh3 a6", reply).big();
    let sentence = case.verdict().cards.remove(0).sentence;
    assert!(sentence.starts_with("1.Qg6+ puts the queen where Kxg6 takes it"), "{sentence}");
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
fn a_pawn_that_is_taken_elsewhere_for_an_unguarded_piece_is_quoted() {
    let board = "3r2k1/p4ppp/8/8/3N4/4P2P/5PP1/R5K1";
    explains(
        Case::new(board, "e4", WALK, "Rxd4 Rxa7 h6 f3 Kf8"),
        Some("left_unguarded"),
        "leaves the knight on d4 unguarded: Rxd4 wins a knight for a pawn after 2.Rxa7",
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
