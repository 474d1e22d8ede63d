//! Takes a move's cards out of the runs, or puts them back.
//!
//! The dismissal is stored first, and the game's batch is then classified in each run. If that is
//! cut short, the same command or any `classify` finishes it.

use anyhow::Result;
use chrono::Utc;
use serde::Serialize;
use thiserror::Error;

use super::Stop;
use super::classify::{ClassifySettings, classify, refresh_batch};
use crate::chess::GameId;
use crate::store::{
    Analyses, Batch, Dataset, Dismissal, Dismissals, GameIds, RunName, Runs, check_present,
};

#[derive(Debug, Error)]
pub enum NothingToDismiss {
    #[error("{0}#{1} has no card in any run; `koga review {0}` lists the cards of the game")]
    NoCard(GameId, i32),
    #[error("{0}#{1} is not dismissed; `koga dismiss --list` shows what is")]
    NotDismissed(GameId, i32),
}

/// What became of the runs that have the game.
#[derive(Debug, Default, Serialize)]
pub struct Dismissed {
    pub runs: Vec<RunCards>,
    /// Named runs that an earlier koga made. They stay as they are until they are classified.
    pub outdated_runs: Vec<String>,
}

/// The move's cards in one run.
#[derive(Debug, Serialize)]
pub struct RunCards {
    pub run: String,
    pub cards_before: u64,
    pub cards: u64,
}

/// Dismisses a move's cards for the reason `why`. If `why` is `None`, an earlier dismissal of the
/// move is undone.
pub fn dismiss(
    dataset: &Dataset,
    (batch, game, ply): (Batch, &GameId, i32),
    why: Option<String>,
    stop: &Stop,
) -> Result<Dismissed> {
    let _writing = stop.wait_to_write(dataset)?;
    check_present(dataset)?;
    Analyses(dataset).check_recorded()?;
    let cards_in = |name: &RunName| cards_of_move(dataset, name, batch, (game, ply));
    let mut runs = Vec::new();
    for name in Runs(dataset).names()? {
        runs.extend(cards_in(&name)?.map(|cards| (name, cards)));
    }
    let was_dismissed = Dismissals(dataset).of(batch, game, ply)?.is_some();
    let has_card = runs.iter().any(|(_, cards)| *cards > 0);
    match &why {
        Some(_) if !was_dismissed && !has_card => Err(NothingToDismiss::NoCard(game.clone(), ply))?,
        None if !was_dismissed && !is_left_out_of_a_run(dataset, batch, (game, ply))? => {
            Err(NothingToDismiss::NotDismissed(game.clone(), ply))?
        }
        _ => {}
    }
    let date = Utc::now().date_naive();
    let dismissal = why.map(|why| Dismissal { game_id: game.clone(), ply, why, date });
    Dismissals(dataset).set(batch, game, ply, dismissal)?;

    let mut done = Dismissed::default();
    for (name, cards_before) in runs {
        if !refresh_batch(dataset, &name, batch, stop)? {
            if !name.is_default() {
                done.outdated_runs.push(name.to_string());
                continue;
            }
            classify(dataset, &ClassifySettings::default(), stop)?;
        }
        let cards = cards_in(&name)?.unwrap_or_default();
        done.runs.push(RunCards { run: name.to_string(), cards_before, cards });
    }
    Ok(done)
}

/// `None` if the run lacks the game.
fn cards_of_move(
    dataset: &Dataset,
    name: &RunName,
    batch: Batch,
    (game, ply): (&GameId, i32),
) -> Result<Option<u64>> {
    let Some(run) = Runs(dataset).open(name)? else { return Ok(None) };
    let rows = run.rows_of_games(batch, &GameIds::from([game.clone()]))?.of(game)?;
    let cards = rows.cards.iter().filter(|card| card.ply == ply).count() as u64;
    Ok((!rows.moves.is_empty()).then_some(cards))
}

/// Whether a run was made with the move dismissed, as it is after an undoing that was cut short.
fn is_left_out_of_a_run(
    dataset: &Dataset,
    batch: Batch,
    (game, ply): (&GameId, i32),
) -> Result<bool> {
    for name in Runs(dataset).names()? {
        let inputs = Runs(dataset).open(&name)?.map(|run| run.made_from(batch)).transpose()?;
        if inputs.flatten().is_some_and(|inputs| inputs.dismissed_plies(game).contains(&ply)) {
            return Ok(true);
        }
    }
    Ok(false)
}
