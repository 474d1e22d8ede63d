//! What a promotion, or its undoing, changed.

use serde_json::{Value as Json, json};

use super::history::minute;
use crate::store::{Promotion, PromotionAction, RulesAndEvals};

/// A heading, and a line for each rule that changed and for the evals.
pub fn promotion_text(entry: &Promotion) -> String {
    let Promotion { time, action, run, before, after } = entry;
    let what = match action {
        PromotionAction::Promote => "Promoted",
        PromotionAction::Undo => "Undid the promotion of",
    };
    let mut lines = vec![format!("{what} run {run} at {} UTC:", minute(*time))];
    let rules = before.rules.differences(&after.rules).into_iter();
    lines.extend(rules.map(|rule| format!("{}: {} to {}", rule.key, rule.from, rule.to)));
    if let Some([from, to]) = changed_evals(entry) {
        lines.push(format!("evals: {from} to {to}"));
    }
    lines.join("\n  ")
}

pub fn promotion_json(entry: &Promotion) -> Json {
    let rules = entry.before.rules.differences(&entry.after.rules);
    let evals = changed_evals(entry).map(|[from, to]| json!({"from": from, "to": to}));
    json!({
        "time": entry.time,
        "action": entry.action,
        "run": entry.run,
        "rules": rules,
        "evals": evals,
    })
}

fn changed_evals(Promotion { before, after, .. }: &Promotion) -> Option<[String; 2]> {
    let words = |own: &RulesAndEvals| {
        let first = own.preference.analyses.first().cloned();
        match first.unwrap_or_else(|| own.preference.engines.join(" and ")) {
            first if first.is_empty() => own.evals.to_string(),
            first => format!("{} ({first} first)", own.evals),
        }
    };
    let differs = (&before.evals, &before.preference) != (&after.evals, &after.preference);
    differs.then(|| [before, after].map(words))
}
