//! Cards as exercises, for Practice and for homework.

use std::collections::HashSet;

use anyhow::Result;
use strum::IntoEnumIterator;

use super::{CardFilter, CardLines, CardOrder, Index, ListedCard, name};
use crate::chess::Line;
use crate::judge::Tab;
use crate::store::CardRow;
use crate::words::heading;

/// One task of a homework.
pub struct Exercise<'a> {
    /// From 1.
    pub number: usize,
    pub card: &'a CardRow,
    pub lines: CardLines,
    pub answer: Line,
}

impl<'a> Exercise<'a> {
    pub fn all(cards: impl IntoIterator<Item = &'a CardRow>) -> Result<Vec<Exercise<'a>>> {
        let exercise = |(number, card)| {
            let lines = CardLines::of(card)?;
            Ok(Exercise { number, card, answer: lines.answer(card), lines })
        };
        (1..).zip(cards).map(exercise).collect()
    }

    pub fn to_move(&self) -> String {
        format!("{} to move", heading(&self.card.color.to_string()))
    }

    pub fn prompt(&self) -> String {
        format!("Find a better move than {}.", self.lines.played.numbered_san(0))
    }

    pub fn player(&self) -> &str {
        name(self.card.player.as_deref(), self.card.color)
    }

    pub fn opponent(&self) -> &str {
        name(self.card.opponent.as_deref(), !self.card.color)
    }
}

/// Whether the card has a better move to find.
pub fn has_answer(card: &CardRow) -> bool {
    let best = card.best_line.as_deref().and_then(<[_]>::first);
    best.is_some_and(|best| *best != card.played_move)
}

/// A minor card is not worth the time.
pub fn is_puzzle(card: &CardRow) -> bool {
    card.minor != Some(true) && has_answer(card)
}

/// A move on both tabs is one exercise, and its first card stands for it.
pub fn one_for_each_move<'a>(
    cards: impl IntoIterator<Item = &'a ListedCard>,
) -> impl Iterator<Item = &'a CardRow> {
    let mut moves = HashSet::new();
    cards
        .into_iter()
        .map(|card| &card.row)
        .filter(move |&card| moves.insert((&card.game_id, card.ply)))
}

impl Index {
    /// The cards of one tab, or of both, that make a puzzle. The costliest come first.
    pub fn puzzles(&self, tab: Option<Tab>, filter: &CardFilter) -> Result<Vec<ListedCard>> {
        let mut cards = Vec::new();
        for tab in Tab::iter().filter(|&own| tab.is_none_or(|tab| tab == own)) {
            cards.extend(self.cards(tab, filter, (CardOrder::Cost, None), usize::MAX)?);
        }
        cards.retain(|card| is_puzzle(&card.row));
        // Of a move's two cards, a missed tactic is the one that can be played out.
        let rank = |card: &CardRow| (card.punished, (card.tab == Tab::Tactics) == card.punished);
        cards.sort_by(|ListedCard { row: a, .. }, ListedCard { row: b, .. }| {
            b.cost.total_cmp(&a.cost).then(rank(a).cmp(&rank(b)))
        });
        Ok(cards)
    }
}
