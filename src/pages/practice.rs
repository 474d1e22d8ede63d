//! Practice: a player's cards as puzzles. The page lists them, and its script chooses the next.

use anyhow::Result;
use askama::Template;

use super::card::CardView;
use super::filter_form::FilterForm;
use super::homework::HomeworkOffer;
use super::links::PlayerHeading;
use super::options::{CARD_FILTERS, counts_without};
use super::{BadOption, Options, Page, PageLocation};
use crate::report::{CardFilter, Index, ListedCard, cause_of, one_for_each_move};
use crate::store::CardRow;

#[derive(Template)]
#[template(path = "practice.html")]
struct PracticeView<'a> {
    heading: PlayerHeading<'a>,
    form: FilterForm<'a>,
    counts_without: String,
    homework: HomeworkOffer<'a>,
    /// Words of `CARD_ID:CAUSE`, the costliest first.
    deck: String,
}

/// A server chooses the cards that pass the options. A single file lists them all, and its script
/// does that work.
pub fn practice_page(
    site: PageLocation,
    index: &Index,
    (name, whose): (&str, &CardFilter),
    options: &Options,
) -> Result<Page> {
    let all = index.puzzles(None, &CardFilter { depth: Some(u32::MAX), ..whose.clone() })?;
    let deck = match site {
        PageLocation::File => all.iter().map(|card| &card.row).collect(),
        _ => passing(&all, options)?,
    };
    let word = |card: &&CardRow| format!("{}:{}", card.id(), cause_of(card));
    let filters = [&CARD_FILTERS[..], &["tab"]].concat();
    let view = PracticeView {
        heading: PlayerHeading { site, name, current: "practice" },
        form: FilterForm::new(site, (name, None), &all, options)?,
        counts_without: counts_without(options, &filters, |own| Ok(passing(&all, own)?.len()))?,
        homework: HomeworkOffer {
            site,
            player: name,
            tab: options.tab()?,
            options,
            exercises: deck.len(),
        },
        deck: deck.iter().map(word).collect::<Vec<_>>().join(" "),
    };
    Ok(Page::new(format!("Practice for {name}"), &view)?)
}

fn passing<'a>(cards: &'a [ListedCard], options: &Options) -> Result<Vec<&'a CardRow>, BadOption> {
    let (tab, filter) = (options.tab()?, options.filter()?);
    let on_tab = cards.iter().filter(|card| tab.is_none_or(|tab| tab == card.row.tab));
    Ok(one_for_each_move(on_tab.filter(|card| filter.admits(&card.facts))).collect())
}

/// One card by itself, which Practice fetches from a server.
pub fn card_page(card: &CardRow, options: &Options) -> Result<Page> {
    let view = CardView::new(PageLocation::Served, card, None)?;
    Ok(Page::new("A card", &if options.get("try").is_empty() { view } else { view.into_puzzle() })?)
}
