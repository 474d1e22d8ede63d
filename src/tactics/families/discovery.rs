//! Discovered attack: a piece steps aside, and the slider behind it gives check or makes a threat.
//! With check it is a discovered check, or a double check if the moved piece gives one too.
//! The actor is the slider. Its target comes first, then any that the moved piece wins meanwhile.

use shakmaty::{Bitboard, Position, Role, Square, attacks};

use crate::tactics::vocabulary::{
    LineStep, MotifOutcome, Reading, Threat, pieces_on, sliders, value,
};
use crate::tactics::{Kind, Motif, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    for step in reading.setup_moves() {
        for slider in sliders(step.board(), reading.mover).without(step.lands) {
            let uncovered = step.attacked_from(slider) & !step.before.board().attacks_from(slider);
            let taken = taken_through(reading, &step, slider);
            for piece in pieces_on(step.board(), uncovered | taken) {
                if piece.role == Role::King || step.threats().by(slider, piece.square) > 0 {
                    found.push(discovery(reading, &step, slider, piece));
                } else if taken.contains(piece.square) {
                    // The slider does capture this piece, but only because of the opponent's reply.
                    let (kind, needs_pawn) = (Kind::DiscoveredAttack, piece.role == Role::Pawn);
                    let motif =
                        MotifOutcome::NOTHING.motif(kind, step.depth(), slider, vec![piece]);
                    found.push(Motif { needs_pawn, ..motif });
                }
            }
        }
    }
}

/// The enemy piece, if any, that the slider takes on the next move across a square that `step`
/// clears.
pub fn taken_through(reading: &Reading, step: &LineStep, slider: Square) -> Bitboard {
    let cleared = step.before.us() & !step.after.them();
    let next = reading.step(step.index + 2).filter(|next| next.played.from() == Some(slider));
    let taken = next.and_then(|next| next.taken_on());
    let through = taken.filter(|&square| attacks::between(slider, square).intersects(cleared));
    Bitboard::from_iter(through) & step.after.us()
}

fn discovery(reading: &Reading, step: &LineStep, slider: Square, target: Target) -> Motif {
    let mate = reading.mating_ply().filter(|_| target.role == Role::King);
    let (outcome, others) = match mate {
        Some(ply) => (MotifOutcome::mates(ply), Vec::new()),
        None => discovery_outcome(reading, step, slider, target),
    };
    let kind = match target.role {
        Role::King if step.after.checkers().more_than_one() => Kind::DoubleCheck,
        Role::King => Kind::DiscoveredCheck,
        _ => Kind::DiscoveredAttack,
    };
    // Attacks on pawns are uncovered all the time, by recaptures and by quiet moves deep in a line.
    let is_routine =
        || reading.taken_back(step) > 0 || step.index > 0 && !gains_tempo(step, target);
    let is_incidental = target.role == Role::Pawn && is_routine();
    let outcome = if is_incidental {
        MotifOutcome::NOTHING
    } else {
        reading.unless_in_passing(step, outcome)
    };
    let only_pawns = !others.is_empty() && others.iter().all(|piece| piece.role == Role::Pawn);
    let targets = [target].into_iter().chain(others).collect();
    Motif {
        needs_pawn: target.role == Role::Pawn || only_pawns && target.role == Role::King,
        ..outcome.motif(kind, step.depth(), slider, targets)
    }
}

/// Whether the moved piece checks, takes, or threatens something besides the slider's `target`.
fn gains_tempo(step: &LineStep, target: Target) -> bool {
    let mut others = step.attacked_from(step.lands).without(target.square).into_iter();
    step.after.is_check()
        || step.played.is_capture()
        || others.any(|piece| step.threats().by(step.lands, piece) > 0)
}

/// What the discovery wins. Either the slider captures its target, or the moved piece wins
/// something while the opponent saves that target. In the second case its victims are returned too.
fn discovery_outcome(
    reading: &Reading,
    step: &LineStep,
    slider: Square,
    target: Target,
) -> (MotifOutcome, Vec<Target>) {
    let mut threats = vec![Threat::by_attacker(slider, target.square)];
    let direct = target_takes_checker(reading, step, target)
        .unwrap_or_else(|| reading.outcome(step, &threats));
    // A check by the moved piece alone is what the opponent has to answer, not the slider's threat.
    if direct.explains() || step.after.is_check() && target.role != Role::King {
        return (direct, Vec::new());
    }
    let is_lesser = |piece: &Target| value(piece.role) <= value(target.role) && *piece != target;
    let exchange = step.threats();
    let others: Vec<Target> = pieces_on(step.board(), step.attacked_from(step.lands))
        .filter(|piece| is_lesser(piece) && exchange.by(step.lands, piece.square) > 0)
        .collect();
    threats.extend(others.iter().map(|piece| Threat::by_attacker(step.lands, piece.square)));
    let later = if others.is_empty() { direct } else { reading.outcome(step, &threats) };
    match unanswered_capture(reading, step) {
        Some((capture, taken)) if is_lesser(&taken) && capture.gain > later.gain => {
            (capture, vec![taken])
        }
        _ if later.explains() => (later, others),
        _ => (MotifOutcome::NOTHING, Vec::new()),
    }
}

/// The case in which the moved piece gives check, and the slider's target captures it and is
/// recaptured.
fn target_takes_checker(
    reading: &Reading,
    step: &LineStep,
    target: Target,
) -> Option<MotifOutcome> {
    let reply = reading.reply(step).filter(|m| m.from() == Some(target.square))?;
    let next = reading.step(step.index + 2).filter(|next| next.lands == step.lands)?;
    if !step.after.is_check() || reply.to() != step.lands {
        return None;
    }
    let role = next.played.capture().filter(|&role| role == target.role)?;
    Some(MotifOutcome::wins(next.ply(), role, reading.secured_gain(&next) - reading.baseline(step)))
        .filter(MotifOutcome::explains)
}

/// The case in which the moved piece captures a guarded piece, and the opponent has no time to
/// recapture.
fn unanswered_capture(reading: &Reading, step: &LineStep) -> Option<(MotifOutcome, Target)> {
    let taken = Target { role: step.played.capture()?, square: step.taken_on()? };
    // Three plies are read, since the opponent may give a check before recapturing.
    let replies = reading.line.moves()[step.ply()..].iter().take(3);
    let mut while_it_stays = replies.take_while(|m| m.from() != Some(step.lands));
    if step.plain_exchange() > 0 || while_it_stays.any(|m| m.to() == step.lands) {
        return None;
    }
    let outcome = reading.capture_outcome(step, value(taken.role));
    outcome.explains().then_some((outcome, taken))
}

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
            "discovered_attack: d1 > d4, depth 1, wins queen at 3",
        );
        assert_leads(fen, "Bxh7+", "discovered_attack: d1 > d4, depth 1, open");
    }

    #[test]
    fn the_moved_piece_wins_behind_a_check() {
        let fen = "3qk3/8/8/4N3/8/8/8/4R2K w";
        assert_leads(
            fen,
            "Nc6+ Kf7 Nxd8+",
            "discovered_check: e1 > e8 d8, depth 1, wins queen at 3",
        );
        let fen = "4k3/p7/1n6/8/8/4B3/8/4R2K w";
        assert_leads(
            fen,
            "Bxb6+ Kd7 Bf2 Kc6",
            "discovered_check: e1 > e8 b6, depth 1, wins knight at 1",
        );
    }

    #[test]
    fn a_target_that_walks_away_is_not_won() {
        let fen = "6k1/5ppp/8/8/3q4/3B4/8/3R3K w";
        assert_explains_nothing(Kind::DiscoveredAttack, fen, "Be2 Qe5 Bf3 g6");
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
            "discovered_attack: e8 > e2, depth 1, wins queen at 3",
        );
    }

    #[test]
    fn a_double_check_leaves_no_time_to_take_back() {
        let fen = "4k3/8/1q6/8/3n4/5N2/6PP/6K1 b";
        assert_leads(fen, "Nxf3+", "double_check: b6 > g1 f3, depth 1, wins knight at 1");
    }

    #[test]
    fn a_pawn_picked_up_in_passing_is_not_the_point() {
        let fen = "7k/8/5n2/4P3/5pp1/5P2/8/5RK1 w";
        assert_explains_nothing(Kind::DiscoveredAttack, fen, "fxg4 Kg8 exf6 Kf7 Rxf4 Kg6");
        let fen = "7k/8/3p4/3B4/8/8/8/3R3K w";
        assert_explains_nothing(Kind::DiscoveredAttack, fen, "Kh2 Kh7 Bg2 Kg7 Rxd6 Kf7");
        assert_leads(
            fen,
            "Bg2 Kg7 Rxd6 Kf7",
            "discovered_attack: d1 > d6, depth 1, wins pawn at 3, needs pawn",
        );
    }
}
