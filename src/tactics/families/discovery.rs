//! Discovered attack: a man steps aside, and the slider behind it gives check or makes a threat.
//! With check it is a discovered check, or a double check if the moved man gives one too.
//! The actor is the slider. Its target comes first, then any that the moved man wins meanwhile.

use shakmaty::{Bitboard, Position, Role, Square, attacks};

use crate::tactics::vocabulary::{Aim, Outcome, Reading, Step, men, name, sliders, worth};
use crate::tactics::{Kind, Motif, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    for step in reading.set_ups() {
        for slider in sliders(step.board(), reading.mover).without(step.lands) {
            let uncovered = step.attacked_from(slider) & !step.before.board().attacks_from(slider);
            let taken = taken_through(reading, &step, slider);
            for man in men(step.board(), uncovered | taken) {
                if man.role == Role::King || step.threats().by(slider, man.square) > 0 {
                    found.push(discovery(reading, &step, slider, man));
                } else if taken.contains(man.square) {
                    // It takes the reply as well to make this a threat.
                    let (kind, needs_pawn) = (Kind::DiscoveredAttack, man.role == Role::Pawn);
                    let idle = Outcome::NOTHING.motif(kind, step.depth(), slider, vec![man]);
                    found.push(Motif { needs_pawn, ..idle });
                }
            }
        }
    }
}

/// The enemy man, if any, that the slider takes on the next move across a square that `step` clears.
fn taken_through(reading: &Reading, step: &Step, slider: Square) -> Bitboard {
    let cleared = step.before.us() & !step.after.them();
    let next = reading.step(step.index + 2).filter(|next| next.played.from() == Some(slider));
    let taken = next.and_then(|next| next.taken_on());
    let through = taken.filter(|&square| attacks::between(slider, square).intersects(cleared));
    Bitboard::from_iter(through) & step.after.us()
}

fn discovery(reading: &Reading, step: &Step, slider: Square, target: Target) -> Motif {
    let mate = reading.mating_ply().filter(|_| target.role == Role::King);
    let (outcome, others) = match mate {
        Some(ply) => (Outcome::mates(ply), Vec::new()),
        None => spoils(reading, step, slider, target),
    };
    let kind = match target.role {
        Role::King if step.after.checkers().more_than_one() => Kind::DoubleCheck,
        Role::King => Kind::DiscoveredCheck,
        _ => Kind::DiscoveredAttack,
    };
    // Lines open on pawns all the time: in taking back, and in the quiet moves deep in a line.
    let is_routine = || reading.taken_back(step) > 0 || step.index > 0 && !gains_time(step, target);
    let is_idle = target.role == Role::Pawn && is_routine();
    let outcome = if is_idle { Outcome::NOTHING } else { reading.unless_in_passing(step, outcome) };
    let only_pawns = !others.is_empty() && others.iter().all(|man| man.role == Role::Pawn);
    let targets = [target].into_iter().chain(others).collect();
    Motif {
        needs_pawn: target.role == Role::Pawn || only_pawns && target.role == Role::King,
        ..outcome.motif(kind, step.depth(), slider, targets)
    }
}

/// Whether the moved man checks, takes, or threatens something besides the slider's `target`.
fn gains_time(step: &Step, target: Target) -> bool {
    let mut others = step.attacked_from(step.lands).without(target.square).into_iter();
    step.after.is_check()
        || step.played.is_capture()
        || others.any(|man| step.threats().by(step.lands, man) > 0)
}

/// Either the slider takes its target, or the moved man wins something while that is saved.
fn spoils(
    reading: &Reading,
    step: &Step,
    slider: Square,
    target: Target,
) -> (Outcome, Vec<Target>) {
    let mut aims = vec![Aim::take(slider, target.square)];
    let direct = sold_dearly(reading, step, target).unwrap_or_else(|| reading.outcome(step, &aims));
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
    match raid(reading, step) {
        Some((raid, taken)) if is_lesser(&taken) && raid.gain > later.gain => (raid, vec![taken]),
        _ if later.explains() => (later, others),
        _ => (Outcome::NOTHING, Vec::new()),
    }
}

/// The target cannot be saved from a check, so it takes the checker and is taken in turn.
fn sold_dearly(reading: &Reading, step: &Step, target: Target) -> Option<Outcome> {
    let reply = reading.reply(step).filter(|m| m.from() == Some(target.square))?;
    let next = reading.step(step.index + 2).filter(|next| next.lands == step.lands)?;
    if !step.after.is_check() || reply.to() != step.lands {
        return None;
    }
    let role = next.played.capture().filter(|&role| role == target.role)?;
    Some(Outcome::wins(next.ply(), role, reading.secured(&next) - reading.floor(step)))
        .filter(Outcome::explains)
}

/// The moved man takes a guarded man, and the opponent has no time to take back.
fn raid(reading: &Reading, step: &Step) -> Option<(Outcome, Target)> {
    let taken = Target { role: step.played.capture()?, square: step.taken_on()? };
    // The opponent may put a check in first.
    let replies = reading.line.moves()[step.ply()..].iter().take(3);
    let mut while_it_stays = replies.take_while(|m| m.from() != Some(step.lands));
    if step.plain_exchange() > 0 || while_it_stays.any(|m| m.to() == step.lands) {
        return None;
    }
    let outcome = reading.capture_outcome(step, worth(taken.role));
    outcome.explains().then_some((outcome, taken))
}

pub fn phrase(motif: &Motif) -> String {
    match motif.targets.first().map(|man| man.role) {
        Some(Role::King) if motif.kind == Kind::DoubleCheck => "a double check".to_owned(),
        Some(Role::King) => "a discovered check".to_owned(),
        Some(Role::Pawn) => "a discovered attack on a pawn".to_owned(),
        Some(role) => format!("a discovered attack on the {}", name(role)),
        None => "a discovered attack".to_owned(),
    }
}

/// Lichess counts an attack without check only when the slider goes on to take its target.
pub fn themes(reading: &Reading, motif: &Motif, themes: &mut Vec<&'static str>) {
    let Some((step, target)) = reading.set_up(motif).zip(motif.targets.first()) else { return };
    match motif.kind {
        Kind::DoubleCheck => themes.extend(["doubleCheck", "discoveredCheck"]),
        Kind::DiscoveredCheck => themes.extend(["discoveredCheck", "discoveredAttack"]),
        _ if taken_through(reading, &step, motif.actor).contains(target.square) => {
            themes.push("discoveredAttack");
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tactics::testing::{themes, *};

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

    #[test]
    fn a_target_that_takes_the_checker_is_still_won() {
        let fen = "2k1q3/8/6b1/4n3/8/3P4/2P1Q3/2K5 b";
        assert_leads(
            fen,
            "Nxd3+ Qxd3 Bxd3 cxd3",
            "a discovered attack on the queen: e8 > e2, depth 1, wins queen at 3",
        );
    }

    #[test]
    fn a_double_check_leaves_no_time_to_take_back() {
        let fen = "4k3/8/1q6/8/3n4/5N2/6PP/6K1 b";
        assert_leads(fen, "Nxf3+", "a double check: b6 > g1 f3, depth 1, wins knight at 1");
    }

    #[test]
    fn a_pawn_picked_up_in_passing_is_not_the_point() {
        let fen = "7k/8/5n2/4P3/5pp1/5P2/8/5RK1 w";
        assert_idle(Kind::DiscoveredAttack, fen, "fxg4 Kg8 exf6 Kf7 Rxf4 Kg6");
        let fen = "7k/8/3p4/3B4/8/8/8/3R3K w";
        assert_idle(Kind::DiscoveredAttack, fen, "Kh2 Kh7 Bg2 Kg7 Rxd6 Kf7");
        assert_leads(
            fen,
            "Bg2 Kg7 Rxd6 Kf7",
            "a discovered attack on a pawn: d1 > d6, depth 1, wins pawn at 3, needs pawn",
        );
    }

    #[test]
    fn each_kind_has_its_themes() {
        let has = |fen, moves| {
            ["discoveredAttack", "discoveredCheck", "doubleCheck"]
                .map(|theme| themes(fen, moves).contains(&theme))
        };
        assert_eq!(
            has("3q2k1/5ppp/8/8/8/3B4/8/3R3K b", "Qd4 Bxh7+ Kxh7 Rxd4"),
            [true, false, false]
        );
        assert_eq!(has("3q1k2/8/8/4N3/8/8/8/4R2K b", "Ke8 Nc6+ Kf7 Nxd8+"), [true, true, false]);
        assert_eq!(has("4k3/8/1q6/8/3n4/5N2/6PP/7K w", "Kg1 Nxf3+"), [false, true, true]);
    }
}
