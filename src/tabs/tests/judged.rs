//! R1, R2, and what makes a drop.

use strum::IntoEnumIterator;

use super::boards::*;
use super::case::Case;
use crate::chess::Score::{Cp, Mated, Mating};
use crate::chess::{Speed, Variant};
use crate::marks::Mark;

const CARD: &str = "R5 hung_piece + Blunders";

#[test]
fn r1_leaves_out_casual_games_but_still_marks_them() {
    hangs_knight().is(CARD);
    let casual = Case { rated: Some(false), ..hangs_knight().big() };
    casual.is("R1 casual");
    assert_eq!(casual.verdict().mark, Some(Mark::Blunder));
}

#[test]
fn r1_takes_three_speeds() {
    for speed in Speed::iter() {
        let judged = matches!(speed, Speed::Blitz | Speed::Rapid | Speed::Classical);
        Case { speed: Some(speed), ..hangs_knight() }.is(if judged { CARD } else { "R1 speed" });
    }
}

#[test]
fn r1_leaves_out_chess960() {
    Case { variant: Variant::Chess960, ..hangs_knight() }.is("R1 variant");
}

#[test]
fn r1_judges_a_game_that_does_not_say_unless_told_to_skip_it() {
    let unrated = Case { rated: None, ..hangs_knight() };
    let untimed = Case { speed: None, ..hangs_knight() };
    unrated.is(CARD);
    untimed.is(CARD);
    unrated.rule("skip_unknown = true").is("R1 casual");
    untimed.rule("skip_unknown = true").is("R1 speed");
    hangs_knight().rule("skip_unknown = true").is(CARD);
}

#[test]
fn r1_needs_both_evals() {
    Case { before: None, ..hangs_knight() }.is("R1 no_eval");
    Case { after: None, ..hangs_knight() }.is("R1 no_eval");
}

#[test]
fn r2_starts_at_seven_pawns_down() {
    hangs_knight().cp(-699, -1100).is(CARD);
    hangs_knight().cp(-700, -1100).is("R2");
    allows_fork().cp(-700, -1100).is("R2");
}

#[test]
fn r2_covers_any_forced_mate() {
    allows_mate().scores(Mated(30), Mated(1)).is("R2");
}

#[test]
fn a_small_drop_starts_at_half_a_pawn() {
    hangs_knight().cp(0, -49).is("-");
    hangs_knight().cp(0, -50).is(CARD);
    misses_fork().cp(0, -49).is("-");
}

#[test]
fn half_a_pawn_counts_beyond_ten_pawns() {
    hangs_knight().cp(1500, 1451).is("-");
    hangs_knight().cp(1500, 1450).is(CARD);
}

#[test]
fn a_big_drop_starts_at_thirty_points() {
    hangs_knight().cp(0, -376).is(CARD);
    hangs_knight().cp(0, -377).is("R3 hung_piece + Blunders");
}

#[test]
fn the_blunder_mark_and_the_blunders_tab_are_independent() {
    let marked = quiet().cp(0, -200).verdict();
    assert_eq!((marked.mark, marked.cards.len()), (Some(Mark::Blunder), 0));
    let carded = hangs_knight().cp(0, -50).verdict();
    assert_eq!((carded.mark, carded.cards.len()), (Some(Mark::Good), 1));
}

#[test]
fn the_engines_move_has_no_rule() {
    hangs_knight().big().best("Nd4 exd4 Kf1 Kf8").is("-");
}

#[test]
fn the_only_move_has_no_rule() {
    Case::new("6k1/8/8/8/8/8/6P1/r6K", "Kh2", "", "").big().is("-");
    Case::new("6k1/8/8/8/8/8/8/r6K", "Kh2", "", "").big().is("R4 no_line");
}

#[test]
fn a_mating_move_has_no_rule() {
    misses_mate().played("Ra8#").best("").reply("").scores(Mating(1), Cp(0)).is("-");
}
