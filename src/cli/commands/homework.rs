//! `koga export homework`.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use crate::cli::context::{Context, Usage};
use crate::cli::destination::Destination;
use crate::cli::flags;
use crate::cli::flags::card_filter::CardFilterFlags;
use crate::cli::overwrite::check_not_imported;
use crate::filter::GameFilter;
use crate::judge::Tab;
use crate::pages;
use crate::report::{
    CHAPTERS_A_STUDY, CardOrder, Exercise, Index, is_study_part, one_for_each_move, study_parts,
};
use crate::stages::note;
use crate::words::count;

/// Enough of a file for its first tag.
const START_BYTES: u64 = 256;

#[derive(Debug, Default, PartialEq, clap::Args)]
pub struct HomeworkFlags {
    /// Only the cards of this tab [default: both]
    #[arg(long, value_parser = flags::one_of::<Tab>())]
    tab: Option<Tab>,
    /// The order of the exercises [default: cost]
    #[arg(long, value_enum)]
    sort: Option<CardOrder>,
    /// Write at most this many exercises, or all for 0 [default: all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    filter: CardFilterFlags,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Study,
    Sheet,
}

impl Form {
    fn of(output: &Path) -> Result<Form, Usage> {
        match output.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
            Some("pgn") => Ok(Form::Study),
            Some("html" | "htm") => Ok(Form::Sheet),
            _ => Err(needs_output()),
        }
    }
}

fn needs_output() -> Usage {
    let forms = "FILE.pgn for a Lichess study, or --output FILE.html for a sheet to print";
    Usage(format!("homework needs --output {forms}"))
}

impl HomeworkFlags {
    pub fn write(
        self,
        context: &Context,
        index: &Index,
        games: GameFilter,
        output: Option<&Path>,
    ) -> Result<()> {
        let output = output.ok_or_else(needs_output)?;
        let form = Form::of(output)?;
        let cards = index.puzzles(self.tab, &self.filter.resolve(games, &index.run, context)?)?;
        let mut cards = Vec::from_iter(one_for_each_move(&cards));
        if self.sort == Some(CardOrder::Date) {
            cards.sort_by_key(|&card| (Reverse((card.date, card.time)), &card.game_id, card.ply));
        }
        cards.truncate(self.limit.filter(|&limit| limit > 0).unwrap_or(usize::MAX));
        if cards.is_empty() {
            let why = "no card passes the filters, or those that do cost little or have no better move to find";
            return Err(Usage(format!("there is no exercise to write: {why}")).into());
        }
        let exercises = Exercise::all(cards)?;
        let texts = match form {
            Form::Study => study_parts(&exercises),
            Form::Sheet => vec![pages::sheet(&exercises)?],
        };

        // A refusal comes before any file is written.
        let paths = Vec::from_iter((0..texts.len()).map(|part| path_of_part(output, part)));
        for (part, path) in paths.iter().enumerate() {
            check_not_imported(path, &index.dataset)?;
            if part > 0 && path.symlink_metadata().is_ok() && !holds_part(path, part) {
                let why = format!("part {} of the homework would replace it", part + 1);
                return Err(Usage(format!(
                    "{} exists, and {why}; name another file",
                    path.display()
                ))
                .into());
            }
        }
        for (path, text) in paths.iter().zip(&texts) {
            let mut out = Destination::open(Some(path))?;
            out.write_all(text.as_bytes())?;
            out.finish()?;
        }
        let next = path_of_part(output, paths.len());
        if form == Form::Study && holds_part(&next, paths.len()) {
            note(&format!(
                "{} is left from earlier homework, and is no part of this one.",
                next.display()
            ));
        }

        let (all, names) = (count(exercises.len() as u64, "exercise"), paths.iter());
        let names = Vec::from_iter(names.map(|path| path.to_string_lossy()));
        let text = match &names[..] {
            [first, second, rest @ ..] => format!(
                "Wrote {all} to {} files, since a Lichess study takes {CHAPTERS_A_STUDY} chapters: \
                 {first}, {second}{}.",
                names.len(),
                rest.last().map_or(String::new(), |last| format!(" and so on to {last}")),
            ),
            _ => format!("Wrote {all} to {}.", output.display()),
        };
        context.print(
            text,
            || json!({"exercises": exercises.len(), "output": names[0], "files": names}),
        )
    }
}

/// The part after `week.pgn` is `week-2.pgn`.
fn path_of_part(output: &Path, index: usize) -> PathBuf {
    if index == 0 {
        return output.to_owned();
    }
    let mut name = output.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{}.", index + 1));
    name.push(output.extension().unwrap_or_default());
    output.with_file_name(name)
}

/// Whether an earlier export wrote the file as the same part.
fn holds_part(path: &Path, index: usize) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start)).is_ok()
        && is_study_part(&start, index)
}
