//! X-ray: a slider supports the moved piece through an enemy piece, the screen. The screen captures
//! the moved piece, and the slider recaptures. The actor is the slider. The targets are the screen,
//! then any piece that the first move captured.

use shakmaty::{Role, attacks};

use crate::chess::material_won;
use crate::tactics::vocabulary::{LineStep, MotifOutcome, Reading};
use crate::tactics::{Kind, Motif, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    found.extend(reading.setup_moves().filter_map(|step| x_ray(reading, &step)));
}

fn x_ray(reading: &Reading, step: &LineStep) -> Option<Motif> {
    let reply = reading.reply(step).filter(|reply| reply.to() == step.lands)?;
    let next = reading.step(step.index + 2).filter(|next| next.lands == step.lands)?;
    let (slider, screen) = (next.played.from()?, reply.from()?);
    if !attacks::between(slider, step.lands).contains(screen) {
        return None;
    }
    let screen = Target { square: screen, role: reply.role() };
    let taken = step.played.capture().zip(step.taken_on());
    let taken = taken.map(|(role, square)| Target { square, role });
    let outcome = match reading.mating_ply() {
        Some(ply) => MotifOutcome::mates(ply),
        None => {
            let had = reading.gain(step.index);
            let won = material_won(step.played) - material_won(reply) + next.exchange();
            let owed = reading.taken_back(step).max(-had);
            let gain = won.min(reading.lasting_gain(next.ply()) - had) - owed;
            MotifOutcome::wins(next.ply(), next.played.capture()?, gain)
        }
    };
    // A screen that promotes as it takes is no longer the piece that was seen through.
    (!reply.is_promotion()).then(|| Motif {
        needs_pawn: screen.role == Role::Pawn,
        ..outcome.motif(
            Kind::XRay,
            step.depth(),
            slider,
            [screen].into_iter().chain(taken).collect(),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tactics::testing::*;

    #[test]
    fn a_rook_backs_up_a_capture_through_its_rival() {
        let fen = "2Rr2k1/3r1pp1/7p/8/8/8/5PPP/3R2K1 w";
        assert_leads(fen, "Rxd8+ Rxd8 Rxd8+ Kh7", "x_ray: d1 > d7 d8, depth 1, wins rook at 3");
    }

    #[test]
    fn a_battery_is_no_x_ray() {
        let fen = "2rr2k1/5pp1/7p/8/8/8/3R1PPP/3R2K1 w";
        assert_absent(Kind::XRay, fen, "Rxd8+ Rxd8 Rxd8+ Kh7");
    }

    #[test]
    fn a_plain_trade_through_a_rival_explains_nothing() {
        let fen = "2R5/3r1ppk/7p/8/8/8/5PPP/3R2K1 w";
        assert_explains_nothing(Kind::XRay, fen, "Rd8 Rxd8 Rxd8 Kg6");
    }
}
