//! A motif as the cause of a gain.

use shakmaty::{Chess, Move, Position, Role};

use super::first_move::{threatened_mate, why_not_taken};
use super::{CardWords, Cause};
use crate::chess::{attackers, material_won, points};
use crate::judge::material_won::MaterialWon;
use crate::judge::winning_line::{QUOTED_PLIES, WinningLine};
use crate::tactics::{
    Kind, Motif, Payoff, Target, exchange_gain, phrase, role_name, standing_threat,
};

/// The motifs whose idea is seen on the board after one move. The others need the moves that follow.
pub(super) const SEEN_AT_ONCE: [Kind; 6] = [
    Kind::Fork,
    Kind::Skewer,
    Kind::DiscoveredAttack,
    Kind::DiscoveredCheck,
    Kind::DoubleCheck,
    Kind::UnderPromotion,
];
/// A motif's move, the answer, and the capture.
const COMBINATION_PLIES: usize = 3;
/// The motifs whose threat can force the loss of something other than their targets.
const THREATENING: [Kind; 5] =
    [Kind::Fork, Kind::Pin, Kind::Skewer, Kind::DiscoveredAttack, Kind::TrappedPiece];

/// Such as "Nc7+, a fork of king and rook, which wins a rook". The motif is not a checkmate.
pub fn motif_words<'a>(line: &WinningLine<'a>, motif: &'a Motif) -> CardWords<'a> {
    let won = match (line.mate_in, motif.payoff) {
        (None, Payoff::Wins { ply, .. }) if ply <= line.counted => line.won_by_capture_at(ply),
        _ => None,
    };
    let won = won.filter(|won| fits(motif, won, line));
    let (result, moves) = match (&won, line.mate_in, motif.pays_at()) {
        (_, Some(moves), _) => (format!("leads to mate in {moves}"), String::new()),
        (Some(won), ..) => (format!("wins {}", line.amount(won)), moves_to_show(line, motif, won)),
        // The line gives the queen up, but a player would save her and lose the other piece.
        (.., Some(ply))
            if ply == set_up_plies(motif) + 2
                && forked_queen_falls(motif, line.line.moves()[ply - 1]) =>
        {
            ("wins material".to_owned(), String::new())
        }
        (.., Some(COMBINATION_PLIES)) if motif.depth == 1 && line.counted >= COMBINATION_PLIES => {
            ("wins material, for example".to_owned(), line.sequel(COMBINATION_PLIES))
        }
        (.., Some(ply)) => {
            ("wins material".to_owned(), line.later_capture(set_up_plies(motif), ply))
        }
        _ => ("threatens to win material".to_owned(), String::new()),
    };
    let words = with_result(line, motif, won.as_ref(), &(result + &moves));
    let remark = remark(line, motif, moves.is_empty());
    CardWords { text: words.text + &remark.unwrap_or_default(), ..words }
}

/// What the motif alone does not tell about its first move. With `has_room`, no later move is quoted yet.
fn remark(line: &WinningLine, motif: &Motif, has_room: bool) -> Option<String> {
    if motif.depth > 1 {
        return None;
    }
    let names_mate = motif.kind == Kind::Fork && motif.targets.iter().any(|t| t.role == Role::King);
    let mate = threatened_mate(line, 1).filter(|_| !names_mate && line.mate_in.is_none());
    let is_told = idea(line, motif, 1).starts_with("as ");
    (mate.map(|_| format!("; {} also threatens mate", line.quote(1))))
        .or_else(|| Some(format!(", as {}", why_not_taken(line).filter(|_| has_room && !is_told)?)))
}

fn forked_queen_falls(motif: &Motif, capture: Move) -> bool {
    let has_king = motif.targets.iter().any(|piece| piece.role == Role::King);
    motif.kind == Kind::Fork && !has_king && capture.capture() == Some(Role::Queen)
}

/// The plies up to and with the move that sets the motif up.
fn set_up_plies(motif: &Motif) -> usize {
    2 * motif.depth as usize - 1
}

/// Whether `won` is what the motif itself wins. A fork cannot force the win of the more valuable of
/// two pieces, and a motif that wins none of its targets has been met by a trade of some other kind.
fn fits(motif: &Motif, won: &MaterialWon, line: &WinningLine) -> bool {
    if !THREATENING.contains(&motif.kind) {
        return true;
    }
    let is_target = |role: Role| motif.targets.iter().any(|piece| piece.role == role);
    let is_won_target = |role: Role| is_target(role) && won.includes(role);
    let takes_the_queen =
        motif.kind == Kind::Fork && !is_target(Role::King) && is_won_target(Role::Queen);
    let extra = won.points - material_won(line.first());
    let is_quoted = won.plies <= QUOTED_PLIES && extra > 0;
    // A defender who gives up more than any target is worth has only chosen to.
    let is_choice = motif.targets.iter().all(|piece| points(piece.role) < extra);
    !takes_the_queen && (Role::ALL.into_iter().any(is_won_target) || is_quoted && !is_choice)
}

/// The words for a motif that comes on the second move. The defender has had a choice before it, so
/// they name no amount.
pub(super) fn later_motif_words<'a>(line: &WinningLine<'a>, motif: &'a Motif) -> CardWords<'a> {
    let capture = line.later_capture(set_up_plies(motif), motif.pays_at().unwrap_or(0));
    with_result(line, motif, None, &format!("wins material{capture}"))
}

/// A fork, pin or the like that wins none of its targets, because the defender gives up something
/// else to meet a threat that is at least as great.
pub(super) fn threat_of_a_motif<'a>(
    line: &WinningLine<'a>,
    won: &MaterialWon,
) -> Option<CardWords<'a>> {
    let after = line.line.position(1);
    let threat = |piece: &Target| match piece.role {
        Role::King if after.is_check() => i32::MAX,
        _ => standing_threat(after, piece.square) - exchange_gain(line.line.start(), piece.square),
    };
    let forces_the_loss = |motif: &&Motif| {
        let mut threats: Vec<i32> = motif.targets.iter().map(threat).collect();
        threats.sort_unstable();
        // Of two forked pieces, the more valuable can be saved. So can a king in check.
        let can_save_one = motif.kind == Kind::Fork || threats.contains(&i32::MAX);
        let unavoidable = match (motif.kind, motif.targets.as_slice()) {
            // The front piece can step aside, and leave only the one behind it.
            (Kind::Skewer, [_, rear]) => Some(points(rear.role)),
            _ => threats.iter().rev().nth(usize::from(can_save_one)).copied(),
        };
        let is_at_stake = |square| {
            square == motif.actor || motif.targets.iter().any(|piece| piece.square == square)
        };
        let is_involved =
            |m: &Move| m.is_capture() && (is_at_stake(m.to()) || m.from().is_some_and(is_at_stake));
        line.line.moves()[1..won.plies.max(1)].iter().any(is_involved)
            && unavoidable.is_some_and(|threat| threat >= 2 && threat >= won.points - 1)
    };
    let motifs =
        line.motifs.iter().filter(|motif| motif.depth == 1 && THREATENING.contains(&motif.kind));
    let motif =
        motifs.filter(|_| exchange_gain(after, line.first().to()) == 0).find(forces_the_loss)?;
    // Without the moves, nobody could tell why a greater piece falls than any that is attacked.
    let greatest = motif.targets.iter().map(|piece| points(piece.role)).max();
    let is_greater = |role: Role| won.includes(role) && Some(points(role)) > greatest;
    let is_clear = won.plies <= QUOTED_PLIES || !Role::ALL.into_iter().any(is_greater);
    let (amount, moves) =
        (if is_clear { line.amount(won) } else { "material".to_owned() }, line.sequel(won.plies));
    let words = with_result(line, motif, is_clear.then_some(won), &format!("wins {amount}{moves}"));
    let remark = remark(line, motif, moves.is_empty());
    Some(CardWords { text: words.text + &remark.unwrap_or_default(), ..words })
}

/// The moves after the first, where a reader needs them to see how the material falls.
fn moves_to_show(line: &WinningLine, motif: &Motif, won: &MaterialWon) -> String {
    let wins_a_target = motif.targets.iter().any(|piece| won.includes(piece.role));
    let is_taken = line.line.moves().get(1).is_some_and(|reply| reply.to() == line.first().to());
    match SEEN_AT_ONCE.contains(&motif.kind) {
        _ if motif.depth > 1 => String::new(),
        true if wins_a_target && !is_taken => String::new(),
        _ if won.plies > QUOTED_PLIES && (is_taken || !THREATENING.contains(&motif.kind)) => {
            line.sequel(COMBINATION_PLIES) + &line.later_capture(COMBINATION_PLIES, won.plies)
        }
        _ if won.plies > QUOTED_PLIES => line.later_capture(1, won.plies),
        _ => line.sequel(won.plies),
    }
}

fn with_result<'a>(
    line: &WinningLine,
    motif: &'a Motif,
    won: Option<&MaterialWon>,
    result: &str,
) -> CardWords<'a> {
    let plies = set_up_plies(motif);
    let idea = idea(line, motif, plies);
    let text = match idea.split(' ').next() {
        Some("which") => format!("{idea} and {result}"),
        Some("as") => format!("which {result}, {idea}"),
        _ => format!("{idea}, which {result}"),
    };
    let moves = if plies <= QUOTED_PLIES {
        line.quote(plies)
    } else {
        format!("{} and later {}", line.quote(1), line.line.san(plies - 1))
    };
    CardWords {
        cause: Some(Cause::Motif(motif.kind)),
        motif: Some(motif),
        points: won.map(|won| won.points),
        text: format!("{moves}, {text}"),
    }
}

/// The motif's own phrase, but for a pin that the move at ply `plies` has just made, for a
/// skewer of equal pieces, which not every player would call one, and for a guard that flees.
fn idea(line: &WinningLine, motif: &Motif, plies: usize) -> String {
    let is_pinning = line.line.moves().get(plies - 1).is_some_and(|m| m.to() == motif.actor);
    let is_refused = line.line.moves().get(plies).is_some_and(|m| !m.is_capture());
    match (motif.kind, motif.targets.as_slice()) {
        (Kind::Pin, [front, rear])
            if is_pinning && !was_pinned(line.line.position(plies - 1), front, rear) =>
        {
            format!("which pins the {} to the {}", role_name(front.role), role_name(rear.role))
        }
        (Kind::Skewer, [front, rear]) if points(front.role) == points(rear.role) => format!(
            "which skewers the {} on {} to the {} behind it",
            role_name(front.role),
            front.square,
            role_name(rear.role)
        ),
        (Kind::Deflection, _) if is_refused => phrase(motif).replacen("draws", "drives", 1),
        _ => phrase(motif),
    }
}

/// Whether the side to move has a piece that would attack `rear`, but for `front`.
fn was_pinned(position: &Chess, front: &Target, rear: &Target) -> bool {
    let (board, side) = (position.board(), position.turn());
    let attacks = |occupied| attackers(board, rear.square, side, occupied);
    attacks(board.occupied().without(front.square)) != attacks(board.occupied())
}
