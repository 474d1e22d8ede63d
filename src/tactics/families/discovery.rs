//! Discovered attack: a man steps aside, and the slider behind it gives check or makes a threat.
//! The actor is the slider. Its target comes first, then any that the moved man wins meanwhile.

use shakmaty::{Position, Role, Square};

use crate::tactics::vocabulary::{Aim, Outcome, Reading, Step, men, name, sliders, worth};
use crate::tactics::{Kind, Motif, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    for step in reading.set_ups() {
        for slider in sliders(step.board(), reading.mover).without(step.lands) {
            let uncovered = step.attacked_from(slider) & !step.before.board().attacks_from(slider);
            let threatened = men(step.board(), uncovered)
                .filter(|man| man.role == Role::King || step.threats().by(slider, man.square) > 0);
            found.extend(threatened.map(|target| discovery(reading, &step, slider, target)));
        }
    }
}

fn discovery(reading: &Reading, step: &Step, slider: Square, target: Target) -> Motif {
    let mate = reading.mating_ply().filter(|_| target.role == Role::King);
    let (outcome, others) = match mate {
        Some(ply) => (Outcome::mates(ply), Vec::new()),
        None => spoils(reading, step, slider, target),
    };
    let only_pawns = !others.is_empty() && others.iter().all(|man| man.role == Role::Pawn);
    let targets = [target].into_iter().chain(others).collect();
    Motif {
        needs_pawn: target.role == Role::Pawn || only_pawns && target.role == Role::King,
        ..outcome.motif(Kind::DiscoveredAttack, step.depth(), slider, targets)
    }
}

/// Either the slider takes its target, or the moved man wins something while that is saved.
fn spoils(
    reading: &Reading,
    step: &Step,
    slider: Square,
    target: Target,
) -> (Outcome, Vec<Target>) {
    let mut aims = vec![Aim::take(slider, target.square)];
    let direct = reading.outcome(step, &aims);
    // A check by the moved man alone is what the opponent has to answer, not the slider's threat.
    if direct.explains() || step.after.is_check() && target.role != Role::King {
        return (direct, Vec::new());
    }
    let is_lesser = |man: &Target| worth(man.role) <= worth(target.role) && *man != target;
    let threats = step.threats();
    let others: Vec<Target> = men(step.board(), step.attacked_from(step.lands))
        .filter(|man| is_lesser(man) && threats.by(step.lands, man.square) > 0)
        .collect();
    aims.extend(others.iter().map(|man| Aim::take(step.lands, man.square)));
    let later = if others.is_empty() { direct } else { reading.outcome(step, &aims) };
    if later.explains() {
        return (later, others);
    }
    let raid = raid(reading, step).filter(|(_, taken)| is_lesser(taken));
    raid.map_or((Outcome::NOTHING, Vec::new()), |(outcome, taken)| (outcome, vec![taken]))
}

/// The moved man takes a guarded man, and the opponent has no time to take back.
fn raid(reading: &Reading, step: &Step) -> Option<(Outcome, Target)> {
    let taken = Target { role: step.played.capture()?, square: step.taken_on()? };
    if step.plain_exchange() > 0 || reading.reply(step).is_some_and(|m| m.to() == step.lands) {
        return None;
    }
    let outcome = reading.capture_outcome(step, worth(taken.role));
    outcome.explains().then_some((outcome, taken))
}

pub fn phrase(motif: &Motif) -> String {
    match motif.targets.first().map(|man| man.role) {
        Some(Role::King) => "a discovered check".to_owned(),
        Some(Role::Pawn) => "a discovered attack on a pawn".to_owned(),
        Some(role) => format!("a discovered attack on the {}", name(role)),
        None => "a discovered attack".to_owned(),
    }
}

pub fn themes(_reading: &Reading, _motif: &Motif, _themes: &mut Vec<&'static str>) {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tactics::testing::*;

    #[test]
    fn the_slider_takes_its_target() {
        let fen = "6k1/5ppp/8/8/3q4/3B4/8/3R3K w";
        assert_leads(
            fen,
            "Bxh7+ Kxh7 Rxd4",
            "a discovered attack on the queen: d1 > d4, depth 1, wins queen at 3",
        );
        assert_leads(fen, "Bxh7+", "a discovered attack on the queen: d1 > d4, depth 1, open");
    }

    #[test]
    fn the_moved_man_wins_behind_a_check() {
        let fen = "3qk3/8/8/4N3/8/8/8/4R2K w";
        assert_leads(
            fen,
            "Nc6+ Kf7 Nxd8+",
            "a discovered check: e1 > e8 d8, depth 1, wins queen at 3",
        );
        let fen = "4k3/p7/1n6/8/8/4B3/8/4R2K w";
        assert_leads(
            fen,
            "Bxb6+ Kd7 Bf2 Kc6",
            "a discovered check: e1 > e8 b6, depth 1, wins knight at 1",
        );
    }

    #[test]
    fn a_target_that_walks_away_is_not_won() {
        let fen = "6k1/5ppp/8/8/3q4/3B4/8/3R3K w";
        assert_idle(Kind::DiscoveredAttack, fen, "Be2 Qe5 Bf3 g6");
    }

    #[test]
    fn opening_a_line_on_a_guarded_pawn_is_no_attack() {
        let fen = "6k1/8/4p3/3p4/8/3B4/8/3R3K w";
        assert_absent(Kind::DiscoveredAttack, fen, "Be2 Kf7");
    }
}
