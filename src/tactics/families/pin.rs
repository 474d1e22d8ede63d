//! Pin: a man cannot leave a slider's line without exposing its king or a dearer piece.
//! The targets are the pinned man, the one behind it and, where the pinned man fails to guard a
//! third that is taken, that one.

use shakmaty::{Position, Role, attacks};

use crate::tactics::vocabulary::{
    Aim, Exchange, Lineup, Outcome, Reading, Step, lineups, name, sliders, worth,
};
use crate::tactics::{Kind, Motif, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    for step in reading.set_ups() {
        let board = step.board();
        let all = lineups(board, sliders(board, reading.mover), !reading.mover);
        found.extend(all.filter(|l| binds(&step, l)).filter_map(|l| pin(reading, &step, &l)));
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
        (outcome, Some(third))
    } else {
        (wins_pinned_man(reading, step, pin), None)
    };
    let is_new = || !pin.stands_on(step.before.board(), reading.mover);
    // A pawn stands before a piece on nearly every board.
    let is_notable = || pin.front.role != Role::Pawn && is_new() && step.is_safe(pin.slider);
    (outcome.explains() || is_notable()).then(|| {
        let targets: Vec<Target> = [pin.front, pin.rear].into_iter().chain(third).collect();
        Motif {
            needs_pawn: targets.iter().any(|man| man.role == Role::Pawn),
            ..outcome.motif(Kind::Pin, depth(reading, step, pin), pin.slider, targets)
        }
    })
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

/// `step` takes a man that would be safe if the pinned man could take back.
fn takes_what_it_guards(reading: &Reading, step: &Step, pin: &Lineup) -> Option<(Outcome, Target)> {
    let taken = Target { role: step.played.capture()?, square: step.taken_on()? };
    let guards = step.board().attacks_from(pin.front.square).contains(step.lands);
    if !guards || pin.runs_through(step.lands) || step.plain_exchange() > 0 {
        return None;
    }
    let takes_back = reading
        .reply(step)
        .is_some_and(|reply| reply.from() == Some(pin.front.square) && reply.to() == step.lands);
    let outcome = if takes_back {
        reading.outcome(step, &[Aim::take(pin.slider, pin.rear.square)])
    } else {
        let exchange = Exchange::on(step.before.board()).at_face_value().holding(pin.front.square);
        reading.capture_outcome(step, exchange.of_move(reading.mover, step.played))
    };
    outcome.explains().then_some((outcome, taken))
}

/// `step` threatens the pinned man, which would run if it could. After a check it could not anyway.
fn wins_pinned_man(reading: &Reading, step: &Step, pin: &Lineup) -> Outcome {
    let front = pin.front.square;
    if step.after.is_check()
        || !could_run(step, pin)
        || step.threats().best(reading.mover, front) == 0
    {
        return Outcome::NOTHING;
    }
    let aims = [Aim::hold(pin.slider, front), Aim::take(pin.slider, pin.rear.square)];
    reading.outcome(step, if pin.rear.role == Role::King { &aims[..1] } else { &aims })
}

/// Whether the pinned man has a move off the line that would not lose it.
fn could_run(step: &Step, pin: &Lineup) -> bool {
    let (board, side, from) = (step.board(), step.after.turn(), pin.front.square);
    let mut squares = board.attacks_from(from) & !step.after.us();
    if pin.front.role == Role::Pawn {
        squares &= step.after.them();
        squares.extend(from.offset(side.fold_wb(8, -8)).filter(|&to| board.role_at(to).is_none()));
    }
    let exchange = Exchange::on(board).at_face_value();
    squares.into_iter().filter(|&to| !pin.runs_through(to)).any(|to| {
        let (role, capture) = (pin.front.role, board.role_at(to));
        let run = shakmaty::Move::Normal { role, from, capture, to, promotion: None };
        exchange.of_move(side, run) >= 0
    })
}

pub fn phrase(motif: &Motif) -> String {
    match motif.targets.as_slice() {
        [front, rear, third @ ..] => {
            let pin = format!("a pin of the {} to the {}", name(front.role), name(rear.role));
            match third {
                [man, ..] => format!("{pin} that leaves a {} unprotected", name(man.role)),
                [] => pin,
            }
        }
        _ => "a pin".to_owned(),
    }
}
