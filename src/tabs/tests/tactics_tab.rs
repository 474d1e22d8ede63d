//! T1-T8.

use super::boards::*;
use super::case::Case;
use crate::chess::Score::{Cp, Mated, Mating};
use crate::judge::{Rules, Tab};
use crate::tactics::{Kind, Motif};

const NO_REASON: &str = "R5 no_concrete_reason";
const MISSED_FORK: &str = "R5 missed_tactic + Blunders + missed fork";
const FORK_OFF: &str = "switched_off = ['fork']";

#[test]
fn t1_reads_the_best_move_and_the_reply() {
    let forks = |case: Case| {
        let facts = case.verdict().decision.facts.unwrap();
        let has_fork = |motifs: Vec<Motif>| motifs.iter().any(|motif| motif.kind == Kind::Fork);
        [facts.best_motifs, facts.reply_motifs].map(has_fork)
    };
    assert_eq!(forks(misses_fork()), [true, false]);
    assert_eq!(forks(allows_fork()), [false, true]);
}

#[test]
fn t1_lists_no_motif_whose_targets_escape() {
    misses_fork().best("Nc7+ Kd7 Nb5 Kc6").is("T8");
}

#[test]
fn t1_keeps_a_deeper_tactic_out_of_the_default_view() {
    let case = misses_later_fork().rule("window_plies = 6");
    case.is("R5 missed_tactic + Blunders + missed deep fork");
    case.rule("shown_depth = 2").is(MISSED_FORK);
}

#[test]
fn t1_shows_a_mate_in_three_or_fewer() {
    quiet().scores(Mating(3), Cp(0)).is("R4 no_concrete_reason + missed checkmate");
    quiet().scores(Mating(4), Cp(0)).is("R4 no_concrete_reason + missed deep checkmate");
    quiet().scores(Cp(0), Mated(4)).is("R4 no_concrete_reason + punished deep checkmate");
}

#[test]
fn t2_never_lists_a_hanging_man() {
    misses_free_knight().big().is("R3 free_piece + Blunders");
    hangs_knight().big().is("R3 hung_piece + Blunders");
    hangs_pawn().is("R5 lost_material + Blunders");
    misses_free_knight().best("gxh3 Nc6 Kf1 Kf6").is("R8");
}

#[test]
fn t2_lists_no_pawn_that_one_capture_wins() {
    // The piece on d5 is guarded only by a pinned knight.
    let takes = |board| Case::new(board, "h3", "Bxd5 Kf8 Bb3 Ng6", "Kf8 Kd2 Ng6 Kd3");
    takes("4k3/4n2p/8/3p4/8/1B6/7P/2K1R3").is("R8");
    takes("4k3/4n2p/8/3n4/8/1B6/7P/2K1R3").is("R5 missed_tactic + Blunders + missed pin");
}

#[test]
fn t2_keeps_a_fork_or_a_discovered_attack_on_a_pawn() {
    misses_pawn_fork().is("R8 + missed fork");
    Case::new("6k1/p7/7p/8/N7/8/7P/R1K5", "h3", "Nc3 Kf8 Rxa7 Ke8", "Kf7 Kd2 Ke6 Kd3")
        .is("R8 + missed discovered_attack");
}

#[test]
fn t3_switches_six_labels_off() {
    use Kind::*;
    let six = [CounterThreat, Windmill, Bombarding, Promotion, PreparatoryMove, FavorableExchange];
    assert_eq!(Rules::default().tabs.switched_off, six);
}

#[test]
fn t3_lists_no_label_that_is_switched_off() {
    misses_fork().big().rule(FORK_OFF).is("R3 missed_tactic + Blunders");
    allows_fork().rule(FORK_OFF).is("R5 lost_material + Blunders");
    misses_fork().rule("switched_off = ['pin']").is(MISSED_FORK);
    misses_fork().rule(FORK_OFF).is("R5 missed_tactic + Blunders");
}

#[test]
fn t4_drops_a_tactic_that_the_played_move_has_on_the_same_squares() {
    let case = Case { board: "r3k3/7p/8/1N1N4/8/8/7P/2K5", ..misses_fork() };
    let case = case.best("Ndc7+ Kd7 Nxa8 Kc6");
    case.clone().played("Nbc7+").reply("Kd7 Kd2 Rb8 h3").is("R5 missed_tactic + Blunders");
    case.played("Nf6+").reply("Kf7 Nxh7 Kg7 Ng5").is(MISSED_FORK);
}

#[test]
fn t5_lists_the_reply_only_when_nothing_was_missed() {
    let both = misses_fork_and_allows_skewer();
    both.is("R5 lost_material + Blunders + missed fork");
    both.best("Kb2 Kd7 Kb3 Kd6").is("R5 lost_material + Blunders + punished skewer");
}

#[test]
fn t5_puts_the_reply_before_a_deep_miss() {
    let case = misses_fork_and_allows_skewer().scores(Mating(4), Cp(0)).best("Kb2 Kd7 Kb3 Kd6");
    case.is("R3 lost_material + Blunders + punished skewer");
}

#[test]
fn t5_reply_must_win_a_pawn() {
    let case = allows_pawn_fork().middlegame();
    case.is("R5 no_concrete_reason + punished fork");
    case.reply("Nc2+ Kd2 Nxa3 hxg3").is(NO_REASON);
}

#[test]
fn t5_mate_is_above_any_floor() {
    allows_mate()
        .rule("reply_floor_points = 99")
        .is("R5 walked_into_mate + Blunders + punished checkmate");
}

#[test]
fn t5_is_silent_when_a_switched_off_label_leads_on_the_best_move() {
    let case = misses_fork_and_allows_skewer().rule(FORK_OFF);
    case.is("R5 lost_material + Blunders");
    // The label is still named here, but it explains nothing.
    case.best("Nc7+ Kd7 Nb5 Kc6").is("R5 lost_material + Blunders + punished skewer");
}

#[test]
fn t5_exception_does_not_hide_a_mate() {
    Case::new("r3k3/7p/8/3N4/8/8/5PPP/6K1", "Nb6", "Nc7+ Kd7 Nxa8 Kc6", "Ra1#")
        .scores(Cp(0), Mated(1))
        .rule(FORK_OFF)
        .is("R3 walked_into_mate + Blunders + punished checkmate");
}

#[test]
fn t5_short_or_missing_line_removes_nothing() {
    const LISTED: &str = "R5 no_concrete_reason + punished fork";
    allows_fork().reply("Nc2+").is(LISTED);
    allows_fork().reply("").next("Nc2+").is(LISTED);
    allows_fork().reply("").next("Kd7").is(NO_REASON);
    allows_fork().reply("").is(NO_REASON);
}

#[test]
fn t5_reply_is_the_engines_whatever_the_opponent_played() {
    for (next, was_played) in [("Nc2+", true), ("Kd7", false)] {
        let case = allows_fork().next(next);
        case.is("R5 lost_material + Blunders + punished fork");
        assert_eq!(case.verdict().decision.facts.unwrap().reply_played, was_played);
    }
}

#[test]
fn t6_time_trouble_is_under_twenty_seconds_and_changes_no_card() {
    for (clock_ms, in_trouble) in [(2_000, true), (21_900, true), (22_000, false)] {
        let case = Case { clock_ms: Some(clock_ms), ..misses_fork() };
        case.is(MISSED_FORK);
        let left = case.verdict().seconds_left.unwrap();
        assert_eq!(Rules::default().tabs.is_time_trouble(left), in_trouble, "{clock_ms}");
    }
}

#[test]
fn t7_a_pawn_target_is_listed_and_flagged_for_the_filter() {
    let needs_pawn = |case: Case| {
        let card = case.verdict().cards.into_iter().find(|card| card.tab == Tab::Tactics);
        card.unwrap().motif.unwrap().needs_pawn
    };
    assert!(needs_pawn(misses_pawn_fork()) && needs_pawn(allows_pawn_fork()));
    assert!(!needs_pawn(misses_fork()) && !needs_pawn(allows_fork()));
}

#[test]
fn t8_counts_net_of_what_the_played_move_wins() {
    takes_rook_instead().is("T8");
    takes_rook_instead().big().is("R4 no_concrete_reason");
    takes_knight_instead().is(MISSED_FORK);
    misses_pawn_fork().is("R8 + missed fork");
}

#[test]
fn t8_reads_the_best_line_for_two_moves_only() {
    misses_later_fork().is("T8");
}

#[test]
fn t8_avoiding_a_loss_is_no_gain_and_the_reply_still_shows() {
    let case = misses_fork_and_allows_skewer().best("h4 h5 Nc7+ Kd7 Nxa8 Kc6");
    assert_eq!(case.verdict().decision.facts.unwrap().material.missed, Some(0));
    case.is("R5 lost_material + Blunders + punished skewer");
}

#[test]
fn t8_mate_is_above_any_floor() {
    misses_mate()
        .rule("tactic_floor_points = 99")
        .is("R6 missed_mate + Blunders + missed checkmate");
}

#[test]
fn t8_short_line_removes_nothing() {
    misses_fork().best("Nc7+").is("T8 + missed fork");
    takes_rook_instead().best("Nc7+ Kd7 Nxa8").is("T8 + missed fork");
    misses_fork().best("").is(NO_REASON);
}

#[test]
fn the_rules_file_switches_on_each_of_the_six_labels() {
    for (label, board, best) in [
        ("counter_threat", "6k1/5ppp/2q5/4p3/PP1B4/8/5PPP/3R2K1", "b5 exd4 bxc6 Kf8"),
        ("windmill", "r6k/1pb2pR1/5B2/8/8/8/8/6K1", "Rxf7+ Kg8 Rg7+ Kh8 Rxc7+ Kg8 Rxb7 Ra6"),
        (
            "bombarding",
            "r1b2rk1/pppn1ppp/3qp3/3p4/3P4/3B1N2/PPP2PPP/R1BQ2K1",
            "Bxh7+ Kxh7 Ng5+ Kg8 Nxf7 Nf6 Nxd6 cxd6",
        ),
        ("promotion", "8/P6k/8/8/8/8/8/6K1", "a8=Q Kg6 Qb7 Kf6"),
        ("preparatory_move", "r3k3/7p/8/8/8/2N5/7P/6K1", "Nd5 h6 Nc7+ Kd7 Nxa8 Kc8 h3 h5"),
        ("favorable_exchange", "5rk1/8/6N1/8/8/8/P7/6K1", "Nxf8 Kxf8 a4 Ke7"),
    ] {
        let case = Case::new(board, "Kh1", best, "").rule("window_plies = 8");
        assert!(!case.summary().ends_with(label), "{label}");
        let summary = case.rule("switched_off = []").summary();
        assert!(summary.ends_with(&format!("missed {label}")), "{label}: {summary}");
    }
}
