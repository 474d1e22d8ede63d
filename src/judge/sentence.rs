//! A card's sentence. It claims only what the stored lines and scores show.

use shakmaty::{Position, Role};

use super::haul::Haul;
use crate::chess::{Line, Score, points};
use crate::tabs::{Facts, TabRules};
use crate::tactics::{Kind, Motif, Payoff, exchange_gain, phrase, role_name};

/// The best move is called safe only where it keeps at least this score.
const SAFE_CP: i32 = -150;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Story {
    AllowedMate,
    /// The move loses material.
    Loss,
    /// The move allows a tactic.
    Allowed,
    Stalemate,
    MissedMate,
    MissedRecapture,
    /// The move misses a tactic, or material.
    Missed,
}

pub(super) fn write(
    story: Story,
    motif: Option<&Motif>,
    facts: &Facts,
    seconds_left: Option<f64>,
    rules: &TabRules,
) -> String {
    let what = match story {
        Story::AllowedMate => allowed_mate(motif, facts) + &alternative(facts, rules),
        Story::Loss => loss(motif, facts) + &mate_to_come(facts) + &alternative(facts, rules),
        Story::Allowed => {
            format!("allows {}{}", tactic(motif, &facts.reply), alternative(facts, rules))
        }
        Story::Stalemate => stalemate(facts) + &alternative(facts, rules),
        Story::MissedMate => match motif {
            Some(_) => format!("misses {}", tactic(motif, &facts.best)),
            None => format!("misses {}", facts.before),
        },
        Story::MissedRecapture => format!("misses the recapture {}", facts.best.san(0)),
        Story::Missed => missed(motif, facts, rules),
    };
    let clock = seconds_left.map_or(String::new(), |left| format!(" ({} left)", clock_text(left)));
    format!("{} {what}{clock}", facts.played.numbered_san(0))
}

/// Such as `0:42` or `1:30:00`.
pub fn clock_text(seconds: f64) -> String {
    let seconds = seconds as u64;
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// The moves up to the one that sets the motif up, and its name: "Nc7+, a fork of king and rook".
fn tactic(motif: Option<&Motif>, line: &Line) -> String {
    let Some(motif) = motif else { return moves(line, 1) };
    let plies = if motif.kind == Kind::Checkmate { 1 } else { 2 * motif.depth as usize - 1 };
    format!("{}, {}", moves(line, plies), phrase(motif))
}

/// A single move needs no number.
fn moves(line: &Line, plies: usize) -> String {
    if plies <= 1 { line.san(0).to_string() } else { line.notation(plies) }
}

fn allowed_mate(motif: Option<&Motif>, facts: &Facts) -> String {
    match (motif, facts.after) {
        // With no engine line the reply is the game's, which may be a slower mate.
        (Some(Motif { payoff: Payoff::Mates { ply }, .. }), Score::Mated(moves))
            if ply.div_ceil(2) > moves as usize =>
        {
            format!("allows mate in {moves}")
        }
        (None, Score::Mated(moves)) => format!("allows mate in {moves}"),
        _ => format!("allows {}", tactic(motif, &facts.reply)),
    }
}

fn loss(motif: Option<&Motif>, facts: &Facts) -> String {
    let haul = Haul::of(&facts.played, !facts.mover, facts.lost_plies);
    let lost = haul.text(facts.lost.unwrap_or(haul.points));
    match (motif.map(|motif| motif.kind), hung(facts), haul.plies.saturating_sub(1)) {
        (Some(Kind::HangingPiece), Some(role), _) => {
            let article = if role == Role::Pawn { "a" } else { "the" };
            format!("hangs {article} {} to {}", role_name(role), facts.reply.san(0))
        }
        (None | Some(Kind::HangingPiece | Kind::Checkmate), _, 1) => {
            format!("loses {lost} to {}", facts.reply.san(0))
        }
        (None | Some(Kind::HangingPiece | Kind::Checkmate), _, plies) => {
            format!("loses {lost} after {}", moves(&facts.reply, plies))
        }
        (Some(_), ..) => format!("allows {}, and loses {lost}", tactic(motif, &facts.reply)),
    }
}

/// The man that the reply takes for nothing, where that is about all that the move loses.
fn hung(facts: &Facts) -> Option<Role> {
    let reply = facts.reply.moves().first()?;
    let (role, lost) = (reply.capture()?, facts.lost?);
    let is_free = exchange_gain(facts.reply.start(), reply.to()) == points(role);
    let is_the_loss = 2 * lost > points(role) && 2 * lost <= 3 * points(role);
    (is_free && is_the_loss && !facts.played.moves()[0].is_capture()).then_some(role)
}

/// A mate too long to be the card's reason still matters more than the material.
fn mate_to_come(facts: &Facts) -> String {
    match facts.after {
        Score::Mated(moves) => format!(", in a line that mates in {moves}"),
        _ => String::new(),
    }
}

fn stalemate(facts: &Facts) -> String {
    match facts.lost_plies {
        1 => "is stalemate".to_owned(),
        plies => format!("allows a stalemate after {}", moves(&facts.reply, plies - 1)),
    }
}

fn missed(motif: Option<&Motif>, facts: &Facts, rules: &TabRules) -> String {
    // A motif that pays after the window is credited with what it wins then, once that is settled.
    let late = motif.and_then(Motif::pays_at).filter(|&ply| ply > rules.window_plies);
    let plies = late.map_or(rules.window_plies, |ply| facts.best.read_on(ply, rules.read_on_plies));
    let haul = Haul::of(&facts.best, facts.mover, plies);
    let gain = match late {
        Some(_) => (plies < facts.best.len()).then_some(haul.points),
        None => facts.best_gain,
    };
    let gain = gain.filter(|&gain| gain > 0);
    let wins = gain.map_or(String::new(), |gain| format!(", which wins {}", haul.text(gain)));
    let taken = facts.best.moves().first().and_then(|best| best.capture());
    match (motif.map(|motif| motif.kind), taken) {
        (Some(Kind::HangingPiece), Some(role)) if gain >= Some(points(role)) => {
            format!("misses {}, a free {}", facts.best.san(0), role_name(role))
        }
        (None | Some(Kind::HangingPiece), _) => {
            format!("misses {}{wins}", moves(&facts.best, haul.plies))
        }
        (Some(_), _) => format!("misses {}{wins}", tactic(motif, &facts.best)),
    }
}

/// What to play instead, where the engine gave a move.
fn alternative(facts: &Facts, rules: &TabRules) -> String {
    if facts.best.is_empty() {
        return String::new();
    }
    let verdict = match facts.before {
        _ if facts.best.position(1).is_checkmate() => "was mate".to_owned(),
        Score::Mating(moves) => format!("mates in {moves}"),
        _ if facts.missed > facts.lost
            && facts.is_enough(facts.missed)
            && !facts.best_recaptures() =>
        {
            let haul = Haul::of(&facts.best, facts.mover, rules.window_plies);
            format!("wins {}", haul.text(facts.best_gain.unwrap_or(haul.points)))
        }
        before if before.is_at_least(SAFE_CP) && facts.best_gain >= Some(0) => {
            "was safe".to_owned()
        }
        _ => "was better".to_owned(),
    };
    format!("; {} {verdict}", facts.best.san(0))
}
