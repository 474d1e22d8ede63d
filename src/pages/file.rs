//! Chosen games, or one player, as a single file.

use std::collections::BTreeSet;

use anyhow::Result;
use strum::IntoEnumIterator;

use super::footer::selection_in_words;
use super::games::side_of;
use super::xray::xray_pages_of_file;
use super::{
    Options, Page, PageLocation, game_page, games_page, practice_page, tab_page, why_page,
};
use crate::filter::GameFilter;
use crate::judge::{Judge, Tab};
use crate::report::{
    CardFilter, EvalsFinder, GameReview, Index, Reasoning, TimePressure, Wanted, XRay,
};

/// A game on Lichess's evals takes about 70 KB, and a browser needs seconds for this many.
pub const MAX_GAMES: usize = 2_000;

/// Returns the number of games and the document, or `None` if the run has none of the games. A
/// player's own pages cover all their games of the chosen speeds and dates, so they are left out
/// when single games are chosen.
pub fn export(
    index: &Index,
    filter: &GameFilter,
    player: Option<&str>,
) -> Result<Option<(u64, String)>> {
    let (mut pages, mut games, mut has_blunders) = (Vec::new(), 0, false);
    let mut finder = EvalsFinder::new(&index.dataset);
    index.each_game(filter, Wanted::Cards, |stored, rows| {
        if !rows.cover(&stored.game) {
            return Ok(());
        }
        let side = side_of(&stored.game, filter.players.as_ref());
        has_blunders |=
            rows.cards.iter().any(|card| card.color == side && card.tab == Tab::Blunders);
        let plies: BTreeSet<usize> = rows.cards.iter().map(|card| card.ply as usize).collect();
        let review = GameReview::new(stored, rows)?;
        let game = &review.stored.game;
        let evals = finder.of(&review.stored, review.analysis())?;
        let positions = evals.as_ref().map_or(&[][..], |evals| &evals.positions);
        let page = game_page(PageLocation::File, &review, positions, side)?;
        pages.push((format!("game/{}", game.id), page));
        games += 1;
        if let Some(evals) = &evals {
            let judge = Judge::of(game, evals, &index.run.settings.rules)?;
            for ply in plies {
                pages.push((
                    format!("why/{}/{ply}", game.id),
                    why_page(&Reasoning::of(&judge, ply))?,
                ));
            }
        }
        Ok(())
    })?;
    if games == 0 {
        return Ok(None);
    }

    let selection = selection_in_words(games, filter, player);
    let (none, player) = (Options::default(), player.filter(|_| filter.ids.is_empty()));
    pages.push((
        "games".to_owned(),
        games_page(PageLocation::File, index, (player, filter), &none)?,
    ));
    if let Some(name) = player {
        let whose = CardFilter { games: filter.clone(), ..CardFilter::default() };
        for tab in Tab::iter() {
            let page =
                (tab.to_string(), tab_page(PageLocation::File, index, (name, &whose), tab, &none)?);
            // The first page of the file should show a board.
            let place = if tab == Tab::Blunders && has_blunders { 0 } else { pages.len() };
            pages.insert(place, page);
        }
        let practice = practice_page(PageLocation::File, index, (name, &whose), &none)?;
        pages.push(("practice".to_owned(), practice));
        for time_pressure in TimePressure::iter() {
            pages.extend(xray_pages_of_file(&XRay::of(index, name, filter, time_pressure)?)?);
        }
    }
    Ok(Page::file(&pages, &selection)?.map(|document| (games, document)))
}
