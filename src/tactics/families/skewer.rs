//! Skewer: the moved slider drives a man off its line, to take one behind it that is no dearer.
//! The targets are the front man, then the rear one.

use shakmaty::Role;

use crate::tactics::vocabulary::{Aim, Lineup, Reading, Step, lineups, list, sliders, worth};
use crate::tactics::{Kind, Motif};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    for step in reading.set_ups() {
        let moved = sliders(step.board(), reading.mover) & step.lands;
        let all = lineups(step.board(), moved, !reading.mover);
        found.extend(all.filter_map(|lineup| skewer(reading, &step, lineup)));
    }
}

fn skewer(reading: &Reading, step: &Step, Lineup { slider, front, rear }: Lineup) -> Option<Motif> {
    if front.role == Role::Pawn || worth(front.role) < worth(rear.role) {
        return None;
    }
    let threats = step.threats();
    let must_move = front.role == Role::King || threats.by(slider, front.square) > 0;
    if !must_move || threats.without(front.square).by(slider, rear.square) == 0 {
        return None;
    }
    let aims = [Aim::take(slider, rear.square), Aim::take(slider, front.square)];
    // A front man that is taken although it was dearer had some other reason not to move.
    let either = reading.step(step.index + 2).is_none() || worth(front.role) == worth(rear.role);
    let outcome = reading.outcome(step, if either { &aims } else { &aims[..1] });
    (outcome.explains() || step.is_safe(slider)).then(|| Motif {
        needs_pawn: rear.role == Role::Pawn,
        ..outcome.motif(Kind::Skewer, step.depth(), slider, vec![front, rear])
    })
}

pub fn phrase(motif: &Motif) -> String {
    format!("a skewer of {}", list(&motif.targets))
}
