//! The names of pieces and of material.

use shakmaty::{ByRole, Role};

use crate::judge::proof::{Gains, MaterialWon};
use crate::tactics::Target;

pub(super) fn name(role: Role) -> &'static str {
    match role {
        Role::Pawn => "pawn",
        Role::Knight => "knight",
        Role::Bishop => "bishop",
        Role::Rook => "rook",
        Role::Queen => "queen",
        Role::King => "king",
    }
}

/// Such as "the rook on e1".
pub(super) fn at(piece: &Target) -> String {
    format!("the {} on {}", name(piece.role), piece.square)
}

/// Such as "a rook and two pawns", from the most valuable to the least. It is empty for no gains.
pub(super) fn several(Gains { taken, promoted }: Gains) -> String {
    let roles =
        |pieces: ByRole<usize>| Role::ALL.into_iter().rev().filter(move |&role| pieces[role] > 0);
    let new = roles(promoted).map(|role| match promoted[role] {
        1 => format!("a new {}", name(role)),
        count => format!("{count} new {}s", name(role)),
    });
    list(roles(taken).map(|role| counted(role, taken[role])).chain(new))
}

pub(super) fn counted(role: Role, count: usize) -> String {
    match (count, name(role)) {
        (1, name) if role == Role::Queen => format!("the {name}"),
        (1, name) => format!("a {name}"),
        (2, name) => format!("two {name}s"),
        (3, name) => format!("three {name}s"),
        (count, name) => format!("{count} {name}s"),
    }
}

/// Such as "a rook for a knight".
pub fn material(won: &MaterialWon) -> String {
    let own = format!("{}{}", if won.is_least { "at least " } else { "" }, several(won.own));
    match several(won.given) {
        given if given.is_empty() => own,
        given => format!("{own} for {given}"),
    }
}

/// Such as "a, b and c". Empty items are left out.
pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().filter(|item| !item.is_empty()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{START, line};

    #[test]
    fn material_is_named_with_even_trades_cancelled() {
        for (fen, moves, words, points) in [
            (START, "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6 Nxe5", "a pawn", 1),
            ("4k3/1p6/2n5/1B2b3/8/8/8/4RK2 w - - 0 1", "Bxc6+ bxc6 Rxe5+", "a bishop", 3),
            ("7k/P7/8/8/8/8/8/K7 w - - 0 1", "a8=Q+", "a new queen", 8),
            ("7k/1p6/P7/8/8/8/8/K7 w - - 0 1", "axb7 Kh7 b8=Q", "a pawn and a new queen", 9),
            ("3r3k/P7/8/8/8/8/8/R5K1 w - - 0 1", "a8=Q Rxa8 Rxa8+", "a rook for a pawn", 4),
            ("1r5k/P7/8/8/8/8/8/K7 w - - 0 1", "axb8=R+", "a rook and a new rook", 9),
            ("1qr4k/P7/8/8/8/8/8/K7 w - - 0 1", "axb8=Q Rxb8", "the queen for a pawn", 8),
        ] {
            let won = MaterialWon::by(None, line(fen, moves).moves());
            assert_eq!((material(&won).as_str(), won.points), (words, points));
        }
    }

    #[test]
    fn what_the_move_before_took_counts_against_the_gain() {
        let line = line(START, "e4 e5 Qh5 Nc6 Qxe5+ Nxe5 Bc4 Nxc4");
        let won = MaterialWon::by(Some(line.moves()[4]), &line.moves()[5..]);
        assert_eq!(material(&won), "the queen and a bishop for a pawn");
    }
}
