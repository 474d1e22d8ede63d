//! The positions of docs/motifs.md show what the page says that they show.

use std::collections::HashSet;

use strum::IntoEnumIterator;

use super::families::mate_patterns::PATTERNS;
use super::testing::{SETTING, motifs};
use super::{Kind, Setting, find};
use crate::chess::testing::{line, line_from};

const PAGE: &str = include_str!("../../docs/motifs.md");

/// The cells of the table under `heading`, without their backticks.
pub fn table<const N: usize>(heading: &str) -> Vec<[&'static str; N]> {
    let lines = PAGE.split_once(heading).unwrap().1.lines();
    let rows = lines.skip_while(|l| !l.starts_with('|')).take_while(|l| l.starts_with('|'));
    let cells = |row: &'static str| -> Vec<&str> {
        row.trim_matches('|').split('|').map(|cell| cell.trim_matches([' ', '`', '*'])).collect()
    };
    rows.skip(2).map(|row| cells(row).try_into().unwrap()).collect()
}

#[test]
fn every_motif_has_a_definition() {
    let defined: HashSet<Kind> =
        table::<4>("## Definitions").iter().map(|row| row[0].parse().unwrap()).collect();
    assert_eq!(defined, Kind::iter().collect());
}

#[test]
fn every_motif_explains_its_example() {
    let mut kinds = HashSet::new();
    for [name, fen, moves, squares, ply] in table("## Examples") {
        let (before, moves) = moves.split_once(") ").unwrap_or(("", moves));
        let lead_in = line(fen, before.trim_start_matches('('));
        let setting = Setting { previous: lead_in.moves().last().copied(), ..SETTING };
        let found = find(&line_from(lead_in.end().clone(), moves), setting);
        let motif = found.iter().find(|m| m.kind.to_string() == name).expect(name);
        assert_eq!(
            format!("{} → {}", motif.actor, motif.target_squares().join(" ")).trim(),
            squares
        );
        assert_eq!((motif.depth, motif.pays_at()), (1, ply.parse().ok()));
        assert!(kinds.insert(motif.kind), "{name}");
    }
    assert_eq!(kinds, Kind::iter().collect());
}

#[test]
fn every_named_mate_has_its_example() {
    let rows = table("## Named mates");
    assert_eq!(rows.len(), PATTERNS.len());
    for (pattern, [name, _, fen, mate]) in PATTERNS.iter().zip(rows) {
        assert_eq!((name, motifs(fen, mate)[0].pattern), (pattern.name, Some(pattern.name)));
    }
}
