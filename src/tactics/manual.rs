//! Every motif is defined in docs/motifs.md, and is found in its example. A move in brackets there
//! is the opponent's last.

use std::collections::HashSet;

use strum::IntoEnumIterator;

use super::families::mate_patterns::PATTERNS;
use super::testing::{SETTING, motifs};
use super::{Kind, Setting, find};
use crate::chess::testing::{line, line_from};

const PAGE: &str = include_str!("../../docs/motifs.md");
const MOTIFS: &str = include_str!("../../tests/fixtures/motifs.tsv");
pub const MATES: &str = include_str!("../../tests/fixtures/mates.tsv");

/// The rows of a file of tab-separated values, without its header.
pub fn rows<const N: usize>(file: &'static str) -> Vec<[&'static str; N]> {
    file.lines().skip(1).map(|row| Vec::from_iter(row.split('\t')).try_into().unwrap()).collect()
}

#[test]
fn every_motif_and_named_mate_is_in_the_manual() {
    assert!(Kind::iter().all(|kind| PAGE.contains(&format!("| `{kind}` "))));
    assert!(PATTERNS.iter().all(|pattern| PAGE.contains(&format!("`{}`", pattern.name))));
}

#[test]
fn every_motif_explains_its_example() {
    let mut kinds = HashSet::new();
    for [name, fen, moves, squares, ply] in rows(MOTIFS) {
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
    let rows = rows(MATES);
    assert_eq!(rows.len(), PATTERNS.len());
    for (pattern, [name, _, fen, mate]) in PATTERNS.iter().zip(rows) {
        assert_eq!((name, motifs(fen, mate)[0].pattern), (pattern.name, Some(pattern.name)));
    }
}
