//! Fork: the moved man threatens two or more at once. Targets run from dearest to cheapest.

use std::cmp::Reverse;

use shakmaty::Role;

use crate::tactics::vocabulary::{Aim, Outcome, Reading, Step, list, men};
use crate::tactics::{Kind, Motif, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    found.extend(reading.set_ups().filter_map(|step| fork(reading, &step)));
}

fn fork(reading: &Reading, step: &Step) -> Option<Motif> {
    let attacked = step.attacked_from(step.lands);
    if !attacked.more_than_one() {
        return None;
    }
    let threats = step.threats();
    let mut targets: Vec<Target> = men(step.board(), attacked)
        .filter(|man| man.role == Role::King || threats.by(step.lands, man.square) > 0)
        .collect();
    if targets.len() < 2 {
        return None;
    }
    targets.sort_by_key(|man| Reverse(man.role));
    let pieces = targets.iter().filter(|man| man.role != Role::Pawn).count();

    // Beside two pieces, pawns are mentioned only when the fork wins nothing without them.
    let of_pieces = (pieces >= 2).then(|| outcome(reading, step, &targets[..pieces]));
    let outcome = match of_pieces {
        Some(outcome) if outcome.explains() || pieces == targets.len() => {
            targets.truncate(pieces);
            outcome
        }
        _ => outcome(reading, step, &targets),
    };
    if pieces >= 2 && !outcome.explains() {
        targets.truncate(pieces);
    }
    (outcome.explains() || step.is_safe(step.lands)).then(|| Motif {
        needs_pawn: pieces < 2,
        ..outcome.motif(Kind::Fork, step.depth(), step.lands, targets)
    })
}

/// A man falls to a fork because another had to be saved, and nobody gives a piece to save a pawn.
fn outcome(reading: &Reading, step: &Step, targets: &[Target]) -> Outcome {
    let pieces = targets.iter().filter(|man| man.role != Role::Pawn).count();
    let aims: Vec<Aim> = (targets.iter())
        .filter(|man| man.role == Role::Pawn || man.role != Role::King && pieces >= 2)
        .map(|man| Aim::take(step.lands, man.square))
        .collect();
    reading.outcome(step, &aims)
}

pub fn phrase(motif: &Motif) -> String {
    format!("a fork of {}", list(&motif.targets))
}
