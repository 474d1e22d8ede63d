//! R3 and R4.

use super::boards::*;
use super::case::Case;
use crate::chess::Score::{Cp, Mated, Mating};

const NO_REASON: &str = "R4 no_concrete_reason";

#[test]
fn r3_hung_piece() {
    hangs_knight().big().middlegame().is("R3 hung_piece + Blunders");
}

#[test]
fn r3_lost_material() {
    allows_fork().big().is("R3 lost_material + Blunders + punished fork");
}

#[test]
fn r3_does_not_ask_what_the_best_move_saves() {
    loses_exchange().best("Kh1 Bxf2 g3 Bxg3").big().is("R3 hung_piece + Blunders");
}

#[test]
fn r3_needs_two_points_outside_the_endgame() {
    hangs_pawn().big().middlegame().is(NO_REASON);
    loses_exchange().big().middlegame().is("R3 hung_piece + Blunders");
    misses_pawn_fork().big().middlegame().is("R4 no_concrete_reason + missed fork");
    takes_knight_instead().big().middlegame().is("R3 missed_tactic + Blunders + missed fork");
}

#[test]
fn r3_needs_one_point_with_six_pieces_or_fewer() {
    hangs_pawn_among_six_pieces().big().is("R3 lost_material + Blunders");
    Case { board: "rnb3k1/n4ppp/8/4p3/8/3P4/N4PPP/RN4K1", ..hangs_pawn() }.big().is(NO_REASON);
    misses_pawn_fork().big().is("R3 missed_tactic + Blunders + missed fork");
}

#[test]
fn r3_walked_into_mate_in_two_or_fewer() {
    const CARD: &str = "R3 walked_into_mate + Blunders + punished checkmate";
    allows_mate().scores(Cp(0), Mated(1)).is(CARD);
    quiet().scores(Cp(0), Mated(2)).is(CARD);
    quiet().scores(Cp(0), Mated(3)).is("R4 no_concrete_reason + punished checkmate");
}

#[test]
fn r3_missed_mate_in_two_or_fewer() {
    const CARD: &str = "R3 missed_mate + Blunders + missed checkmate";
    misses_mate().scores(Mating(1), Cp(0)).is(CARD);
    quiet().scores(Mating(2), Cp(0)).is(CARD);
    quiet().scores(Mating(3), Cp(0)).is("R4 no_concrete_reason + missed checkmate");
}

#[test]
fn r3_mates_need_no_line() {
    let bare = quiet().best("").reply("");
    bare.clone().scores(Cp(0), Mated(2)).is("R3 walked_into_mate + Blunders");
    bare.scores(Mating(2), Cp(0)).is("R3 missed_mate + Blunders");
}

#[test]
fn r3_stalemate_on_the_board_or_in_the_reply() {
    stalemates().is("R3 stalemate + Blunders + missed checkmate");
    allows_stalemate().best("").is("R3 stalemate + Blunders");
}

#[test]
fn r3_tells_three_kinds_of_miss_apart() {
    misses_recapture().big().is("R3 missed_recapture + Blunders");
    misses_free_knight().big().is("R3 free_piece + Blunders");
    misses_fork().big().is("R3 missed_tactic + Blunders + missed fork");
}

#[test]
fn r3_puts_a_loss_before_a_miss() {
    misses_fork_and_allows_skewer().big().is("R3 lost_material + Blunders + missed fork");
}

#[test]
fn a_big_drop_is_not_hidden_for_still_winning() {
    let case = takes_knight_instead().winning().rule("big_drop = 10");
    case.is("R3 missed_tactic + Blunders + missed fork");
}

#[test]
fn r4_has_no_blunders_card_but_may_list_the_reply() {
    quiet().big().is(NO_REASON);
    allows_pawn_fork().big().middlegame().is("R4 no_concrete_reason + punished fork");
}

#[test]
fn r4_says_when_a_line_is_missing() {
    quiet().big().best("").is("R4 no_line");
    hangs_knight().big().reply("").is("R4 no_line");
    hangs_knight().big().best("").is("R3 hung_piece + Blunders");
    misses_fork().big().reply("").is("R3 missed_tactic + Blunders + missed fork");
}

#[test]
fn a_short_line_has_its_last_exchange_settled() {
    let lost = |case: Case| case.big().verdict().decision.facts.unwrap().material.lost;
    assert_eq!(lost(hangs_knight().reply("exd4")), Some(3));
    assert_eq!(lost(loses_exchange().reply("Bxd4")), Some(2));
    let trade = Case::new("6k1/5ppp/5n2/6B1/8/8/5PPP/6K1", "h3", "Bxf6", "Ne8 Kf1 Kf8 Ke2");
    trade.big().is("R4 no_line");
}
