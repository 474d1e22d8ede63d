//! Positions on either side of each of Lichess's conventions.

use super::mates::add_themes;
use super::tag_puzzle;
use crate::chess::Line;
use crate::chess::testing::{line, uci};
use crate::tactics::Setting;
use crate::tactics::manual::{MATES, rows};
use crate::tactics::vocabulary::Reading;

/// A position, the opponent's error with the solution, and themes. One with `-` must be absent.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str)] = &[
    // Attraction needs the queen to be taken.
    ("2r3k1/3q1ppp/8/3N4/8/7P/5PP1/2Q3K1 b", "g6 Qxc8+ Qxc8 Ne7+ Kf8 Nxc8", "attraction"),
    ("2r3k1/3q1ppp/8/3N4/8/7P/5PP1/2Q3K1 b", "g6 Qxc8+ Qxc8 Nb6 Qc7 g3", "-attraction"),
    // A clearance may be quiet, but may not drive the king into the next check.
    ("r6k/6pp/8/8/R4N2/8/8/6K1 b", "Rg8 Ng6+ hxg6 Rh4#", "clearance"),
    ("3k4/8/8/8/8/8/4P3/4KB2 b", "Ke8 e4 Ke7 Bc4", "clearance"),
    ("7k/p5pp/8/4N3/8/8/8/4R1K1 b", "a6 Nf7+ Kg8 Re8+", "-clearance"),
    // A defender is captured without check.
    ("6k1/5ppp/5n2/3b2B1/8/8/5PPP/3R2K1 b", "h6 Bxf6 gxf6 Rxd5", "capturingDefender"),
    ("8/4kppp/5n2/3b2B1/8/8/5PPP/3R2K1 b", "h6 Bxf6+ gxf6 Rxd5", "-capturingDefender"),
    // A sacrifice deflects, and an even trade does not.
    ("3qk3/pp3ppp/8/8/2B5/8/PP3PPP/3Q2K1 b", "a6 Bxf7+ Kxf7 Qxd8", "deflection"),
    ("6k1/3q2pp/4b3/1n6/8/7B/5PPP/1R4K1 b", "h6 Bxe6+ Qxe6 Rxb5", "-deflection"),
    // Each kind of discovery has its own themes.
    ("3q2k1/5ppp/8/8/8/3B4/8/3R3K b", "Qd4 Bxh7+ Kxh7 Rxd4", "discoveredAttack -discoveredCheck -doubleCheck"),
    ("3q1k2/8/8/4N3/8/8/8/4R2K b", "Ke8 Nc6+ Kf7 Nxd8+", "discoveredAttack discoveredCheck -doubleCheck"),
    ("4k3/8/1q6/8/3n4/5N2/6PP/7K w", "Kg1 Nxf3+", "-discoveredAttack discoveredCheck doubleCheck"),
    // A king does not fork.
    ("r4k2/8/8/3N4/8/8/8/6K1 b", "Ke8 Nc7+ Kd7 Nxa8", "fork"),
    ("1k6/8/8/2n1n3/8/4K3/8/7R b", "Ka8 Kd4 Ne6+ Kxe5", "-fork"),
    // A hanging piece has no guard.
    ("4k3/8/5n2/8/8/8/8/3RK3 b", "Nd5 Rxd5", "hangingPiece"),
    ("3qk3/8/4p3/8/4P3/8/8/4K3 b", "Qd5 exd5", "-hangingPiece"),
    // An intermezzo comes before the recapture.
    ("1b1r2k1/5p1p/6p1/8/8/8/1Q3PPP/3R1RK1 b", "Rxd1 Qxb8+ Kg7 Rxd1", "intermezzo"),
    ("3r2k1/1b3p1p/6p1/8/8/8/1Q3PPP/3R1RK1 b", "Rxd1 Rxd1 Kf8 Qxb7", "-intermezzo"),
    // Only a pin to the king counts.
    ("4k3/8/8/7q/8/8/5K2/R7 b", "Qe5 Re1 Qxe1+ Kxe1", "pin"),
    ("3q3k/6p1/5n2/6B1/4P3/8/8/6K1 b", "Kg8 e5 Qe8 exf6", "-pin"),
    // Only a lesser piece has both themes of promotion.
    ("7k/P4ppp/8/8/8/8/8/4K3 b", "Kg8 a8=Q#", "promotion -underPromotion"),
    ("6k1/2q1P3/8/8/8/8/P7/4K3 b", "Kg7 e8=N+ Kf7 Nxc7", "promotion underPromotion"),
    // A skewer wins the rear piece, and does not trade it.
    ("8/8/3k4/7q/8/8/8/R5K1 b", "Kd5 Ra5+ Ke4 Rxh5", "skewer"),
    ("8/8/4k3/6r1/8/8/8/R6K b", "Ke5 Ra5+ Kf4 Rxg5", "-skewer"),
    // A trapped piece is captured.
    ("2k5/B1p5/1p6/8/8/8/5PPP/6K1 w", "Kf1 Kb7 Ke2 Kxa7", "trappedPiece"),
    ("2k5/B1p5/1p6/8/8/8/5PPP/6K1 w", "Kf1 Kb7", "-trappedPiece"),
    // These two have no conditions.
    ("3r3k/8/8/1N2P3/8/8/3n4/3R2K1 b", "Kg8 Nd6 Kg7 Rxd2", "interference"),
    ("2Rr2k1/3r1ppp/8/8/8/8/5PPP/3R2K1 b", "h6 Rxd8+ Rxd8 Rxd8+", "xRayAttack"),
    // A card calls this a back-rank mate.
    ("7k/5p1p/6pB/8/8/8/8/K2R4 b", "Kg8 Rd8#", "pillsburysMate -backRankMate"),
];

fn themes(fen: &str, moves: &str) -> Vec<&'static str> {
    let whole = line(fen, moves);
    let solution = Line::legal_prefix(whole.position(1).clone(), &uci(&whole)[1..]);
    tag_puzzle(whole.moves()[0], &solution).themes
}

#[test]
fn each_theme_is_given_only_where_lichess_gives_it() {
    for (fen, moves, expected) in CASES {
        let found = themes(fen, moves);
        for theme in expected.split(' ') {
            let is_given = found.contains(&theme.trim_start_matches('-'));
            assert_eq!(is_given, !theme.starts_with('-'), "{theme} in {moves}: {found:?}");
        }
    }
}

#[test]
fn a_plain_mate_has_only_its_length() {
    assert_eq!(themes("3k4/R7/8/8/8/8/8/K6R b", "Ke8 Rh8#"), ["mate", "mateIn1"]);
}

#[test]
fn the_manuals_example_of_each_named_mate_has_that_theme() {
    for [name, _, fen, mate] in rows(MATES) {
        let mut found = Vec::new();
        add_themes(&Reading::new(&line(fen, mate), Setting::default()), &mut found);
        let is_named = |theme: &&str| theme.to_lowercase().starts_with(&name.replace('_', ""));
        assert!(found.iter().any(is_named), "{name}: {found:?}");
    }
}
