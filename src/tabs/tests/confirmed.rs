//! Which cards are confirmed.

use super::boards::*;
use super::case::Case;
use crate::chess::Score::{Cp, Mated};

/// For each of the move's cards, the Blunders card first.
fn confirmed(case: Case) -> Vec<bool> {
    case.verdict().cards.iter().map(|card| card.confirmed).collect()
}

/// A check picks the knight off, although another answer to it would have kept the knight.
fn leaves_knight() -> Case {
    Case::new("r3k3/7p/8/8/8/8/1N5P/4K3", "h3", "Kd2 Kd7 Nd3 Kd6", "Ra1+ Nd1 Rxd1+ Kf2 h5")
}

#[test]
fn forced_material_needs_a_drop_of_one_pawn() {
    assert_eq!(confirmed(hangs_knight().cp(0, -100)), [true]);
    assert_eq!(confirmed(hangs_knight().cp(0, -99)), [false]);
    assert_eq!(confirmed(hangs_knight().cp(0, -99).rule("forced_drop_cp = 99")), [true]);
    assert_eq!(confirmed(misses_fork()), [true, true]);
    assert_eq!(confirmed(allows_fork()), [true, true]);
}

#[test]
fn material_that_could_be_kept_needs_a_drop_of_three() {
    assert_eq!(confirmed(leaves_knight().cp(0, -299)), [false]);
    assert_eq!(confirmed(leaves_knight().cp(0, -300)), [true]);
    assert_eq!(confirmed(leaves_knight().cp(0, -299).rule("clear_drop_cp = 299")), [true]);
}

#[test]
fn a_great_fall_confirms_only_tested_material_that_fits_it() {
    let case = leaves_knight().cp(0, -300);
    assert_eq!(confirmed(Case { has_fair_lines: false, ..case.clone() }), [false]);
    assert_eq!(confirmed(case.clone().rule("cp_per_point = 100")), [true]);
    assert_eq!(confirmed(case.rule("cp_per_point = 101")), [false]);
}

#[test]
fn a_mate_needs_no_material() {
    assert_eq!(confirmed(quiet().scores(Cp(0), Mated(2))), [true, true]);
}

#[test]
fn nothing_is_confirmed_on_the_edge_of_r2() {
    assert_eq!(confirmed(hangs_knight().cp(-649, -1100)), [true]);
    assert_eq!(confirmed(hangs_knight().cp(-650, -1100)), [false]);
    assert_eq!(confirmed(hangs_knight().cp(-650, -1100).rule("lost_margin_cp = 0")), [true]);
}
