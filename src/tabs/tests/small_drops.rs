//! R5-R8.

use super::boards::*;
use super::case::Case;
use crate::chess::Score::{Cp, Mated, Mating};

const HUNG: &str = "R5 hung_piece + Blunders";
const NO_REASON: &str = "R5 no_concrete_reason";
const MISSED_FORK: &str = "R5 missed_tactic + Blunders + missed fork";
const HIDDEN: &str = "R7 still_winning";

#[test]
fn r5_shows_nothing_without_a_reason() {
    quiet().is(NO_REASON);
}

#[test]
fn r5_loss_must_be_enough() {
    loses_exchange().middlegame().is(HUNG);
    hangs_pawn().middlegame().is(NO_REASON);
    hangs_pawn().is("R5 lost_material + Blunders");
}

#[test]
fn r5_best_move_must_save_half() {
    half_saved().is(HUNG);
    half_saved().rule("saved_share = 0.51").is("R5 lost_it_too");
    loses_exchange().best("Kh1 Bxf2 g3 Bxg3").is("R5 lost_it_too");
}

#[test]
fn r5_loss_is_shown_to_a_player_who_still_wins() {
    hangs_knight().winning().is(HUNG);
}

#[test]
fn r5_keeps_the_card_without_a_best_line_but_not_without_a_reply_line() {
    hangs_knight().best("").is(HUNG);
    hangs_knight().reply("").is(NO_REASON);
    hangs_knight().reply("").next("exd4").is(NO_REASON);
}

#[test]
fn r5_reads_on_through_twelve_plies_of_checks_and_captures() {
    sacrifice("Qxa8+ Kh7").is(NO_REASON);
    sacrifice("Qe8+ Kh7 Qxa8 Kg6").is(HUNG);
}

#[test]
fn r5_stops_reading_at_a_quiet_move() {
    sacrifice("").reply("exd4 h3 h6 Qe8+ Kh7 Qxa8 Kg6").is(NO_REASON);
    sacrifice("").reply("exd4 h3 h6 Qe4 Kf8 Qxa8+ Ke7").is(HUNG);
}

#[test]
fn r5_walked_into_mate_in_two_or_fewer() {
    const CARD: &str = "R5 walked_into_mate + Blunders + punished checkmate";
    allows_mate().is(CARD);
    quiet().scores(Cp(-600), Mated(2)).is(CARD);
    quiet().scores(Cp(-600), Mated(3)).is("R5 no_concrete_reason + punished checkmate");
}

#[test]
fn r5_missed_tactic_must_win_two_points() {
    misses_fork().is(MISSED_FORK);
    takes_knight_instead().is(MISSED_FORK);
    takes_knight_instead().rule("missed_tactic_points = 3").is("R8 + missed fork");
}

#[test]
fn r5_free_piece_or_recapture_is_no_tactic() {
    misses_free_knight().is(NO_REASON);
    misses_recapture().is(NO_REASON);
}

#[test]
fn r5_motif_that_wins_nothing_does_not_make_a_recapture_a_tactic() {
    // Rxe3 takes back, and happens to pin a guarded knight.
    let board = "4k3/4n2p/8/2b5/8/4B3/7P/1K2R3";
    let case = Case::new(board, "h3", "Rxe3 Kf7 Kc2 Ng6", "Bb6 Kc2 Kf7 Kd3");
    let case = Case { previous: "Bxe3", ..case };
    let facts = case.verdict().decision.facts.unwrap();
    assert!(!facts.best_motifs.is_empty() && facts.material.missed == Some(3));
    case.is(NO_REASON);
}

#[test]
fn r6_missed_mate_in_two_or_fewer_however_good_the_position() {
    const CARD: &str = "R6 missed_mate + Blunders + missed checkmate";
    misses_mate().is(CARD);
    quiet().scores(Mating(2), Cp(2000)).is(CARD);
    quiet().scores(Mating(3), Cp(2000)).is(HIDDEN);
}

#[test]
fn r6_spares_a_slower_mate() {
    misses_mate().scores(Mating(1), Mating(12)).is("-");
}

#[test]
fn r6_needs_no_motif() {
    quiet().scores(Mating(2), Cp(600)).best("").reply("").is("R6 missed_mate + Blunders");
}

#[test]
fn r6_comes_after_a_loss_that_the_best_move_halves() {
    let mating = |case: Case| case.scores(Mating(2), Cp(600));
    mating(half_saved()).is("R5 hung_piece + Blunders + missed checkmate");
    mating(loses_exchange().best("Kh1 Bxf2 g3 Bxg3"))
        .is("R6 missed_mate + Blunders + missed checkmate");
}

#[test]
fn r7_starts_at_three_pawns() {
    takes_knight_instead().cp(600, 299).is(MISSED_FORK);
    takes_knight_instead().cp(600, 300).is(HIDDEN);
    misses_pawn_fork().cp(600, 299).is("R8 + missed fork");
    misses_pawn_fork().cp(600, 300).is(HIDDEN);
}

#[test]
fn r7_free_piece_goes_to_one_tab() {
    misses_free_knight().winning().is("R7 free_piece + Blunders");
    misses_fork().winning().is("R7 free_piece + missed fork");
}

#[test]
fn r7_free_piece_is_three_points_and_three_more_than_the_move() {
    misses_free_knight().winning().played("gxh3").reply("Nc6 Kf1 Kf6 Ke2").is(HIDDEN);
    let board = "8/5pk1/1p4p1/r7/8/8/3B1PPP/6K1";
    let exchange = Case::new(board, "h3", "Bxa5 bxa5 Kf1 Kf6", "Ra8 Kf1 Kf6 Ke2");
    let exchange = exchange.winning().rule("free_piece_margin_points = 2");
    exchange.is(HIDDEN);
    exchange.rule("free_piece_points = 2").is("R7 free_piece + Blunders");
}

#[test]
fn r7_free_piece_is_hidden_when_the_move_starts_a_trade() {
    let case = Case { board: "8/5pk1/5np1/n5B1/8/2N2P2/6PP/R5K1", ..misses_free_knight() };
    let case = case.best("Rxa5 Ne8 Kf1 Kf8").reply("Nc6 Ke2 Ne8 Ke3").winning();
    case.is("R7 free_piece + Blunders");
    case.clone().played("Bxf6+").reply("Kxf6 Kf1 Nc6 Ke2").is(HIDDEN);
    case.played("Ne4").reply("Nxe4 fxe4 Nc6 Kf2").is(HIDDEN);
}

#[test]
fn r7_hides_the_reply_too() {
    let case = allows_pawn_fork().middlegame();
    case.clone().winning().is("R5 no_concrete_reason + punished fork");
    case.best("hxg3 Kd7 Kd2 Ke6").winning().is(HIDDEN);
}

#[test]
fn r7_hides_a_missed_tactic_when_r5_gave_the_card() {
    let case = misses_fork_and_allows_skewer().rule("free_piece_points = 6");
    case.is("R5 lost_material + Blunders + missed fork");
    case.winning().is("R5 lost_material + Blunders + punished skewer");
}

#[test]
fn r8_one_pawn_is_for_the_tactics_tab_in_any_phase() {
    misses_pawn_fork().is("R8 + missed fork");
    misses_pawn_fork().middlegame().is("R8 + missed fork");
}
