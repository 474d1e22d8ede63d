//! Interference: a man comes between a slider and the man that it guards, which is then taken.
//! The mover puts it there, or makes the opponent do so. The actor is the square where the line is
//! cut. The targets are the man that is taken, then its guard.

use shakmaty::{Position, Role, attacks};

use crate::tactics::vocabulary::{Exchange, Outcome, Reading, Step, men, name};
use crate::tactics::{Kind, Motif, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    for step in reading.set_ups() {
        interferences(reading, &step, found);
    }
}

fn interferences(reading: &Reading, step: &Step, found: &mut Vec<Motif>) -> Option<()> {
    let (reply, next) = (reading.reply(step)?, reading.step(step.index + 2)?);
    let prey = Target { role: next.played.capture()?, square: next.taken_on()? };
    let board = next.before.board();
    if reply.to() == prey.square || Exchange::on(board).attackers(!reading.mover, prey.square).any()
    {
        return None;
    }
    // The move may cut the line, or else the reply.
    for (cut, uncut) in [(step.lands, step.before.board()), (reply.to(), step.board())] {
        let guards = Exchange::on(uncut).attackers(!reading.mover, prey.square);
        for guard in men(uncut, guards) {
            if attacks::between(guard.square, prey.square).contains(cut) {
                let is_forced = cut == step.lands || step.after.is_check();
                let outcome =
                    if is_forced { outcome(reading, step, &next) } else { Outcome::NOTHING };
                found.push(Motif {
                    needs_pawn: prey.role == Role::Pawn,
                    ..outcome.motif(Kind::Interference, step.depth(), cut, vec![prey, guard])
                });
            }
        }
    }
    Some(())
}

/// What the capture `next` wins, beyond what it would have won before `step` cut the guard off.
fn outcome(reading: &Reading, step: &Step, next: &Step) -> Outcome {
    if let Some(ply) = reading.mating_ply().filter(|&ply| ply == next.ply()) {
        return Outcome::mates(ply);
    }
    let anyway = Exchange::on(step.before.board()).best(reading.mover, next.lands);
    let Some(role) = next.played.capture().filter(|_| anyway == 0) else { return Outcome::NOTHING };
    reading.unless_in_passing(
        step,
        Outcome::wins(next.ply(), role, reading.secured(next) - reading.floor(step)),
    )
}

pub fn phrase(motif: &Motif) -> String {
    match motif.targets.as_slice() {
        [prey, guard] => {
            let article = match prey.role {
                Role::Pawn => "a",
                role if role == guard.role => "the other",
                _ => "the",
            };
            let (guard, prey) = (name(guard.role), name(prey.role));
            format!("an interference that cuts the {guard} off from {article} {prey}")
        }
        _ => "an interference".to_owned(),
    }
}

pub fn themes(_reading: &Reading, _motif: &Motif, themes: &mut Vec<&'static str>) {
    themes.push("interference");
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tactics::testing::{themes, *};

    #[test]
    fn the_moved_man_cuts_the_line() {
        let fen = "3r2k1/8/8/1N2P3/8/8/3n4/3R2K1 w";
        assert_leads(
            fen,
            "Nd6 Kg7 Rxd2 Kg6",
            "an interference that cuts the rook off from the knight: d6 > d2 d8, depth 1, wins knight at 3",
        );
    }

    #[test]
    fn a_check_drives_the_king_onto_the_line() {
        let fen = "n6r/5pk1/8/8/8/8/7P/R4R1K w";
        assert_leads(
            fen,
            "Rg1+ Kf8 Rxa8+ Ke7 Rxh8 Kf6",
            "an interference that cuts the rook off from the knight: f8 > a8 h8, depth 1, wins knight at 3",
        );
    }

    #[test]
    fn a_man_with_another_guard_is_not_cut_off() {
        let fen = "3r2k1/8/8/1N2P3/8/2p5/3n4/3R2K1 w";
        assert_absent(Kind::Interference, fen, "Nd6 Kg7 Rxd2 cxd2");
    }

    #[test]
    fn it_is_a_theme() {
        let fen = "3r3k/8/8/1N2P3/8/8/3n4/3R2K1 b";
        assert!(themes(fen, "Kg8 Nd6 Kg7 Rxd2").contains(&"interference"));
    }
}
