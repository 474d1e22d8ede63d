//! The homework that a page offers for the cards that it lists.

use anyhow::Result;
use askama::Template;

use super::options::CARD_FILTERS;
use super::{Options, PageLocation};
use crate::filter::GameFilter;
use crate::judge::Tab;
use crate::report::{CHAPTERS_A_STUDY, CardFilter, Index, ListedCard};
use crate::words::count;

/// A single file cannot write homework, and names the command that does.
#[derive(Template)]
#[template(path = "homework.html")]
pub(super) struct HomeworkOffer<'a> {
    pub site: PageLocation<'a>,
    pub player: &'a str,
    /// `None` for both.
    pub tab: Option<Tab>,
    pub options: &'a Options,
    pub exercises: usize,
}

impl HomeworkOffer<'_> {
    fn counted(&self) -> String {
        count(self.exercises as u64, "exercise")
    }

    fn link(&self, file: &str, part: Option<usize>) -> String {
        let mut options = self.options.among(&[&CARD_FILTERS[..], &["deeper"]].concat());
        options.extend(self.tab.map(|tab| ("tab", tab.to_string())));
        options.extend(part.map(|part| ("part", part.to_string())));
        self.site.player(file, self.player, &options)
    }

    /// A link to each study's PGN, with the numbers of its exercises.
    fn studies(&self) -> Vec<(String, String)> {
        let study = |part: usize| {
            let last = self.exercises.min(part * CHAPTERS_A_STUDY);
            let numbers = format!("{} to {last}", (part - 1) * CHAPTERS_A_STUDY + 1);
            (self.link("homework.pgn", Some(part)), numbers)
        };
        (1..=self.exercises.div_ceil(CHAPTERS_A_STUDY)).map(study).collect()
    }
}

/// The cards that an offer's link asks for.
pub fn homework_cards(
    index: &Index,
    whose: GameFilter,
    options: &Options,
) -> Result<Vec<ListedCard>> {
    let filter = options.filter()?;
    let games = GameFilter { players: whose.players, ..filter.games };
    index.puzzles(options.tab()?, &CardFilter { games, ..filter })
}
