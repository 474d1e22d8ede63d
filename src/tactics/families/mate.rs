//! Checkmate: the line mates, or the engine says that it will. The target is the king, and the
//! actor the man that moves last; where the line stops early, both are as after its first move.

use shakmaty::{Position, Role};

use crate::tactics::vocabulary::{Outcome, Reading};
use crate::tactics::{Kind, Motif, Payoff, Target};

/// A mate in this many moves or fewer is seen as one idea, and has depth 1.
const AT_A_GLANCE: u32 = 3;

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    found.extend(mate(reading));
}

fn mate(reading: &Reading) -> Option<Motif> {
    let (moves, ply) = (reading.mate_in()?, reading.mating_ply()?);
    let step = reading.step(if reading.ends_in_mate() { reading.line.len() - 1 } else { 0 })?;
    let king = Target { square: step.board().king_of(step.after.turn())?, role: Role::King };
    let depth = if moves <= AT_A_GLANCE { 1 } else { moves };
    Some(Outcome::mates(ply).motif(Kind::Checkmate, depth, step.lands, vec![king]))
}

pub fn phrase(motif: &Motif) -> String {
    match motif.payoff {
        Payoff::Mates { ply: ply @ 2.. } => format!("mate in {}", ply.div_ceil(2)),
        _ => "checkmate".to_owned(),
    }
}

pub fn themes(_reading: &Reading, _motif: &Motif, _themes: &mut Vec<&'static str>) {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::line;
    use crate::tactics::Setting;
    use crate::tactics::testing::*;

    #[test]
    fn a_line_that_mates_leads_with_the_mate() {
        let fen = "6k1/5ppp/8/8/8/8/8/3R2K1 w";
        assert_leads(fen, "Rd8#", "checkmate: d8 > g8, depth 1, mates at 1");
        let fen = "2r3k1/5ppp/8/8/8/8/3R4/3R2K1 w";
        assert_leads(fen, "Rd8+ Rxd8 Rxd8#", "mate in 2: d8 > g8, depth 1, mates at 3");
    }

    #[test]
    fn being_mated_is_no_motif() {
        let fen = "3r2k1/8/8/8/8/8/P4PPP/6K1 w";
        assert_absent(Kind::Checkmate, fen, "a3 Rd1#");
    }

    #[test]
    fn the_engine_may_vouch_for_a_mate_past_the_end_of_the_line() {
        let told = |moves, mate_in| {
            let setting = Setting { mate_in: Some(mate_in), ..SETTING };
            crate::tactics::find(&line("8/8/4k3/8/8/8/8/QR4K1 w", moves), setting)
                .first()
                .map(describe)
        };
        assert_eq!(told("Qa5", 3).unwrap(), "mate in 3: a5 > e6, depth 1, mates at 5");
        assert_eq!(told("Qa5", 4).unwrap(), "mate in 4: a5 > e6, depth 4, mates at 7");
        assert_eq!(told("", 4), None);
    }
}
