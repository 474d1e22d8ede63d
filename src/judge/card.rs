//! The cards that a decision puts on the tabs.

use super::confirmed::Claim;
use super::story::{Story, Theme};
use super::{Cause, Rules, Tab, sentence};
use crate::marks::Mark;
use crate::tabs::{Decision, Trace};
use crate::tactics::Motif;

#[derive(Debug, Clone, PartialEq)]
pub struct Card {
    pub tab: Tab,
    /// Whether the card is about the opponent's reply rather than about a move that was missed.
    pub punished: bool,
    pub motif: Option<Motif>,
    pub cause: Option<Cause>,
    /// The material that the sentence names.
    pub points: Option<i32>,
    /// Whether the tab shows it without being asked for deeper tactics.
    pub shown: bool,
    /// Whether it is likely to stand under a much deeper search.
    pub confirmed: bool,
    pub sentence: String,
}

impl Card {
    pub(super) fn all(
        decision: &Decision,
        (mark, seconds_left): (Option<Mark>, Option<f64>),
        Rules { tabs: rules, confirmed, .. }: &Rules,
        trace: &mut Trace,
    ) -> Vec<Card> {
        let Some(facts) = decision.facts.as_deref() else { return Vec::new() };
        let mut card = |tab: Tab, story: Story, shown: bool| Card {
            tab,
            punished: matches!(story.theme, Theme::AllowedMate | Theme::Loss),
            motif: story.words.motif.cloned(),
            cause: story.words.cause,
            points: story.words.points,
            shown,
            confirmed: Claim { tab, story: &story, facts, tabs: rules }
                .is_confirmed(confirmed, trace),
            sentence: sentence::write(&story, facts, (mark, seconds_left), rules),
        };
        let blunder = decision.reason.filter(|_| decision.blunders_tab);
        let blunder = blunder
            .map(|reason| card(Tab::Blunders, Story::of_blunder(reason, facts, rules), true));
        let tactic = decision.tactic.as_ref().and_then(|listing| {
            Some(card(Tab::Tactics, Story::of_tactic(listing, facts, rules)?, listing.shown))
        });
        blunder.into_iter().chain(tactic).collect()
    }
}
