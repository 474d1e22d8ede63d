//! What the better move does about a reply that the played move allows.

use shakmaty::{Chess, Move, Position, Role, Square, attacks};

use super::{Attack, Cause, Claim, Cost, MaterialWon};
use crate::chess::{Line, attackers, exchange_gain, is_same_way, move_gain, same_move_in, travel};
use crate::tactics::Target;

/// The better move's own loss is worth saying from this many points.
const NOTABLE_LOSS: i32 = 2;

#[derive(Debug, Clone)]
pub enum Better {
    /// It loses something too, but less. Only the least that it loses is tested, so no amount is
    /// named, but only a piece that falls after both moves.
    LosesLess(Option<Target>),
    /// It lets the queen be taken at once, for this much.
    GivesTheQueen(MaterialWon),
    /// It loses this much itself, which is no less than the played move does.
    LosesToo(MaterialWon),
    /// It loses a piece or so, and has enough for it.
    StaysLevel,
    /// It avoids a mate, and loses material.
    BuysOffMate,
    /// It takes the piece that would make the reply.
    TakesTheAttacker(Role),
    /// It takes the same piece as the played move.
    TakesTheRightWay(Square),
    TakesBack(Square),
    Takes(Role),
    Trades(Square),
    MovesAway(Role),
    Guards(Square),
    KeepsGuarded(Square),
    Blocks(Role),
    /// The reply that refuted the played move, and the capture that answers it after the better
    /// move.
    Meets(Line),
    /// It loses nothing, and the player is not worse.
    IsSafe,
    /// Nothing is known but its score.
    Unexplained,
}

impl Better {
    /// `best` must have a move. `allowed` is what the played move allows.
    pub(super) fn find(best: &Attack, allowed: &Claim) -> Better {
        let (facts, first) = (best.facts, best.line.moves()[0]);
        let moves = &best.line.moves()[..best.counted().max(1)];
        let lost = MaterialWon::by(Some(first), &moves[1..]);
        // A pawn that falls either way is part of the story; one that falls elsewhere is not.
        let answer = moves.get(1).zip(allowed.first());
        let doomed = doomed(best, allowed);
        let falls_anyway =
            doomed.is_some() || answer.is_some_and(|(&own, reply)| is_same_way(own, reply));
        let least = if falls_anyway { 1 } else { NOTABLE_LOSS.min(allowed.points().unwrap_or(1)) };
        // A sacrifice by a player who stands well may pay after the count has ended.
        let is_given = move_gain(best.line.start(), first) < 0;
        let is_sacrifice =
            facts.before.is_at_least(if is_given { 0 } else { best.rules.cards.better_cp });
        // The fair line may win material by a lesser move, so the answer that scores best must too.
        let answer = best.evidence.after(&moves[..1]).next();
        let is_sure = answer.is_none_or(|own| -best.total_of(&best.line_after(own)) >= least);
        if best.is_tested
            && is_sure
            && !is_sacrifice
            && lost.points >= least
            && allowed.cost != Some(Cost::Draw)
        {
            let is_level = facts.before.is_at_least(-best.rules.cards.better_cp / 2);
            if is_level && lost.points > NOTABLE_LOSS {
                return Better::StaysLevel;
            } else if !matches!(allowed.cost, Some(Cost::Mate(_))) {
                let is_less = allowed.points().or(facts.material.lost) > Some(lost.points);
                return if is_less { Better::LosesLess(doomed) } else { Better::LosesToo(lost) };
            } else if lost.points >= NOTABLE_LOSS {
                return Better::BuysOffMate;
            }
        }
        if best.is_tested
            && moves.get(1).and_then(|m| m.capture()) == Some(Role::Queen)
            && lost.includes(Role::Queen)
            && lost.given.taken.iter().sum::<usize>() > 1
        {
            return Better::GivesTheQueen(lost);
        }
        let is_safe = best.total() >= 0
            && facts.before.is_at_least(-best.rules.cards.better_cp)
            && move_gain(best.line.start(), first) >= 0
            && !matches!(allowed.cost, Some(Cost::Draw));
        let reply = allowed.first();
        let takes_the_attacker = reply.is_some_and(|reply| reply.from() == Some(first.to()));
        let found = match first.capture() {
            Some(role) if takes_the_attacker => Some(Better::TakesTheAttacker(role)),
            Some(_) if move_gain(best.line.start(), first) > 0 => None,
            Some(Role::Pawn) | None => reply.and_then(|reply| defence(best, allowed, reply)),
            Some(_) => None,
        };
        let found = found.or_else(|| capture(best));
        found.unwrap_or(if is_safe { Better::IsSafe } else { Better::Unexplained })
    }
}

/// A part of the played move's cost that is taken, where it stands now, after the best move too. The
/// fair line may take it by a lesser move, so the answer that scores best must take it as well.
fn doomed(best: &Attack, allowed: &Claim) -> Option<Target> {
    let Some(Cost::Material(won)) = &allowed.cost else { return None };
    let falls = |line: &Line, plies: usize, piece: &Target| {
        let mut moves = line.moves().iter().take(plies);
        let first = moves.find(|m| m.to() == piece.square || m.from() == Some(piece.square));
        first.is_some_and(|m| m.to() == piece.square && m.capture() == Some(piece.role))
    };
    let (start, moves) = (best.line.start(), &best.line.moves()[..best.counted().max(1)]);
    let lost = MaterialWon::by(Some(moves[0]), &moves[1..]);
    let (answer, pieces) = (best.evidence.after(&moves[..1]).next(), start.us().into_iter());
    let mut pieces =
        pieces.filter_map(|square| Some(Target { square, role: start.board().role_at(square)? }));
    pieces.find(|piece| {
        won.includes(piece.role)
            && lost.includes(piece.role)
            && falls(&best.facts.played, 1 + won.plies, piece)
            && falls(best.line, moves.len(), piece)
            && answer.is_none_or(|own| falls(&own.line, moves.len(), piece))
    })
}

fn capture(best: &Attack) -> Option<Better> {
    let (first, answer) = (best.line.moves()[0], best.line.moves().get(1));
    let role = first.capture().filter(|_| move_gain(best.line.start(), first) >= 0)?;
    Some(if best.facts.is_the_same_capture() {
        Better::TakesTheRightWay(first.to())
    } else if best.facts.best_recaptures() {
        Better::TakesBack(first.to())
    } else if answer.is_some_and(|m| m.to() == first.to())
        && move_gain(best.line.start(), first) == 0
    {
        Better::Trades(first.to())
    } else {
        Better::Takes(role)
    })
}

fn defence(best: &Attack, allowed: &Claim, reply: Move) -> Option<Better> {
    allowed.cost.as_ref().filter(|&cost| *cost != Cost::Draw)?;
    let (facts, first, after) = (best.facts, best.line.moves()[0], best.line.position(1));
    let (played, square) = (facts.played.moves()[0], reply.to());
    let mut targets = allowed.cause.as_ref().map_or(&[][..], Cause::targets).to_vec();
    let is_mate = matches!(allowed.cost, Some(Cost::Mate(_)));
    targets.extend(reply.capture().filter(|_| !is_mate).map(|role| Target { square, role }));
    let stood_on = |piece: &Target| {
        if piece.square == played.to() { played.from() } else { Some(piece.square) }
    };
    let guards = |position: &Chess| {
        attackers(position.board(), square, facts.mover, position.board().occupied())
    };
    let is_guarded_more = guards(after).count() > guards(facts.played.position(1)).count();
    let is_less_safe = same_move_in(after, reply)
        .is_none_or(|own| move_gain(after, own) < move_gain(facts.played.position(1), reply));
    let path = reply.from().map(|from| attacks::between(from, square));
    // A piece that only the played move put in danger has nothing to move away from.
    let board = facts.played.start().board();
    let was_safe = |from| attackers(board, from, !facts.mover, board.occupied()).is_empty();
    let needs_saving =
        |piece: &&Target| piece.square != played.to() || !played.from().is_some_and(was_safe);
    if targets.iter().filter(needs_saving).any(|piece| stood_on(piece) == first.from())
        && exchange_gain(after, first.to()) == 0
    {
        Some(Better::MovesAway(first.role()))
    } else if square == played.to() {
        None
    } else if is_guarded_more && is_less_safe && first.from() != Some(square) {
        let is_new = guards(after).contains(travel(first).1);
        Some(if is_new { Better::Guards(square) } else { Better::KeepsGuarded(square) })
    } else if path.is_some_and(|path| path.contains(first.to())) {
        Some(Better::Blocks(reply.role()))
    } else {
        let trial = best.evidence.of(&[first], same_move_in(after, reply)?)?;
        let answer = *trial.line.moves().get(2)?;
        let is_new = allowed.line.moves().get(1).is_none_or(|&old| !is_same_way(old, answer));
        (is_new && move_gain(trial.line.position(2), answer) > 0)
            .then(|| Better::Meets(trial.line.part(1, 3)))
    }
}
