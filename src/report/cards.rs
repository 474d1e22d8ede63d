//! A tab: its cards, filtered and sorted.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;

use anyhow::Result;
use chrono::NaiveDate;
use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use shakmaty::Color;

use super::{CardOrder, GameTraits, Index, Slice, SortKey};
use crate::chess::{Opening, Phase};
use crate::filter::GameFilter;
use crate::judge::{Draw, Tab, cause_names};
use crate::store::CardRow;
use crate::tabs::Reason;
use crate::tactics::Kind;
use crate::words::{count, heading, number};

/// What heads a card with no cause and no motif.
const LOST_MATERIAL: &str = "lost_material";
const MISSED_MATERIAL: &str = "missed_material";

/// The default filter admits every card of the tab's default view.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CardFilter {
    /// Where it chooses players, only their own cards pass, and not their opponents'.
    pub games: GameFilter,
    /// A card with no clock passes `min_clock`, since it is not known to be below it.
    pub min_clock: Option<f64>,
    pub max_clock: Option<f64>,
    pub time_trouble: Option<bool>,
    pub phases: Vec<Phase>,
    /// Keys as [`cause_of`] gives them.
    pub causes: Vec<String>,
    /// As [`Opening::fits`] takes it.
    pub opening: Option<String>,
    pub motifs: Vec<Kind>,
    /// The deepest motif on the Tactics tab, in place of the rules' `shown_depth`.
    pub depth: Option<u32>,
    pub punished: Option<bool>,
    pub reply_played: bool,
    pub confirmed: bool,
    pub hide_pawn_targets: bool,
    pub slice: Option<Slice>,
}

/// All that a filter asks of a card. It is much quicker to read than the card.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CardFacts {
    pub game: GameTraits,
    pub tab: Tab,
    pub phase: Phase,
    pub reason: Option<Reason>,
    pub clock: Option<f64>,
    pub time_trouble: bool,
    pub cause: CompactString,
    pub opening: Opening,
    motif: Option<Kind>,
    motif_depth: Option<i32>,
    default_view: bool,
    punished: bool,
    reply_played: bool,
    confirmed: bool,
    pawn_target: bool,
}

impl CardFacts {
    /// A card has no date if its game's is partial, so the game's `days` come beside it.
    pub fn of(
        card: &CardRow,
        days: Option<RangeInclusive<NaiveDate>>,
        opening: Opening,
    ) -> CardFacts {
        CardFacts {
            game: GameTraits {
                id: card.game_id.clone(),
                speed: card.speed,
                variant: card.variant,
                days,
            },
            tab: card.tab,
            phase: card.phase,
            reason: card.reason,
            clock: card.clock,
            time_trouble: card.time_trouble,
            cause: cause_of(card).into(),
            opening,
            motif: card.motif,
            motif_depth: card.motif_depth,
            default_view: card.default_view,
            punished: card.punished,
            reply_played: card.reply_played,
            confirmed: card.confirmed == Some(true),
            pawn_target: card.pawn_target,
        }
    }
}

impl CardFilter {
    /// A card does not say on which site its player is, so the filter must choose no players.
    pub fn admits(&self, card: &CardFacts) -> bool {
        let deep_enough = match (card.tab, self.depth) {
            (Tab::Tactics, Some(depth)) => {
                card.motif_depth.is_some_and(|own| own.unsigned_abs() <= depth)
            }
            _ => card.default_view,
        };
        deep_enough
            && self.min_clock.zip(card.clock).is_none_or(|(least, clock)| clock >= least)
            && self.max_clock.is_none_or(|most| card.clock.is_some_and(|clock| clock <= most))
            && self.time_trouble.is_none_or(|wanted| card.time_trouble == wanted)
            && (self.phases.is_empty() || self.phases.contains(&card.phase))
            && (self.causes.is_empty() || self.causes.iter().any(|cause| card.cause == cause))
            && self.opening.as_ref().is_none_or(|asked| card.opening.fits(asked))
            && (self.motifs.is_empty() || card.motif.is_some_and(|own| self.motifs.contains(&own)))
            && self.punished.is_none_or(|punished| card.punished == punished)
            && (card.reply_played || !self.reply_played)
            && (card.confirmed || !self.confirmed)
            && !(self.hide_pawn_targets && card.pawn_target)
            && self.slice.is_none_or(|slice| Slice::of_card(card).any(|own| own == slice))
            && self.games.admits(&card.game)
    }
}

#[derive(Debug)]
pub struct CardList {
    pub tab: Tab,
    /// The cards that pass the filter, before the limit.
    pub total: u64,
    pub cards: Vec<CardRow>,
}

impl CardList {
    /// The cards after a key, and the key of the last one if more follow. A card that comes or goes
    /// between two pages thus shifts no other.
    pub fn page(
        index: &Index,
        tab: Tab,
        filter: &CardFilter,
        (order, after): (CardOrder, Option<SortKey>),
        limit: usize,
    ) -> Result<(CardList, Option<SortKey>)> {
        let listed = index.cards(tab, filter, (order, after.as_ref()), limit.saturating_add(1))?;
        let has_more = listed.len() > limit;
        let cards = Vec::from_iter(listed.into_iter().take(limit).map(|card| card.row));
        let is_whole = after.is_none() && !has_more;
        let total = if is_whole { cards.len() as u64 } else { index.count_cards(tab, filter)? };
        let last = cards.last().filter(|_| has_more).map(SortKey::of);
        Ok((CardList { tab, total, cards }, last))
    }
}

impl fmt::Display for CardList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} tab: {}", self.tab.title(), count(self.total, "card"))?;
        if (self.cards.len() as u64) < self.total {
            write!(f, ", of which the first {} (--limit)", number(self.cards.len() as u64))?;
        }
        f.write_str(".")?;
        for card in &self.cards {
            let player = name(card.player.as_deref(), card.color);
            let opponent = name(card.opponent.as_deref(), !card.color);
            write!(f, "\n\n{}#{}  {player} against {opponent}", card.game_id, card.ply)?;
            card.speed.map_or(Ok(()), |speed| write!(f, ", {speed}"))?;
            card.date.map_or(Ok(()), |date| write!(f, ", {date}"))?;
            write!(f, "\n  {}\n  {}", card.sentence, subject(card))?;
            if card.punished && card.reply_played {
                f.write_str("; the opponent found it")?;
            } else if card.punished && card.reply_san.is_some() {
                f.write_str("; the opponent missed it or the game ended")?;
            }
            if card.confirmed == Some(true) {
                f.write_str("; confirmed")?;
            }
            write!(f, "; win chance {:.0}% to {:.0}%", card.win_before, card.win_after)?;
            card.link.as_ref().map_or(Ok(()), |link| write!(f, "; {link}"))?;
        }
        Ok(())
    }
}

/// A player with no name goes by their side.
pub fn name(player: Option<&str>, side: Color) -> &str {
    player.unwrap_or(side.fold_wb("White", "Black"))
}

/// The key of the cause that heads a card: the one that is proved, else its motif, else material.
pub fn cause_of(card: &CardRow) -> &str {
    let material = if card.punished { LOST_MATERIAL } else { MISSED_MATERIAL };
    card.cause.as_deref().or(card.motif.map(<&str>::from)).unwrap_or(material)
}

/// The key of a cause that is typed in any case, with spaces, hyphens or underscores.
pub fn read_cause(text: &str) -> Result<String, String> {
    let known = BTreeSet::from_iter(cause_names().chain([LOST_MATERIAL, MISSED_MATERIAL]));
    let key = text.trim().to_lowercase().replace([' ', '-'], "_");
    if known.contains(key.as_str()) {
        return Ok(key);
    }
    Err(format!("the causes are {}", Vec::from_iter(known).join(", ")))
}

/// What the card is filed under, and whether the move missed or allowed it.
pub fn subject(card: &CardRow) -> String {
    let cause = cause_of(card);
    let heading = heading(cause).to_lowercase();
    let is_draw = Draw::NAMES.contains(&cause);
    let is_motif = card.motif.is_some_and(|motif| cause == <&str>::from(motif));
    match (card.tab, card.punished) {
        // A cause such as "left unguarded" says by itself that the move allowed something.
        (_, true) if !is_motif && !is_draw && cause != LOST_MATERIAL => heading,
        (_, true) => format!("{heading}, allowed"),
        (Tab::Blunders, false) if is_draw || heading.starts_with("missed") => heading,
        (_, false) => format!("{heading}, missed"),
    }
}
