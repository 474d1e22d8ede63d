//! T1-T8: whether a drop goes on the Tactics tab, and under which motif.

use shakmaty::{Position, Role};

use super::blunders::{missed_free_piece, still_winning};
use super::trace::shown;
use super::{DropSize, Facts, Listing, Reason, TabRules, Trace};
use crate::chess::Line;
use crate::tactics::{Kind, Motif, Payoff};

/// A move has one entry at most. What was missed comes before what was allowed, and both come
/// before any motif too deep for the default view.
pub(super) fn listing(
    facts: &Facts,
    reason: Option<Reason>,
    rules: &TabRules,
    trace: &mut Trace,
) -> Option<Listing> {
    // R7 hides the whole move.
    if reason == Some(Reason::StillWinning) {
        return None;
    }
    let entry = |motif: &Motif, punished: bool| Listing {
        motif: motif.clone(),
        punished,
        shown: motif.depth <= rules.shown_depth,
    };
    let missed = missed_tactic(facts, rules, trace).map(|motif| entry(motif, false));
    if missed.as_ref().is_some_and(|listing| listing.shown) {
        return missed;
    }
    match allowed_tactic(facts, rules, trace).map(|motif| entry(motif, true)) {
        Some(allowed) if allowed.shown => Some(allowed),
        allowed => missed.or(allowed),
    }
}

fn missed_tactic<'a>(facts: &'a Facts, rules: &TabRules, trace: &mut Trace) -> Option<&'a Motif> {
    let motif = first_listed(&facts.best_motifs, rules, |motif| {
        is_listable(motif, &facts.best, "best", rules, trace)
            // T4: a motif that the played move shares is not what went wrong.
            && !trace.ask("T4", facts.played_motifs.iter().any(|own| is_same(own, motif)), || {
                format!("Does the played move have the same {} on the same squares?", motif.kind)
            })
            // T8: it must win something that the played move does not.
            && trace.ask("T8", passes(motif, &facts.best, facts.material.missed, rules.tactic_floor_points, rules), || {
                let (missed, floor) = (shown(facts.material.missed), rules.tactic_floor_points);
                format!("Does the best line mate, win enough, or stop too soon to tell? (missed {missed}; needs {floor})")
            })
    })?;
    // R7, whichever rule decided the Blunders tab.
    let hidden = facts.size == DropSize::Small
        && !facts.missed_mate(rules)
        && still_winning(facts, rules, trace)
        && !missed_free_piece(facts, rules, trace);
    (!hidden).then_some(motif)
}

/// T5: the opponent's reply.
fn allowed_tactic<'a>(facts: &'a Facts, rules: &TabRules, trace: &mut Trace) -> Option<&'a Motif> {
    let leader = facts.best_motifs.first().filter(|motif| motif.explains_line());
    let off_label = leader.map(|motif| motif.kind).filter(|kind| rules.switched_off.contains(kind));
    first_listed(&facts.reply_motifs, rules, |motif| {
        is_listable(motif, &facts.reply, "reply", rules, trace)
            && trace.ask("T5", passes(motif, &facts.reply, facts.material.reply_gain, rules.reply_floor_points, rules), || {
                let (gain, floor) = (shown(facts.material.reply_gain), rules.reply_floor_points);
                format!("Does the reply line mate, win enough, or stop too soon to tell? (wins {gain}; needs {floor})")
            })
            // Where a label that is not trusted explains the best move, the reply is not the story.
            && (motif.kind == Kind::Checkmate
                || !trace.ask("T5", off_label.is_some(), || {
                    "Does a switched-off label lead on the best move?".into()
                }))
    })
}

/// The first motif that is listed, from among those of the default view if there is one.
pub(super) fn first_listed<'a>(
    motifs: &'a [Motif],
    rules: &TabRules,
    mut is_listed: impl FnMut(&Motif) -> bool,
) -> Option<&'a Motif> {
    let shallow = motifs.iter().filter(|motif| motif.depth <= rules.shown_depth);
    let deep = motifs.iter().filter(|motif| motif.depth > rules.shown_depth);
    shallow.chain(deep).find(|motif| is_listed(motif))
}

/// The tests that a motif must pass on either line.
pub(super) fn is_listable(
    motif: &Motif,
    line: &Line,
    which: &str,
    rules: &TabRules,
    trace: &mut Trace,
) -> bool {
    let (kind, depth) = (motif.kind, motif.depth);
    trace.ask("T1", motif.explains_line(), || {
        format!("Does the {kind} (depth {depth}) explain the {which} line, by winning a target or mating?")
    }) && !trace.ask("T2", kind == Kind::HangingPiece || is_pawn_grab(motif, line), || {
        format!("Is the {kind} just a hanging piece, or a pawn taken in one move?")
    }) && !trace.ask("T3", rules.switched_off.contains(&kind), || format!("Is {kind} switched off?"))
}

/// T2: all that the motif wins is the pawn that the line's first move takes.
fn is_pawn_grab(motif: &Motif, line: &Line) -> bool {
    let takes_pawn = line.moves().first().is_some_and(|m| m.capture() == Some(Role::Pawn));
    let wins_no_more = motif.payoff == Payoff::Wins { ply: 1, role: Role::Pawn };
    let stays = [Kind::Fork, Kind::DiscoveredAttack, Kind::DiscoveredCheck, Kind::DoubleCheck];
    takes_pawn && wins_no_more && !stays.contains(&motif.kind)
}

fn is_same(a: &Motif, b: &Motif) -> bool {
    let squares = |motif: &Motif| -> shakmaty::Bitboard {
        motif.targets.iter().map(|target| target.square).collect()
    };
    a.kind == b.kind && a.actor == b.actor && squares(a) == squares(b)
}

/// The floor of T5 and T8. A mate is above any floor, and a line too short to read removes nothing.
pub(super) fn passes(
    motif: &Motif,
    line: &Line,
    gain: Option<i32>,
    floor: i32,
    rules: &TabRules,
) -> bool {
    motif.kind == Kind::Checkmate
        || is_unreadable(line, rules)
        || gain.is_none_or(|gain| gain >= floor)
}

pub(super) fn is_unreadable(line: &Line, rules: &TabRules) -> bool {
    line.len() < rules.window_plies && !line.end().is_game_over()
}
