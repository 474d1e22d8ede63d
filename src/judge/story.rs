//! What a card is about. The rules decide whether there is a card; its words lead with the largest
//! plain fact: a mate, a draw, a piece that hangs, a tactic, other material.

use shakmaty::{Move, Position, Role};

use super::cause::{
    CardWords, Cause, MORE_FALLS, beyond_the_capture, explain, left_capture, missed_capture,
    motif_words,
};
use super::winning_line::{QUOTED_PLIES, WinningLine};
use crate::chess::{Ending, Score, material_won};
use crate::tabs::{Facts, Listing, Reason, TabRules, lasting_gain};
use crate::tactics::{Kind, Motif, Payoff, move_gain, phrase, role_name};

/// A mate in this many moves or fewer is given in full, and leads over any material.
pub(super) const SHORT_MATE: u32 = 3;
/// An engine's distance to mate is taken as exact up to this many moves.
const EXACT_MATE: u32 = 4;
/// Against a longer mate that was missed, a loss of this many points is the plainer fact.
const PIECE: i32 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Theme {
    AllowedMate,
    Draw,
    Loss,
    MissedMate,
    Miss,
}

#[derive(Debug, Clone)]
pub(super) struct Story<'a> {
    pub theme: Theme,
    /// Its words follow the played move.
    pub words: CardWords<'a>,
}

impl<'a> Story<'a> {
    pub fn of_blunder(reason: Reason, facts: &'a Facts, rules: &TabRules) -> Story<'a> {
        let (reply, best) = (WinningLine::reply(facts, rules), WinningLine::best(facts, rules));
        if let Score::Mated(moves) = facts.after {
            return Story { theme: Theme::AllowedMate, words: mate(reply, moves).after("allows") };
        }
        if let Some(words) = draw(facts, reply) {
            return Story { theme: Theme::Draw, words };
        }
        // The rules try a loss first, so with another reason there is no loss that the best move avoids.
        let is_loss = matches!(reason, Reason::HungPiece | Reason::LostMaterial)
            || reason == Reason::MissedMate && facts.is_enough(facts.lost);
        let loss = reply.filter(|_| is_loss).map(|reply| {
            beyond_the_capture(facts, &reply)
                .or_else(|| left_capture(facts, &reply))
                .unwrap_or_else(|| explain(&reply, rules).after("allows"))
        });
        if let Score::Mating(moves) = facts.before
            && (moves <= SHORT_MATE || loss.as_ref().is_none_or(|loss| loss.points < Some(PIECE)))
        {
            let words = mate(best, moves).after("misses");
            let words = CardWords { text: words.text + &also_allows(facts), ..words };
            return Story { theme: Theme::MissedMate, words };
        }
        let is_miss = |best: &WinningLine| {
            best.mate_in.is_none() && (!is_loss || facts.is_enough(facts.missed))
        };
        let miss = best.filter(is_miss).map(|best| {
            let words = missed_capture(facts, &best)
                .unwrap_or_else(|| explain(&best, rules).after("misses"));
            CardWords { text: words.text + &also_allows(facts), ..words }
        });
        // What the played move won anyway was not missed.
        let size = |miss: &CardWords| miss.points.min(facts.missed);
        match (loss, miss) {
            (Some(loss), Some(miss)) if size(&miss) > loss.points.or(facts.lost) => {
                Story { theme: Theme::Miss, words: miss }
            }
            (Some(words), _) => Story { theme: Theme::Loss, words },
            (None, Some(words)) => Story { theme: Theme::Miss, words },
            (None, None) => {
                Story { theme: Theme::Loss, words: plain(None, "loses material".to_owned()) }
            }
        }
    }

    pub fn of_tactic(
        listing: &'a Listing,
        facts: &'a Facts,
        rules: &TabRules,
    ) -> Option<Story<'a>> {
        let (motif, is_mate) = (&listing.motif, listing.motif.kind == Kind::Checkmate);
        let (line, verb, theme) = if listing.punished {
            let reply = WinningLine::reply(facts, rules)?;
            let reply = if facts.taken_back > 0 { reply } else { reply.without_the_played_move() };
            (reply, "allows", if is_mate { Theme::AllowedMate } else { Theme::Loss })
        } else {
            (
                WinningLine::best(facts, rules)?,
                "misses",
                if is_mate { Theme::MissedMate } else { Theme::Miss },
            )
        };
        let words = if let (true, Payoff::Mates { ply }) = (is_mate, motif.payoff) {
            mate(Some(line), line.mate_in.unwrap_or(ply.div_ceil(2) as u32)).after(verb)
        } else {
            with_a_capture_first(facts, &line, listing)
                .unwrap_or_else(|| motif_words(&line, motif).after(verb))
        };
        let text = words.text + &if listing.punished { String::new() } else { also_allows(facts) };
        let words =
            CardWords { motif: Some(motif), cause: Some(Cause::Motif(motif.kind)), text, ..words };
        Some(Story { theme, words })
    }
}

/// What to add to a miss, if the move also allows mate, loses a piece's worth of material, or
/// only seems to win one.
fn also_allows(facts: &Facts) -> String {
    if let Score::Mated(moves) = facts.after {
        return format!("; {} also allows {}", facts.played.san(0), mate_in(moves));
    }
    if facts.reply.is_empty() {
        return String::new();
    }
    let reply = facts.reply.moves().first().filter(|_| facts.lost >= Some(PIECE - 1));
    let is_free = |m: &&Move| {
        move_gain(facts.reply.start(), **m) - material_won(facts.played.moves()[0]) >= PIECE
    };
    let taken = reply.filter(is_free).and_then(|m| m.capture());
    let Some(role) = taken else {
        let loses =
            format!("; {} also loses material to {}", facts.played.san(0), facts.reply.san(0));
        return if facts.lost >= Some(PIECE) {
            loses
        } else {
            seems_to_win(facts).unwrap_or_default()
        };
    };
    let (own, reply) = (facts.played.san(0).to_string(), facts.reply.san(0).to_string());
    let reply = if reply == own { facts.reply.numbered_san(0).to_string() } else { reply };
    format!("; {own} also lets {reply} take the {}", role_name(role))
}

/// The played move takes a piece that is not taken back at once, and yet wins nothing.
fn seems_to_win(facts: &Facts) -> Option<String> {
    let (played, reply) = (facts.played.moves()[0], facts.reply.moves().first()?);
    let plies = facts.played.len().min(QUOTED_PLIES);
    let is_kept = lasting_gain(&facts.played, facts.mover, plies) > 0;
    let text =
        || format!("; after {}, {} wins the piece back", facts.played.san(0), facts.reply.san(0));
    let is_free = move_gain(facts.played.start(), played) >= PIECE
        && facts.previous.is_none_or(|m| !m.is_capture());
    (is_free && !reply.is_capture() && !is_kept).then(text)
}

/// A tactic whose first move takes a piece that hangs, and is worth more than what the tactic adds.
fn with_a_capture_first<'a>(
    facts: &Facts,
    line: &WinningLine<'a>,
    listing: &Listing,
) -> Option<CardWords<'a>> {
    let capture =
        if listing.punished { left_capture(facts, line) } else { missed_capture(facts, line) };
    let motif = &listing.motif;
    let leads = |words: &CardWords| words.points >= Some(motif.gain.max(2));
    let capture =
        capture.filter(|words| leads(words) && motif.depth == 1 && line.mate_in.is_none())?;
    let idea = phrase(motif);
    let also = idea
        .strip_prefix("which ")
        .map_or(format!("is also {idea}"), |rest| format!("also {rest}"));
    if idea.starts_with("as ") {
        return None;
    }
    let (text, is_first_move) =
        (capture.text.trim_end_matches(MORE_FALLS), capture.text.contains(&line.quote(1)));
    let text = format!("{text}, and that capture {also}");
    is_first_move.then_some(CardWords { text, ..capture })
}

/// A search often finds a long mate before it finds the shortest one.
fn mate_in(moves: u32) -> String {
    format!("mate in {moves}{}", if moves > EXACT_MATE { " or fewer" } else { "" })
}

fn plain<'a>(cause: Option<Cause>, text: String) -> CardWords<'a> {
    CardWords { cause, motif: None, points: None, text }
}

/// Such as "Qe8+, a back-rank mate in 2: 23...Rxe8 24.Rxe8#". It names a move only if the line is
/// known to mate that soon, since a line can be just the game's next move.
fn mate(line: Option<WinningLine<'_>>, moves: u32) -> CardWords<'_> {
    let is_this_mate = |motif: &&Motif| {
        motif.kind == Kind::Checkmate && motif.pays_at().is_some_and(|ply| ply < 2 * moves as usize)
    };
    let found = line.and_then(|line| Some((line, line.motifs.iter().find(is_this_mate)?)));
    let cause = Some(Cause::Motif(Kind::Checkmate));
    let Some((line, motif)) = found else { return plain(cause, mate_in(moves)) };
    let (first, plies) = (line.quote(1), line.line.len());
    let text = match line.first().capture() {
        _ if plies > 1
            && moves <= SHORT_MATE
            && motif.pays_at() == Some(plies)
            && line.line.end().is_checkmate() =>
        {
            format!("{first}, {}: {}", phrase(motif), line.rest(plies))
        }
        _ if moves <= SHORT_MATE => format!("{first}, {}", phrase(motif)),
        Some(role) if role != Role::Pawn => {
            format!("{first}, which takes the {} and forces {}", role_name(role), mate_in(moves))
        }
        _ => format!("{first}, which forces {}", mate_in(moves)),
    };
    CardWords { motif: Some(motif), ..plain(cause, text) }
}

fn draw<'a>(facts: &Facts, reply: Option<WinningLine>) -> Option<CardWords<'a>> {
    let stalemate = facts.allows_stalemate().then_some((Ending::Stalemate, facts.lost_plies));
    let Some((ending, plies)) = stalemate.or(facts.draw) else {
        return perpetual_check(facts, &reply?);
    };
    let (cause, made, allowed) = match ending {
        Ending::Stalemate => (Cause::Stalemate, "is stalemate", "a stalemate"),
        Ending::Repetition => (
            Cause::Repetition,
            "repeats the position a third time, which is a draw",
            "a draw by repetition",
        ),
        Ending::FiftyMoves => {
            (Cause::DrawByRule, "draws by the fifty-move rule", "a draw by the fifty-move rule")
        }
        _ => (
            Cause::DrawByRule,
            "draws, as too little is left to mate",
            "a draw with too little left to mate",
        ),
    };
    let text = match (reply, plies - 1) {
        (Some(reply), 1) => format!("allows {}, {allowed}", reply.quote(1)),
        (Some(reply), more @ 2..=QUOTED_PLIES) => {
            format!("allows {allowed} after {}", reply.quote(more))
        }
        (Some(reply), 2..) => format!("allows {}, which leads to {allowed}", reply.quote(1)),
        _ => made.to_owned(),
    };
    Some(plain(Some(cause), text))
}

/// The score is a draw, and the reply line is nothing but checks.
fn perpetual_check<'a>(facts: &Facts, reply: &WinningLine) -> Option<CardWords<'a>> {
    const CHECKS: usize = 3;
    let line = reply.line;
    let mut checks = (1..line.len() + 1).step_by(2).map(|plies| line.position(plies).is_check());
    let is_perpetual =
        facts.is_drawn() && checks.len() >= CHECKS && checks.all(|is_check| is_check);
    let text = || format!("allows {}, which draws by perpetual check", reply.quote(1));
    is_perpetual.then(|| plain(Some(Cause::PerpetualCheck), text()))
}
