//! Five broad motifs: counter-threat, windmill, bombarding, preparatory move and favorable
//! exchange. The actor is the moved piece, or a windmill's slider, and the targets are the pieces
//! won. They are looked for last, and most are left out when a more specific motif explains the
//! line.

use shakmaty::{Board, Move, Position, Role, Square, attacks};

use crate::chess::points;
use crate::tactics::vocabulary::{
    Exchange, LineStep, MotifOutcome, Reading, Threat, exchange_gain, pieces_on,
};
use crate::tactics::{Kind, Motif, Payoff, Target};

/// The least gain for these motifs. They have no exact pattern, so a pawn is too weak a sign.
const MORE_THAN_A_PAWN: i32 = 2;
/// A sacrifice must pay within this many further moves.
const ATTACKING_MOVES: usize = 4;

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    let Some(first) = reading.step(0) else { return };
    found.extend(reading.setup_moves().find_map(|step| windmill(reading, &step)));
    found.extend(favorable_exchange(reading, &first));
    let is_explained = found.iter().any(|m| m.depth == 1 && m.explains_line());
    if reading.mate_in().is_some() || !is_explained {
        found.extend(bombarding(reading, &first));
    }
    if reading.mate_in().is_none() && !is_explained && is_quiet(&first) {
        let label = counter_threat(reading, &first).or_else(|| preparation(reading, &first, found));
        found.extend(label);
    }
}

fn is_quiet(step: &LineStep) -> bool {
    let is_forcing =
        step.played.is_capture() || step.played.is_promotion() || step.after.is_check();
    !is_forcing && !step.before.is_check()
}

fn taken(step: &LineStep) -> Option<Target> {
    Some(Target { role: step.played.capture()?, square: step.taken_on()? })
}

/// The enemy pieces that the moved piece threatens to win.
fn threatened<'a>(step: &'a LineStep) -> impl Iterator<Item = Target> + 'a {
    pieces_on(step.board(), step.attacked_from(step.lands))
        .filter(|piece| step.threats().by(step.lands, piece.square) >= MORE_THAN_A_PAWN)
}

/// An attacked piece is left where it is, in order to threaten a more valuable one. This explains
/// the line only if the line shows that the more valuable one is captured.
fn counter_threat(reading: &Reading, step: &LineStep) -> Option<Motif> {
    let highest = threatened(step).map(|piece| points(piece.role)).max()?;
    let before = Exchange::on(step.before.board());
    let danger = |piece| before.best(!reading.mover, piece).min(exchange_gain(step.after, piece));
    let left = pieces_on(step.board(), step.before.us() & step.after.them());
    let attacked = left.filter(|piece| danger(piece.square) >= MORE_THAN_A_PAWN);
    let at_stake = attacked.map(|piece| points(piece.role)).max().filter(|&most| most < highest)?;
    let targets: Vec<Target> =
        threatened(step).filter(|piece| points(piece.role) > at_stake).collect();
    let threats: Vec<Threat> =
        targets.iter().map(|piece| Threat::by_attacker(step.lands, piece.square)).collect();
    let outcome = Some(reading.outcome(step, &threats))
        .filter(|outcome| outcome.payoff != Payoff::Open && outcome.gain >= MORE_THAN_A_PAWN);
    Some(outcome.unwrap_or(MotifOutcome::NOTHING).motif(
        Kind::CounterThreat,
        1,
        step.lands,
        targets,
    ))
}

/// One piece gives check and discovered check in turn, at least twice, and captures on its way.
fn windmill(reading: &Reading, first: &LineStep) -> Option<Motif> {
    let (mut checker, mut last) = (first.played.from()?, *first);
    let (mut slider, mut turns, mut captures) = (None, 0, Vec::new());
    for step in (first.index..).step_by(2).map_while(|index| reading.step(index)) {
        if step.played.from() != Some(checker) || !step.after.is_check() {
            break;
        }
        if let Some(uncovered) = step.after.checkers().without(step.lands).single_square() {
            turns += usize::from(*slider.get_or_insert(uncovered) == uncovered);
            captures.extend(taken(&step).map(|piece| (step.ply(), piece)));
        }
        (checker, last) = (step.lands, step);
    }
    let &(ply, piece) = captures.last().filter(|_| turns >= 2)?;
    let won = reading.lasting_gain(last.ply()) - reading.gain(first.index).max(0);
    let targets = captures.iter().map(|&(_, piece)| piece).collect();
    Some(MotifOutcome::wins(ply, piece.role, won).motif(
        Kind::Windmill,
        first.depth(),
        slider?,
        targets,
    ))
}

/// A piece is given for a pawn that shelters the king. It pays if the checks and captures that
/// follow mate, or win more than it cost.
fn bombarding(reading: &Reading, step: &LineStep) -> Option<Motif> {
    let pawn = taken(step).filter(|piece| piece.role == Role::Pawn)?;
    let king = step.board().king_of(!reading.mover)?;
    let is_home = king.rank() == (!reading.mover).backrank();
    let shelters = king.file().distance(pawn.square.file()) <= 1 && king.distance(pawn.square) <= 2;
    let is_accepted = reading.reply(step)?.to() == step.lands && reading.gain(step.ply() + 2) < 0;
    if !is_home || !shelters || !is_accepted || step.exchange() >= 0 {
        return None;
    }
    let label =
        |outcome: MotifOutcome, pieces| outcome.motif(Kind::Bombarding, 1, step.lands, pieces);
    if let Some(ply) = reading.mating_ply() {
        return Some(label(MotifOutcome::mates(ply), vec![pawn]));
    }
    let attack = (1..=ATTACKING_MOVES).map_while(|n| reading.step(2 * n));
    let won = attack.take_while(|next| !is_quiet(next)).find_map(|next| {
        let gain = reading.gain(next.ply()).min(reading.lasting_gain(next.ply()));
        let piece = taken(&next).filter(|_| gain >= MORE_THAN_A_PAWN)?;
        Some(label(MotifOutcome::wins(next.ply(), piece.role, gain), vec![pawn, piece]))
    });
    Some(won.unwrap_or_else(|| label(MotifOutcome::NOTHING, vec![pawn])))
}

/// A quiet move, which attacks no piece, makes the next move's tactic possible.
fn preparation(reading: &Reading, step: &LineStep, found: &[Motif]) -> Option<Motif> {
    let next = reading.step(2).filter(|_| threatened(step).next().is_none())?;
    let is_prepared = |m: &&Motif| {
        let wins = matches!(m.payoff, Payoff::Wins { .. }) && m.gain >= MORE_THAN_A_PAWN;
        // A move that shuts a piece in is part of the trap, and a pawn's advance is part of the
        // promotion.
        let is_sudden = !matches!(m.kind, Kind::TrappedPiece | Kind::Promotion);
        m.depth == 2 && wins && is_sudden && prepares(step, next.played, m)
    };
    let best = found.iter().filter(is_prepared).max_by_key(|m| (m.gain, m.pays_at()))?;
    let payoff_ply = best.pays_at()?;
    let piece = taken(&reading.step(payoff_ply - 1)?)?;
    let outcome = MotifOutcome::wins(payoff_ply, piece.role, best.gain);
    Some(outcome.motif(Kind::PreparatoryMove, 1, step.lands, vec![piece]))
}

/// Whether the moved piece plays the tactic, backs it up, or has made way for it.
fn prepares(step: &LineStep, next: Move, tactic: &Motif) -> bool {
    let (Some(left), Some(from)) = (step.played.from(), next.from()) else { return false };
    let controls = |board: &Board, piece: Square| board.attacks_from(piece).contains(next.to());
    let path = attacks::between(from, next.to()).with(next.to());
    let helps = controls(step.board(), step.lands) && !controls(step.before.board(), left);
    helps || from != step.lands && (tactic.actor == step.lands || path.contains(left))
}

/// A piece captures a more valuable one and is recaptured. Completing a trade that the opponent
/// began does not count.
fn favorable_exchange(reading: &Reading, step: &LineStep) -> Option<Motif> {
    let piece = taken(step).filter(|piece| points(piece.role) > points(step.played.role()))?;
    let is_trade = reading.reply(step)?.to() == step.lands && reading.taken_back(step) == 0;
    let outcome = reading.capture_outcome(step, step.plain_exchange());
    let actor = step.played.from()?;
    (is_trade && !step.played.is_promotion())
        .then(|| outcome.motif(Kind::FavorableExchange, 1, actor, vec![piece]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tactics::testing::*;

    #[test]
    fn a_greater_threat_answers_a_threat() {
        let fen = "6k1/5ppp/2q5/4p3/1P1N4/8/5PPP/4R1K1 w";
        assert_absent(Kind::CounterThreat, fen, "Nf3 f6 h3 h6");
        let fen = "6k1/5ppp/2q5/4p3/PP1B4/8/5PPP/3R2K1 w";
        let expected = "counter_threat: b5 > c6, depth 1, wins queen at 3";
        assert_leads(fen, "b5 exd4 bxc6 Kf8", expected);
        assert_explains_nothing(Kind::CounterThreat, fen, "b5 Qe6 Be3 h6");
    }

    #[test]
    fn a_windmill_turns_at_least_twice() {
        let fen = "r6k/1pb2pR1/5B2/8/8/8/8/6K1 w";
        let expected = "windmill: f6 > f7 c7, depth 1, wins bishop at 5";
        assert_leads(fen, "Rxf7+ Kg8 Rg7+ Kh8 Rxc7+ Kg8 Rxb7 Ra6", expected);
        assert_absent(Kind::Windmill, fen, "Rxf7+ Kg8 Rxc7 Ra6");
    }

    #[test]
    fn a_piece_is_given_for_the_kings_pawn() {
        let fen = "r1bq1rk1/pppn1ppp/4p3/3pP3/1b1P4/2NB1N2/PPP2PPP/R2QK2R w KQ";
        let found = motifs(fen, "Bxh7+ Kxh7 Ng5+ Kg8 Qh5 a6 Qh7#");
        assert_eq!(found[0].kind, Kind::Checkmate);
        assert!(found.iter().any(|m| m.kind == Kind::Bombarding && m.explains_line()));
        assert_explains_nothing(Kind::Bombarding, fen, "Bxh7+ Kxh7 a3 Be7");
        assert_absent(Kind::Bombarding, fen, "Bg6 hxg6 a3 Be7");
    }

    #[test]
    fn a_quiet_move_prepares_a_fork() {
        let fen = "r3k3/7p/8/8/8/2N5/7P/6K1 w";
        let expected = "preparatory_move: d5 > a8, depth 1, wins rook at 5";
        assert_leads(fen, "Nd5 h6 Nc7+ Kd7 Nxa8", expected);
        assert_absent(Kind::PreparatoryMove, "r3k3/7p/8/3N4/8/8/7P/6K1 w", "h3 h6 Nc7+ Kd7 Nxa8");
    }

    #[test]
    fn a_favorable_exchange_is_a_trade() {
        let found = motifs("5rk1/8/6N1/8/8/8/P7/6K1 w", "Nxf8 Kxf8 a4 Ke7");
        assert!(found.iter().any(|m| m.kind == Kind::FavorableExchange && m.gain == 2));
        assert_absent(Kind::FavorableExchange, "k4r2/8/6N1/8/8/8/P7/6K1 w", "Nxf8 Kb7 a4 Kc6");
    }
}
