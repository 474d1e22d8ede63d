//! Fork: the moved piece threatens two or more enemy pieces at once. The targets are sorted from
//! the most valuable to the least. The opponent may lose one of them, or give up other material to
//! remove the forking piece.
//!
//! In a double attack the actor threatens one piece, and mate. There the king is the last target.

use std::cmp::Reverse;

use shakmaty::{Bitboard, Position, Role, Square};

use crate::tactics::vocabulary::{
    Exchange, LineStep, MotifOutcome, Reading, Threat, exchange_gain, is_exposed, is_unguarded,
    pieces_on, value,
};
use crate::tactics::{Kind, Motif, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    found.extend(reading.setup_moves().filter_map(|step| {
        match fork(reading, &step) {
            Some(fork) if fork.explains_line() && !fork.needs_pawn => Some(fork),
            fork => (with_mate_threat(reading, &step).or(fork))
                .or_else(|| by_castling(reading, &step))
                .or_else(|| apparent_fork(&step)),
        }
    }));
}

/// A move that only looks like a fork, with no exchange counted, and so never explains a line. A
/// piece that is not exposed attacks two pieces that are not pawns. Each of them is worth more than
/// the attacker, or is unguarded and does not attack it in return.
pub fn apparent_fork(step: &LineStep) -> Option<Motif> {
    let board = step.board();
    let (forker, pieces) =
        (board.role_at(step.lands)?, step.attacked_from(step.lands) & !board.pawns());
    if !pieces.more_than_one() || is_exposed(board, step.lands) {
        return None;
    }
    let is_target = |piece: &Target| {
        value(piece.role) > value(forker)
            || is_unguarded(board, piece.square)
                && !board.attacks_from(piece.square).contains(step.lands)
    };
    let mut targets: Vec<Target> = pieces_on(board, pieces).filter(is_target).collect();
    targets.sort_by_key(|piece| Reverse(piece.role));
    (targets.len() >= 2)
        .then(|| MotifOutcome::NOTHING.motif(Kind::Fork, step.depth(), step.lands, targets))
}

/// A move that threatens both mate in one and a piece, which then falls.
fn with_mate_threat(reading: &Reading, step: &LineStep) -> Option<Motif> {
    let next =
        reading.step(step.index + 2).filter(|next| next.played.from() == Some(step.lands))?;
    let target =
        pieces_on(step.board(), step.attacked_from(step.lands) & next.taken_on()?).next()?;
    if step.after.is_check() || step.threats().by(step.lands, target.square) == 0 {
        return None;
    }
    let king = Target { square: step.board().king_of(!reading.mover)?, role: Role::King };
    let targets = vec![target, king];
    let outcome = outcome(reading, step, &targets);
    (outcome.explains() && step.threatens_mate_off(target.square)).then(|| Motif {
        needs_pawn: target.role == Role::Pawn,
        ..outcome.motif(Kind::Fork, step.depth(), step.lands, targets)
    })
}

/// Castling moves two pieces: the rook checks while the king attacks a piece.
fn by_castling(reading: &Reading, step: &LineStep) -> Option<Motif> {
    let king = step.played.castling_side()?.king_to(reading.mover);
    let board = step.board();
    let checked = pieces_on(board, step.attacked_from(step.lands) & board.kings()).next()?;
    let target = pieces_on(board, step.attacked_from(king) & !board.pawns())
        .filter(|piece| step.threats().by(king, piece.square) > 0)
        .max_by_key(|piece| piece.role)?;
    let outcome = reading.outcome(step, &[Threat::by_attacker(king, target.square)]);
    Some(outcome.motif(Kind::Fork, step.depth(), king, vec![checked, target]))
}

fn fork(reading: &Reading, step: &LineStep) -> Option<Motif> {
    let attacked = step.attacked_from(step.lands);
    // When another piece gives check, the tactic is a discovered check and not a fork.
    let checkers = step.after.checkers();
    if !attacked.more_than_one() || checkers.any() && !checkers.contains(step.lands) {
        return None;
    }
    let targets = |exchange: Exchange| -> Bitboard {
        let kings = step.board().kings();
        let is_target =
            |&piece: &Square| kings.contains(piece) || exchange.by(step.lands, piece) > 0;
        attacked.into_iter().filter(is_target).collect()
    };
    let direct = targets(step.threats());
    let plain = fork_of(reading, step, direct);
    if plain.as_ref().is_some_and(Motif::explains_line) {
        return plain;
    }
    // If a piece's only guard is itself a target, the piece may be lost when that guard moves away.
    let unguarded = targets(direct.into_iter().fold(step.threats(), Exchange::with_frozen));
    let all = direct | unguarded & !step.board().pawns();
    let wider = if all == direct { None } else { fork_of(reading, step, all) };
    wider.filter(Motif::explains_line).or(plain)
}

fn fork_of(reading: &Reading, step: &LineStep, squares: Bitboard) -> Option<Motif> {
    if !squares.more_than_one() {
        return None;
    }
    let mut targets: Vec<Target> = pieces_on(step.board(), squares).collect();
    targets.sort_by_key(|piece| Reverse(piece.role));
    let pieces = targets.iter().filter(|piece| piece.role != Role::Pawn).count();

    // When two pieces are forked, pawns are targets only if the fork wins nothing without them.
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

/// What the fork wins. One target is lost because another had to be saved, so the loss of a piece
/// counts only if two pieces are forked: nobody gives up a piece to save a pawn.
fn outcome(reading: &Reading, step: &LineStep, targets: &[Target]) -> MotifOutcome {
    let pieces = targets.iter().filter(|piece| piece.role != Role::Pawn).count();
    // A pawn that falls after a quiet move is a detail of the line, and not its point.
    let is_forced =
        reading.setup_moves().take_while(|s| s.index < step.index).all(|s| s.is_forcing());
    let pawns_count = is_forced && step.depth() <= 2;
    let may_fall = |piece: &&Target| match piece.role {
        Role::Pawn => pawns_count,
        role => role != Role::King && pieces >= 2,
    };
    // A forked piece may be captured by any of the mover's pieces, since another may do it better.
    let threat = |piece: &Target| match piece.role {
        Role::Pawn => Threat::by_attacker(step.lands, piece.square),
        _ => Threat::by_anyone(step.lands, piece.square),
    };
    let threats: Vec<Threat> = targets.iter().filter(may_fall).map(threat).collect();
    let mut taken = reading.outcome(step, &threats);
    // The opponent would save the most valuable target, so the fork wins at most the second one.
    let mut values: Vec<i32> = targets.iter().map(|piece| value(piece.role)).collect();
    values.sort_unstable();
    taken.gain = values.iter().rev().nth(1).map_or(taken.gain, |&second| taken.gain.min(second));
    if taken.explains() || pieces < 2 {
        return taken;
    }
    // Material given up to stop the fork counts only if no target could be won before the fork.
    let forked: Bitboard =
        targets.iter().filter(|piece| piece.role != Role::Pawn).map(|piece| piece.square).collect();
    let is_new = forked.into_iter().all(|piece| exchange_gain(step.before, piece) == 0);
    if is_new { reading.parried_at_a_cost(step, step.lands, forked) } else { taken }
}

#[cfg(test)]
mod tests;
