//! Pin: a piece cannot leave a slider's line without exposing its king or a more valuable piece.
//! The targets are the pinned piece, the one behind it and, if the pinned piece fails to guard a
//! third that is captured, that one. When a piece cannot move because the slider would then give a
//! dangerous check, it is the only target.

use shakmaty::{Color, Move, Position, Role, Square, attacks};

use crate::tactics::vocabulary::{
    Exchange, LineStep, Lineup, MotifOutcome, Reading, Threat, lineups, pieces_on, sliders, value,
};
use crate::tactics::{Kind, Motif, Target};

/// A check is worth a piece to prevent only if it is given from this close to the king.
const MAX_CHECK_DISTANCE: u32 = 2;

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    for step in reading.setup_moves() {
        let board = step.board();
        let all = lineups(board, sliders(board, reading.mover), !reading.mover);
        found.extend(all.filter(|l| is_pin(&step, l)).filter_map(|l| pin(reading, &step, &l)));
        pins_against_check(reading, &step, found);
    }
}

/// Whether the rear piece is the king, or is more valuable and would be lost if the front piece
/// left.
fn is_pin(step: &LineStep, &Lineup { slider, front, rear }: &Lineup) -> bool {
    value(rear.role) > value(front.role)
        && (rear.role == Role::King
            || step.threats().without(front.square).by(slider, rear.square) > 0)
}

/// The pin, if `step` makes it or gains by it.
fn pin(reading: &Reading, step: &LineStep, pin: &Lineup) -> Option<Motif> {
    let (outcome, third) = if allows_mate(reading, step, pin) {
        (MotifOutcome::mates(step.ply()), None)
    } else if let Some((outcome, third)) = takes_what_it_guards(reading, step, pin) {
        (outcome, third)
    } else {
        (wins_pinned_piece(reading, step, pin), None)
    };
    let outcome = reading.unless_in_passing(step, outcome);
    let is_new = || !pin.stands_on(step.before.board(), reading.mover);
    // Nearly every position has a pawn in front of a piece, so that alone is not worth naming.
    let is_notable = || pin.front.role != Role::Pawn && is_new() && step.is_safe(pin.slider);
    (outcome.explains() || is_notable() || restricts(step, pin)).then(|| {
        let targets: Vec<Target> = [pin.front, pin.rear].into_iter().chain(third).collect();
        Motif {
            needs_pawn: targets.iter().any(|piece| piece.role == Role::Pawn),
            ..outcome.motif(Kind::Pin, depth(reading, step, pin), pin.slider, targets)
        }
    })
}

/// Whether a pin to the king matters after `step`: the pinned piece cannot make a capture that
/// would win material, or cannot escape an attacker on the line of the pin.
pub fn restricts(step: &LineStep, pin: &Lineup) -> bool {
    if pin.rear.role != Role::King {
        return false;
    }
    let (board, front, mover) = (step.board(), pin.front, step.before.turn());
    let exchange = Exchange::on(board);
    let is_prize = |piece: Target, taker: Role, owner: Color| {
        value(piece.role) > value(taker) || exchange.attackers(owner, piece.square).is_empty()
    };
    let misses_capture = pieces_on(board, board.attacks_from(front.square) & step.after.them())
        .any(|piece| !pin.runs_through(piece.square) && is_prize(piece, front.role, mover));
    let mut attackers = pieces_on(board, exchange.attackers(mover, front.square));
    let is_attacked = attackers.any(|piece| {
        pin.runs_through(piece.square)
            && piece.role != front.role
            && is_prize(front, piece.role, !mover)
    });
    misses_capture || is_attacked && exits(step, pin.slider, front).next().is_some()
}

/// The move that made the pin. For a pin older than the line, the move that uses it.
fn depth(reading: &Reading, step: &LineStep, pin: &Lineup) -> u32 {
    let stands = |plies| pin.stands_on(reading.line.position(plies).board(), reading.mover);
    let made = (0..=step.index).rev().find(|&plies| !stands(plies));
    made.and_then(|index| reading.step(index)).map_or(step.depth(), |made| made.depth())
}

/// `step` mates, and only the pin keeps the pinned piece from taking the checker or blocking.
fn allows_mate(reading: &Reading, step: &LineStep, pin: &Lineup) -> bool {
    if !reading.ends_in_mate() || step.ply() != reading.line.len() || pin.rear.role != Role::King {
        return false;
    }
    step.after.checkers().single_square().is_some_and(|checker| {
        let reach = step.board().attacks_from(pin.front.square);
        let blocks = reach.intersects(attacks::between(checker, pin.rear.square));
        checker != pin.slider && (reach.contains(checker) || blocks && pin.front.role != Role::Pawn)
    })
}

/// The case in which `step` captures a piece that only the pin leaves unguarded. If the pinned
/// piece recaptures anyway, the piece behind it is won, and the one first captured is not a target.
fn takes_what_it_guards(
    reading: &Reading,
    step: &LineStep,
    pin: &Lineup,
) -> Option<(MotifOutcome, Option<Target>)> {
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
        reading.outcome(step, &[Threat::by_attacker(pin.slider, pin.rear.square)])
    } else {
        let exchange =
            Exchange::on(step.before.board()).ignoring_pins().with_frozen(pin.front.square);
        reading.capture_outcome(step, exchange.of_move(reading.mover, step.played))
    };
    outcome.explains().then_some((outcome, (!takes_back).then_some(taken)))
}

/// The case in which `step` threatens the pinned piece, which could escape but for the pin. The pin
/// does not explain the line if `step` gives check, if it uncovers the threat, or if a pawn is
/// pinned to less than the queen. Nor does it if the moved piece does not attack the pinned one,
/// and either that is a pawn or the move only gets out of check.
fn wins_pinned_piece(reading: &Reading, step: &LineStep, pin: &Lineup) -> MotifOutcome {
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
        || step.threats().best(reading.mover, front) == 0
        || !could_run(step, pin.slider, pin.front)
    {
        return MotifOutcome::NOTHING;
    }
    let threats =
        [Threat::by_anyone(pin.slider, front), Threat::by_attacker(pin.slider, pin.rear.square)];
    reading.outcome(step, if pin.rear.role == Role::King { &threats[..1] } else { &threats })
}

/// The moved slider attacks a piece that could move away but is given up, because the slider would
/// then pass through and give a safe check close to the king.
fn pins_against_check(reading: &Reading, step: &LineStep, found: &mut Vec<Motif>) -> Option<()> {
    let (board, slider) = (step.board(), step.lands);
    let next = reading.step(step.index + 2).filter(|_| !step.after.is_check())?;
    let front =
        pieces_on(board, step.attacked_from(slider) & next.taken_on()? & !board.pawns()).next()?;
    let (piece, king) = (board.piece_at(slider)?, board.king_of(!reading.mover)?);
    let open = board.occupied().without(front.square).without(slider);
    let beyond = attacks::attacks(slider, piece, open) & !board.attacks_from(slider);
    let checks = beyond & attacks::attacks(king, piece, open) & (board.pawns() | !open);
    let is_dangerous = |to: Square| {
        let (role, capture) = (piece.role, board.role_at(to));
        let check = Move::Normal { role, from: slider, capture, to, promotion: None };
        to.distance(king) <= MAX_CHECK_DISTANCE
            && Exchange::on(board).without(front.square).of_move(reading.mover, check) >= 0
    };
    let is_held = (checks & !step.after.them()).into_iter().any(is_dangerous);
    let has_rear = || {
        lineups(board, slider.into(), !reading.mover).any(|l| l.front == front && is_pin(step, &l))
    };
    if is_held && !has_rear() && step.is_safe(slider) && could_run(step, slider, front) {
        let outcome = reading.outcome(step, &[Threat::by_anyone(slider, front.square)]);
        found.extend(
            outcome.explains().then(|| outcome.motif(Kind::Pin, step.depth(), slider, vec![front])),
        );
    }
    Some(())
}

/// Where the pinned piece could go off the slider's line, but for the pin.
fn exits(step: &LineStep, slider: Square, front: Target) -> impl Iterator<Item = Square> {
    let (board, side, from) = (step.board(), step.after.turn(), front.square);
    let mut squares = board.attacks_from(from) & !step.after.us();
    if front.role == Role::Pawn {
        squares &= step.after.them();
        squares.extend(from.offset(side.fold_wb(8, -8)).filter(|&to| board.role_at(to).is_none()));
    }
    squares.into_iter().filter(move |&to| !attacks::aligned(slider, from, to))
}

/// Whether the pinned piece has an exit that would not lose it.
fn could_run(step: &LineStep, slider: Square, front: Target) -> bool {
    let exchange = Exchange::on(step.board()).ignoring_pins();
    exits(step, slider, front).any(|to| {
        let (role, from, capture) = (front.role, front.square, step.board().role_at(to));
        let run = Move::Normal { role, from, capture, to, promotion: None };
        exchange.of_move(step.after.turn(), run) >= 0
    })
}

#[cfg(test)]
mod tests;
