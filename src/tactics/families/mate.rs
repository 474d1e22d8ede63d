//! Checkmate: the line mates, or the engine says that it will. The target is the king, and the
//! actor the piece that moves last; where the line stops early, both are as after its first move.

use shakmaty::{Position, Role};

use super::mate_patterns::PATTERNS;
use crate::tactics::vocabulary::{MatingNet, MotifOutcome, Reading};
use crate::tactics::{Kind, Motif, Target};

/// A mate in this many moves or fewer is seen as one idea, and has depth 1.
const SHORT_MATE: u32 = 3;

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    found.extend(mate(reading));
}

fn mate(reading: &Reading) -> Option<Motif> {
    let (moves, ply) = (reading.mate_in()?, reading.mating_ply()?);
    let step = reading.step(if reading.ends_in_mate() { reading.line.len() - 1 } else { 0 })?;
    let king = Target { square: step.board().king_of(step.after.turn())?, role: Role::King };
    let depth = if moves <= SHORT_MATE { 1 } else { moves };
    let views = final_views(reading);
    let pattern = PATTERNS.iter().find(|p| views.iter().any(p.fits)).map(|p| p.name);
    Some(Motif {
        pattern,
        ..MotifOutcome::mates(ply).motif(Kind::Checkmate, depth, step.lands, vec![king])
    })
}

/// The orientations of the final position, if the line goes all the way to the mate in the score.
pub fn final_views<'a>(reading: &Reading<'a>) -> Vec<MatingNet<'a>> {
    let is_shown = reading.ends_in_mate() && reading.mating_ply() == Some(reading.line.len());
    if is_shown { MatingNet::views(reading.line.end()) } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::line;
    use crate::tactics::Setting;
    use crate::tactics::testing::*;

    #[test]
    fn a_line_that_mates_leads_with_the_mate() {
        let fen = "6k1/5ppp/8/8/8/8/8/3R2K1 w";
        assert_leads(fen, "Rd8#", "back_rank: d8 > g8, depth 1, mates at 1");
        let fen = "2r3k1/5ppp/8/8/8/8/3R4/3R2K1 w";
        assert_leads(fen, "Rd8+ Rxd8 Rxd8#", "back_rank: d8 > g8, depth 1, mates at 3");
    }

    #[test]
    fn being_mated_is_no_motif() {
        let fen = "3r2k1/8/8/8/8/8/P4PPP/6K1 w";
        assert_absent(Kind::Checkmate, fen, "a3 Rd1#");
    }

    #[test]
    fn the_engine_may_report_a_mate_past_the_end_of_the_line() {
        let told = |moves, mate_in| {
            let setting = Setting { mate_in: Some(mate_in), ..SETTING };
            crate::tactics::find(&line("8/8/4k3/8/8/8/8/QR4K1 w", moves), setting)
                .first()
                .map(describe)
        };
        assert_eq!(told("Qa5", 3).unwrap(), "checkmate: a5 > e6, depth 1, mates at 5");
        assert_eq!(told("Qa5", 4).unwrap(), "checkmate: a5 > e6, depth 4, mates at 7");
        assert_eq!(told("", 4), None);
    }
}
