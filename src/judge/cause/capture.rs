//! Material that is there for the taking, with no tactic.

use shakmaty::{Board, Move, Position, Role, Square, attacks};

use super::explain::is_the_point;
use super::{CardWords, Cause};
use crate::chess::attackers;
use crate::judge::material_won::MaterialWon;
use crate::judge::winning_line::{QUOTED_PLIES, WinningLine};
use crate::tabs::Facts;
use crate::tactics::{Kind, Motif, Target, move_gain, role_name, standing_threat};

/// How the played move let the reply take something, if that is the main thing that it loses.
pub fn left_capture<'a>(facts: &Facts, reply: &WinningLine<'a>) -> Option<CardWords<'a>> {
    let (motif, Target { square, role }, won) = plain_capture(reply)?;
    let played = facts.played.moves()[0];
    let (piece, capture) = (role_name(role), reply.quote(1));
    let loses = match won.plies {
        plies @ 2..=QUOTED_PLIES => format!("loses {won} after {}", reply.quote(plies)),
        _ => format!("loses {won} to {capture}"),
    };
    let (cause, text) = if square != played.to() || played.is_castle() {
        let (cause, why) = why_it_falls(facts, reply, square, &format!("the {piece} on {square}"))?;
        (cause, format!("{why}: {capture} wins {won}"))
    } else if let Some(taken) = played.capture() {
        let why = if won.plies == 1 {
            format!("takes a guarded {}", role_name(taken))
        } else {
            format!("miscounts the exchange on {square}")
        };
        (Cause::MiscountedExchange, format!("{why}, and {loses}"))
    } else if won.is_only(role) && role != Role::Pawn {
        (Cause::HungPiece, format!("hangs the {piece} to {capture}"))
    } else {
        let moved = role_name(played.role());
        (Cause::UnsafeSquare, format!("puts the {moved} where it can be taken, and {loses}"))
    };
    Some(CardWords { motif, ..CardWords::of(cause, &won, text) })
}

/// What the played move did to a piece other than the one that it moved.
fn why_it_falls(
    facts: &Facts,
    reply: &WinningLine,
    square: Square,
    piece: &str,
) -> Option<(Cause, String)> {
    let (before, after) = (facts.played.start().board(), facts.reply.start().board());
    let guards = |board: &Board| attackers(board, square, facts.mover, board.occupied()).count();
    let vacated = facts.played.moves()[0].from()?;
    Some(if standing_threat(facts.played.start(), square) > 0 {
        (Cause::IgnoredThreat, format!("leaves {piece} under attack"))
    } else if attacks::between(reply.first().from()?, square).contains(vacated) {
        (Cause::OpenedLine, format!("opens a line to {piece}"))
    } else if guards(after) == 0 {
        (Cause::LeftUnguarded, format!("leaves {piece} unguarded"))
    } else if guards(after) < guards(before) || before.attacks_from(vacated).contains(square) {
        (Cause::LeftUnguarded, format!("takes a guard away from {piece}"))
    } else {
        return None;
    })
}

/// The capture or recapture that the best line starts with, if that is the main thing that it wins.
pub fn missed_capture<'a>(facts: &Facts, best: &WinningLine<'a>) -> Option<CardWords<'a>> {
    let capture = best.quote(1);
    if facts.best_recaptures() && move_gain(best.line.start(), best.first()) > 0 {
        let won = won_by_capture(best).filter(|won| is_the_point(won.points, best))?;
        let text = format!("misses the recapture {capture}, which wins {won}");
        return Some(CardWords::of(Cause::MissedRecapture, &won, text));
    }
    let (motif, Target { role, .. }, won) = plain_capture(best)?;
    let (cause, text) = if won.is_only(role) {
        let cause = if role == Role::Pawn { Cause::MissedCapture } else { Cause::FreePiece };
        (cause, format!("misses {capture}, a free {}", role_name(role)))
    } else {
        let text = format!("misses {capture}, which wins {won}{}", best.sequel(won.plies));
        (Cause::MissedCapture, text)
    };
    Some(CardWords { motif, ..CardWords::of(cause, &won, text) })
}

/// The piece that the line's first move takes at a profit, and what that capture wins.
fn plain_capture<'a>(line: &WinningLine<'a>) -> Option<(Option<&'a Motif>, Target, MaterialWon)> {
    let (start, first) = (line.line.start(), line.first());
    let hanging = line.motifs.iter().find(|motif| motif.kind == Kind::HangingPiece);
    let needs_a_tactic = line.motifs.iter().any(|motif| motif.depth == 1 && motif.explains_line());
    if hanging.is_none() && (needs_a_tactic || move_gain(start, first) <= 0) {
        return None;
    }
    let square = (start.them() & !line.line.position(1).us()).first()?;
    let target = Target { square, role: first.capture()? };
    let won = won_by_capture(line).filter(|won| won.includes(target.role))?;
    let matters = target.role != Role::Pawn && won.points > 1 || is_the_point(won.points, line);
    matters.then_some((hanging, target, won))
}

/// What the captures on the first move's square win, unless the line wins some of that back.
fn won_by_capture(line: &WinningLine) -> Option<MaterialWon> {
    let mut exchange = line.line.prefix(1);
    loop {
        let end = exchange.end();
        let captures = end.capture_moves().into_iter().filter(|m| m.to() == line.first().to());
        let gains = captures.map(|m| (move_gain(end, m), m)).filter(|&(gain, _)| gain > 0);
        let is_own = |m: Move| line.line.moves().get(exchange.len()) == Some(&m);
        let Some((_, best)) = gains.max_by_key(|&(gain, m)| (gain, is_own(m))) else { break };
        exchange.push(best);
    }
    let won = MaterialWon::by(line.against, exchange.moves());
    if won.points > line.total() {
        return line.won_from(1);
    }
    // Only moves that the line has can be quoted.
    let plies = if line.line.moves().starts_with(exchange.moves()) { won.plies } else { 1 };
    (won.points > 0).then(|| won.over(plies))
}
