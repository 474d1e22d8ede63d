//! Whether a card is likely to stand under a much deeper search. It changes no verdict.

use serde::{Deserialize, Serialize};

use super::Tab;
use super::story::{Story, Theme};
use crate::chess::{Gain, Score};
use crate::tabs::{Facts, TabRules, Trace};
use crate::tactics::Motif;

const STEP: &str = "sure";

/// The `[confirmed]` table of a rules file, which explains each field.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConfirmedRules {
    pub lost_margin_cp: i32,
    pub clear_drop_cp: i32,
    pub cp_per_point: i32,
    pub forced_drop_cp: i32,
}

/// What a card says, and the facts behind it.
pub(super) struct Claim<'a> {
    pub tab: Tab,
    pub story: &'a Story<'a>,
    pub facts: &'a Facts,
    pub tabs: &'a TabRules,
}

impl Claim<'_> {
    pub fn is_confirmed(&self, rules: &ConfirmedRules, trace: &mut Trace) -> bool {
        let (before, after, tab) = (self.facts.before, self.facts.after, self.tab.title());
        let nearly_lost = rules.lost_margin_cp - self.tabs.already_lost_cp;
        if trace.ask(STEP, before.is_at_most(nearly_lost), || {
            let limit = Score::Cp(nearly_lost);
            format!("{tab} card: was the player nearly lost? ({before}; that is {limit} or worse)")
        }) {
            return false;
        }
        let is_mate = matches!(self.story.theme, Theme::AllowedMate | Theme::MissedMate);
        if trace.ask(STEP, is_mate, || format!("{tab} card: is it about a forced mate?")) {
            return true;
        }
        let falls = |cp: i32, trace: &mut Trace| {
            trace.ask(STEP, before.falls_by(after, cp), || {
                let pawns = f64::from(cp) / 100.0;
                format!("{tab} card: does the score fall by {pawns:.2}? ({before} to {after})")
            })
        };
        if self.story.theme == Theme::Draw {
            return falls(rules.clear_drop_cp, trace);
        }
        let gain = self.gain();
        trace.ask(STEP, gain.is_some(), || format!("{tab} card: does it name the material?"));
        let Some(gain) = gain else { return false };
        let is_fair = self.facts.fair_lines[usize::from(self.story.theme == Theme::Loss)];
        let fitting_fall = rules.clear_drop_cp.max(rules.cp_per_point.saturating_mul(gain.points));
        let pays_at = self.story.words.motif.and_then(Motif::pays_at);
        let is_prompt = pays_at.is_none_or(|ply| ply <= self.tabs.window_plies);
        trace.ask(STEP, is_fair, || format!("{tab} card: did an engine test the defence?"))
            && trace.ask(STEP, is_prompt, || {
                format!("{tab} card: does any motif pay within the window?")
            })
            && falls(fitting_fall, trace)
            || falls(rules.forced_drop_cp, trace)
                && trace.ask(STEP, gain.is_forced(), || {
                    format!("{tab} card: is the material won against every defence?")
                })
    }

    /// The material that the card names, with the line that wins it.
    fn gain(&self) -> Option<Gain<'_>> {
        let (facts, points) = (self.facts, self.story.words.points?);
        let (line, taker, plies) = match self.story.theme {
            Theme::Loss if facts.taken_back > 0 || self.tab == Tab::Blunders => {
                (&facts.played, !facts.mover, facts.lost_plies)
            }
            Theme::Loss => (&facts.reply, !facts.mover, facts.lost_plies - 1),
            _ => (
                &facts.best,
                facts.mover,
                facts.best.read_on(self.tabs.window_plies, self.tabs.read_on_plies),
            ),
        };
        Some(Gain { line, taker, points, plies })
    }
}
