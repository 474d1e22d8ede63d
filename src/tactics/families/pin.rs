//! Pin: a man cannot leave a slider's line without exposing its king or a dearer piece.
//! The targets are the pinned man, the one behind it and, where the pinned man fails to guard a
//! third that is taken, that one.

use shakmaty::{Move, Position, Role, attacks};

use crate::tactics::vocabulary::{
    Aim, Exchange, Lineup, Outcome, Reading, Step, lineups, name, sliders, worth,
};
use crate::tactics::{Kind, Motif, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    for step in reading.set_ups() {
        let board = step.board();
        let all = lineups(board, sliders(board, reading.mover), !reading.mover);
        found.extend(all.filter(|l| binds(&step, l)).filter_map(|l| pin(reading, &step, &l)));
    }
}

/// Whether the rear man is the king, or is dearer and would be lost if the front man left.
fn binds(step: &Step, &Lineup { slider, front, rear }: &Lineup) -> bool {
    worth(rear.role) > worth(front.role)
        && (rear.role == Role::King
            || step.threats().without(front.square).by(slider, rear.square) > 0)
}

/// The pin, if `step` makes it or gains by it.
fn pin(reading: &Reading, step: &Step, pin: &Lineup) -> Option<Motif> {
    let (outcome, third) = if allows_mate(reading, step, pin) {
        (Outcome::mates(step.ply()), None)
    } else if let Some((outcome, third)) = takes_what_it_guards(reading, step, pin) {
        (outcome, third)
    } else {
        (wins_pinned_man(reading, step, pin), None)
    };
    let is_new = || !pin.stands_on(step.before.board(), reading.mover);
    // A pawn stands before a piece on nearly every board.
    let is_notable = || pin.front.role != Role::Pawn && is_new() && step.is_safe(pin.slider);
    (outcome.explains() || is_notable()).then(|| {
        let targets: Vec<Target> = [pin.front, pin.rear].into_iter().chain(third).collect();
        Motif {
            needs_pawn: targets.iter().any(|man| man.role == Role::Pawn),
            ..outcome.motif(Kind::Pin, depth(reading, step, pin), pin.slider, targets)
        }
    })
}

/// The move that made the pin. For a pin older than the line, the move that uses it.
fn depth(reading: &Reading, step: &Step, pin: &Lineup) -> u32 {
    let stands = |plies| pin.stands_on(reading.line.position(plies).board(), reading.mover);
    let made = (0..=step.index).rev().find(|&plies| !stands(plies));
    made.and_then(|index| reading.step(index)).map_or(step.depth(), |made| made.depth())
}

/// `step` mates, and only the pin keeps the pinned man from taking the checker or blocking.
fn allows_mate(reading: &Reading, step: &Step, pin: &Lineup) -> bool {
    if !reading.ends_in_mate() || step.ply() != reading.line.len() || pin.rear.role != Role::King {
        return false;
    }
    step.after.checkers().single_square().is_some_and(|checker| {
        let reach = step.board().attacks_from(pin.front.square);
        let blocks = reach.intersects(attacks::between(checker, pin.rear.square));
        checker != pin.slider && (reach.contains(checker) || blocks && pin.front.role != Role::Pawn)
    })
}

/// `step` takes a man that would be safe if the pinned man could take back. If it does take back,
/// the rear man is the prize, and the man first taken is no target.
fn takes_what_it_guards(
    reading: &Reading,
    step: &Step,
    pin: &Lineup,
) -> Option<(Outcome, Option<Target>)> {
    let taken = Target { role: step.played.capture()?, square: step.taken_on()? };
    let guards = step.board().attacks_from(pin.front.square).contains(step.lands);
    if !guards || pin.runs_through(step.lands) || step.plain_exchange() > 0 {
        return None;
    }
    let takes_back = reading
        .reply(step)
        .is_some_and(|reply| reply.from() == Some(pin.front.square) && reply.to() == step.lands);
    let outcome = if takes_back {
        reading.outcome(step, &[Aim::take(pin.slider, pin.rear.square)])
    } else {
        let exchange = Exchange::on(step.before.board()).at_face_value().holding(pin.front.square);
        reading.capture_outcome(step, exchange.of_move(reading.mover, step.played))
    };
    outcome.explains().then_some((outcome, (!takes_back).then_some(taken)))
}

/// `step` threatens the pinned man, which would run if it could. The pin is not the point after a
/// check, when the move uncovers the threat, or when a pawn shields less than the queen.
fn wins_pinned_man(reading: &Reading, step: &Step, pin: &Lineup) -> Outcome {
    let front = pin.front.square;
    let is_uncovered = step.lands != pin.slider
        && !step.before.board().attacks_from(pin.slider).contains(front)
        && step.threats().by(pin.slider, front) > 0;
    if step.after.is_check()
        || is_uncovered
        || pin.front.role == Role::Pawn && pin.rear.role < Role::Queen
        || !could_run(step, pin)
        || step.threats().best(reading.mover, front) == 0
    {
        return Outcome::NOTHING;
    }
    let aims = [Aim::hold(pin.slider, front), Aim::take(pin.slider, pin.rear.square)];
    reading.outcome(step, if pin.rear.role == Role::King { &aims[..1] } else { &aims })
}

/// Whether the pinned man has a move off the line that would not lose it.
fn could_run(step: &Step, pin: &Lineup) -> bool {
    let (board, side, from) = (step.board(), step.after.turn(), pin.front.square);
    let mut squares = board.attacks_from(from) & !step.after.us();
    if pin.front.role == Role::Pawn {
        squares &= step.after.them();
        squares.extend(from.offset(side.fold_wb(8, -8)).filter(|&to| board.role_at(to).is_none()));
    }
    let exchange = Exchange::on(board).at_face_value();
    squares.into_iter().filter(|&to| !pin.runs_through(to)).any(|to| {
        let (role, capture) = (pin.front.role, board.role_at(to));
        let run = Move::Normal { role, from, capture, to, promotion: None };
        exchange.of_move(side, run) >= 0
    })
}

pub fn phrase(motif: &Motif) -> String {
    match motif.targets.as_slice() {
        [front, rear, third @ ..] => {
            let pin = format!("a pin of the {} to the {}", name(front.role), name(rear.role));
            match third {
                [man, ..] => format!("{pin} that leaves a {} unprotected", name(man.role)),
                [] => pin,
            }
        }
        _ => "a pin".to_owned(),
    }
}

pub fn themes(_reading: &Reading, _motif: &Motif, _themes: &mut Vec<&'static str>) {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tactics::testing::*;

    #[test]
    fn a_pinned_man_is_won() {
        let fen = "4k3/8/8/4q3/8/8/5K2/R7 w";
        assert_leads(
            fen,
            "Re1 Qxe1+ Kxe1",
            "a pin of the queen to the king: e1 > e5 e8, depth 1, wins queen at 3",
        );
        assert_leads(fen, "Re1", "a pin of the queen to the king: e1 > e5 e8, depth 1, open");
        let fen = "4k3/pp6/2n5/8/3P4/8/8/4KB2 w";
        assert_idle(Kind::Pin, fen, "Bb5 Ke7 Bxc6 bxc6");
        assert_leads(
            fen,
            "Bb5 a5 d5 Ke7 dxc6 bxc6",
            "a pin of the knight to the king: b5 > c6 e8, depth 1, wins knight at 5",
        );
    }

    #[test]
    fn an_old_pin_to_the_queen_is_exploited() {
        let fen = "3q2k1/6p1/5n2/6B1/4P3/8/8/6K1 w";
        assert_leads(
            fen,
            "e5 Qe8 exf6 gxf6 Bxf6",
            "a pin of the knight to the queen: g5 > f6 d8, depth 1, wins knight at 3",
        );
        assert_leads(
            fen,
            "e5 Nd7 Bxd8 Nxe5",
            "a pin of the knight to the queen: g5 > f6 d8, depth 1, wins queen at 3",
        );
    }

    #[test]
    fn a_pinned_man_guards_nothing() {
        let fen = "4k3/8/4b3/3n4/8/8/8/3RR1K1 w";
        assert_leads(
            fen,
            "Rxd5 Ke7 Kf2 Kf6",
            "a pin of the bishop to the king that leaves a knight unprotected: e1 > e6 e8 d5, depth 1, wins knight at 1",
        );
    }

    #[test]
    fn a_pinned_man_that_takes_back_loses_the_one_behind() {
        let fen = "r3k2r/4nbpp/p1n2p2/1p6/3q1N2/NP1P2P1/PQ4BP/5RK1 w";
        assert_leads(
            fen,
            "Qxd4 Nxd4 Bxa8 g5",
            "a pin of the knight to the rook: g2 > c6 a8, depth 1, wins rook at 3",
        );
    }

    #[test]
    fn a_pin_may_be_what_makes_a_mate() {
        let found = motifs("6rk/6pp/8/4N3/8/8/8/1K5R w", "Ng6#");
        assert_eq!(found[0].kind, Kind::Checkmate);
        assert_eq!(
            describe(&found[1]),
            "a pin of the pawn to the king: h1 > h7 h8, depth 1, mates at 1, needs pawn"
        );
    }

    #[test]
    fn a_pin_that_merely_stands_is_not_named() {
        let fen = "4k3/1p6/2n5/1B6/7r/8/8/4K2R w";
        assert_absent(Kind::Pin, fen, "Rxh4 Kd7 Kd2 Kd6");
        let fen = "3r2k1/4b3/3n4/8/8/8/8/Q5K1 w";
        assert_absent(Kind::Pin, fen, "Qd1 Kf7");
    }
}
