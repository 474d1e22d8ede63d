//! Lichess's theme for each kind of motif, and the conditions under which Lichess gives it.

use shakmaty::{Position, Role};

use super::mates;
use crate::tactics::families::discovery::taken_through;
use crate::tactics::families::fork::apparent_fork;
use crate::tactics::families::pin::restricts;
use crate::tactics::families::skewer::is_carried_out;
use crate::tactics::families::trapped::capture_of;
use crate::tactics::vocabulary::{
    Combination, Exchange, LineStep, Lineup, Reading, is_exposed, is_unguarded, value,
};
use crate::tactics::{Kind, Motif};

pub fn add_themes(reading: &Reading, motif: &Motif, themes: &mut Vec<&'static str>) {
    if motif.kind == Kind::Checkmate {
        return mates::add_themes(reading, themes);
    }
    // The move that sets the motif up.
    let Some(step) = &reading.step(2 * (motif.depth as usize - 1)) else { return };
    themes.extend_from_slice(match motif.kind {
        Kind::Attraction if attraction(reading, step, motif) => &["attraction"],
        Kind::Clearance if clearance(reading, step) => &["clearance"],
        Kind::Deflection | Kind::Overloading if deflection(reading, step, motif) => &["deflection"],
        Kind::DiscoveredAttack if discovered_attack(reading, step, motif) => &["discoveredAttack"],
        Kind::DiscoveredCheck => &["discoveredCheck", "discoveredAttack"],
        Kind::DoubleCheck => &["doubleCheck", "discoveredCheck"],
        Kind::Fork if fork(reading, step) => &["fork"],
        Kind::HangingPiece if hanging_piece(reading, step, motif) => &["hangingPiece"],
        Kind::InBetweenMove if intermezzo(reading, step) => &["intermezzo"],
        Kind::Interference => &["interference"],
        Kind::Pin if pin(reading, motif) => &["pin"],
        Kind::Promotion => &["promotion"],
        Kind::RemovingTheDefender if capturing_defender(reading, step) => &["capturingDefender"],
        Kind::Skewer if skewer(reading, step, motif) => &["skewer"],
        Kind::TrappedPiece if trapped_piece(reading, step, motif) => &["trappedPiece"],
        Kind::UnderPromotion => &["underPromotion"],
        Kind::XRay => &["xRayAttack"],
        _ => &[],
    });
}

/// The piece that moves next attacks the lured one. A queen or rook is then taken where it stands.
fn attraction(reading: &Reading, step: &LineStep, motif: &Motif) -> bool {
    let Some(Combination { reply, follow_up, .. }) = reading.combination(*step) else {
        return false;
    };
    let is_taken = reading.step(follow_up.index + 2).is_some_and(|step| step.lands == motif.actor);
    let attacks = !follow_up.played.is_castle()
        && follow_up.attacked_from(follow_up.lands).contains(motif.actor);
    attacks && (reply.role() == Role::King || is_taken)
}

/// The guard is captured without check. A second piece, not the king, then captures something that
/// is undefended and worth no more than itself.
fn capturing_defender(reading: &Reading, step: &LineStep) -> bool {
    let Some(combination) = reading.combination(*step) else { return false };
    let follow_up = &combination.follow_up;
    Exchange::on(follow_up.board()).attackers(!reading.mover, follow_up.lands).is_empty()
        && !step.after.is_check()
        && !combination.is_same_piece()
        && !takes_more_valuable(follow_up)
        && follow_up.played.role() != Role::King
}

/// The move has no other purpose: it does not promote, capture safely, or drive the king into the
/// next check. The slider's move is not a reply to a check.
fn clearance(reading: &Reading, step: &LineStep) -> bool {
    let Some(Combination { reply, follow_up, .. }) = reading.combination(*step) else {
        return false;
    };
    let has_other_point = step.played.is_promotion()
        || step.played.is_capture() && !is_exposed(step.board(), step.lands)
        || reply.role() == Role::King && follow_up.after.is_check();
    !has_other_point && !follow_up.before.is_check()
}

/// The move is a check, or an accepted offer that is not an even trade. A promotion follows, or a
/// capture that the guard could have punished.
fn deflection(reading: &Reading, step: &LineStep, motif: &Motif) -> bool {
    let Some(combination) = reading.combination(*step) else { return false };
    let follow_up = &combination.follow_up;
    let is_trade = step.played.capture().map_or(0, value) >= value(step.played.role());
    let is_declined = motif.pays_at() == Some(step.ply());
    (combination.is_accepted() || step.after.is_check() && !is_declined)
        && (follow_up.played.is_capture() || follow_up.played.is_promotion())
        && !is_trade
        && !takes_more_valuable(follow_up)
}

/// The slider takes its target on the next move.
fn discovered_attack(reading: &Reading, step: &LineStep, motif: &Motif) -> bool {
    let taken = taken_through(reading, step, motif.actor);
    motif.targets.first().is_some_and(|target| taken.contains(target.square))
}

/// The move looks like a fork, is not the king's, and does not end the line.
fn fork(reading: &Reading, step: &LineStep) -> bool {
    step.played.role() != Role::King
        && reading.reply(step).is_some()
        && apparent_fork(step).is_some()
}

/// A piece, not a pawn, has no guard at all, and the gain lasts another move.
fn hanging_piece(reading: &Reading, step: &LineStep, motif: &Motif) -> bool {
    let is_kept = reading.line.len() < 3 || reading.gain(3) >= reading.gain(1);
    !motif.needs_pawn && is_kept && is_unguarded(step.before.board(), step.lands)
}

/// The recapture is the line's first `unrelated_capture`, and would have been legal at once.
fn intermezzo(reading: &Reading, step: &LineStep) -> bool {
    let first = reading.setup_moves().find_map(|step| unrelated_capture(reading, &step));
    first.is_some_and(|back| back.index == step.index + 2 && step.before.is_legal(back.played))
}

/// The capture that follows `step`, unless it is on the square that `step` went to, or on one
/// that the answer left unguarded.
fn unrelated_capture<'a>(reading: &Reading<'a>, step: &LineStep) -> Option<LineStep<'a>> {
    let next = reading.step(step.index + 2).filter(|next| next.played.is_capture())?;
    let guards = Exchange::on(step.board()).attackers(!reading.mover, next.lands);
    (next.lands != step.lands && !guards.contains(reading.reply(step)?.from()?)).then_some(next)
}

/// The pin is to the king, and after some move of the line it restricts the pinned piece.
fn pin(reading: &Reading, motif: &Motif) -> bool {
    let &[front, rear, ..] = motif.targets.as_slice() else { return false };
    let pin = Lineup { slider: motif.actor, front, rear };
    let holds =
        |step: LineStep| pin.stands_on(step.board(), reading.mover) && restricts(&step, &pin);
    reading.setup_moves().any(holds)
}

/// The front piece is worth more than the rear one, which is captured.
fn skewer(reading: &Reading, step: &LineStep, motif: &Motif) -> bool {
    let &[front, rear] = motif.targets.as_slice() else { return false };
    value(front.role) > value(rear.role) && is_carried_out(reading, step, motif.actor, front, rear)
}

/// The piece is taken on the very next move.
fn trapped_piece(reading: &Reading, step: &LineStep, motif: &Motif) -> bool {
    let Some(&piece) = motif.targets.first() else { return false };
    capture_of(reading, step, piece).is_some_and(|last| last.index == step.index + 2)
        && is_exposed(step.board(), piece.square)
}

/// Such a capture wins material whether or not its victim is guarded.
fn takes_more_valuable(step: &LineStep) -> bool {
    step.played.capture().is_some_and(|role| value(role) > value(step.played.role()))
}
