//! Whether a card is likely to stand under a much deeper search. It changes no verdict.

use serde::{Deserialize, Serialize};

use super::Tab;
use super::sentence::Story;
use crate::chess::{Gain, Score};
use crate::tabs::{Facts, TabRules, Trace};

const STEP: &str = "sure";

/// The `[confirmed]` table of a rules file, which explains each field.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConfirmationRules {
    pub lost_margin_cp: i32,
    pub clear_drop_cp: i32,
    pub forced_drop_cp: i32,
}

/// What a card says, and what it rests on.
pub(super) struct Claim<'a> {
    pub tab: Tab,
    pub story: Story,
    pub facts: &'a Facts,
    pub tabs: &'a TabRules,
}

impl Claim<'_> {
    pub fn is_confirmed(&self, rules: &ConfirmationRules, trace: &mut Trace) -> bool {
        let (before, after, tab) = (self.facts.before, self.facts.after, self.tab.title());
        let is_mate = matches!(self.story, Story::AllowedMate | Story::MissedMate);
        let nearly_lost = rules.lost_margin_cp - self.tabs.already_lost_cp;
        let drops = |cp: i32, trace: &mut Trace| {
            trace.ask(STEP, before.falls_by(after, cp), || {
                let pawns = f64::from(cp) / 100.0;
                format!("{tab} card: does the score fall by {pawns:.2}? ({before} to {after})")
            })
        };
        !trace.ask(STEP, before.is_at_most(nearly_lost), || {
            let limit = Score::Cp(nearly_lost);
            format!("{tab} card: was the player nearly lost? ({before}; that is {limit} or worse)")
        }) && (trace.ask(STEP, is_mate, || format!("{tab} card: does it rest on a forced mate?"))
            || drops(rules.clear_drop_cp, trace)
            || drops(rules.forced_drop_cp, trace)
                && trace.ask(STEP, self.gain().is_some_and(|gain| gain.is_forced()), || {
                    format!("{tab} card: is the material won against every defence?")
                }))
    }

    /// The least that the card's line must win for there to be a card.
    fn gain(&self) -> Option<Gain<'_>> {
        let (facts, tabs) = (self.facts, self.tabs);
        let (line, taker, points, plies) = match self.story {
            Story::Loss => (&facts.played, !facts.mover, facts.enough, facts.lost_plies),
            Story::Allowed => {
                (&facts.reply, !facts.mover, tabs.reply_floor_points, tabs.window_plies)
            }
            Story::Missed | Story::MissedRecapture => {
                let needed = match self.tab {
                    Tab::Blunders => facts.enough,
                    Tab::Tactics => tabs.tactic_floor_points,
                };
                let won_anyway = (facts.best_gain? - facts.missed?).max(0);
                (&facts.best, facts.mover, won_anyway + needed, tabs.window_plies)
            }
            Story::AllowedMate | Story::MissedMate | Story::Stalemate => return None,
        };
        Some(Gain { line, taker, points, plies })
    }
}
