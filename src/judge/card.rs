//! The cards that a decision puts on the tabs.

use serde::{Deserialize, Serialize};

use super::proof::{Account, Attack, Cause, Cost, Side};
use super::{Sentence, Tab};
use crate::chess::Margin;
use crate::tabs::{Decision, Trace};
use crate::tactics::Motif;

/// The `[cards]` table of a rules file, which explains each field. No card is gained or lost by it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CardRules {
    pub minor_cost: f64,
    pub better_cp: i32,
    pub sound_cp: i32,
    pub sound_share: f64,
}

impl CardRules {
    pub(super) fn margin(&self) -> Margin {
        Margin { cp: self.sound_cp, share: self.sound_share }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Card {
    pub tab: Tab,
    /// Whether the card is about the opponent's reply rather than about a move that was missed.
    pub punished: bool,
    pub motif: Option<Motif>,
    /// The name of the cause that is proved.
    pub cause: Option<&'static str>,
    /// The material that the sentence names.
    pub points: Option<i32>,
    /// Whether the tab shows it without being asked for deeper tactics.
    pub shown: bool,
    /// Whether its cause and its cost are proved, and it is not minor.
    pub confirmed: bool,
    /// Whether it costs little and is about no mate.
    pub minor: bool,
    pub sentence: Sentence,
}

impl Card {
    /// `attacks` are the move's reply and the best move.
    pub(super) fn all(
        decision: &Decision,
        attacks: &[Attack; 2],
        seconds_left: Option<f64>,
        trace: &mut Trace,
    ) -> Vec<Card> {
        let card = |tab: Tab, account: &Account| {
            let claim = account.leading();
            Card {
                tab,
                punished: account.lead == Side::Allowed && claim.cost != Some(Cost::Draw),
                motif: account.motif().cloned(),
                cause: claim.proved_cause().map(Cause::name),
                points: claim.points(),
                shown: true,
                confirmed: claim.proved_cause().is_some() && !account.is_minor,
                minor: account.is_minor,
                sentence: Sentence::of(account, seconds_left),
            }
        };
        let reason = decision.reason.filter(|_| decision.blunders_tab);
        let blunder =
            reason.map(|own| card(Tab::Blunders, &Account::of_blunder(own, attacks, trace)));
        let tactic = decision.tactic.as_ref().map(|listing| Card {
            punished: listing.punished,
            motif: Some(listing.motif.clone()),
            shown: listing.shown,
            ..card(Tab::Tactics, &Account::of_tactic(listing, attacks, trace))
        });
        blunder.into_iter().chain(tactic).collect()
    }
}
