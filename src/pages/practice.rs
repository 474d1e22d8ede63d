//! Practice: a player's cards as puzzles. The page lists them, and its script chooses the next.

use std::collections::HashSet;

use anyhow::Result;
use askama::Template;
use strum::IntoEnumIterator;

use super::card::CardView;
use super::links::PlayerHeading;
use super::puzzle::has_answer;
use super::{Options, Page, PageLocation};
use crate::judge::Tab;
use crate::report::{CardFilter, CardOrder, Index};
use crate::store::CardRow;

#[derive(Template)]
#[template(path = "practice.html")]
struct PracticeView<'a> {
    heading: PlayerHeading<'a>,
    /// Words of `CARD_ID:CAUSE`, the costliest first.
    deck: String,
}

pub fn practice_page(
    site: PageLocation,
    index: &Index,
    (name, whose): (&str, &CardFilter),
) -> Result<Page> {
    let mut cards = Vec::new();
    for tab in Tab::iter() {
        cards.extend(
            index
                .cards(tab, whose, (CardOrder::Cost, None), usize::MAX)?
                .into_iter()
                .map(|card| card.row),
        );
    }
    // A move on both tabs is one puzzle. A missed tactic is the one that can be played out.
    let rank = |card: &CardRow| (card.punished, (card.tab == Tab::Tactics) == card.punished);
    cards.sort_by(|a, b| b.cost.total_cmp(&a.cost).then(rank(a).cmp(&rank(b))));
    cards.retain(|card| card.minor != Some(true));
    let mut moves = HashSet::new();
    cards.retain(|card| has_answer(card) && moves.insert((card.game_id.clone(), card.ply)));
    let word = |card: &CardRow| {
        let cause = card.cause.as_deref().or(card.motif.map(<&str>::from));
        format!("{}:{}", card.id(), cause.unwrap_or_default())
    };
    let view = PracticeView {
        heading: PlayerHeading { site, name, current: "practice" },
        deck: cards.iter().map(word).collect::<Vec<_>>().join(" "),
    };
    Ok(Page::new(format!("Practice for {name}"), &view)?)
}

/// One card by itself, which Practice fetches from a server.
pub fn card_page(card: &CardRow, options: &Options) -> Result<Page> {
    let view = CardView::new(PageLocation::Served, card, None)?;
    Ok(Page::new("A card", &if options.get("try").is_empty() { view } else { view.into_puzzle() })?)
}
