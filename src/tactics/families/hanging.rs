//! Hanging piece: the first move captures a piece or pawn that needs no tactic to be won. A
//! recapture in a trade does not count, and a capture that mates is explained by the mate. The
//! actor is the capturing piece, on the square that it comes from.

use shakmaty::Role;

use crate::chess::{material_won, points};
use crate::tactics::vocabulary::{MotifOutcome, Reading};
use crate::tactics::{Kind, Motif, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    found.extend(hanging(reading));
}

fn hanging(reading: &Reading) -> Option<Motif> {
    let step = reading.step(0)?;
    let target = Target { role: step.played.capture()?, square: step.taken_on()? };
    let (actor, won) = (step.played.from()?, step.plain_exchange());
    let promoted = material_won(step.played) - points(target.role);
    if won <= reading.taken_back(&step) + promoted {
        return None;
    }
    let mates = reading.mate_in() == Some(1);
    let outcome = if mates { MotifOutcome::NOTHING } else { reading.capture_outcome(&step, won) };
    Some(Motif {
        needs_pawn: target.role == Role::Pawn,
        ..outcome.motif(Kind::HangingPiece, 1, actor, vec![target])
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{line, line_from};
    use crate::tactics::Setting;
    use crate::tactics::testing::*;

    #[test]
    fn a_piece_is_there_for_the_taking() {
        let fen = "4k3/8/8/3n4/8/8/8/3RK3 w";
        assert_leads(fen, "Rxd5", "hanging_piece: d1 > d5, depth 1, wins knight at 1");
        let fen = "4k3/8/4p3/3q4/4P3/8/8/4K3 w";
        assert_leads(fen, "exd5 exd5", "hanging_piece: e4 > d5, depth 1, wins queen at 1");
        let fen = "4k3/8/8/3pP3/8/8/8/4K3 w - d6";
        assert_leads(
            fen,
            "exd6 Kd7 Kd2 Ke6 Ke3 Kd7",
            "hanging_piece: e5 > d5, depth 1, wins pawn at 1, needs pawn",
        );
    }

    #[test]
    fn a_piece_that_is_paid_for_does_not_explain() {
        let fen = "4k3/8/8/3n4/8/8/r6B/3RK3 w";
        assert_explains_nothing(Kind::HangingPiece, fen, "Rxd5 Rxh2 Kf1 Ke7");
        let fen = "4r1k1/8/8/3n4/8/8/5PPP/3R2K1 w";
        assert_explains_nothing(Kind::HangingPiece, fen, "Rxd5 Re1#");
    }

    #[test]
    fn a_mating_capture_is_a_mate() {
        assert_explains_nothing(Kind::HangingPiece, "3r2k1/5ppp/8/8/8/8/8/3RK3 w", "Rxd8#");
    }

    #[test]
    fn a_guarded_piece_does_not_hang() {
        let fen = "4k3/8/4p3/3n4/8/2N5/8/4K3 w";
        assert_absent(Kind::HangingPiece, fen, "Nxd5 exd5");
    }

    #[test]
    fn taking_back_in_a_trade_is_not_named() {
        let trade = line("4k3/8/8/1b6/8/8/4N3/4K3 b", "Bxe2");
        let back = line_from(trade.end().clone(), "Kxe2");
        assert_eq!(crate::tactics::find(&back, SETTING)[0].kind, Kind::HangingPiece);
        let setting = Setting { previous: Some(trade.moves()[0]), ..SETTING };
        assert_eq!(crate::tactics::find(&back, setting), []);
    }
}
