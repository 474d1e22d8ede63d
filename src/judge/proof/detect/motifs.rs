//! A motif as the cause.

use shakmaty::{Position, Role};

use crate::chess::{exchange_gain, move_gain, points, standing_threat};
use crate::judge::proof::claim::{Fact, Proposal, Reach};
use crate::judge::proof::{Attack, Cause};
use crate::tactics::{Kind, Motif, Payoff, Target};

/// The motifs whose threat can force the loss of something other than their targets.
const THREATENING: [Kind; 5] =
    [Kind::Fork, Kind::Pin, Kind::Skewer, Kind::DiscoveredAttack, Kind::TrappedPiece];

/// The motifs that win one of their targets in the line.
pub(super) fn paying<'a>(attack: &Attack<'a>, index: usize) -> Vec<Proposal<'a>> {
    set_up_at(attack, index).filter(|m| m.explains_line()).map(|m| listed(attack, m)).collect()
}

/// The motifs whose threat the defender meets by giving up something else.
pub(super) fn threatening<'a>(attack: &Attack<'a>, index: usize) -> Vec<Proposal<'a>> {
    let (before, after) = (attack.line.position(index), attack.line.position(index + 1));
    let threat = |piece: &Target| match piece.role {
        Role::King if after.is_check() => i32::MAX,
        _ => standing_threat(after, piece.square) - exchange_gain(before, piece.square),
    };
    let proposals = |motif: &'a Motif| {
        let mut threats: Vec<i32> = motif.targets.iter().map(threat).collect();
        threats.sort_unstable();
        // Of two forked pieces, the more valuable can be saved. So can a king in check.
        let can_save_one = motif.kind == Kind::Fork || threats.contains(&i32::MAX);
        let unavoidable = match (motif.kind, &motif.targets[..]) {
            // The front piece can step aside, and leave only the one behind it.
            (Kind::Skewer, [_, rear]) => points(rear.role),
            _ => threats.into_iter().rev().nth(usize::from(can_save_one)).unwrap_or(0),
        };
        let reach = Reach::Threatens(unavoidable + attack.gain_with(index, move_gain));
        let at_stake = motif.targets.iter().filter(move |_| unavoidable > 1).map(|own| own.square);
        at_stake.map(move |square| {
            let facts =
                pattern(motif, index).into_iter().chain([Fact::IsAtStake { index, square }]);
            Proposal::new(Cause::Motif(motif), index, reach).given(facts)
        })
    };
    let is_safe = exchange_gain(after, attack.line.moves()[index].to()) == 0;
    let motifs = set_up_at(attack, index).filter(|m| is_safe && THREATENING.contains(&m.kind));
    motifs.flat_map(proposals).collect()
}

/// The proposal that `motif` is why the line wins.
pub fn listed<'a>(attack: &Attack<'a>, motif: &'a Motif) -> Proposal<'a> {
    let index = 2 * (motif.depth as usize - 1);
    let (pays_at, reach) = match motif.payoff {
        Payoff::Wins { ply, .. } => (ply, Reach::Wins(attack.gain_with(ply - 1, move_gain))),
        _ => (index + 1, Reach::Everything),
    };
    let proposal = Proposal::new(Cause::Motif(motif), index, reach);
    Proposal { pays_at, ..proposal.given(pattern(motif, index)) }
}

fn set_up_at<'a>(attack: &Attack<'a>, index: usize) -> impl Iterator<Item = &'a Motif> {
    let switched_off = &attack.rules.tabs.switched_off;
    attack.motifs.iter().filter(move |motif| {
        2 * motif.depth as usize == index + 2
            && ![Kind::HangingPiece, Kind::Checkmate].contains(&motif.kind)
            && !switched_off.contains(&motif.kind)
    })
}

/// What the words for a motif say of the board.
fn pattern(motif: &Motif, index: usize) -> Vec<Fact> {
    let attacks = |piece: &Target| Fact::Attacks { index, from: motif.actor, to: piece.square };
    match (motif.kind, &motif.targets[..]) {
        // The king of a double attack is threatened with mate, and not attacked.
        (Kind::Fork, [piece, Target { role: Role::King, .. }]) => vec![attacks(piece)],
        (Kind::Fork, targets) => targets.iter().map(attacks).collect(),
        (kind, [first, ..]) if THREATENING.contains(&kind) => vec![attacks(first)],
        (Kind::RemovingTheDefender | Kind::Deflection | Kind::Overloading, [guard, piece, ..])
            if piece.role != Role::King =>
        {
            vec![Fact::Guarded { index, guard: guard.square, square: piece.square }]
        }
        _ => Vec::new(),
    }
}
