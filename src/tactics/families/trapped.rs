//! Trapped piece: a piece is attacked, and is lost on every square that it can go to. The target
//! is that piece, and the actor the piece that threatens it.

use shakmaty::{Position, Square};

use crate::chess::points;
use crate::tactics::vocabulary::{Exchange, LineStep, MotifOutcome, Reading, Threat, pieces_on};
use crate::tactics::{Kind, Motif, Target};

/// The piece must fall within this many of the mover's moves.
const MAX_MOVES_TO_CAPTURE: usize = 3;

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    // While its king is in check every piece has few legal moves, which does not make it trapped.
    for step in reading.setup_moves().filter(|step| !step.after.is_check()) {
        let board = step.board();
        let pieces = pieces_on(board, step.after.us() & !board.pawns() & !board.kings());
        found.extend(pieces.filter_map(|piece| trap(reading, &step, piece)));
    }
}

fn trap(reading: &Reading, step: &LineStep, piece: Target) -> Option<Motif> {
    let is_attacked = Exchange::on(step.board()).attackers(reading.mover, piece.square).any();
    if !is_attacked || is_pinned(step, piece) || step.has_safe_move(piece.square) {
        return None;
    }
    let exchange = step.threats();
    let taker = exchange.taker(reading.mover, piece.square)?;
    let attacker = if exchange.by(step.lands, piece.square) > 0 { step.lands } else { taker };
    let outcome = outcome(reading, step, attacker, piece);
    Some(outcome.motif(Kind::TrappedPiece, step.depth(), attacker, vec![piece]))
}

fn is_pinned(step: &LineStep, piece: Target) -> bool {
    let without_piece = step.threats().without(piece.square);
    let king = step.board().king_of(step.after.turn());
    king.is_some_and(|king| without_piece.attackers(step.before.turn(), king).any())
}

/// The mover's move that takes the piece, which may have moved once in the meantime.
pub fn capture_of<'a>(
    reading: &Reading<'a>,
    step: &LineStep,
    piece: Target,
) -> Option<LineStep<'a>> {
    let mut square = piece.square;
    for next in (1..=MAX_MOVES_TO_CAPTURE).map_while(|n| reading.step(step.index + 2 * n)) {
        let reply = reading.move_before(&next)?;
        let has_run = reply.from() == Some(square);
        square = if has_run { reply.to() } else { square };
        if next.taken_on() == Some(square) {
            return Some(next);
        }
        let is_free = next.threats().best(reading.mover, square) == 0
            || !next.after.is_check() && next.has_safe_move(piece.square);
        if has_run || is_free {
            break;
        }
    }
    None
}

fn outcome(reading: &Reading, step: &LineStep, attacker: Square, piece: Target) -> MotifOutcome {
    // If the move captures the piece's guard, the motif is removing the defender.
    let guards = Exchange::on(step.before.board()).attackers(!reading.mover, piece.square);
    if step.taken_on().is_some_and(|taken| guards.contains(taken)) {
        return MotifOutcome::NOTHING;
    }
    // A piece that could be won as well before the move is not won by the trap.
    let prior_gain = Exchange::after_check(step.before).best(reading.mover, piece.square);
    let Some(last) = capture_of(reading, step, piece) else {
        let threat = Threat::by_anyone(attacker, piece.square);
        return if prior_gain > 0 {
            MotifOutcome::NOTHING
        } else {
            reading.outcome(step, &[threat])
        };
    };
    let gain = reading.secured_gain(&last) - reading.baseline(step);
    if prior_gain >= last.exchange().min(gain) {
        return MotifOutcome::NOTHING;
    }
    MotifOutcome::wins(last.ply(), piece.role, gain.min(points(piece.role)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tactics::testing::*;

    const BISHOP: &str = "2k5/Bpp5/8/8/8/8/5PPP/6K1 b";

    #[test]
    fn a_piece_with_no_safe_square_is_won() {
        assert_leads(
            BISHOP,
            "b6 Kf1 Kb7 Bxb6 cxb6",
            "trapped_piece: b7 > a7, depth 2, wins bishop at 5",
        );
    }

    #[test]
    fn it_is_won_whether_it_captures_or_stays() {
        let fen = "r1b2k1r/1p2nppp/2np2q1/2b1p1B1/p1B1P2P/3P4/PPP1NPP1/R1Q1K2R w";
        for moves in ["h5 Be6 hxg6", "h5 Qxg5 Qxg5"] {
            assert_leads(fen, moves, "trapped_piece: h5 > g6, depth 1, wins queen at 3");
        }
    }

    #[test]
    fn a_safe_square_or_an_even_trade_is_a_way_out() {
        assert_absent(Kind::TrappedPiece, "2k5/B1p5/8/8/8/8/5PPP/6K1 b", "Kb7 Be3");
        assert_absent(Kind::TrappedPiece, "2k5/B1p5/1n6/8/8/8/5PPP/6K1 b", "Kb7 Bxb6 cxb6");
    }

    #[test]
    fn a_pinned_piece_is_not_trapped() {
        assert_absent(Kind::TrappedPiece, "4k3/8/3p4/4n3/8/8/5P2/4R1K1 w", "f4 Kd7 fxe5");
    }

    #[test]
    fn a_short_line_is_open_if_every_flight_loses() {
        let fen = "2k5/B1p5/1p6/8/8/8/5PPP/6K1 b";
        for moves in ["Kb7", "Kb7 Bxb6"] {
            assert_leads(fen, moves, "trapped_piece: b7 > a7, depth 1, open");
        }
    }
}
