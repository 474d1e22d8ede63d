//! The one function that decides a move's tabs.

use shakmaty::Position;

use super::{
    Decision, DropSize, Facts, Reason, Rule, Scope, Situation, TabRules, Trace, blunders,
    tactics_tab,
};
use crate::chess::Score;

/// Tries the rules in order, and writes each question to `trace`.
pub fn decide(situation: &Situation, rules: &TabRules, trace: &mut Trace) -> Decision {
    let unjudged = |rule, reason| Decision { rule: Some(rule), reason, ..Decision::default() };

    let left_out = matches!(situation.scope, Scope::LeftOut(_));
    trace.ask("R1", left_out, || {
        "Is the game left out as casual, or for its speed or variant?".into()
    });
    if let Scope::LeftOut(reason) = situation.scope {
        return unjudged(Rule::R1, Some(reason));
    }
    if situation.is_signal {
        trace.ask("R1", true, || "Is the move an electronic board's signal for the result?".into());
        return unjudged(Rule::R1, Some(Reason::BoardSignal));
    }
    let scores = situation.before.zip(situation.after);
    trace.ask("R1", scores.is_none(), || "Is an eval missing before or after the move?".into());
    let Some((before, after)) = scores else {
        return unjudged(Rule::R1, Some(Reason::NoEval));
    };

    let lost = Score::Cp(-rules.already_lost_cp);
    if trace.ask("R2", before.is_at_most(-rules.already_lost_cp), || {
        format!("Was the player already lost? ({before}; lost is {lost} or worse)")
    }) {
        return unjudged(Rule::R2, None);
    }

    let Some(size) = drop_size(before, after, rules, trace) else {
        return Decision::default();
    };
    if trace.ask("drop", situation.is_engine_move(), || "Is it the engine's own move?".into())
        || trace.ask("drop", situation.is_only_move(), || "Is it the only legal move?".into())
    {
        return Decision::default();
    }

    // An engine can take long to see the mate against a lone king, but it is there.
    let has_lone_king = situation.position().them().count() == 1;
    let is_short_mate = matches!(before, Score::Mating(moves) if moves <= rules.missed_mate_moves);
    if has_lone_king
        && !is_short_mate
        && trace.ask("drop", after.is_at_least(rules.still_winning_cp), || {
            format!("Is the player still winning against a lone king? ({after})")
        })
    {
        return Decision::default();
    }

    let facts = Facts::read(situation, (before, after), size, rules);
    let ruling = match size {
        DropSize::Big => blunders::big_drop(&facts, rules, trace),
        DropSize::Small => blunders::small_drop(&facts, rules, trace),
    };
    Decision {
        rule: Some(ruling.rule),
        reason: ruling.reason,
        blunders_tab: ruling.card,
        tactic: tactics_tab::listing(&facts, ruling.reason, rules, trace),
        facts: Some(Box::new(facts)),
    }
}

fn drop_size(before: Score, after: Score, rules: &TabRules, trace: &mut Trace) -> Option<DropSize> {
    if trace.ask("drop", after.is_won(), || {
        format!("Does the move mate, or keep a forced mate? ({after})")
    }) {
        return None;
    }
    let (from, to) = (before.win_percent(), after.win_percent());
    if trace.ask("drop", from - to >= rules.big_drop, || {
        format!("Is it a big drop? (win chance {from:.1} to {to:.1}; needs {})", rules.big_drop)
    }) {
        return Some(DropSize::Big);
    }
    let small = trace.ask("drop", before.falls_by(after, rules.small_drop_cp), || {
        let pawns = f64::from(rules.small_drop_cp) / 100.0;
        format!("Is it a small drop? ({before} to {after}; needs {pawns:.2})")
    });
    small.then_some(DropSize::Small)
}
