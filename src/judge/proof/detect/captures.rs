//! Material that is there for the taking.

use shakmaty::{Position, Role, attacks};

use crate::chess::{attackers, move_gain, plain_gain, points, travel};
use crate::judge::proof::claim::{Fact, Proposal, Reach};
use crate::judge::proof::{Attack, Cause, Side};
use crate::tactics::Target;

/// A capture that needs no tactic.
pub(super) fn plain<'a>(attack: &Attack<'a>, index: usize) -> Vec<Proposal<'a>> {
    capture(attack, index, attack.gain_with(index, plain_gain))
}

/// A capture that works because a guard may not take back, where no motif has said so.
pub(super) fn of_a_pinned_guard<'a>(attack: &Attack<'a>, index: usize) -> Vec<Proposal<'a>> {
    capture(attack, index, attack.gain_with(index, move_gain))
}

/// A capture of something that only seems to be guarded.
pub(super) fn false_guard<'a>(attack: &Attack<'a>, index: usize) -> Vec<Proposal<'a>> {
    let reach = Reach::Wins(attack.gain_with(index, |_, m| m.capture().map_or(0, points)));
    let proposal = Proposal::new(Cause::FalseGuard, index, reach);
    let is_capture = attack.line.moves()[index].is_capture();
    Vec::from_iter(is_capture.then(|| proposal.given([Fact::CannotBeTaken { index }])))
}

fn capture<'a>(attack: &Attack<'a>, index: usize, gain: i32) -> Vec<Proposal<'a>> {
    let (line, m) = (attack.line, attack.line.moves()[index]);
    let square = (line.position(index).them() & !line.position(index + 1).us()).first();
    let Some((square, role)) = square.zip(m.capture()).filter(|_| gain > 0) else {
        return Vec::new();
    };
    let piece = Target { square, role };
    let is_free = move_gain(line.position(index), m) == points(role) && role != Role::Pawn;
    let causes = match (index, attack.side) {
        (0, Side::Allowed) => how_it_was_left(attack, piece, is_free),
        (0, _) if attack.facts.is_the_same_capture() => Vec::new(),
        (0, _) if attack.facts.best_recaptures() => vec![(Cause::MissedRecapture(piece), None)],
        (0, _) if is_free && attack.total() + 1 >= points(role) => {
            vec![(Cause::FreePiece(piece), None)]
        }
        (0, _) => vec![(Cause::MissedCapture(piece), None)],
        _ if line.moves()[0].is_capture() => vec![(Cause::Exchange, None)],
        _ if line.position(1).is_check() => vec![(Cause::Checks, None)],
        _ => Vec::new(),
    };
    let is_won = (index == 0).then_some(Fact::IsWon(role));
    let proposal = |(cause, fact): (_, Option<Fact>)| {
        Proposal::new(cause, index, Reach::Wins(gain)).given(fact).given(is_won)
    };
    causes.into_iter().map(proposal).collect()
}

/// What the played move may have done to let the reply take `piece`.
fn how_it_was_left<'a>(
    attack: &Attack<'a>,
    piece: Target,
    is_free: bool,
) -> Vec<(Cause<'a>, Option<Fact>)> {
    let (facts, played, reply) =
        (attack.facts, attack.facts.played.moves()[0], attack.line.moves()[0]);
    if piece.square == played.to() && !played.is_castle() {
        let cause = match played.capture() {
            Some(taken) => Cause::MiscountedExchange(taken),
            None if is_free => Cause::HungPiece(piece),
            None => Cause::UnsafeSquare(piece),
        };
        return vec![(cause, None)];
    }
    let [before, after] = [0, 1].map(|plies| {
        let board = facts.played.position(plies).board();
        attackers(board, piece.square, facts.mover, board.occupied())
    });
    let has_moved = played.from().is_some_and(|from| before.contains(from));
    let has_lost_a_guard =
        if has_moved { !after.contains(travel(played).1) } else { (before & !after).any() };
    let path = reply.from().map(|from| attacks::between(from, reply.to()));
    let has_opened = path.zip(played.from()).is_some_and(|(path, from)| path.contains(from));
    let causes = [
        Some((Cause::IgnoredThreat(piece), Some(Fact::ThreatStood))),
        has_opened.then_some((Cause::OpenedLine(piece), None)),
        has_lost_a_guard.then_some((Cause::LeftUnguarded { piece, has_moved }, None)),
    ];
    causes.into_iter().flatten().collect()
}
