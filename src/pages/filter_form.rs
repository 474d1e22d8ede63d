//! The form that filters a player's cards.

use std::collections::BTreeSet;

use askama::Template;

use super::options::Control;
use super::tab::motif_name;
use super::{BadOption, Options, PageLocation};
use crate::judge::Tab;
use crate::report::{ListedCard, Slice};
use crate::tactics::Kind;
use crate::words::heading;

#[derive(Template)]
#[template(path = "filter_form.html")]
pub(super) struct FilterForm<'a> {
    site: PageLocation<'a>,
    player: &'a str,
    /// `None` in Practice, where the form is hidden and only names the filters that are on.
    tab: Option<Tab>,
    options: &'a Options,
    /// What can be chosen: what the cards have, and what is chosen already.
    causes: BTreeSet<String>,
    motifs: BTreeSet<Kind>,
    openings: BTreeSet<&'a str>,
    slices: BTreeSet<Slice>,
    chosen_cause: Option<String>,
}

impl<'a> FilterForm<'a> {
    /// `cards` are all that the page can show.
    pub fn new(
        site: PageLocation<'a>,
        (player, tab): (&'a str, Option<Tab>),
        cards: &'a [ListedCard],
        options: &'a Options,
    ) -> Result<FilterForm<'a>, BadOption> {
        let filter = options.filter()?;
        let causes = cards.iter().map(|card| card.facts.cause.to_string());
        let tactics = cards.iter().filter(|card| card.row.tab == Tab::Tactics);
        let in_file = cards.iter().filter(|_| site == PageLocation::File);
        Ok(FilterForm {
            chosen_cause: filter.causes.first().cloned(),
            causes: causes.chain(filter.causes).collect(),
            motifs: tactics.filter_map(|card| card.row.motif).chain(filter.motifs).collect(),
            openings: cards.iter().filter_map(|card| card.facts.opening.family()).collect(),
            slices: in_file
                .flat_map(|card| Slice::of_card(&card.facts))
                .chain(filter.slice)
                .collect(),
            site,
            player,
            tab,
            options,
        })
    }

    fn is(&self, name: &str, value: &str) -> bool {
        self.options.get(name) == value
    }

    fn is_chosen(&self, cause: &str) -> bool {
        self.chosen_cause.as_deref() == Some(cause)
    }

    fn unfiltered(&self) -> String {
        self.site.page_of(self.tab.map_or("practice", Into::into), self.player)
    }
}
