//! Skewer: the moved slider drives a piece off its line, to capture one behind it that is worth no
//! more. The targets are the front piece, then the rear one.

use shakmaty::{Bitboard, Role, Square};

use crate::tactics::vocabulary::{
    Exchange, LineStep, Lineup, MotifOutcome, Reading, Threat, lineups, sliders, value,
};
use crate::tactics::{Kind, Motif, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    for step in reading.setup_moves() {
        // The slider that captures next counts too, since it may use a skewer that was already
        // there.
        let next = reading.step(step.index + 2).filter(|next| next.played.is_capture());
        let actors = Bitboard::from_iter(next.and_then(|next| next.played.from())).with(step.lands);
        let all =
            lineups(step.board(), sliders(step.board(), reading.mover) & actors, !reading.mover);
        found.extend(all.filter_map(|lineup| skewer(reading, &step, lineup)));
    }
}

fn skewer(
    reading: &Reading,
    step: &LineStep,
    Lineup { slider, front, rear }: Lineup,
) -> Option<Motif> {
    if front.role == Role::Pawn || value(front.role) < value(rear.role) {
        return None;
    }
    let exchange = step.threats();
    let is_carried_out = is_carried_out(reading, step, slider, front, rear);
    let must_move = front.role == Role::King || exchange.by(slider, front.square) > 0;
    let exposes = || exchange.without(front.square).by(slider, rear.square) > 0;
    let motif = |outcome: MotifOutcome| Motif {
        needs_pawn: rear.role == Role::Pawn,
        ..outcome.motif(Kind::Skewer, step.depth(), slider, vec![front, rear])
    };
    if slider != step.lands || !must_move || !exposes() {
        return is_carried_out.then(|| motif(MotifOutcome::NOTHING));
    }
    let threats =
        [Threat::by_attacker(slider, rear.square), Threat::by_attacker(slider, front.square)];
    // If the front piece is worth more and is still captured, something else kept it from moving.
    let either = reading.step(step.index + 2).is_none() || value(front.role) == value(rear.role);
    let outcome = reading.outcome(step, if either { &threats } else { &threats[..1] });
    // Most pieces have a pawn somewhere behind them, so a pawn counts only if the line goes on.
    let is_guess = rear.role == Role::Pawn && reading.is_unanswered(step, outcome);
    let outcome =
        if is_guess { MotifOutcome::NOTHING } else { reading.unless_in_passing(step, outcome) };
    (outcome.explains() || is_carried_out || step.is_safe(slider)).then(|| motif(outcome))
}

/// Whether the front piece leaves at once, and the slider takes the rear one, which is unguarded or
/// more valuable than itself.
pub fn is_carried_out(
    reading: &Reading,
    step: &LineStep,
    slider: Square,
    front: Target,
    rear: Target,
) -> bool {
    reading.reply(step).is_some_and(|reply| reply.from() == Some(front.square))
        && reading.step(step.index + 2).is_some_and(|next| {
            let guards = Exchange::on(next.board()).attackers(!reading.mover, rear.square);
            next.played.from() == Some(slider)
                && next.taken_on() == Some(rear.square)
                && (guards.is_empty() || value(rear.role) > value(next.played.role()))
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tactics::testing::*;

    #[test]
    fn the_rear_piece_is_won() {
        let fen = "8/8/8/3k3q/8/8/8/R5K1 w";
        assert_leads(fen, "Ra5+ Ke4 Rxh5", "skewer: a5 > d5 h5, depth 1, wins queen at 3");
        assert_leads(fen, "Ra5+", "skewer: a5 > d5 h5, depth 1, open");
        let fen = "r5k1/8/8/3q4/8/8/4B1P1/7K w";
        assert_leads(fen, "Bf3 Qd6 Bxa8 Kg7", "skewer: f3 > d5 a8, depth 1, wins rook at 3");
        let fen = "8/8/8/3k3p/8/8/8/R5K1 w";
        assert_leads(
            fen,
            "Ra5+ Ke4 Rxh5",
            "skewer: a5 > d5 h5, depth 1, wins pawn at 3, needs pawn",
        );
    }

    #[test]
    fn a_king_that_steps_over_to_guard_parries_it() {
        let fen = "8/8/8/4k1r1/8/8/8/R6K w";
        assert_explains_nothing(Kind::Skewer, fen, "Ra5+");
        assert_explains_nothing(Kind::Skewer, fen, "Ra5+ Kf4 Rxg5 Kxg5");
    }

    #[test]
    fn a_guarded_rear_piece_or_a_cheaper_front_piece_makes_no_skewer() {
        let fen = "8/8/6p1/3k3n/8/8/8/R5K1 w";
        assert_absent(Kind::Skewer, fen, "Ra5+ Ke4");
        let fen = "7k/8/8/3n3q/8/8/8/R5K1 w";
        assert_absent(Kind::Skewer, fen, "Ra5 Qg6+");
    }

    #[test]
    fn a_pawn_behind_needs_more_than_one_move() {
        assert_explains_nothing(Kind::Skewer, "8/8/8/3k3p/8/8/8/R5K1 w", "Ra5+");
    }
}
