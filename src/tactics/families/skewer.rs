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

pub fn themes(_reading: &Reading, _motif: &Motif, _themes: &mut Vec<&'static str>) {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tactics::testing::*;

    #[test]
    fn the_rear_man_is_won() {
        let fen = "8/8/8/3k3q/8/8/8/R5K1 w";
        assert_leads(
            fen,
            "Ra5+ Ke4 Rxh5",
            "a skewer of king and queen: a5 > d5 h5, depth 1, wins queen at 3",
        );
        assert_leads(fen, "Ra5+", "a skewer of king and queen: a5 > d5 h5, depth 1, open");
        let fen = "r5k1/8/8/3q4/8/8/4B1P1/7K w";
        assert_leads(
            fen,
            "Bf3 Qd6 Bxa8 Kg7",
            "a skewer of queen and rook: f3 > d5 a8, depth 1, wins rook at 3",
        );
        let fen = "8/8/8/3k3p/8/8/8/R5K1 w";
        assert_leads(
            fen,
            "Ra5+ Ke4 Rxh5",
            "a skewer of king and pawn: a5 > d5 h5, depth 1, wins pawn at 3, needs pawn",
        );
    }

    #[test]
    fn a_king_that_steps_over_to_guard_parries_it() {
        let fen = "8/8/8/4k1r1/8/8/8/R6K w";
        assert_idle(Kind::Skewer, fen, "Ra5+");
        assert_idle(Kind::Skewer, fen, "Ra5+ Kf4 Rxg5 Kxg5");
    }

    #[test]
    fn a_guarded_rear_man_or_a_cheaper_front_man_makes_no_skewer() {
        let fen = "8/8/6p1/3k3n/8/8/8/R5K1 w";
        assert_absent(Kind::Skewer, fen, "Ra5+ Ke4");
        let fen = "7k/8/8/3n3q/8/8/8/R5K1 w";
        assert_absent(Kind::Skewer, fen, "Ra5 Qg6+");
    }
}
