//! The causes that are no capture and no motif: threats, checks, and a pawn that runs.

use shakmaty::{Chess, Move, Position, Rank, Role, Square};

use crate::chess::{
    Line, exchange_gain, mate_by_checks, material_won, move_gain, short_mate, standing_threat,
};
use crate::judge::proof::claim::{Fact, Proposal, Reach};
use crate::judge::proof::{Attack, Cause, Side, Threatened};
use crate::tactics::Target;

/// A mate by more checks than this is not looked for.
const MOST_CHECKS: u32 = 4;

/// A rook or queen checks along the back rank, the king cannot move, and a piece must come between.
pub(super) fn back_rank<'a>(attack: &Attack<'a>, index: usize) -> Vec<Proposal<'a>> {
    let (m, after) = (attack.line.moves()[index], attack.line.position(index + 1));
    let is_home = |square: Square| square.rank() == after.turn().backrank();
    let is_blocked = attack.line.moves().get(index + 1).is_some_and(|own| !own.is_capture());
    let holds = after.checkers().contains(m.to())
        && is_home(m.to())
        && after.board().king_of(after.turn()).is_some_and(is_home)
        && after.legal_moves().iter().all(|own| own.role() != Role::King)
        && is_blocked;
    Vec::from_iter(holds.then(|| Proposal::new(Cause::BackRank, index, Reach::Everything)))
}

/// The pawn that moves goes on to queen, or the defender gives up a piece for it.
pub(super) fn passed_pawn<'a>(attack: &Attack<'a>, index: usize) -> Vec<Proposal<'a>> {
    let (line, side) = (attack.line, attack.line.start().turn());
    // If the pawn can simply be taken, something else is the point.
    let is_safe =
        |m: &Move| m.is_promotion() || exchange_gain(line.position(index + 1), m.to()) == 0;
    let pawn = Some(line.moves()[index]).filter(|m| m.role() == Role::Pawn && is_safe(m));
    let mut square = pawn.and_then(Move::from);
    let pays_at = (index..attack.counted()).find(|&i| {
        let m = line.moves()[i];
        if m.from() == square {
            square = Some(m.to());
            return m.is_promotion();
        }
        let is_far = side.relative_rank(m.to().rank()) >= Rank::Sixth;
        Some(m.to()) == square && is_far && move_gain(line.position(i), m) < 0
    });
    let proposal = Proposal::new(Cause::PassedPawn, index, Reach::Everything);
    Vec::from_iter(pays_at.map(|i| Proposal { pays_at: i + 1, ..proposal }))
}

/// The move threatens mate, unless the move that was played in its place does so too.
pub(super) fn mate_threat<'a>(attack: &Attack<'a>, index: usize) -> Vec<Proposal<'a>> {
    let (line, m) = (attack.line, attack.line.moves()[index]);
    let defence = line.moves().get(index + 1).copied();
    // A piece that is traded off at once threatens nothing.
    let is_traded = defence.is_some_and(|own| own.to() == m.to()) && m.is_capture();
    let played = attack.facts.played.position(1).clone().swap_turn().ok();
    let is_shared =
        || attack.side == Side::Missed && played.is_some_and(|own| short_mate(&own, 2).is_some());
    // A slower threat counts only if the defender gives up material at once to stop it.
    let is_dear = defence.is_some_and(|own| move_gain(line.position(index + 1), own) < 0);
    let threat = attack.after_a_pass(index).filter(|_| !is_traded).and_then(|again| {
        let short = short_mate(&again, 2).map(|mate| mate.moves()[0]);
        let first = short.or_else(|| is_dear.then(|| slow_mate(&again)).flatten())?;
        let mut threat = Line::at(again);
        threat.push(first);
        Some(Cause::MateThreat(Threatened(threat)))
    });
    let threat = threat.filter(|_| !is_shared());
    Vec::from_iter(threat.map(|cause| Proposal::new(cause, index, Reach::Everything)))
}

/// The first move of a mate by checks, or a safe move that threatens mate in one.
fn slow_mate(position: &Chess) -> Option<Move> {
    let prepares_mate = |&m: &Move| {
        let again = position.clone().play(m).ok().and_then(|next| next.swap_turn().ok());
        move_gain(position, m) >= 0 && again.is_some_and(|again| short_mate(&again, 1).is_some())
    };
    mate_by_checks(position, MOST_CHECKS)
        .or_else(|| position.legal_moves().into_iter().find(prepares_mate))
}

/// The move threatens a piece, perhaps while another still hangs.
pub(super) fn material_threat<'a>(attack: &Attack<'a>, index: usize) -> Vec<Proposal<'a>> {
    let threat = |piece: &Target| standing_threat(attack.line.position(index + 1), piece.square);
    let threatened = Vec::from_iter(attack.threatened(index));
    let is_new = |piece: &Target| {
        threatened.iter().any(|(own, earlier)| own == piece && threat(own) > *earlier)
    };
    let mut targets: Vec<Target> = threatened.iter().map(|&(piece, _)| piece).collect();
    targets.sort_by_key(|piece| (!is_new(piece), -threat(piece)));
    // A piece that is taken at once has no time to carry out a threat.
    let moves = attack.line.moves();
    let is_taken = moves.get(index + 1).is_some_and(|m| m.to() == moves[index].to());
    let is_trade = is_taken && moves[index].is_capture();
    // Beside a capture that pays the whole cost, a threat to a pawn explains nothing.
    let is_paid = attack.gain_with(index, |_, m| material_won(m)) >= attack.total();
    let matters = |piece: &&Target| is_new(piece) && !(is_paid && piece.role == Role::Pawn);
    let Some(&first) = targets.first().filter(matters).filter(|_| !is_trade) else {
        return Vec::new();
    };
    let reach = Reach::Threatens(threat(&first) + attack.gain_with(index, move_gain).max(0));
    // A second piece is named only if it is the one that falls.
    let second = targets.get(1).map(|&other| (vec![first, other], other.square));
    let proposal = |(pieces, square): (Vec<Target>, _)| {
        let hung_already = !pieces.iter().all(is_new);
        Proposal::new(Cause::Threat { pieces, hung_already }, index, reach)
            .given([Fact::IsAtStake { index, square }])
    };
    second.into_iter().chain([(vec![first], first.square)]).map(proposal).collect()
}

/// Two or more checks in a row lead to a capture.
pub(super) fn checks<'a>(attack: &Attack<'a>) -> Option<Proposal<'a>> {
    let is_check = |&index: &usize| attack.line.position(index + 1).is_check();
    let checks = (0..attack.counted()).step_by(2).take_while(is_check).count();
    let last = Some(2 * checks).filter(|&last| checks > 1 && last < attack.line.len())?;
    let gain = attack.gain_with(last, move_gain).max(attack.gain_with(last - 2, move_gain));
    Some(Proposal::new(Cause::Checks, 0, Reach::Wins(gain)))
}
