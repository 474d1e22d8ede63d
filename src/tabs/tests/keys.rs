//! Every key of the `[tabs]` table has an effect.

use std::collections::BTreeSet;

use super::boards::*;
use super::case::Case;
use crate::chess::Score::{Cp, Mated, Mating};
use crate::chess::Variant;
use crate::judge::Rules;

/// A setting, a case, and what the setting turns its verdict into.
fn changes() -> Vec<(&'static str, Case, &'static str)> {
    const HUNG: &str = "R5 hung_piece + Blunders";
    const NO_REASON: &str = "R5 no_concrete_reason";
    const HIDDEN: &str = "R7 still_winning";
    vec![
        ("rated_only = false", Case { rated: Some(false), ..hangs_knight() }, HUNG),
        ("speeds = ['rapid']", hangs_knight(), "R1 speed"),
        ("standard_only = false", Case { variant: Variant::Chess960, ..hangs_knight() }, HUNG),
        ("skip_unknown = true", Case { speed: None, ..hangs_knight() }, "R1 speed"),
        ("already_lost_cp = 701", hangs_knight().cp(-700, -1100), HUNG),
        ("big_drop = 31", hangs_knight().cp(0, -377), HUNG),
        ("small_drop_cp = 49", hangs_knight().cp(0, -49), HUNG),
        ("enough_points = 3", loses_exchange().middlegame(), NO_REASON),
        ("enough_points_in_endgame = 2", hangs_pawn(), NO_REASON),
        ("endgame_pieces = 5", hangs_pawn_among_six_pieces(), NO_REASON),
        (
            "walked_into_mate_moves = 3",
            quiet().scores(Cp(0), Mated(3)),
            "R3 walked_into_mate + Blunders + punished checkmate",
        ),
        ("missed_mate_moves = 1", quiet().scores(Mating(2), Cp(600)), HIDDEN),
        ("window_plies = 5", misses_later_fork(), "R5 missed_tactic + Blunders + missed deep fork"),
        ("read_on_plies = 11", sacrifice("Qxa8+ Kh7"), HUNG),
        ("saved_share = 0.6", half_saved(), "R5 lost_it_too"),
        (
            "missed_tactic_points = 1",
            misses_pawn_fork(),
            "R5 missed_tactic + Blunders + missed fork",
        ),
        ("still_winning_cp = 301", misses_pawn_fork().winning(), "R8 + missed fork"),
        ("free_piece_points = 4", misses_free_knight().winning(), HIDDEN),
        ("free_piece_margin_points = 4", misses_free_knight().winning(), HIDDEN),
        ("switched_off = ['fork']", misses_pawn_fork(), "R8"),
        ("reply_floor_points = 2", allows_pawn_fork().middlegame(), NO_REASON),
        ("tactic_floor_points = 2", misses_pawn_fork(), "T8"),
        (
            "shown_depth = 4",
            quiet().scores(Mating(4), Cp(0)),
            "R4 no_concrete_reason + missed checkmate",
        ),
        (
            "shallow_mate_moves = 2",
            quiet().scores(Mating(3), Cp(0)),
            "R4 no_concrete_reason + missed deep checkmate",
        ),
    ]
}

#[test]
fn each_key_changes_a_verdict() {
    for (setting, case, changed) in changes() {
        assert_ne!(case.summary(), changed, "{setting}");
        case.rule(setting).is(changed);
    }
}

/// T6 forbids this key to change a verdict: it moves the flag that readers filter by.
#[test]
fn time_trouble_seconds_moves_the_flag() {
    assert!(!Rules::default().tabs.is_time_trouble(25.0));
    assert!(Rules::from_toml("time_trouble_seconds = 30").unwrap().tabs.is_time_trouble(25.0));
}

#[test]
fn no_key_is_left_untried() {
    let table = toml::Table::try_from(Rules::default().tabs).unwrap();
    let keys: BTreeSet<&str> = table.keys().map(String::as_str).collect();
    let tried = changes().into_iter().filter_map(|(setting, ..)| setting.split(' ').next());
    assert_eq!(tried.chain(["time_trouble_seconds"]).collect::<BTreeSet<_>>(), keys);
}
