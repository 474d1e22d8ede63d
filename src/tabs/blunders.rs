//! R3-R8: whether a drop goes on the Blunders tab.

use shakmaty::Role;

use super::trace::shown;
use super::{Facts, Reason, Rule, TabRules, Trace};

pub(super) struct Ruling {
    pub rule: Rule,
    pub reason: Option<Reason>,
    pub card: bool,
}

fn card(rule: Rule, reason: Reason) -> Ruling {
    Ruling { rule, reason: Some(reason), card: true }
}

fn no_card(rule: Rule, reason: Option<Reason>) -> Ruling {
    Ruling { rule, reason, card: false }
}

/// R3: a big drop gets a card for the first concrete reason that holds. R4: with none, it gets none.
pub(super) fn big_drop(facts: &Facts, rules: &TabRules, trace: &mut Trace) -> Ruling {
    if walked_into_mate("R3", facts, rules, trace) {
        return card(Rule::R3, Reason::WalkedIntoMate);
    }
    if trace.ask("R3", facts.allows_stalemate(), || "Does it allow a stalemate?".into()) {
        return card(Rule::R3, Reason::Stalemate);
    }
    if missed_mate("R3", facts, rules, trace) {
        return card(Rule::R3, Reason::MissedMate);
    }
    if lost_enough("R3", facts, trace) {
        return card(Rule::R3, kind_of_loss(facts));
    }
    if trace.ask("R3", facts.is_enough(facts.material.missed), || {
        format!(
            "Does it miss material? (missed {}; needs {})",
            shown(facts.material.missed),
            facts.enough
        )
    }) {
        let reason = if facts.best_recaptures() {
            Reason::MissedRecapture
        } else if facts.best_only_takes_hanging(rules) {
            Reason::FreePiece
        } else {
            Reason::MissedTactic
        };
        return card(Rule::R3, reason);
    }
    let no_line =
        trace.ask("R4", facts.material.lost.is_none() || facts.best_is_cut(rules), || {
            "Is a line missing, or cut in mid-exchange, that might have shown a reason?".into()
        });
    no_card(Rule::R4, Some(if no_line { Reason::NoLine } else { Reason::NoConcreteReason }))
}

/// R5-R8, in the order in which they are tried.
pub(super) fn small_drop(facts: &Facts, rules: &TabRules, trace: &mut Trace) -> Ruling {
    // R5, first case: the move gives something away.
    if walked_into_mate("R5", facts, rules, trace) {
        return card(Rule::R5, Reason::WalkedIntoMate);
    }
    let lost_enough = lost_enough("R5", facts, trace);
    if lost_enough && best_saves_half(facts, rules, trace) {
        return card(Rule::R5, kind_of_loss(facts));
    }

    // R6: a short mate is missed, however well the player still stands.
    if missed_mate("R6", facts, rules, trace) {
        return card(Rule::R6, Reason::MissedMate);
    }

    if trace.ask("T1", !facts.best_motifs.is_empty(), || {
        let names: Vec<&str> = facts.best_motifs.iter().map(|motif| motif.kind.into()).collect();
        let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        format!("Is a motif named on the best line? ({names})")
    }) && let Some(ruling) = missed_motif(facts, rules, trace)
    {
        return ruling;
    }
    no_card(Rule::R5, Some(if lost_enough { Reason::LostItToo } else { Reason::NoConcreteReason }))
}

fn missed_motif(facts: &Facts, rules: &TabRules, trace: &mut Trace) -> Option<Ruling> {
    // R7: a player who is still winning is left alone, unless a piece was there for free.
    if still_winning(facts, rules, trace) {
        return Some(if missed_free_piece(facts, rules, trace) {
            let card = facts.best_only_takes_hanging(rules);
            Ruling { rule: Rule::R7, reason: Some(Reason::FreePiece), card }
        } else {
            no_card(Rule::R7, Some(Reason::StillWinning))
        });
    }

    // T8: a motif that wins nothing is no missed tactic.
    let missed = facts.material.missed?;
    if trace.ask("T8", missed < rules.tactic_floor_points, || {
        let floor = rules.tactic_floor_points;
        format!("Does the best line win too little to count? (missed {missed}; needs {floor})")
    }) {
        return Some(no_card(Rule::T8, None));
    }

    // R8: a pawn is for the Tactics tab alone.
    if trace.ask("R8", missed < rules.missed_tactic_points, || {
        let needed = rules.missed_tactic_points;
        format!("Is it worth too little for a Blunders card? (missed {missed}; needs {needed})")
    }) {
        return Some(no_card(Rule::R8, None));
    }

    // R5, second case: a tactic that wins more is missed.
    let is_explained = facts.best_tactics().next().is_some();
    let is_tactic = trace.ask("R5", is_explained && !facts.best_only_takes_hanging(rules), || {
        "Does a tactic explain it, beyond taking a hanging piece?".into()
    });
    is_tactic.then(|| card(Rule::R5, Reason::MissedTactic))
}

fn walked_into_mate(
    rule: &'static str,
    facts: &Facts,
    rules: &TabRules,
    trace: &mut Trace,
) -> bool {
    trace.ask(rule, facts.walked_into_mate(rules), || {
        let moves = rules.walked_into_mate_moves;
        format!("Does it walk into mate in {moves} or fewer? (after it: {})", facts.after)
    })
}

fn missed_mate(rule: &'static str, facts: &Facts, rules: &TabRules, trace: &mut Trace) -> bool {
    trace.ask(rule, facts.missed_mate(rules), || {
        let moves = rules.missed_mate_moves;
        format!("Does it miss a mate in {moves} or fewer? (before it: {})", facts.before)
    })
}

fn lost_enough(rule: &'static str, facts: &Facts, trace: &mut Trace) -> bool {
    trace.ask(rule, facts.is_enough(facts.material.lost), || {
        format!(
            "Does it lose material? (lost {}; needs {})",
            shown(facts.material.lost),
            facts.enough
        )
    })
}

fn kind_of_loss(facts: &Facts) -> Reason {
    match facts.reply.moves().first().and_then(|reply| reply.capture()) {
        None | Some(Role::Pawn) => Reason::LostMaterial,
        Some(_) => Reason::HungPiece,
    }
}

/// With no best line to compare with, the loss stands.
fn best_saves_half(facts: &Facts, rules: &TabRules, trace: &mut Trace) -> bool {
    let lost = facts.material.lost.unwrap_or(0);
    let saved = facts.material.best_gain.map(|gain| gain + lost);
    let needed = rules.saved_share * f64::from(lost);
    trace.ask("R5", saved.is_none_or(|saved| f64::from(saved) >= needed), || {
        format!(
            "Would the best move have saved enough of it? (saved {}; needs {needed})",
            shown(saved)
        )
    })
}

pub(super) fn still_winning(facts: &Facts, rules: &TabRules, trace: &mut Trace) -> bool {
    trace.ask("R7", facts.after.is_at_least(rules.still_winning_cp), || {
        let pawns = f64::from(rules.still_winning_cp) / 100.0;
        format!("Is the player still winning? ({}; needs {pawns:+.2})", facts.after)
    })
}

/// R7's exception.
pub(super) fn missed_free_piece(facts: &Facts, rules: &TabRules, trace: &mut Trace) -> bool {
    let wins_piece = facts.material.best_gain >= Some(rules.free_piece_points)
        && facts.material.missed >= Some(rules.free_piece_margin_points);
    trace.ask("R7", wins_piece, || {
        format!(
            "Does the best move win a free piece? (wins {}, needs {}; missed {}, needs {})",
            shown(facts.material.best_gain),
            rules.free_piece_points,
            shown(facts.material.missed),
            rules.free_piece_margin_points,
        )
    }) && !trace.ask("R7", facts.starts_trade(), || "Did the played move start a trade?".into())
}
