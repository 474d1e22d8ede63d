//! Fork: the moved man threatens two or more at once. Targets run from dearest to cheapest.
//! The opponent may lose one of them, or give another man for the forker.
//!
//! In a double attack the actor threatens one man, and mate. There the king is the last target.

use std::cmp::Reverse;

use shakmaty::{Bitboard, Position, Role, Square};

use crate::tactics::vocabulary::{
    Aim, Exchange, Outcome, Reading, Step, exchange_gain, is_exposed, is_unguarded, list, men,
    name, worth,
};
use crate::tactics::{Kind, Motif, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    found.extend(reading.set_ups().filter_map(|step| {
        match fork(reading, &step) {
            Some(fork) if fork.explains_line() && !fork.needs_pawn => Some(fork),
            fork => (with_mate_threat(reading, &step).or(fork))
                .or_else(|| by_castling(reading, &step))
                .or_else(|| at_a_glance(&step)),
        }
    }));
}

/// What looks like a fork before any exchange is counted, and so explains nothing: a man that is
/// not exposed attacks two pieces, each dearer than itself, or unguarded and unable to hit back.
fn at_a_glance(step: &Step) -> Option<Motif> {
    let board = step.board();
    let (forker, pieces) =
        (board.role_at(step.lands)?, step.attacked_from(step.lands) & !board.pawns());
    if !pieces.more_than_one() || is_exposed(board, step.lands) {
        return None;
    }
    let is_target = |man: &Target| {
        worth(man.role) > worth(forker)
            || is_unguarded(board, man.square)
                && !board.attacks_from(man.square).contains(step.lands)
    };
    let mut targets: Vec<Target> = men(board, pieces).filter(is_target).collect();
    targets.sort_by_key(|man| Reverse(man.role));
    (targets.len() >= 2)
        .then(|| Outcome::NOTHING.motif(Kind::Fork, step.depth(), step.lands, targets))
}

/// A move that threatens both mate in one and a man, which then falls.
fn with_mate_threat(reading: &Reading, step: &Step) -> Option<Motif> {
    let next =
        reading.step(step.index + 2).filter(|next| next.played.from() == Some(step.lands))?;
    let prey = men(step.board(), step.attacked_from(step.lands) & next.taken_on()?).next()?;
    if step.after.is_check() || step.threats().by(step.lands, prey.square) == 0 {
        return None;
    }
    let king = Target { square: step.board().king_of(!reading.mover)?, role: Role::King };
    let targets = vec![prey, king];
    let outcome = outcome(reading, step, &targets);
    (outcome.explains() && step.threatens_mate_off(prey.square)).then(|| Motif {
        needs_pawn: prey.role == Role::Pawn,
        ..outcome.motif(Kind::Fork, step.depth(), step.lands, targets)
    })
}

/// Castling moves two men: the rook checks while the king attacks a piece.
fn by_castling(reading: &Reading, step: &Step) -> Option<Motif> {
    let king = step.played.castling_side()?.king_to(reading.mover);
    let board = step.board();
    let checked = men(board, step.attacked_from(step.lands) & board.kings()).next()?;
    let prey = men(board, step.attacked_from(king) & !board.pawns())
        .filter(|man| step.threats().by(king, man.square) > 0)
        .max_by_key(|man| man.role)?;
    let outcome = reading.outcome(step, &[Aim::take(king, prey.square)]);
    Some(outcome.motif(Kind::Fork, step.depth(), king, vec![checked, prey]))
}

fn fork(reading: &Reading, step: &Step) -> Option<Motif> {
    let attacked = step.attacked_from(step.lands);
    // Behind another man's check, one target is as good as two.
    let checkers = step.after.checkers();
    if !attacked.more_than_one() || checkers.any() && !checkers.contains(step.lands) {
        return None;
    }
    let targets = |threats: Exchange| -> Bitboard {
        let kings = step.board().kings();
        let is_target = |&man: &Square| kings.contains(man) || threats.by(step.lands, man) > 0;
        attacked.into_iter().filter(is_target).collect()
    };
    let direct = targets(step.threats());
    let plain = fork_of(reading, step, direct);
    if plain.as_ref().is_some_and(Motif::explains_line) {
        return plain;
    }
    // A piece whose only guard is a target may be lost when that guard runs.
    let unguarded = targets(direct.into_iter().fold(step.threats(), Exchange::holding));
    let all = direct | unguarded & !step.board().pawns();
    let wider = if all == direct { None } else { fork_of(reading, step, all) };
    wider.filter(Motif::explains_line).or(plain)
}

fn fork_of(reading: &Reading, step: &Step, squares: Bitboard) -> Option<Motif> {
    if !squares.more_than_one() {
        return None;
    }
    let mut targets: Vec<Target> = men(step.board(), squares).collect();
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
    // A pawn that falls after a quiet move is a detail of the line, and not its point.
    let is_forced = reading.set_ups().take_while(|s| s.index < step.index).all(|s| s.is_forcing());
    let pawns_count = is_forced && step.depth() <= 2;
    let may_fall = |man: &&Target| match man.role {
        Role::Pawn => pawns_count,
        role => role != Role::King && pieces >= 2,
    };
    // The forker may leave a piece to a better taker.
    let aim = |man: &Target| match man.role {
        Role::Pawn => Aim::take(step.lands, man.square),
        _ => Aim::hold(step.lands, man.square),
    };
    let aims: Vec<Aim> = targets.iter().filter(may_fall).map(aim).collect();
    let mut taken = reading.outcome(step, &aims);
    // The opponent chooses what to lose. If it is the dearest target, something else held that.
    let mut worths: Vec<i32> = targets.iter().map(|man| worth(man.role)).collect();
    worths.sort_unstable();
    taken.gain = worths.iter().rev().nth(1).map_or(taken.gain, |&second| taken.gain.min(second));
    if taken.explains() || pieces < 2 {
        return taken;
    }
    // The price is paid for the fork only if no one target was there for the taking already.
    let prey: Bitboard =
        targets.iter().filter(|man| man.role != Role::Pawn).map(|man| man.square).collect();
    let is_new = prey.into_iter().all(|man| exchange_gain(step.before, man) == 0);
    if is_new { reading.bought_off(step, step.lands, prey) } else { taken }
}

pub fn phrase(motif: &Motif) -> String {
    match motif.targets.as_slice() {
        [prey, Target { role: Role::King, .. }] => {
            format!("a double attack that threatens mate and the {}", name(prey.role))
        }
        targets => format!("a fork of {}", list(targets)),
    }
}

/// Lichess goes by the look of a fork. The forker is no king, and the line goes on.
pub fn themes(reading: &Reading, motif: &Motif, themes: &mut Vec<&'static str>) {
    let Some(step) = reading.set_up(motif) else { return };
    if step.played.role() != Role::King
        && reading.reply(&step).is_some()
        && at_a_glance(&step).is_some()
    {
        themes.push("fork");
    }
}

#[cfg(test)]
mod tests;
