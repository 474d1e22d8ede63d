//! The causes of a gain that are no motif: threats, checks, a pawn that runs, a trade.
//! Each takes the line and what it wins, and gives words that start with its first move.

use shakmaty::san::SanPlus;
use shakmaty::{Chess, Move, Position, Rank, Role, Square};

use super::first_move::{MOST_CHECKS, mate_words, threatened_mate, why_not_taken};
use super::{CardWords, Cause};
use crate::chess::{Line, mate_by_checks, material_won, short_mate};
use crate::judge::material_won::MaterialWon;
use crate::judge::winning_line::{QUOTED_PLIES, WinningLine};
use crate::tactics::{Exchange, exchange_gain, move_gain, role_name, standing_threat};

/// A pawn queens, or the defender gives up material to stop it.
pub(super) fn passed_pawn<'a>(line: &WinningLine, won: &MaterialWon) -> Option<CardWords<'a>> {
    let (moves, side) = (&line.line.moves()[..won.plies], line.line.start().turn());
    let queens = moves.iter().step_by(2).position(|m| m.is_promotion()).map(|n| 2 * n);
    let takes_far_pawn = |m: Move| {
        m.capture() == Some(Role::Pawn) && m.to().rank() == side.relative_rank(Rank::Seventh)
    };
    let first = line.quote(1);
    let text = match queens {
        Some(0) if won.has_new_queen() => format!("{first}, which gets {won}"),
        Some(0) if moves.get(1).is_some_and(|m| m.to() != moves[0].to()) => {
            let text = format!("{first}, which promotes the pawn and wins material");
            return Some(CardWords::vague(Cause::PassedPawn, text));
        }
        Some(_) if won.has_new_queen() && won.plies <= QUOTED_PLIES => {
            format!("{first}, which gets {won}{}", line.sequel(won.plies))
        }
        Some(index) if won.has_new_queen() => {
            format!("{first}, which gets {won} as the pawn runs to {}", moves[index].to())
        }
        _ => {
            let is_stopped = |i: usize| {
                takes_far_pawn(moves[i]) && move_gain(line.line.position(i), moves[i]) < 0
            };
            (queens.is_some() || (1..moves.len()).step_by(2).any(is_stopped)).then_some(())?;
            let is_push = line.first().role() == Role::Pawn;
            // After another piece's move, the pawn is the cause only if it is in the quoted moves.
            (is_push || won.plies <= QUOTED_PLIES + 1).then_some(())?;
            let runs = if is_push { "" } else { ", after which a pawn runs" };
            format!(
                "{first}{runs}; stopping the pawn costs {}{}",
                line.amount(won),
                line.sequel(won.plies)
            )
        }
    };
    Some(CardWords::of(Cause::PassedPawn, won, text))
}

/// The first move takes a piece that seems to be guarded, and taking back would cost more.
pub(super) fn false_guard<'a>(line: &WinningLine, won: &MaterialWon) -> Option<CardWords<'a>> {
    takes_a_guarded_piece(line, won, &why_not_taken(line)?)
}

/// The same, where only the engine's line shows that taking back fails.
pub(super) fn declined_recapture<'a>(
    line: &WinningLine,
    won: &MaterialWon,
) -> Option<CardWords<'a>> {
    let square = line.first().to();
    let is_declined = line.line.moves().get(1)?.to() != square;
    (is_declined && exchange_gain(line.line.position(1), square) > 0).then_some(())?;
    takes_a_guarded_piece(line, won, "taking back is no better")
}

fn takes_a_guarded_piece<'a>(
    line: &WinningLine,
    won: &MaterialWon,
    why: &str,
) -> Option<CardWords<'a>> {
    let taken = line.first().capture().filter(|&role| role != Role::Pawn && won.includes(role))?;
    let first = line.quote(1);
    let text = format!("{first}, which takes the {} and wins material, as {why}", role_name(taken));
    Some(CardWords::vague(Cause::FalseGuard, text))
}

/// The first move threatens mate in one or two, or else a quiet move and then mate.
pub(super) fn mate_threat<'a>(line: &WinningLine, won: &MaterialWon) -> Option<CardWords<'a>> {
    let again = line.with_a_free_move(1).filter(|_| !starts_with_a_trade(line))?;
    let first = line.quote(1);
    let cost = if line.first().is_capture() { " and wins" } else { "; stopping that costs" };
    let Some(mate) = threatened_mate(line, 2) else {
        let threat = slow_mate(line, &again).filter(|_| short_mate(&again, 2).is_none())?;
        return Some(CardWords::vague(
            Cause::MateThreat,
            format!("{first}, which threatens {threat}{cost} material"),
        ));
    };
    // A mate that starts by taking a loose piece is, to a reader, an attack on that piece.
    if mate.len() > 1 && move_gain(&again, mate.moves()[0]) > 1 {
        return None;
    }
    let threat = mate_words(&mate);
    // A piece that is given up with check only puts the threat off, and says nothing of its price.
    let answer = line.line.moves().get(1).filter(|_| line.line.position(2).is_check());
    if answer.is_some_and(|&m| move_gain(line.line.position(1), m) < 0) {
        let text = format!("{first}, which threatens {threat}{cost} material");
        return Some(CardWords::vague(Cause::MateThreat, text));
    }
    let text = format!(
        "{first}, which threatens {threat}{cost} {}{}",
        line.amount(won),
        line.sequel(won.plies)
    );
    Some(CardWords::of(Cause::MateThreat, won, text))
}

/// A piece that is traded off at once threatens nothing.
fn starts_with_a_trade(line: &WinningLine) -> bool {
    let (first, reply) = (line.first(), line.line.moves().get(1));
    let is_taken_back = first.is_capture() && reply.is_some_and(|reply| reply.to() == first.to());
    is_taken_back && move_gain(line.line.start(), first) >= 0
}

/// The line's second move threatens mate, and the material falls after that.
pub(super) fn later_mate_threat<'a>(
    line: &WinningLine,
    won: &MaterialWon,
) -> Option<CardWords<'a>> {
    let quoted = Some(QUOTED_PLIES - 1).filter(|&quoted| won.plies > quoted)?;
    let threat = mate_words(&short_mate(&line.with_a_free_move(quoted)?, 2)?);
    let text =
        format!("{}, which threatens {threat}; stopping that costs material", line.quote(quoted));
    Some(CardWords::vague(Cause::MateThreat, text))
}

/// A longer threat, of checks or of a quiet move and mate, counts only if the defender gives up material at once to stop it.
fn slow_mate(line: &WinningLine, again: &Chess) -> Option<String> {
    let answer = *line.line.moves().get(1)?;
    let is_check = line.line.position(2).is_check();
    (move_gain(line.line.position(1), answer) < 0 && !is_check).then_some(())?;
    if let Some(check) = mate_by_checks(again, MOST_CHECKS) {
        return Some(format!("{} and mate", SanPlus::from_move(again.clone(), check)));
    }
    again.legal_moves().into_iter().filter(|&m| move_gain(again, m) >= 0).find_map(|m| {
        let mut plan = Line::at(again.clone());
        plan.push(m);
        let mate = short_mate(&plan.end().clone().swap_turn().ok()?, 1)?;
        Some(format!("{} and {}", plan.san(0), mate.san(0)))
    })
}

/// Every move is a check until the material falls.
pub(super) fn checks<'a>(line: &WinningLine, won: &MaterialWon) -> Option<CardWords<'a>> {
    let last = won.plies.checked_sub(1).filter(|&last| last >= 2)?;
    let checks = (0..last).step_by(2).take_while(|&i| line.line.position(i + 1).is_check()).count();
    let what =
        if checks == 1 { "a check that wins" } else { "the first of several checks that win" };
    let how = if won.plies > QUOTED_PLIES {
        line.later_capture(1, won.plies)
    } else {
        line.sequel(won.plies)
    };
    let text = format!("{}, {what} {}{how}", line.quote(1), line.amount(won));
    (checks >= last / 2).then(|| CardWords::of(Cause::Checks, won, text))
}

/// The first move threatens at least what the line goes on to win, and one of the threatened
/// pieces is taken or gives itself up.
pub(super) fn material_threat<'a>(line: &WinningLine, won: &MaterialWon) -> Option<CardWords<'a>> {
    let (start, after) = (line.line.start(), line.line.position(1));
    // A piece that is traded off at once attacks nothing.
    line.line.moves().get(1).filter(|reply| {
        reply.to() != line.first().to() || won.plies > 2 && !line.first().is_capture()
    })?;
    // A piece that hung already is no new target, though a check kept it from being taken.
    let old_threat = |square| Exchange::after_check(start).best(start.turn(), square);
    let is_new = |&square: &Square| standing_threat(after, square) > old_threat(square);
    let mut targets: Vec<Square> = after.us().into_iter().filter(is_new).collect();
    targets.sort_by_key(|&square| -standing_threat(after, square));
    let is_involved = |m: &Move| {
        m.is_capture() && targets.iter().any(|&square| m.to() == square || m.from() == Some(square))
    };
    let greatest = standing_threat(after, *targets.first()?);
    let has_fled =
        line.line.moves().get(1).is_some_and(|m| targets.iter().any(|&at| m.from() == Some(at)));
    let taken_at_once = material_won(line.first());
    let is_forced = line.line.moves()[..won.plies].iter().any(is_involved) || has_fled;
    (is_forced && greatest + taken_at_once >= won.points - 1).then_some(())?;
    let named = |&square: &Square| {
        Some(format!("the {} on {square}", role_name(after.board().role_at(square)?)))
    };
    let pieces: Vec<String> = targets.iter().take(2).filter_map(named).collect();
    let (first, sequel) = (line.quote(1), line.sequel(won.plies));
    if let Some((piece, mate)) = pieces.first().zip(mate_if_it_leaves(after, targets[0])) {
        let text = format!(
            "{first}, which attacks {piece} and wins {won}, since moving it away allows {mate}"
        );
        return Some(CardWords::of(Cause::Threat, won, text));
    }
    // A plain attack can be met in too many ways for its price to be known.
    let how = if sequel.is_empty() { line.later_capture(1, won.plies) } else { sequel };
    let has_escaped = has_fled && move_gain(after, line.line.moves()[1]) >= 0;
    let is_piece = !after.board().pawns().contains(targets[0]);
    let is_hanging = |square: &Square| standing_threat(after, *square) > 1 && !is_new(square);
    let hanging = after.us().into_iter().find(is_hanging).and_then(|square| named(&square));
    let is_caught = has_escaped && is_piece && won.includes(line.line.moves()[1].role());
    let can_flee = !is_caught && flights(after, targets[0]).next().is_some();
    let text = match pieces.as_slice() {
        [piece] if let Some(other) = hanging => {
            format!(
                "{first}, which attacks {piece} while {other} still hangs, and wins material{how}"
            )
        }
        [piece] if has_escaped && !is_caught => {
            format!("{first}, which attacks {piece} and so gains time to win material{how}")
        }
        [piece] if is_piece && !after.is_check() && can_flee => {
            format!(
                "{first}, which attacks {piece} and wins material, since moving it away costs as much"
            )
        }
        [piece] if is_piece && !after.is_check() => {
            format!("{first}, which leaves {piece} with no good escape, and wins material{how}")
        }
        _ => format!("{first}, which attacks {} and wins material{how}", pieces.join(" and ")),
    };
    Some(CardWords::vague(Cause::Threat, text))
}

/// The moves that take the piece on `square` to one where it cannot be won at once.
fn flights(position: &Chess, square: Square) -> impl Iterator<Item = Move> {
    let moves = position.legal_moves().into_iter();
    moves.filter(move |&m| m.from() == Some(square) && move_gain(position, m) >= 0)
}

/// The mate in one that follows if the piece on `square` goes to any safe square.
fn mate_if_it_leaves(position: &Chess, square: Square) -> Option<String> {
    let mates: Option<Vec<Line>> =
        flights(position, square).map(|m| short_mate(&position.clone().play(m).ok()?, 1)).collect();
    Some(mates?.first()?.san(0).to_string())
}

/// The line starts with a trade, and the material falls straight after it.
pub(super) fn exchange<'a>(line: &WinningLine, won: &MaterialWon) -> Option<CardWords<'a>> {
    let moves =
        line.line.moves().get(..won.plies.min(QUOTED_PLIES)).filter(|moves| moves.len() >= 3)?;
    let text = format!("{}, an exchange that wins {won}", line.quote(moves.len()));
    (moves[..3].iter().all(|m| m.is_capture()) && won.plies <= QUOTED_PLIES + 1)
        .then(|| CardWords::of(Cause::Exchange, won, text))
}
