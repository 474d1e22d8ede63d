//! Hanging piece: the first move takes a man, pawn or piece, that needs no tactic to be won.
//! Taking back in a trade is not that. The actor is the capturing man, where it stood.

use shakmaty::Role;

use crate::tactics::vocabulary::{Reading, name};
use crate::tactics::{Kind, Motif, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    found.extend(hanging(reading));
}

fn hanging(reading: &Reading) -> Option<Motif> {
    let step = reading.step(0)?;
    let target = Target { role: step.played.capture()?, square: step.taken_on()? };
    let (actor, points) = (step.played.from()?, step.plain_exchange());
    (points > reading.taken_back(&step)).then(|| Motif {
        needs_pawn: target.role == Role::Pawn,
        ..reading.capture_outcome(&step, points).motif(Kind::HangingPiece, 1, actor, vec![target])
    })
}

pub fn phrase(motif: &Motif) -> String {
    let man = motif.targets.first().map_or("piece", |man| name(man.role));
    format!("the capture of a hanging {man}")
}
