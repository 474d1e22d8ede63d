//! Deflection: a guard is lured or driven away from a square, where the next move captures,
//! promotes or mates. Overloading is the case of a guard with two duties: by recapturing on one
//! square it abandons another that was under attack all along, or it cannot afford to recapture at
//! all.
//!
//! The actor is the piece that makes the offer. The targets are the guard, then the piece that it
//! guarded (the king, if it guards against mate) and, if the guard does not recapture, the piece
//! that was captured.

use std::cmp::Reverse;

use shakmaty::{Position, Role, attacks};

use crate::tactics::vocabulary::{
    Combination, Exchange, LineStep, MotifOutcome, Reading, exchange_gain, mates_on, pieces_on,
    value,
};
use crate::tactics::{Kind, Motif, Payoff, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    found
        .extend(reading.combinations().filter_map(|combination| deflection(reading, &combination)));
    found.extend(reading.setup_moves().filter_map(|step| declined(reading, &step)));
}

fn deflection(reading: &Reading, combination: &Combination) -> Option<Motif> {
    let Combination { offer, reply, follow_up } = combination;
    let guard = Target { square: reply.from()?, role: reply.role() };
    let victim = combination.victim();
    // A king that is chased towards mate is not guarding anything.
    let mates = guard.role != Role::King && follow_up.after.is_checkmate();
    let is_forced = combination.is_accepted()
        || offer.after.is_check()
        || offer.threats().by(offer.lands, guard.square) > 0;
    let strikes = victim.is_some() || follow_up.played.is_promotion() || mates;
    if !strikes || !is_forced || !abandons(combination, guard) {
        return None;
    }
    let outcome = if guard_mattered(combination) {
        reading.follow_up_outcome(combination)
    } else {
        MotifOutcome::NOTHING
    };
    let kind =
        if had_two_duties(combination, guard) { Kind::Overloading } else { Kind::Deflection };
    let targets = [guard].into_iter().chain(victim).collect();
    Some(Motif {
        needs_pawn: matches!(outcome.payoff, Payoff::Wins { role: Role::Pawn, .. }),
        ..outcome.motif(kind, offer.depth(), offer.lands, targets)
    })
}

/// The overloading in which the opponent does not recapture, because the only guard would lose more
/// by doing so.
fn declined(reading: &Reading, step: &LineStep) -> Option<Motif> {
    let (board, square) = (step.board(), step.lands);
    let taken = Target { role: step.played.capture()?, square: step.taken_on()? };
    if reading.reply(step)?.to() == square || step.exchange() > 0 {
        return None;
    }
    let from = Exchange::on(board).attackers(!reading.mover, square).single_square()?;
    let back = step
        .after
        .legal_moves()
        .into_iter()
        .find(|m| m.from() == Some(from) && m.to() == square)?;
    let mut then = step.after.clone();
    then.play_unchecked(back);

    let abandoned = board.attacks_from(from) & !then.board().attacks_from(square).with(square);
    let falls = |piece: &Target| {
        let won = exchange_gain(&then, piece.square);
        won + step.exchange() > 0 && won > step.threats().best(reading.mover, piece.square)
    };
    let mut duties: Vec<Target> = if back.role() != Role::King && mates_on(&then, abandoned) {
        pieces_on(board, board.kings() & step.after.us()).collect()
    } else {
        pieces_on(board, abandoned & step.after.us()).filter(falls).collect()
    };
    duties.sort_by_key(|piece| Reverse(piece.role));
    let outcome = reading.capture_outcome(step, value(taken.role));
    (outcome.explains() && !duties.is_empty()).then(|| {
        let guard = Target { square: from, role: back.role() };
        let targets = [guard].into_iter().chain(duties).chain([taken]).collect();
        Motif {
            needs_pawn: taken.role == Role::Pawn,
            ..outcome.motif(Kind::Overloading, step.depth(), square, targets)
        }
    })
}

/// Whether the guard could have taken back on the follow-up's square, and after its reply cannot.
fn abandons(combination: &Combination, guard: Target) -> bool {
    let Combination { offer, reply, follow_up } = combination;
    let piece = guard.role.of(offer.after.turn());
    let occupied =
        offer.board().occupied().without(follow_up.played.from().unwrap_or(follow_up.lands));
    reply.to() != follow_up.lands
        && attacks::attacks(guard.square, piece, occupied).contains(follow_up.lands)
        && !follow_up.board().attacks_from(reply.to()).contains(follow_up.lands)
}

/// Whether the follow-up works only because the guard has gone. If one piece attacks both the guard
/// and the victim, the tactic is a fork or a skewer instead.
fn guard_mattered(combination: &Combination) -> bool {
    let attacks_guard = combination.reply.from().is_some_and(|guard| {
        combination.offer.attacked_from(combination.offer.lands).contains(guard)
    });
    !(combination.is_same_piece() && attacks_guard)
        && combination.victim().is_none_or(|piece| {
            combination.threat_after_offer(piece.square) < combination.follow_up.exchange()
        })
}

/// Whether the guard takes back, and was needed on both squares before the first capture.
fn had_two_duties(combination: &Combination, guard: Target) -> bool {
    let Combination { offer, follow_up, .. } = combination;
    let before = Exchange::on(offer.before.board());
    let guarded = |square| before.attackers(offer.after.turn(), square).contains(guard.square);
    let attackers = before.attackers(offer.before.turn(), follow_up.lands);
    offer.played.is_capture()
        && combination.is_accepted()
        && guard.role != Role::King
        && guarded(offer.lands)
        && guarded(follow_up.lands)
        && attackers.into_iter().any(|piece| Some(piece) != offer.played.from())
}

#[cfg(test)]
mod tests {
    use crate::tactics::Kind;
    use crate::tactics::testing::*;

    const KING_GUARDS_QUEEN: &str = "3qk3/pp3ppp/8/8/2B5/8/PP3PPP/3Q2K1 w";

    #[test]
    fn a_guard_is_drawn_off() {
        assert_leads(
            KING_GUARDS_QUEEN,
            "Bxf7+ Kxf7 Qxd8 a6",
            "deflection: f7 > e8 d8, depth 1, wins queen at 3",
        );
    }

    #[test]
    fn a_guard_is_driven_off() {
        assert_leads(
            "6k1/5ppp/4r3/4n3/8/7P/5PP1/4RBK1 w",
            "Bc4 Rd6 Rxe5 Kf8",
            "deflection: c4 > e6 e5, depth 1, wins knight at 3",
        );
    }

    #[test]
    fn a_guard_cannot_do_two_duties() {
        assert_leads(
            "6k1/3q2pp/4b3/1n6/8/7B/5PPP/1R4K1 w",
            "Bxe6+ Qxe6 Rxb5 h6",
            "overloading: e6 > d7 b5, depth 1, \
             wins knight at 3",
        );
    }

    #[test]
    fn a_deflection_may_be_part_of_a_mate() {
        let found = motifs("3r2k1/5ppp/8/3q4/8/8/Q4PPP/4R1K1 w", "Qxd5 Rxd5 Re8#");
        let named = found.iter().find(|m| m.kind == Kind::Overloading).map(describe);
        assert_eq!(named.unwrap(), "overloading: d5 > d8, depth 1, mates at 3");
    }

    #[test]
    fn a_piece_that_was_lost_anyway_needs_no_deflection() {
        assert_explains_nothing(
            Kind::Overloading,
            "6k1/3q2pp/4b3/1n6/P7/7B/5PPP/6K1 w",
            "Bxe6+ Qxe6 axb5 Qd7",
        );
    }

    #[test]
    fn a_guard_that_leaves_of_its_own_accord_is_not_deflected() {
        assert_absent(Kind::Deflection, KING_GUARDS_QUEEN, "h3 Kf8 Qxd8#");
    }

    #[test]
    fn an_overloaded_guard_dare_not_take_back() {
        assert_leads(
            "3r2k1/5ppp/8/8/5n2/7P/4BPP1/3RR1K1 b",
            "Nxe2+ Kf1 Nf4 h4 g6",
            "overloading: e2 > e1 d1 e2, depth 1, \
             wins bishop at 1",
        );
        assert_leads(
            "3r2k1/5ppp/8/3b4/8/8/Q4PPP/4R1K1 w",
            "Qxd5 Rf8 h3 h6",
            "overloading: d5 > d8 g8 d5, depth 1, \
             wins bishop at 1",
        );
        assert_absent(Kind::Overloading, "3r2k1/5pp1/7p/3b4/8/8/Q4PPP/4R1K1 w", "Qxd5 Rf8 h3 h5");
    }

    #[test]
    fn a_guard_may_be_needed_to_block_a_check() {
        assert_leads(
            "7k/6pp/8/3N4/2B1q3/8/2PP4/2BK4 b",
            "Qf3+ Be2 Qxd5 d3",
            "deflection: f3 > c4 d5, depth 1, wins knight at 3",
        );
    }
}
