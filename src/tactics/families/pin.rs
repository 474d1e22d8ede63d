//! Pin: a man cannot leave a slider's line without exposing its king or a dearer piece.
//! The targets are the pinned man, the one behind it and, where the pinned man fails to guard a
//! third that is taken, that one. A piece that is held by the check it would let in is the only target.

use shakmaty::{Color, Move, Position, Role, Square, attacks};

use crate::tactics::vocabulary::{
    Aim, Exchange, Lineup, Outcome, Reading, Step, lineups, men, name, sliders, worth,
};
use crate::tactics::{Kind, Motif, Target};

/// The farthest from the king that a check is worth a piece to prevent.
const BREAK_IN: u32 = 2;

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    for step in reading.set_ups() {
        let board = step.board();
        let all = lineups(board, sliders(board, reading.mover), !reading.mover);
        found.extend(all.filter(|l| binds(&step, l)).filter_map(|l| pin(reading, &step, &l)));
        pins_against_check(reading, &step, found);
    }
}

/// Whether the rear man is the king, or is dearer and would be lost if the front man left.
fn binds(step: &Step, &Lineup { slider, front, rear }: &Lineup) -> bool {
    worth(rear.role) > worth(front.role)
        && (rear.role == Role::King
            || step.threats().without(front.square).by(slider, rear.square) > 0)
}

/// The pin, if `step` makes it or gains by it.
fn pin(reading: &Reading, step: &Step, pin: &Lineup) -> Option<Motif> {
    let (outcome, third) = if allows_mate(reading, step, pin) {
        (Outcome::mates(step.ply()), None)
    } else if let Some((outcome, third)) = takes_what_it_guards(reading, step, pin) {
        (outcome, third)
    } else {
        (wins_pinned_man(reading, step, pin), None)
    };
    let outcome = reading.unless_in_passing(step, outcome);
    let is_new = || !pin.stands_on(step.before.board(), reading.mover);
    // A pawn stands before a piece on nearly every board.
    let is_notable = || pin.front.role != Role::Pawn && is_new() && step.is_safe(pin.slider);
    (outcome.explains() || is_notable() || bites(step, pin)).then(|| {
        let targets: Vec<Target> = [pin.front, pin.rear].into_iter().chain(third).collect();
        Motif {
            needs_pawn: targets.iter().any(|man| man.role == Role::Pawn),
            ..outcome.motif(Kind::Pin, depth(reading, step, pin), pin.slider, targets)
        }
    })
}

/// Whether a pin to the king makes itself felt after `step`: the pinned man cannot take a man that
/// it otherwise would, or cannot run from one that threatens it along the pin.
fn bites(step: &Step, pin: &Lineup) -> bool {
    if pin.rear.role != Role::King {
        return false;
    }
    let (board, front, mover) = (step.board(), pin.front, step.before.turn());
    let exchange = Exchange::on(board);
    let is_prize = |man: Target, taker: Role, owner: Color| {
        worth(man.role) > worth(taker) || exchange.attackers(owner, man.square).is_empty()
    };
    let spares = men(board, board.attacks_from(front.square) & step.after.them())
        .any(|man| !pin.runs_through(man.square) && is_prize(man, front.role, mover));
    let mut hunters = men(board, exchange.attackers(mover, front.square));
    let is_hunted = hunters.any(|man| {
        pin.runs_through(man.square) && man.role != front.role && is_prize(front, man.role, !mover)
    });
    spares || is_hunted && exits(step, pin.slider, front).next().is_some()
}

/// The move that made the pin. For a pin older than the line, the move that uses it.
fn depth(reading: &Reading, step: &Step, pin: &Lineup) -> u32 {
    let stands = |plies| pin.stands_on(reading.line.position(plies).board(), reading.mover);
    let made = (0..=step.index).rev().find(|&plies| !stands(plies));
    made.and_then(|index| reading.step(index)).map_or(step.depth(), |made| made.depth())
}

/// `step` mates, and only the pin keeps the pinned man from taking the checker or blocking.
fn allows_mate(reading: &Reading, step: &Step, pin: &Lineup) -> bool {
    if !reading.ends_in_mate() || step.ply() != reading.line.len() || pin.rear.role != Role::King {
        return false;
    }
    step.after.checkers().single_square().is_some_and(|checker| {
        let reach = step.board().attacks_from(pin.front.square);
        let blocks = reach.intersects(attacks::between(checker, pin.rear.square));
        checker != pin.slider && (reach.contains(checker) || blocks && pin.front.role != Role::Pawn)
    })
}

/// `step` takes a man that would be safe if the pinned man could take back. If it does take back,
/// the rear man is the prize, and the man first taken is no target.
fn takes_what_it_guards(
    reading: &Reading,
    step: &Step,
    pin: &Lineup,
) -> Option<(Outcome, Option<Target>)> {
    let taken = Target { role: step.played.capture()?, square: step.taken_on()? };
    let guards = step.board().attacks_from(pin.front.square).contains(step.lands);
    if !guards || pin.runs_through(step.lands) || step.plain_exchange() > 0 {
        return None;
    }
    let takes_back = reading
        .reply(step)
        .is_some_and(|reply| reply.from() == Some(pin.front.square) && reply.to() == step.lands);
    let is_retaken = reading.reply(step).is_some_and(|reply| reply.to() == step.lands);
    let goes_on = reading.step(step.index + 2).is_none_or(|next| next.lands == step.lands);
    if is_retaken && !takes_back && !goes_on {
        return None;
    }
    let outcome = if takes_back {
        reading.outcome(step, &[Aim::take(pin.slider, pin.rear.square)])
    } else {
        let exchange = Exchange::on(step.before.board()).at_face_value().holding(pin.front.square);
        reading.capture_outcome(step, exchange.of_move(reading.mover, step.played))
    };
    outcome.explains().then_some((outcome, (!takes_back).then_some(taken)))
}

/// `step` threatens the pinned man, which would run if it could. The pin is not the point after a
/// check, when the move uncovers the threat, or when a pawn shields less than the queen. Nor is it
/// when the move has no eye on it, and only escapes a check or leaves a pawn under attack.
fn wins_pinned_man(reading: &Reading, step: &Step, pin: &Lineup) -> Outcome {
    let front = pin.front.square;
    let is_uncovered = step.lands != pin.slider
        && !step.before.board().attacks_from(pin.slider).contains(front)
        && step.threats().by(pin.slider, front) > 0;
    let is_bystander = !step.attacked_from(step.lands).contains(front)
        && (pin.front.role == Role::Pawn || step.before.is_check());
    if step.after.is_check()
        || is_uncovered
        || is_bystander
        || pin.front.role == Role::Pawn && pin.rear.role < Role::Queen
        || !could_run(step, pin.slider, pin.front)
        || step.threats().best(reading.mover, front) == 0
    {
        return Outcome::NOTHING;
    }
    let aims = [Aim::hold(pin.slider, front), Aim::take(pin.slider, pin.rear.square)];
    reading.outcome(step, if pin.rear.role == Role::King { &aims[..1] } else { &aims })
}

/// The moved slider attacks a piece that is given up although it could run, because the slider
/// would then break in behind it with a safe check at close quarters.
fn pins_against_check(reading: &Reading, step: &Step, found: &mut Vec<Motif>) -> Option<()> {
    let (board, slider) = (step.board(), step.lands);
    let next = reading.step(step.index + 2).filter(|_| !step.after.is_check())?;
    let front =
        men(board, step.attacked_from(slider) & next.taken_on()? & !board.pawns()).next()?;
    let (piece, king) = (board.piece_at(slider)?, board.king_of(!reading.mover)?);
    let open = board.occupied().without(front.square).without(slider);
    let beyond = attacks::attacks(slider, piece, open) & !board.attacks_from(slider);
    let checks = beyond & attacks::attacks(king, piece, open) & (board.pawns() | !open);
    let breaks_in = |to: Square| {
        let (role, capture) = (piece.role, board.role_at(to));
        let check = Move::Normal { role, from: slider, capture, to, promotion: None };
        to.distance(king) <= BREAK_IN
            && Exchange::on(board).without(front.square).of_move(reading.mover, check) >= 0
    };
    let is_held = (checks & !step.after.them()).into_iter().any(breaks_in);
    let has_rear = || {
        lineups(board, slider.into(), !reading.mover).any(|l| l.front == front && binds(step, &l))
    };
    if is_held && !has_rear() && step.is_safe(slider) && could_run(step, slider, front) {
        let outcome = reading.outcome(step, &[Aim::hold(slider, front.square)]);
        found.extend(
            outcome.explains().then(|| outcome.motif(Kind::Pin, step.depth(), slider, vec![front])),
        );
    }
    Some(())
}

/// Where the pinned man could go off the slider's line, but for the pin.
fn exits(step: &Step, slider: Square, front: Target) -> impl Iterator<Item = Square> {
    let (board, side, from) = (step.board(), step.after.turn(), front.square);
    let mut squares = board.attacks_from(from) & !step.after.us();
    if front.role == Role::Pawn {
        squares &= step.after.them();
        squares.extend(from.offset(side.fold_wb(8, -8)).filter(|&to| board.role_at(to).is_none()));
    }
    squares.into_iter().filter(move |&to| !attacks::aligned(slider, from, to))
}

/// Whether the pinned man has an exit that would not lose it.
fn could_run(step: &Step, slider: Square, front: Target) -> bool {
    let exchange = Exchange::on(step.board()).at_face_value();
    exits(step, slider, front).any(|to| {
        let (role, from, capture) = (front.role, front.square, step.board().role_at(to));
        let run = Move::Normal { role, from, capture, to, promotion: None };
        exchange.of_move(step.after.turn(), run) >= 0
    })
}

pub fn phrase(motif: &Motif) -> String {
    match motif.targets.as_slice() {
        [front, rear, third @ ..] => {
            let pin = format!("a pin of the {} to the {}", name(front.role), name(rear.role));
            match third {
                [man, ..] => {
                    format!(
                        "{pin} that leaves the {} on {} unprotected",
                        name(man.role),
                        man.square
                    )
                }
                [] => pin,
            }
        }
        [front] => format!("a pin of the {} against a check behind it", name(front.role)),
        [] => "a pin".to_owned(),
    }
}

/// Lichess knows only pins to the king, and only while they bite.
pub fn themes(reading: &Reading, motif: &Motif, themes: &mut Vec<&'static str>) {
    let &[front, rear, ..] = motif.targets.as_slice() else { return };
    let pin = Lineup { slider: motif.actor, front, rear };
    if reading
        .set_ups()
        .any(|step| pin.stands_on(step.board(), reading.mover) && bites(&step, &pin))
    {
        themes.push("pin");
    }
}

#[cfg(test)]
mod tests;
