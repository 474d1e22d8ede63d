//! Promotion, and under-promotion where the lesser piece does what a queen could not. The actor
//! is the new piece, and the payoff names it. The target is the piece that the pawn takes, if any.

use shakmaty::{Move, Position, Role};

use crate::chess::material_won;
use crate::tactics::vocabulary::{LineStep, MotifOutcome, Reading, pieces_on};
use crate::tactics::{Kind, Motif};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    for step in reading.setup_moves() {
        let Some(role) = step.played.promotion() else { continue };
        let taken = || pieces_on(step.before.board(), step.before.them() & step.lands).collect();
        let outcome = |most: i32| match reading.mating_ply() {
            Some(ply) if step.after.is_check() => MotifOutcome::mates(ply),
            _ => {
                let won = reading.lasting_gain(step.ply()) - reading.gain(step.index).max(0);
                MotifOutcome::wins(step.ply(), role, won.min(most) - reading.taken_back(&step))
            }
        };
        let plain = outcome(material_won(step.played));
        found.push(plain.motif(Kind::Promotion, step.depth(), step.lands, taken()));
        if role != Role::Queen {
            let matters = step.after.is_checkmate() || beats_a_queen(reading, &step);
            let outcome = if matters { outcome(i32::MAX) } else { MotifOutcome::NOTHING };
            found.push(outcome.motif(Kind::UnderPromotion, step.depth(), step.lands, taken()));
        }
    }
}

/// Whether the under-promotion does what a queen could not: a knight checks or goes on to capture,
/// or a queen would give stalemate.
fn beats_a_queen(reading: &Reading, step: &LineStep) -> bool {
    let Move::Normal { role, from, capture, to, promotion } = step.played else { return false };
    let mut queened = step.before.clone();
    queened.play_unchecked(Move::Normal { role, from, capture, to, promotion: Some(Role::Queen) });
    let next = reading.step(step.index + 2).map(|next| next.played);
    let captures = next.is_some_and(|m| m.from() == Some(to) && m.is_capture());
    queened.is_stalemate()
        || promotion == Some(Role::Knight) && (step.after.checkers().contains(to) || captures)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tactics::testing::{self, assert_absent, assert_explains_nothing, assert_leads};

    #[test]
    fn a_promotion_explains_when_it_is_kept_or_paid_for() {
        let fen = "8/P6k/8/8/8/8/8/4K3 w";
        assert_leads(fen, "a8=Q Kg6 Qe4+ Kf6", "promotion: a8 > , depth 1, wins queen at 1");
        assert_absent(Kind::UnderPromotion, fen, "a8=Q");
        assert_explains_nothing(Kind::Promotion, "7r/P6k/8/8/8/8/8/4K3 w", "a8=Q Rxa8 Kd2 Kg6");
    }

    #[test]
    fn a_knight_does_what_a_queen_cannot() {
        let fen = "8/2q1P1k1/8/8/8/8/P7/4K3 w";
        let found = testing::motifs(fen, "e8=N+ Kf7 Nxc7 Ke7");
        assert_eq!(
            testing::describe(&found[0]),
            "under_promotion: e8 > , depth 1, wins knight at 1"
        );
    }

    #[test]
    fn a_rook_explains_only_where_a_queen_would_stalemate() {
        let expected = "under_promotion: c8 > , depth 1, wins rook at 1";
        assert_leads("8/k1P5/2K5/8/8/8/8/8 w", "c8=R Ka6", expected);
        assert_explains_nothing(Kind::UnderPromotion, "8/P6k/8/8/8/8/8/4K3 w", "a8=R Kg6 Ra5 Kf6");
    }
}
