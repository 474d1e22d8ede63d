//! A card's sentence: the move, its story, what to play instead, and the clock.

use shakmaty::{Move, Position};

use super::story::{SHORT_MATE, Story, Theme};
use super::winning_line::WinningLine;
use crate::chess::{Score, material_won};
use crate::marks::Mark;
use crate::tabs::{Facts, TabRules};
use crate::tactics::{move_gain, role_name};

/// The best move is called safe only where it keeps at least this score.
const SAFE_CP: i32 = -150;
/// It is only a little better where the score falls by no more than this.
const LITTLE_CP: i32 = 100;
/// A point of material is worth more than this to an engine, unless something makes up for it.
const LEAST_CP_PER_POINT: i32 = 40;
/// A capture that wins this many points on its square is named.
const PIECE_FOR_A_PAWN: i32 = 2;

pub(super) fn write(
    story: &Story,
    facts: &Facts,
    (mark, seconds_left): (Option<Mark>, Option<f64>),
    rules: &TabRules,
) -> String {
    let is_allowed = matches!(story.theme, Theme::AllowedMate | Theme::Draw | Theme::Loss);
    let instead = is_allowed.then(|| alternative(story, facts, rules)).flatten();
    let mild = mark.and_then(|mark| mild_mark(mark, facts, rules));
    let parts =
        [Some(story.words.text.clone()), instead, mild.or_else(|| state(story, facts, rules))];
    let clock = seconds_left.map_or(String::new(), |left| format!(" ({} left)", clock_text(left)));
    let text = parts.into_iter().flatten().collect::<Vec<_>>().join("; ");
    format!("{} {text}{clock}", facts.played.numbered_san(0))
}

/// Such as `0:42` or `1:30:00`.
pub fn clock_text(seconds: f64) -> String {
    let seconds = seconds as u64;
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// What to play instead, where the engine gave a move. It names no amount, so that the sentence
/// makes one claim about material and `points` is that claim.
fn alternative(story: &Story, facts: &Facts, rules: &TabRules) -> Option<String> {
    let best = WinningLine::best(facts, rules)?;
    // After a quiet move, material falls only because the line's defender gives it up.
    let is_forcing = best.first().is_capture()
        || best.motifs.iter().any(|motif| motif.depth == 1 && motif.explains_line());
    let is_prize = move_gain(facts.best.start(), best.first()) >= PIECE_FOR_A_PAWN
        && best.total() > 0
        && !facts.best_recaptures();
    // Among losing moves, a deeper search often prefers another.
    let is_unsure =
        is_losing(facts.before, rules) && !matches!(facts.after, Score::Mated(..=SHORT_MATE));
    let verdict = match facts.before {
        _ if facts.best.position(1).is_checkmate() => "was mate".to_owned(),
        Score::Mating(moves) => format!("mates in {moves}"),
        _ if story.theme == Theme::Draw => "was better".to_owned(),
        _ if is_prize && let Some(role) = best.first().capture() => {
            format!("would have taken the {}", role_name(role))
        }
        _ if story.theme == Theme::Loss && meets_the_same_reply(story, &best, facts) => {
            let but = if is_unsure { "may hold out longer" } else { "on better terms" };
            format!("also allows {}, but {but}", facts.best.san(1))
        }
        _ if is_unsure => "may hold out longer".to_owned(),
        _ if facts.is_enough(facts.missed)
            && facts.is_enough(Some(best.total()))
            && !facts.best_recaptures()
            && is_forcing =>
        {
            "would have won material".to_owned()
        }
        before if before.is_at_least(SAFE_CP) && !gives_material(&best) => "was safe".to_owned(),
        Score::Cp(before) if facts.after.is_at_least(before - LITTLE_CP) => {
            "was a little better".to_owned()
        }
        _ => "was better".to_owned(),
    };
    Some(format!("{} {verdict}", best.quote(1)))
}

/// Whether the best line loses material, or its first move leaves a piece to be taken.
fn gives_material(best: &WinningLine) -> bool {
    let after = best.line.position(1);
    let taken = after.capture_moves().into_iter().map(|m| move_gain(after, m)).max();
    best.total() < 0 || taken > Some(material_won(best.first()) + 1)
}

/// How the game stands, where the rest of the sentence would give another idea of it.
fn state(story: &Story, facts: &Facts, rules: &TabRules) -> Option<String> {
    match story.theme {
        Theme::Loss | Theme::AllowedMate | Theme::Miss if is_losing(facts.before, rules) => {
            Some("the position was losing already".to_owned())
        }
        Theme::Miss if is_losing(facts.after, rules) && !matches!(facts.after, Score::Mated(_)) => {
            let reply = (!facts.reply.is_empty()).then(|| facts.reply.san(0).to_string());
            let untold = reply.filter(|reply| !story.words.text.contains(reply));
            let when = untold.map_or("now".to_owned(), |reply| format!("after {reply}"));
            Some(format!("{when} the position is losing"))
        }
        Theme::Loss if facts.after.is_at_least(rules.still_winning_cp) => {
            Some("the position is still winning".to_owned())
        }
        Theme::Loss if has_compensation(story, facts, rules) => {
            Some("the engine sees compensation for most of that material".to_owned())
        }
        _ => None,
    }
}

/// Whether the score of an open game falls by far less than the material that the card names.
fn has_compensation(story: &Story, facts: &Facts, rules: &TabRules) -> bool {
    let (before, after) = (facts.before.clamped_cp(), facts.after.clamped_cp());
    let is_small = |points: i32| before - after < points * LEAST_CP_PER_POINT;
    before.max(-after) < rules.still_winning_cp && story.words.points.is_some_and(is_small)
}

/// Whether the best line has the reply that the card is about, and loses most of the material too.
fn meets_the_same_reply(story: &Story, best: &WinningLine, facts: &Facts) -> bool {
    let squares = |m: &Move| (m.from(), m.to());
    let reply = facts.best.moves().get(1).map(squares);
    reply.is_some()
        && reply == facts.reply.moves().first().map(squares)
        && Some(-2 * best.total()) > story.words.points.or(facts.lost)
}

/// Marks go by the chance to win, which a loss of material need not change much.
fn mild_mark(mark: Mark, facts: &Facts, rules: &TabRules) -> Option<String> {
    let name = match mark {
        Mark::Good => "Good",
        Mark::Excellent => "Excellent",
        _ => return None,
    };
    let why = if facts.after.is_at_least(rules.still_winning_cp) {
        "the game is still won"
    } else if is_losing(facts.before, rules) {
        "the game was nearly lost anyway"
    } else {
        "the engine's score hardly changes"
    };
    Some(format!("it is marked {name} because {why}"))
}

fn is_losing(score: Score, rules: &TabRules) -> bool {
    score.is_at_most(-rules.still_winning_cp)
}
