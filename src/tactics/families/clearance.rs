//! Clearance: a piece gets out of the way, and a bishop, rook or queen then moves to or across the
//! square that it left. A capture across that square is a discovered attack instead. The actor is
//! that slider, on the square that it comes from. The targets are the king and the pieces that it
//! threatens on arrival.

use std::cmp::Reverse;

use shakmaty::{Position, Role, attacks};

use crate::tactics::vocabulary::{LineStep, MotifOutcome, Reading, Threat, pieces_on};
use crate::tactics::{Kind, Motif, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    // Every developing move opens some line, so only a move that must be answered counts.
    let with_tempo = |step| clearance(reading, &step).filter(|_| step.is_forcing());
    found.extend(reading.setup_moves().filter_map(with_tempo));
}

pub fn clearance(reading: &Reading, step: &LineStep) -> Option<Motif> {
    let (vacated, next) = (step.played.from()?, reading.step(step.index + 2)?);
    let slider = next.played.from().filter(|&from| from != step.lands)?;
    let way = attacks::between(slider, next.lands).with(next.lands);
    if !way.contains(vacated)
        || !next.board().sliders().contains(next.lands)
        || next.played.is_castle()
        || next.played.is_capture()
    {
        return None;
    }
    let is_target = |piece: &Target| {
        piece.role == Role::King || next.threats().by(next.lands, piece.square) > 0
    };
    let mut targets: Vec<Target> =
        pieces_on(next.board(), next.attacked_from(next.lands) & !next.board().pawns())
            .filter(is_target)
            .collect();
    targets.sort_by_key(|piece| Reverse(piece.role));
    let outcome = outcome(reading, step, &next, &targets);
    Some(outcome.motif(Kind::Clearance, step.depth(), slider, targets))
}

/// The clearance explains the line only if the piece is sacrificed, since that shows that opening
/// the line was the purpose of the move.
fn outcome(
    reading: &Reading,
    step: &LineStep,
    next: &LineStep,
    targets: &[Target],
) -> MotifOutcome {
    let is_taken = reading.reply(step).is_some_and(|reply| reply.to() == step.lands);
    if !is_taken || step.exchange() >= 0 {
        return MotifOutcome::NOTHING;
    }
    if let Some(ply) = reading.mating_ply() {
        return if next.after.is_check() {
            MotifOutcome::mates(ply)
        } else {
            MotifOutcome::NOTHING
        };
    }
    let pieces = targets.iter().filter(|piece| piece.role != Role::King);
    let threats: Vec<Threat> =
        pieces.map(|piece| Threat::by_attacker(next.lands, piece.square)).collect();
    reading.outcome(next, &threats)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tactics::testing::*;

    const MATE: &str = "6rk/6pp/8/8/R4N2/8/8/6K1 w";

    fn clearances(fen: &str, moves: &str) -> Vec<String> {
        motifs(fen, moves).iter().filter(|m| m.kind == Kind::Clearance).map(describe).collect()
    }

    #[test]
    fn a_piece_is_given_up_to_open_a_line() {
        assert_eq!(
            clearances("3Q4/5pk1/5Np1/8/5r2/8/6K1/8 w", "Nh5+ gxh5 Qg5+ Kf8 Qxf4"),
            ["clearance: d8 > g7 f4, depth 1, wins rook at 5"]
        );
        assert_eq!(clearances(MATE, "Ng6+ hxg6 Rh4#"), ["clearance: a4 > h8, depth 1, mates at 3"]);
    }

    #[test]
    fn a_move_that_costs_nothing_does_not_explain() {
        assert_explains_nothing(Kind::Clearance, "7k/6pp/8/4N3/8/8/8/4R1K1 w", "Nf7+ Kg8 Re7");
    }

    #[test]
    fn quiet_development_and_a_capture_along_the_line_are_not_named() {
        assert_absent(Kind::Clearance, "4k3/8/8/8/8/8/4P3/4KB2 w", "e4 Ke7 Bc4");
        assert_absent(Kind::Clearance, "7k/4r1pp/8/4N3/8/8/8/4R1K1 w", "Ng6+ hxg6 Rxe7");
    }
}
