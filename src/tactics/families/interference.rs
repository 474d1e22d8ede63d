//! Interference: a piece comes between a slider and the piece that it guards, which is then taken.
//! The mover puts it there, or makes the opponent do so. The actor is the square where the line is
//! cut. The targets are the piece that is taken, then its guard.

use shakmaty::{Position, Role, attacks};

use crate::tactics::vocabulary::{Exchange, LineStep, MotifOutcome, Reading, pieces_on};
use crate::tactics::{Kind, Motif, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    for step in reading.setup_moves() {
        interferences(reading, &step, found);
    }
}

fn interferences(reading: &Reading, step: &LineStep, found: &mut Vec<Motif>) -> Option<()> {
    let (reply, next) = (reading.reply(step)?, reading.step(step.index + 2)?);
    let target = Target { role: next.played.capture()?, square: next.taken_on()? };
    let board = next.before.board();
    if reply.to() == target.square
        || Exchange::on(board).attackers(!reading.mover, target.square).any()
    {
        return None;
    }
    // The move may cut the line, or else the reply.
    for (cut, uncut) in [(step.lands, step.before.board()), (reply.to(), step.board())] {
        let guards = Exchange::on(uncut).attackers(!reading.mover, target.square);
        for guard in pieces_on(uncut, guards) {
            if attacks::between(guard.square, target.square).contains(cut) {
                let is_forced = cut == step.lands || step.after.is_check();
                let outcome =
                    if is_forced { outcome(reading, step, &next) } else { MotifOutcome::NOTHING };
                found.push(Motif {
                    needs_pawn: target.role == Role::Pawn,
                    ..outcome.motif(Kind::Interference, step.depth(), cut, vec![target, guard])
                });
            }
        }
    }
    Some(())
}

/// What the capture `next` wins, beyond what it would have won before `step` cut the guard off.
fn outcome(reading: &Reading, step: &LineStep, next: &LineStep) -> MotifOutcome {
    if let Some(ply) = reading.mating_ply().filter(|&ply| ply == next.ply()) {
        return MotifOutcome::mates(ply);
    }
    let prior_gain = Exchange::on(step.before.board()).best(reading.mover, next.lands);
    let Some(role) = next.played.capture().filter(|_| prior_gain == 0) else {
        return MotifOutcome::NOTHING;
    };
    reading.unless_in_passing(
        step,
        MotifOutcome::wins(next.ply(), role, reading.secured_gain(next) - reading.baseline(step)),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tactics::testing::*;

    #[test]
    fn the_moved_piece_cuts_the_line() {
        let fen = "3r2k1/8/8/1N2P3/8/8/3n4/3R2K1 w";
        assert_leads(
            fen,
            "Nd6 Kg7 Rxd2 Kg6",
            "interference: d6 > d2 d8, depth 1, wins knight at 3",
        );
    }

    #[test]
    fn a_check_drives_the_king_onto_the_line() {
        let fen = "n6r/5pk1/8/8/8/8/7P/R4R1K w";
        assert_leads(
            fen,
            "Rg1+ Kf8 Rxa8+ Ke7 Rxh8 Kf6",
            "interference: f8 > a8 h8, depth 1, wins knight at 3",
        );
    }

    #[test]
    fn a_piece_with_another_guard_is_not_cut_off() {
        let fen = "3r2k1/8/8/1N2P3/8/2p5/3n4/3R2K1 w";
        assert_absent(Kind::Interference, fen, "Nd6 Kg7 Rxd2 cxd2");
    }
}
