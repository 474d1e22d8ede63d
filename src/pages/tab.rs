//! The Blunders and Tactics tabs of a player.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use askama::Template;

use super::card::{CardView, FilterData};
use super::filter_form::FilterForm;
use super::homework::HomeworkOffer;
use super::links::PlayerHeading;
use super::options::{CARD_FILTERS, Control, counts_without, narrow};
use super::pager::Pager;
use super::{Options, Page, PageLocation};
use crate::judge::Tab;
use crate::report::{CardFilter, CardOrder, Index, ListedCard, Slice, is_puzzle};
use crate::tactics::Kind;
use crate::words::{count, heading};

const CARDS_A_PAGE: usize = 20;

#[derive(Template)]
#[template(path = "tab.html")]
struct TabView<'a> {
    site: PageLocation<'a>,
    player: &'a str,
    tab: Tab,
    form: FilterForm<'a>,
    /// The motifs that pass the filter: how often, and a link to those cards alone.
    chips: Vec<(Kind, usize, String)>,
    homework: HomeworkOffer<'a>,
    total: u64,
    counts_without: String,
    undecided_drops: u64,
    groups: Vec<CardGroup<'a>>,
    pager: Pager,
}

/// The cards of one motif, or all the cards where they are not grouped.
struct CardGroup<'a> {
    motif: Option<Kind>,
    /// The number of cards on all pages together.
    total: usize,
    cards: Vec<CardView<'a>>,
}

/// `whose` chooses the player's games. A server filters the cards and divides them into pages. A
/// single file holds them all, and its script does that work.
pub fn tab_page(
    site: PageLocation,
    index: &Index,
    (player, whose): (&str, &CardFilter),
    tab: Tab,
    options: &Options,
) -> Result<Page> {
    let filter = options.filter()?;
    let any_depth = CardFilter { depth: Some(u32::MAX), ..whose.clone() };
    let order = if site == PageLocation::File { CardOrder::Date } else { options.order() };
    let all = index.cards(tab, &any_depth, (order, None), usize::MAX)?;
    let passes = |card: &ListedCard| filter.admits(&card.facts);
    let motif = |card: &ListedCard| card.row.motif.filter(|_| tab == Tab::Tactics);

    let mut shown: Vec<_> =
        all.iter().filter(|c| site == PageLocation::File || passes(c)).collect();
    // A file needs a chip for every motif, since its script may show deeper tactics.
    let mut totals: BTreeMap<Option<Kind>, usize> =
        shown.iter().map(|card| (motif(card), 0)).collect();
    shown
        .iter()
        .filter(|card| passes(card))
        .for_each(|card| *totals.entry(motif(card)).or_default() += 1);
    // Groups would undo an order by cost, and their headings would give the answers away.
    let is_grouped = order == CardOrder::Date && options.get("try").is_empty();
    let group_of = |card: &ListedCard| motif(card).filter(|_| is_grouped);
    let total_of = |card: &ListedCard| totals.get(&group_of(card)).copied().unwrap_or_default();
    shown.sort_by_key(|card| (Reverse(total_of(card)), group_of(card)));
    let pager = Pager::new(site, (tab.into(), player), options, shown.len(), CARDS_A_PAGE)?;

    let mut groups = Vec::new();
    for cards in shown[pager.range.clone()].chunk_by(|a, b| group_of(a) == group_of(b)) {
        let mut views = Vec::new();
        for card in cards {
            let data = || FilterData { fits: fits(card), facts: &card.facts };
            views.push(CardView::new(site, &card.row, (site == PageLocation::File).then(data))?);
        }
        groups.push(CardGroup {
            motif: group_of(cards[0]),
            total: total_of(cards[0]),
            cards: views,
        });
    }
    let chip = |(&own, &cards): (&Option<Kind>, &usize)| {
        let (own, mut options) = (own?, options.without(&["player", "page", "motif"]));
        options.push(("motif", own.to_string()));
        Some((own, cards, site.player(tab.into(), player, &options)))
    };
    let mut chips: Vec<_> = totals.iter().filter_map(chip).collect();
    chips.sort_by_key(|&(_, cards, _)| Reverse(cards));
    let passing = |options: &Options| {
        let filter = options.filter()?;
        Ok(all.iter().filter(|card| filter.admits(&card.facts)).count())
    };
    let exercises = shown.iter().filter(|card| is_puzzle(&card.row)).count();
    let view = TabView {
        homework: HomeworkOffer { site, player, tab: Some(tab), options, exercises },
        chips,
        form: FilterForm::new(site, (player, Some(tab)), &all, options)?,
        undecided_drops: if tab == Tab::Blunders {
            index.undecided_drops(&whose.games)?
        } else {
            0
        },
        total: shown.len() as u64,
        counts_without: counts_without(options, &CARD_FILTERS, passing)?,
        site,
        player,
        tab,
        groups,
        pager,
    };
    Ok(Page::new(format!("{} of {player}", tab.title()), &view)?)
}

/// Each `name=value` option that admits the card, according to the filter that a server uses.
fn fits(ListedCard { row: card, facts }: &ListedCard) -> String {
    let offered = Control::all_on(None)
        .flat_map(|control| control.values.iter().map(|&(value, _)| (control.name, value)));
    let passed = offered.filter(|(name, value)| {
        let mut filter = CardFilter { depth: Some(u32::MAX), ..CardFilter::default() };
        narrow(&mut filter, name, value).is_some() && filter.admits(facts)
    });
    let words = passed
        .map(|(name, value)| format!("{name}={value}"))
        .chain(Slice::of_card(facts).map(|slice| format!("slice={slice}")))
        .chain([format!("cause={}", facts.cause)])
        .chain(card.motif.map(|motif| format!("motif={motif}")))
        .chain(card.default_view.then(|| "deeper=".to_owned()));
    words.collect::<Vec<_>>().join(" ")
}

impl TabView<'_> {
    fn heading(&self) -> PlayerHeading<'_> {
        PlayerHeading { site: self.site, name: self.player, current: self.tab.into() }
    }
}

pub(super) fn motif_name(motif: &Kind) -> String {
    heading(motif.into())
}
