//! The names of pieces, for the cards' sentences.

use shakmaty::Role;

use crate::tactics::Target;

pub fn name(role: Role) -> &'static str {
    match role {
        Role::Pawn => "pawn",
        Role::Knight => "knight",
        Role::Bishop => "bishop",
        Role::Rook => "rook",
        Role::Queen => "queen",
        Role::King => "king",
    }
}

/// The pieces from the most valuable to the least: `king and rook`, `king, queen and two pawns`.
pub fn list(pieces: &[Target]) -> String {
    const SEVERAL: [&str; 7] = ["two", "three", "four", "five", "six", "seven", "eight"];
    let group = |role: Role| match pieces.iter().filter(|piece| piece.role == role).count() {
        0 => None,
        1 => Some(name(role).to_owned()),
        n => Some(format!("{} {}s", SEVERAL.get(n - 2).unwrap_or(&"many"), name(role))),
    };
    let groups: Vec<String> = Role::ALL.into_iter().rev().filter_map(group).collect();
    match groups.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => groups.concat(),
    }
}
