//! Material that is there for the taking, with no tactic.

use shakmaty::san::SanPlus;
use shakmaty::{Board, Move, Position, Role, Square, attacks};

use super::{CardWords, Cause};
use crate::chess::{attackers, material_won};
use crate::judge::material_won::MaterialWon;
use crate::judge::winning_line::{QUOTED_PLIES, WinningLine};
use crate::tabs::Facts;
use crate::tactics::{Kind, Motif, Target, exchange_gain, move_gain, role_name, standing_threat};

pub const MORE_FALLS: &str = ", and more falls after that";

/// A capture that wins this many points on its square is the story, whatever the line does later.
const PIECE: i32 = 3;

/// A capture that the side to move can make at once, at a profit.
struct Capture<'a> {
    motif: Option<&'a Motif>,
    by: Move,
    target: Target,
    /// `None` where the line does not show how much of it is kept.
    won: Option<MaterialWon>,
}

/// How the played move let the reply take something, if that is the main thing that it loses.
pub fn left_capture<'a>(facts: &Facts, reply: &WinningLine<'a>) -> Option<CardWords<'a>> {
    let Capture { motif, by, target, won } =
        delayed_capture(reply).or_else(|| plain_capture(reply))?;
    let (played, Target { square, role }) = (facts.played.moves()[0], target);
    // What the line wins back on another square is no part of this exchange, unless it is quoted.
    let is_plain = |won: &MaterialWon| reply.exchange(0, by).1.points == won.points;
    let won = won.filter(|won| won.plies <= QUOTED_PLIES || is_plain(won));
    let (piece, capture) = (role_name(role), SanPlus::from_move(reply.line.start().clone(), by));
    let more = if won.as_ref().is_some_and(|won| reply.total() >= won.points + 2) {
        MORE_FALLS
    } else {
        ""
    };
    let loses = match &won {
        Some(won) if (2..=QUOTED_PLIES).contains(&won.plies) => {
            format!("loses {won} after {}", reply.quote(won.plies))
        }
        Some(won) if more.is_empty() && reply.total() > won.points && !won.is_only(role) => {
            format!("loses at least {won} to {capture}")
        }
        Some(won) => format!("loses {won} to {capture}"),
        None => format!("loses material to {capture}"),
    };
    let (cause, text) = if square != played.to() || played.is_castle() {
        let (cause, why) = why_it_falls(facts, by, square, &format!("the {piece} on {square}"))?;
        let wins = won.as_ref().map_or("takes it".to_owned(), |won| {
            let is_small = role == Role::Pawn && more.is_empty();
            let moves = if is_plain(won) { String::new() } else { reply.sequel(won.plies) };
            format!("wins {}{moves}", if is_small { reply.amount(won) } else { won.to_string() })
        });
        (cause, format!("{why}: {capture} {wins}"))
    } else if let Some(taken) = played.capture() {
        let why = if won.as_ref().is_none_or(|won| won.plies == 1) {
            format!("takes a guarded {}", role_name(taken))
        } else {
            format!("miscounts the exchange on {square}")
        };
        (Cause::MiscountedExchange, format!("{why}, and {loses}"))
    } else if won.as_ref().is_some_and(|won| won.is_only(role)) && role != Role::Pawn {
        (Cause::HungPiece, format!("hangs the {piece} to {capture}"))
    } else if won.is_none() {
        (Cause::UnsafeSquare, format!("puts the {piece} where {capture} takes it"))
    } else {
        let moved = role_name(played.role());
        (Cause::UnsafeSquare, format!("puts the {moved} where it can be taken, and {loses}"))
    };
    Some(CardWords {
        cause: Some(cause),
        motif,
        points: won.map(|won| won.points),
        text: text + more,
    })
}

/// Where the best move leaves the same piece to be taken, the played move costs what falls next.
pub fn beyond_the_capture<'a>(facts: &Facts, reply: &WinningLine) -> Option<CardWords<'a>> {
    let square = reply.first().to();
    let falls_anyway = !facts.best.is_empty()
        && standing_threat(facts.played.start(), square) > 0
        && exchange_gain(facts.best.position(1), square) > 0;
    let first = plain_capture(reply).filter(|_| falls_anyway)?.won?;
    let all = reply.won_from(QUOTED_PLIES - 1)?;
    let text = format!("allows {}, which wins {all}", reply.quote(all.plies));
    let is_more = all.points > first.points && all.plies <= QUOTED_PLIES;
    is_more.then(|| CardWords::of(Cause::IgnoredThreat, &all, text))
}

/// What the played move did to a piece other than the one that it moved.
fn why_it_falls(
    facts: &Facts,
    capture: Move,
    square: Square,
    piece: &str,
) -> Option<(Cause, String)> {
    let (before, after) = (facts.played.start().board(), facts.reply.start().board());
    let guards = |board: &Board| attackers(board, square, facts.mover, board.occupied()).count();
    let vacated = facts.played.moves()[0].from()?;
    Some(if standing_threat(facts.played.start(), square) > 0 {
        (Cause::IgnoredThreat, format!("leaves {piece} under attack"))
    } else if attacks::between(capture.from()?, square).contains(vacated) {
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
        let won = won_by_capture(best, best.first()).filter(|won| best.is_about(won.points))?;
        let text = format!("misses the recapture {capture}, which wins {won}");
        return Some(CardWords::of(Cause::MissedRecapture, &won, text));
    }
    if let Some(Capture { by, won: Some(won), .. }) = delayed_capture(best) {
        let later = SanPlus::from_move(best.line.start().clone(), by);
        let text = format!("misses {capture} and then {later}, which wins {won}");
        return Some(CardWords::of(Cause::MissedCapture, &won, text));
    }
    let Capture { motif, target: Target { role, .. }, won, .. } = plain_capture(best)?;
    let Some(won) = won else {
        let text = format!("misses {capture}, which takes the {}", role_name(role));
        return Some(CardWords { motif, ..CardWords::vague(Cause::MissedCapture, text) });
    };
    let (cause, text) = if won.is_only(role) {
        let cause = if role == Role::Pawn { Cause::MissedCapture } else { Cause::FreePiece };
        (cause, format!("misses {capture}, a free {}", role_name(role)))
    } else {
        let is_named = won.to_string().contains(role_name(role));
        let takes =
            if is_named { String::new() } else { format!("takes the {} and ", role_name(role)) };
        let text = format!("misses {capture}, which {takes}wins {won}{}", best.sequel(won.plies));
        (Cause::MissedCapture, text)
    };
    Some(CardWords { motif, ..CardWords::of(cause, &won, text) })
}

/// The line's first move, if it takes at a profit and that is the main thing that the line wins.
fn plain_capture<'a>(line: &WinningLine<'a>) -> Option<Capture<'a>> {
    let (start, by) = (line.line.start(), line.first());
    let motif = line.motifs.iter().find(|motif| motif.kind == Kind::HangingPiece);
    let needs_a_tactic = line
        .motifs
        .iter()
        .any(|motif| motif.depth == 1 && motif.explains_line() && motif.kind != Kind::HangingPiece);
    if motif.is_none() && (needs_a_tactic || move_gain(start, by) <= 0) {
        return None;
    }
    let square = (start.them() & !line.line.position(1).us()).first()?;
    let target = Target { square, role: by.capture()? };
    let (won, is_piece) = (won_by_capture(line, by), target.role != Role::Pawn);
    let matters = match &won {
        Some(won) => {
            won.includes(target.role) && (is_piece && won.points > 1 || line.is_about(won.points))
        }
        None => {
            let (captures, won) = line.exchange(0, by);
            let is_played_out =
                line.line.moves().starts_with(captures.moves()) && line.is_settled(captures.len());
            is_piece && is_played_out && won.points > line.total()
        }
    };
    let is_kept = !needs_a_tactic && line.line.moves().get(1).is_some_and(|m| !m.is_capture());
    let is_clear = is_kept && move_gain(start, by) - line.against.map_or(0, material_won) >= PIECE;
    (matters || is_clear).then(|| Capture { motif, by, target, won: won.filter(|_| matters) })
}

/// A piece that could be taken at once, for more than the first move takes, and that the line takes
/// a move or two later. Engines often give a check first, which a reader does not need.
fn delayed_capture<'a>(line: &WinningLine<'a>) -> Option<Capture<'a>> {
    let (start, moves) = (line.line.start(), &line.line.moves()[..line.counted]);
    let first_gain = move_gain(start, line.first()).max(1);
    let later = moves.iter().copied().enumerate().skip(2).step_by(2).take(2);
    let has_stayed =
        |&(index, m): &(usize, Move)| moves[..index].iter().all(|earlier| earlier.to() != m.to());
    let at_once =
        later.filter(has_stayed).map(|(_, m)| m).filter(|&m| m.is_capture() && start.is_legal(m));
    let by = at_once
        .max_by_key(|&m| move_gain(start, m))
        .filter(|&m| move_gain(start, m) > first_gain)?;
    let (captures, won) = line.exchange(0, by);
    // The moves before it may be needed, to save a piece that hangs or to make the capture safe.
    let after = captures.position(1);
    let is_hanging = |m: &Move| Some(m.to()) == line.first().from() && move_gain(after, *m) > 0;
    let is_forcing = line.first().is_capture() || line.line.position(1).is_check();
    let is_plain = is_forcing || won.points > PIECE;
    (is_plain && !after.capture_moves().iter().any(is_hanging)).then_some(())?;
    let (won, target) = (won.over(1), Target { square: by.to(), role: by.capture()? });
    let fits = won.points <= line.total() && won.points > 1 && line.is_about(won.points);
    fits.then_some(Capture { motif: None, by, target, won: Some(won) })
}

/// What the captures on the first move's square win, unless the line wins some of that back.
fn won_by_capture(line: &WinningLine, first: Move) -> Option<MaterialWon> {
    let (captures, won) = line.exchange(0, first);
    if won.points > line.total() {
        return line.won_from(1);
    }
    // Only moves that the line has can be quoted.
    let plies = if line.line.moves().starts_with(captures.moves()) { won.plies } else { 1 };
    (won.points > 0).then(|| won.over(plies))
}
