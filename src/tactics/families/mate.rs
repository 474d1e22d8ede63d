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
