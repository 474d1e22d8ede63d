//! Removing the defender: a guard is captured, and the next move takes or mates on a square that
//! it guarded. The actor is the capturing piece, where it lands. The targets are the guard, then
//! the piece it guarded.

use shakmaty::{Position, Role};

use crate::tactics::vocabulary::{Combination, MotifOutcome, Reading};
use crate::tactics::{Kind, Motif, Payoff, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    found.extend(reading.combinations().filter_map(|combination| removal(reading, &combination)));
}

fn removal(reading: &Reading, combination: &Combination) -> Option<Motif> {
    let Combination { offer, follow_up, .. } = combination;
    let guard = Target { role: offer.played.capture()?, square: offer.taken_on()? };
    let victim = combination.victim();
    let guarded = offer.before.board().attacks_from(guard.square).contains(follow_up.lands);
    if !guarded || victim.is_none() && !follow_up.after.is_checkmate() {
        return None;
    }
    // When one piece captures the guard and then the victim, they are just two captures in a row.
    let mattered = !combination.is_same_piece()
        && victim.is_none_or(|piece| {
            combination.threat_after_offer(piece.square)
                > combination.threat_before_offer(piece.square)
        });
    let outcome =
        if mattered { reading.follow_up_outcome(combination) } else { MotifOutcome::NOTHING };
    let targets = [guard].into_iter().chain(victim).collect();
    Some(Motif {
        needs_pawn: matches!(outcome.payoff, Payoff::Wins { role: Role::Pawn, .. }),
        ..outcome.motif(Kind::RemovingTheDefender, offer.depth(), offer.lands, targets)
    })
}

#[cfg(test)]
mod tests {
    use crate::tactics::Kind;
    use crate::tactics::testing::*;

    #[test]
    fn a_piece_falls_with_its_guard() {
        assert_leads(
            "6k1/5ppp/5n2/3b2B1/8/8/5PPP/3R2K1 w",
            "Bxf6 gxf6 Rxd5 Kg7",
            "removing_the_defender: f6 > f6 d5, depth 1, \
             wins bishop at 3",
        );
    }

    #[test]
    fn a_free_capture_needs_no_tactic() {
        let fen = "6k1/7p/5n2/3p2B1/8/8/5PPP/3R2K1 w";
        assert_explains_nothing(Kind::RemovingTheDefender, fen, "Bxf6 Kf7 Rxd5 Kxf6");
        assert_explains_nothing(Kind::RemovingTheDefender, fen, "Bxf6 h6 Rxd5 Kf7");
    }

    #[test]
    fn a_piece_that_guarded_nothing_is_just_traded() {
        let fen = "6k1/5ppp/5n2/6B1/3b4/8/5PPP/3R2K1 w";
        assert_absent(Kind::RemovingTheDefender, fen, "Bxf6 gxf6 Rxd4 Kg7");
    }
}
