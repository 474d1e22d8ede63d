//! Runs every family over a line, and ranks what they find.

use std::cmp::Reverse;

use super::families::*;
use super::vocabulary::Reading;
use super::{Kind, Motif, Payoff, Setting};
use crate::chess::{Line, points};

const FAMILIES: &[fn(&Reading, &mut Vec<Motif>)] = &[
    attraction::find,
    clearance::find,
    defender::find,
    deflection::find,
    discovery::find,
    fork::find,
    hanging::find,
    in_between::find,
    interference::find,
    mate::find,
    pin::find,
    promotion::find,
    skewer::find,
    trapped::find,
    x_ray::find,
    // Last, since it reads what the others have found.
    labels::find,
];

/// Every motif of the side to move at the line's start, in the order in which a card would name
/// them: a mate first, then those that explain the line, by depth and then by gain.
pub fn find(line: &Line, setting: Setting) -> Vec<Motif> {
    find_in(&Reading::new(line, setting), Vec::new())
}

/// Like [`find`], with the motifs that the caller has `found` by itself ranked among the others.
pub fn find_in(reading: &Reading, mut found: Vec<Motif>) -> Vec<Motif> {
    for family in FAMILIES {
        family(reading, &mut found);
    }
    discount_minor_gains(&mut found);
    found.sort_by_key(|m| {
        (m.kind != Kind::Checkmate, !m.explains_line(), m.depth, Reverse(m.gain), m.kind)
    });
    // A pattern that stays on the board is found on several moves. Only the best ranked is kept.
    for i in (1..found.len()).rev() {
        if found[..i].iter().any(|better| is_same(better, &found[i])) {
            found.remove(i);
        }
    }
    found
}

/// Marks the motifs whose prize is too small to explain the line. When the line starts by capturing
/// a hanging piece, that is any prize worth a third of it or less, such as a pawn after a knight.
/// When the line mates, it is a pawn.
fn discount_minor_gains(found: &mut [Motif]) {
    let free = found.iter().find(|m| m.kind == Kind::HangingPiece).map_or(0, |m| m.gain);
    let mates = found.iter().any(|m| m.kind == Kind::Checkmate);
    let prize = |motif: &Motif| match motif.payoff {
        Payoff::Wins { role, .. } => Some(points(role)),
        Payoff::Open => motif.targets.iter().map(|piece| points(piece.role)).max(),
        Payoff::Mates { .. } | Payoff::Nothing => None,
    };
    let is_minor = |m: &&mut Motif| {
        m.kind != Kind::HangingPiece
            && prize(m).is_some_and(|prize| 3 * prize <= free || mates && prize == 1)
    };
    for minor in found.iter_mut().filter(is_minor) {
        (minor.payoff, minor.gain) = (Payoff::Nothing, 0);
    }
}

fn is_same(a: &Motif, b: &Motif) -> bool {
    (a.kind, a.actor, a.depth, a.targets.first()) == (b.kind, b.actor, b.depth, b.targets.first())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::line;
    use crate::tactics::testing::{SETTING, assert_explains_nothing, motifs};

    fn explaining(fen: &str, moves: &str) -> Vec<Kind> {
        motifs(fen, moves).iter().filter(|m| m.explains_line()).map(|m| m.kind).collect()
    }

    #[test]
    fn a_pawn_after_a_free_piece_explains_nothing() {
        assert_explains_nothing(
            Kind::Fork,
            "3qk3/6p1/4b3/6N1/8/8/8/4QK2 w",
            "Nxe6 Qe7 Nxg7+ Kd7 Nf5 Qf6",
        );
    }

    #[test]
    fn a_motif_is_not_credited_with_what_another_has_won() {
        let fen = "r2q1k2/p6p/1p1p2p1/n2Q4/3N4/3n4/PB3PPP/1K6 w";
        let kinds = explaining(fen, "Ne6+ Ke7 Nxd8 Rxd8 Qxd3 Re8");
        assert_eq!(kinds, [Kind::Fork, Kind::DiscoveredAttack]);
    }

    #[test]
    fn a_queen_that_cannot_run_is_lost_to_the_pin_and_not_to_the_fork() {
        let kinds = explaining("r6N/3k4/8/4Q3/8/8/8/4K3 b", "Re8 Qxe8+ Kxe8 Ng6 Kf7");
        assert_eq!(kinds.first(), Some(&Kind::Pin));
    }

    #[test]
    fn an_uncovered_piece_with_no_way_out_is_lost_to_the_trap() {
        let kinds = explaining("3qk3/7p/4bp2/8/4p2N/8/6PP/6K1 b", "f5 Nxf5 Bxf5 Kf2");
        assert_eq!(kinds, [Kind::TrappedPiece]);
        let kinds = explaining("3qk3/7p/4bp2/8/4p2N/8/6PP/6K1 b", "f5 Kf1 Qxh4 Kg1");
        assert_eq!(kinds, [Kind::TrappedPiece, Kind::DiscoveredAttack]);
    }

    #[test]
    fn a_pawn_is_not_the_point_of_a_line_that_mates() {
        let check = line("3qk3/8/8/4P3/8/8/8/4K3 b", "Qa5+");
        let forks = |mate_in| {
            let found = find(&check, Setting { mate_in, ..SETTING });
            found.iter().any(|m| m.kind == Kind::Fork && m.explains_line())
        };
        assert_eq!([forks(None), forks(Some(8))], [true, false]);
    }

    #[test]
    fn a_piece_that_loses_its_guard_is_not_lost_to_the_trap() {
        let fen = "1n3rk1/q4pbp/P1p1p1p1/NrPpP3/1p1P4/3Q1P2/4N1PP/RR4K1 w";
        assert_eq!(explaining(fen, "Nxc6 Nxc6 Qxb5 Rc8")[0], Kind::RemovingTheDefender);
    }
}
