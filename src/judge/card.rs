//! The cards that a decision puts on the tabs.

use shakmaty::Position;
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

use super::Rules;
use super::confirmation::Claim;
use super::sentence::{self, Story};
use crate::tabs::{Decision, Facts, Reason, TabRules, Trace};
use crate::tactics::{Kind, Motif, Payoff};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumIter,
    EnumString,
    IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
pub enum Tab {
    Blunders,
    Tactics,
}

impl Tab {
    pub(crate) fn title(self) -> &'static str {
        match self {
            Tab::Blunders => "Blunders",
            Tab::Tactics => "Tactics",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Card {
    pub tab: Tab,
    /// Whether the card is about the opponent's reply rather than about a move that was missed.
    pub punished: bool,
    pub motif: Option<Motif>,
    /// Whether the tab shows it without being asked for deeper tactics.
    pub shown: bool,
    /// Whether it is likely to stand under a much deeper search.
    pub confirmed: bool,
    pub sentence: String,
}

impl Card {
    pub(super) fn all(
        decision: &Decision,
        seconds_left: Option<f64>,
        Rules { tabs: rules, confirmed, .. }: &Rules,
        trace: &mut Trace,
    ) -> Vec<Card> {
        let Some(facts) = decision.facts.as_deref() else { return Vec::new() };
        let mut card = |tab: Tab, story: Story, motif: Option<&Motif>, shown: bool| Card {
            tab,
            punished: matches!(story, Story::AllowedMate | Story::Loss | Story::Allowed),
            motif: motif.cloned(),
            shown,
            confirmed: Claim { tab, story, facts, tabs: rules }.is_confirmed(confirmed, trace),
            sentence: sentence::write(story, motif, facts, seconds_left, rules),
        };
        let blunder = decision.reason.filter(|_| decision.blunders_tab).map(|reason| {
            let (story, motif) = blunder_story(reason, facts, rules);
            card(Tab::Blunders, story, motif, true)
        });
        let tactic = decision.tactic.as_ref().map(|listing| {
            let story = match (listing.punished, listing.motif.kind) {
                (true, Kind::Checkmate) => Story::AllowedMate,
                (true, _) => Story::Allowed,
                (false, Kind::Checkmate) => Story::MissedMate,
                (false, _) => Story::Missed,
            };
            card(Tab::Tactics, story, Some(&listing.motif), listing.shown)
        });
        blunder.into_iter().chain(tactic).collect()
    }
}

fn blunder_story<'a>(
    reason: Reason,
    facts: &'a Facts,
    rules: &TabRules,
) -> (Story, Option<&'a Motif>) {
    let mate = |motifs: &'a [Motif]| motifs.iter().find(|motif| motif.kind == Kind::Checkmate);
    // Only a motif that pays within the plies that were counted accounts for their material.
    let cause = |motifs: &'a [Motif], plies: usize| {
        motifs.iter().find(|motif| {
            let pays = match motif.payoff {
                Payoff::Wins { ply, .. } => ply <= plies,
                Payoff::Open => true,
                Payoff::Mates { .. } | Payoff::Nothing => false,
            };
            pays && !rules.switched_off.contains(&motif.kind)
        })
    };
    match reason {
        Reason::WalkedIntoMate => (Story::AllowedMate, mate(&facts.reply_motifs)),
        Reason::MissedMate => (Story::MissedMate, mate(&facts.best_motifs)),
        Reason::Stalemate => (Story::Stalemate, None),
        Reason::HungPiece | Reason::LostMaterial => {
            let cause = cause(&facts.reply_motifs, facts.lost_plies - 1);
            match mate(&facts.reply_motifs) {
                // Men that are lost on the way to a mate on the board are beside the point.
                Some(mate) if facts.played.position(facts.lost_plies).is_checkmate() => {
                    (Story::AllowedMate, Some(mate))
                }
                mate => (Story::Loss, cause.or(mate)),
            }
        }
        Reason::MissedRecapture => (Story::MissedRecapture, None),
        _ => match (cause(&facts.best_motifs, rules.window_plies), mate(&facts.best_motifs)) {
            (None, Some(mate)) => (Story::MissedMate, Some(mate)),
            (cause, _) => (Story::Missed, cause),
        },
    }
}
