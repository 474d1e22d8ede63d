//! In-between move: the mover can take back, first makes a move that must be answered, and takes
//! back after that. The actor is the man that makes that move. The first target is the man that
//! is left waiting, and the second the man that the move takes, if any.

use shakmaty::Position;

use crate::tactics::vocabulary::{Exchange, Outcome, Reading, Step, exchange_gain, men, name};
use crate::tactics::{Kind, Motif, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    found.extend(reading.set_ups().filter_map(|step| in_between(reading, &step)));
}

fn in_between(reading: &Reading, step: &Step) -> Option<Motif> {
    let capture = reading.move_before(step).filter(|m| m.is_capture())?;
    let (square, board) = (capture.to(), step.before.board());
    let back = reading.step(step.index + 2).filter(|back| back.taken_on() == Some(square))?;
    let could_take = Exchange::on(board).attackers(reading.mover, square).any();
    if !could_take || step.lands == square || reading.reply(step)?.to() == square {
        return None;
    }
    let waiting = Target { square, role: board.role_at(square)? };
    let targets = [waiting].into_iter().chain(men(board, step.taken_on().into_iter().collect()));
    let outcome = outcome(reading, step, &back, waiting);
    Some(outcome.motif(Kind::InBetweenMove, step.depth(), step.lands, targets.collect()))
}

/// The move is worth what it takes, if the line keeps that beyond taking back at once. Where
/// taking back would have left the mover behind, the move is only a part of a longer trade.
fn outcome(reading: &Reading, step: &Step, back: &Step, waiting: Target) -> Outcome {
    let (had, at_once) = (reading.gain(step.index), exchange_gain(step.before, waiting.square));
    match step.played.capture() {
        Some(taken) if at_once > 0 && had + at_once >= 0 => {
            let extra = reading.secured(back) - had - at_once;
            Outcome::wins(step.ply(), taken, extra.min(reading.gain(back.index) - had))
        }
        _ => Outcome::NOTHING,
    }
}

pub fn phrase(motif: &Motif) -> String {
    let man = motif.targets.first().map_or("piece", |man| name(man.role));
    format!("an in-between move before the {man} is taken")
}

/// Lichess looks only at the line's first capture that stands apart from the move before it, and
/// wants the man that takes back to be one that could have done so at once.
pub fn themes(reading: &Reading, motif: &Motif, themes: &mut Vec<&'static str>) {
    let Some(step) = reading.set_up(motif) else { return };
    let first = reading.set_ups().find_map(|step| capture_apart(reading, &step));
    if first.is_some_and(|back| back.index == step.index + 2 && step.before.is_legal(back.played)) {
        themes.push("intermezzo");
    }
}

/// The capture that follows `step`, unless it is on the square that `step` went to, or on one
/// that the answer left unguarded.
fn capture_apart<'a>(reading: &Reading<'a>, step: &Step) -> Option<Step<'a>> {
    let next = reading.step(step.index + 2).filter(|next| next.played.is_capture())?;
    let guards = Exchange::on(step.board()).attackers(!reading.mover, next.lands);
    (next.lands != step.lands && !guards.contains(reading.reply(step)?.from()?)).then_some(next)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{line, line_from};
    use crate::tactics::Setting;
    use crate::tactics::testing::{themes, *};

    const FEN: &str = "3r2k1/1b3p1p/6p1/8/8/8/1Q3PPP/3R1RK1 b";

    /// The leading motif after the opponent's `capture`.
    fn leader(fen: &str, capture: &str, moves: &str) -> Option<String> {
        let start = line(fen, capture);
        let setting = Setting { previous: Some(start.moves()[0]), ..SETTING };
        let found = crate::tactics::find(&line_from(start.end().clone(), moves), setting);
        found.first().filter(|m| m.explains_line()).map(describe)
    }

    #[test]
    fn a_man_is_taken_with_check_before_taking_back() {
        let fen = "1b1r2k1/5p1p/6p1/8/8/8/1Q3PPP/3R1RK1 b";
        let expected =
            "an in-between move before the rook is taken: b8 > d1 b8, depth 1, wins bishop at 1";
        assert_eq!(leader(fen, "Rxd1", "Qxb8+ Kg7 Rxd1 h5").as_deref(), Some(expected));
        assert!(themes(fen, "Rxd1 Qxb8+ Kg7 Rxd1").contains(&"intermezzo"));
    }

    #[test]
    fn a_check_that_wins_nothing_does_not_explain() {
        assert_eq!(leader(FEN, "Rxd1", "Qh8+ Kxh8 Rxd1 h5"), None);
    }

    #[test]
    fn taking_back_at_once_is_not_named() {
        assert!(!themes(FEN, "Rxd1 Rxd1 Kf8 Qxb7").contains(&"intermezzo"));
    }

    #[test]
    fn a_link_in_a_chain_of_trades_does_not_explain() {
        let fen = "r2qk2r/pp2Bppp/8/3n4/8/2N5/1P3PPP/R2QK2R b";
        assert_idle(Kind::InBetweenMove, fen, "Nxc3 Bxd8 Nxd1 Rxd1 Rxd8 Rc1");
    }
}
