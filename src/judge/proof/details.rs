//! What a card may tell of a proved proposal, besides its cause.

use shakmaty::{Move, Position, Role};

use super::claim::Proposal;
use super::verify::{PIECE, Verifier};
use super::{Cause, Claim, Cost, MaterialWon, Oversight, Side};
use crate::chess::{
    Exchange, Line, move_gain, plain_gain, same_move_in, standing_threat, winning_captures,
};
use crate::tactics::{Kind, Target};

impl<'a> Verifier<'a, '_> {
    /// A gain as a card may tell it. A piece that the played move took as well was not missed.
    pub(super) fn as_told(&self, mut won: MaterialWon) -> MaterialWon {
        won.is_least |= self.attack.is_only_the_least(&won) || self.attack.has_a_stray_pawn(&won);
        let Some(at) = self.taken_too_soon(&won) else { return won };
        let mut moves = self.attack.line.moves()[..won.plies].to_vec();
        if let Move::Normal { capture, .. } = &mut moves[at] {
            *capture = None;
        }
        let rest = MaterialWon {
            plies: won.plies,
            is_least: won.is_least,
            ..MaterialWon::by(None, &moves)
        };
        if (1..won.points).contains(&rest.points) { rest } else { won }
    }

    /// Where the best line makes the played move's capture, if it does so only later.
    fn taken_too_soon(&self, won: &MaterialWon) -> Option<usize> {
        let (attack, played) = (self.attack, self.attack.facts.played.moves()[0]);
        let is_the_same = |&at: &usize| {
            let m = attack.line.moves()[at];
            m.is_capture() && (m.to(), m.capture()) == (played.to(), played.capture())
        };
        let is_missed = attack.side == Side::Missed && !attack.facts.is_the_same_capture();
        (2..won.plies).step_by(2).find(is_the_same).filter(|_| is_missed)
    }

    pub(super) fn claim(&self, proposal: &Proposal<'a>, cost: Option<Cost>) -> Claim<'a> {
        let (line, index) = (self.attack.line, proposal.index);
        let won = if let Some(Cost::Material(won)) = &cost { Some(won) } else { None };
        let flight = match &proposal.cause {
            Some(Cause::Threat { pieces: targets, .. })
                if targets.len() == 1 || won.is_some_and(|won| won.includes(targets[0].role)) =>
            {
                self.attack.flight(index, targets[0].square)
            }
            _ => None,
        };
        let is_taken =
            line.moves().get(index + 1).is_some_and(|m| m.to() == line.moves()[index].to());
        // Taking back is no defence to a capture that wins a piece all the same.
        let can_be_met =
            |_: &Move| is_taken || move_gain(line.position(index), line.moves()[index]) < PIECE;
        let defence = (index < line.len()).then(|| self.attack.capture_of(index));
        let defence = defence.flatten().filter(can_be_met);
        // A defence that the line plays needs no refutation if the cost is paid by then.
        let is_paid = won.is_some_and(|won| {
            index + 2 <= line.len() && self.attack.total_of(&line.prefix(index + 2)) >= won.points
        });
        let needs_an_answer = |m: &Move| !is_paid || line.moves().get(index + 1) != Some(m);
        let defence = defence.into_iter().chain(flight).find(needs_an_answer);
        let says_so_itself = match &proposal.cause {
            Some(Cause::MateThreat(_)) => true,
            // A double attack has the king as its last target.
            Some(Cause::Motif(motif)) if motif.kind == Kind::Fork => {
                motif.targets.last().is_some_and(|last| last.role == Role::King)
            }
            _ => false,
        };
        let has_targets = proposal.cause.as_ref().is_some_and(|own| !own.targets().is_empty());
        // Beside the plain capture of a piece, a further threat adds little.
        let is_small = won.is_some_and(|won| won.points < PIECE) && !is_taken;
        let threatens_mate = !says_so_itself
            && (is_small || won.is_some() && has_targets)
            && self.attack.threatens_mate(index);
        let may_attack_more = match &proposal.cause {
            Some(Cause::Motif(_)) => won.is_some() && !is_taken,
            Some(Cause::Threat { .. } | Cause::MateThreat(_)) => false,
            _ => is_small && index == 0 && line.moves()[0].capture() == Some(Role::Pawn),
        };
        let also_attacks = may_attack_more.then(|| self.also_attacks(proposal)).flatten();
        let is_taken_too_soon = won.is_some_and(|won| self.taken_too_soon(won).is_some());
        let is_forced =
            |&index: &usize| index.is_multiple_of(2) || self.attack.is_only_defence(index);
        Claim {
            line,
            cause: proposal.cause.clone(),
            cost,
            index,
            oversight: self.oversight(proposal),
            twin: self.twin(),
            threatens_mate,
            also_attacks,
            is_taken_too_soon,
            pinned_guard: self.pinned_guard(proposal),
            refuted: defence.and_then(|defence| self.attack.refutation(index, defence)),
            forced: (0..self.attack.counted()).take_while(is_forced).count(),
        }
    }

    fn oversight(&self, proposal: &Proposal) -> Option<Oversight> {
        let (played, reply) = (&self.attack.facts.played, self.attack.line.moves().first()?);
        let (own, square) = (played.moves()[0], reply.to());
        let guards =
            |plies: usize, from| played.position(plies).board().attacks_from(from).contains(square);
        // A piece that has only just come into the pattern was under no such threat.
        let mut targets = proposal.cause.iter().flat_map(Cause::targets);
        let has_walked_in =
            targets.any(|piece| played.start().board().role_at(piece.square) != Some(piece.role));
        if self.attack.side == Side::Missed || proposal.index > 0 {
            None
        } else if !has_walked_in && !played.position(1).is_check() && self.threat_stood() {
            Some(Oversight::ThreatStood)
        } else {
            let was_unsafe = || {
                let passed = played.start().clone().swap_turn().ok()?;
                Some(move_gain(&passed, same_move_in(&passed, *reply)?) < 0)
            };
            let has_left = !own.is_castle()
                && own.to() != square
                && guards(0, own.from()?)
                && !guards(1, own.to());
            let is_safe_now = move_gain(self.attack.line.start(), *reply) >= 0;
            (has_left && is_safe_now && was_unsafe()?).then_some(Oversight::GuardLeft(square))
        }
    }

    /// The greatest piece that the move newly threatens, if its cause is about something else.
    fn also_attacks(&self, proposal: &Proposal) -> Option<Target> {
        let (after, cause) =
            (self.attack.line.position(proposal.index + 1), proposal.cause.as_ref()?);
        let new = self.attack.threatened(proposal.index).filter(|&(_, earlier)| earlier == 0);
        new.map(|(piece, _)| piece)
            .filter(|piece| {
                standing_threat(after, piece.square) > 1 && !cause.targets().contains(piece)
            })
            .max_by_key(|piece| piece.role)
    }

    /// The piece that seems to guard what a tactic's move takes, and may not take back.
    fn pinned_guard(&self, proposal: &Proposal) -> Option<Target> {
        let Some(Cause::Motif(motif)) = &proposal.cause else { return None };
        let (line, index) = (self.attack.line, proposal.index);
        let (m, before, after) =
            (line.moves()[index], line.position(index), line.position(index + 1));
        let needs_the_pin = plain_gain(before, m) < 0 && move_gain(before, m) > 0;
        let guard = Exchange::on(after.board()).ignoring_pins().taker(after.turn(), m.to());
        let square = guard.filter(|_| needs_the_pin && motif.kind != Kind::Pin)?;
        let without = after.board().occupied().without(square);
        let king = after.board().king_of(after.turn()).filter(|&king| king != square)?;
        let is_pinned = after.king_attackers(king, !after.turn(), without) != after.checkers();
        Some(Target { square, role: after.board().role_at(square)? }).filter(|_| is_pinned)
    }

    fn twin(&self) -> Option<Line> {
        let (start, &first) = (self.attack.line.start(), self.attack.line.moves().first()?);
        let is_twin = |&(m, gain): &(Move, i32)| {
            (m.role(), m.to(), m.promotion()) == (first.role(), first.to(), first.promotion())
                && m != first
                && gain >= move_gain(start, first).max(PIECE)
                && !self.attack.evidence.refutes(&[], m, self.attack.play().attack)
        };
        let mut twin = self.attack.line.prefix(0);
        twin.push(winning_captures(start).into_iter().find(is_twin)?.0);
        Some(twin)
    }
}
