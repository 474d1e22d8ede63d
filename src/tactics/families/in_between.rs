//! In-between move: the mover could recapture, but first makes a move that must be answered, and
//! recaptures after that. The actor is the piece that makes that move. The first target is the
//! piece that is recaptured later, and the second is the piece that the in-between move captures,
//! if any.

use shakmaty::Position;

use crate::chess::material_won;
use crate::tactics::vocabulary::{
    Exchange, LineStep, MotifOutcome, Reading, exchange_gain, pieces_on,
};
use crate::tactics::{Kind, Motif, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    found.extend(reading.setup_moves().filter_map(|step| in_between(reading, &step)));
}

fn in_between(reading: &Reading, step: &LineStep) -> Option<Motif> {
    let capture = reading.move_before(step).filter(|m| m.is_capture())?;
    let (square, board) = (capture.to(), step.before.board());
    let back = reading.step(step.index + 2).filter(|back| back.taken_on() == Some(square))?;
    let could_take = Exchange::on(board).attackers(reading.mover, square).any();
    if !could_take || step.lands == square || reading.reply(step)?.to() == square {
        return None;
    }
    let waiting = Target { square, role: board.role_at(square)? };
    let targets =
        [waiting].into_iter().chain(pieces_on(board, step.taken_on().into_iter().collect()));
    let outcome = outcome(reading, step, &back, waiting);
    Some(outcome.motif(Kind::InBetweenMove, step.depth(), step.lands, targets.collect()))
}

/// The in-between move wins what it captures, if the line ends with that much more than an
/// immediate recapture would give. If an immediate recapture would have left the mover behind in
/// material, the move is only part of a longer trade.
fn outcome(reading: &Reading, step: &LineStep, back: &LineStep, waiting: Target) -> MotifOutcome {
    let (had, at_once) = (reading.gain(step.index), exchange_gain(step.before, waiting.square));
    // At the start of the line, `had` does not include what the opponent has just taken.
    let owed = reading.setting.previous.filter(|_| step.index == 0).map_or(0, material_won);
    match step.played.capture() {
        Some(taken) if at_once > 0 && had + at_once >= owed => {
            let extra = reading.secured_gain(back) - had - at_once;
            MotifOutcome::wins(step.ply(), taken, extra.min(reading.gain(back.index) - had))
        }
        _ => MotifOutcome::NOTHING,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{line, line_from};
    use crate::tactics::Setting;
    use crate::tactics::testing::*;

    const FEN: &str = "3r2k1/1b3p1p/6p1/8/8/8/1Q3PPP/3R1RK1 b";

    /// The leading motif after the opponent's `capture`.
    fn leader(fen: &str, capture: &str, moves: &str) -> Option<String> {
        let start = line(fen, capture);
        let setting = Setting { previous: Some(start.moves()[0]), ..SETTING };
        let found = crate::tactics::find(&line_from(start.end().clone(), moves), setting);
        found.first().filter(|m| m.explains_line()).map(describe)
    }

    #[test]
    fn a_piece_is_taken_with_check_before_taking_back() {
        let fen = "1b1r2k1/5p1p/6p1/8/8/8/1Q3PPP/3R1RK1 b";
        let expected = "in_between_move: b8 > d1 b8, depth 1, wins bishop at 1";
        assert_eq!(leader(fen, "Rxd1", "Qxb8+ Kg7 Rxd1 h5").as_deref(), Some(expected));
    }

    #[test]
    fn a_check_that_wins_nothing_does_not_explain() {
        assert_eq!(leader(FEN, "Rxd1", "Qh8+ Kxh8 Rxd1 h5"), None);
    }

    #[test]
    fn taking_back_at_once_is_not_named() {
        assert_absent(
            Kind::InBetweenMove,
            "3r3k/1b3p1p/6p1/8/8/8/2Q2PPP/3R1RK1 w",
            "Qb3 Rxd1 Rxd1 Kg8 Qxb7",
        );
    }

    #[test]
    fn a_link_in_a_chain_of_trades_does_not_explain() {
        let fen = "r2qk2r/pp2Bppp/8/3n4/8/2N5/1P3PPP/R2QK2R b";
        assert_explains_nothing(Kind::InBetweenMove, fen, "Nxc3 Bxd8 Nxd1 Rxd1 Rxd8 Rc1");
    }
}
