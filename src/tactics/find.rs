//! Runs every family over a line, and ranks what they find.

use std::cmp::Reverse;

use super::family::FAMILIES;
use super::vocabulary::Reading;
use super::{Kind, Motif, Setting};
use crate::chess::Line;

/// Every motif named for the side to move at the line's start. The one to lead with comes first:
/// a mate, then those that explain the line, the shallow before the deep, the greater gain first.
pub fn find(line: &Line, setting: Setting) -> Vec<Motif> {
    let reading = Reading::new(line, setting);
    let mut found = Vec::new();
    for family in FAMILIES {
        (family.find)(&reading, &mut found);
    }
    found.sort_by_key(|m| {
        (m.kind != Kind::Checkmate, !m.explains_line(), m.depth, Reverse(m.gain), m.kind)
    });
    // A pattern that lasts is seen on several moves. Its best sighting stays.
    for i in (1..found.len()).rev() {
        if found[..i].iter().any(|better| is_same(better, &found[i])) {
            found.remove(i);
        }
    }
    found
}

fn is_same(a: &Motif, b: &Motif) -> bool {
    (a.kind, a.actor, a.depth, a.targets.first()) == (b.kind, b.actor, b.depth, b.targets.first())
}
