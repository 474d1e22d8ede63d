//! Games as annotated PGN, in the form that Lichess studies and ChessBase read.

mod moves;
mod study;
mod tags;

use std::io::Write;

use anyhow::Result;

use super::{EvalsFinder, Found};
use crate::chess::{Game, Replay};
use crate::filter::GameFilter;
use crate::store::{Dataset, Run};

pub use study::{CHAPTERS_A_STUDY, is_study_part, study_parts};

/// Writes the chosen games, and returns their number. Those that the run lacks have only clocks.
pub fn write_pgn(
    dataset: &Dataset,
    run: Option<&Run>,
    filter: &GameFilter,
    mut out: impl Write,
) -> Result<u64> {
    let (mut finder, mut games) = (EvalsFinder::new(dataset), 0);
    filter.each(dataset, run, |Found { stored, rows }| {
        let evals = rows.as_ref().map(|rows| finder.of(&stored, &rows.sides[0].analysis));
        let evals = evals.transpose()?.flatten().map(|evals| evals.positions).unwrap_or_default();
        let (game, line) = (&stored.game, Replay::of(&stored.game)?.line);
        let text = moves::Notes { game, line: &line, rows: rows.as_ref(), evals: &evals }.text();
        games += 1;
        Ok(write!(out, "{}\n{text}\n\n", tags::section(game, rows.is_some()))?)
    })?;
    Ok(games)
}

/// A game as [`write_pgn`] writes it when the run lacks it.
pub fn plain_pgn(game: &Game) -> Result<String> {
    let text = moves::Notes { game, line: &Replay::of(game)?.line, rows: None, evals: &[] }.text();
    Ok(format!("{}\n{text}\n\n", tags::section(game, false)))
}

/// Whether [`write_pgn`] wrote the game with its notes.
pub fn is_annotated_export(game: &Game) -> bool {
    game.tag("Annotator") == Some(tags::ANNOTATOR)
}
