//! What every command shares: the dataset and the form of its output.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;
use thiserror::Error;

use crate::chess::GameId;
use crate::filter::GameFilter;
use crate::judge::Tab;
use crate::report::{
    CardFilter, CardList, CardOrder, Coverage, Document, Gaps, Index, IndexParts, cards_json,
};
use crate::stages::Stop;
use crate::stages::migrate::before_writing;
use crate::stages::note;
use crate::store::{
    self, Dataset, Exclusive, Lock, Locks, Run, RunName, Runs, Shard, ShardedStage, StoreError,
};
use crate::words::{count, printable, quoted};

const DEFAULT_DATASET: &str = "koga-data";

/// A mistake in the flags or in a file that configures koga.
#[derive(Debug, Error)]
#[error("{0}")]
pub struct Usage(pub String);

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Every command")]
pub struct Context {
    /// The dataset's folder
    #[arg(short, long, global = true, value_name = "DIR", env = "KOGA_DATASET", default_value = DEFAULT_DATASET)]
    pub dataset: PathBuf,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Whether `--dataset` is on the command line.
    #[arg(skip)]
    pub is_dataset_named: bool,
    /// The name or the path by which koga was started.
    #[arg(skip)]
    pub program: Option<String>,
}

impl Context {
    /// Opens the dataset to read it, in whatever format it has.
    pub fn open(&self) -> Result<Dataset> {
        Ok(Dataset::open(&self.dataset)?)
    }

    /// Opens the dataset, and migrates it if it has an older format.
    pub fn open_to_write(&self) -> Result<Dataset> {
        before_writing(self.open()?)
    }

    /// Like `open_to_write`, but makes a dataset where there is none.
    pub fn open_or_create(&self) -> Result<Dataset> {
        before_writing(store::open_or_create(&self.dataset)?)
    }

    /// A stand-in for the dataset in a temporary `folder`, which a dry run can write to.
    pub fn open_for_trial(&self, folder: &Path) -> Result<Dataset> {
        Ok(match Dataset::open(&self.dataset) {
            Err(StoreError::NoDataset(_)) => store::open_or_create(folder)?,
            opened => store::trial_copy(&opened?, folder)?,
        })
    }

    /// Opens the dataset for a stage that may be one of many shards. A shard never migrates, as it
    /// cannot know that no other is running.
    pub fn open_for_stage(&self, stage: ShardedStage, shard: Option<Shard>) -> Result<Dataset> {
        let dataset = self.open()?;
        if shard.is_some() && dataset.needs_migration() {
            return Err(StoreError::NotMigrated(self.dataset.clone()).into());
        }
        Ok(before_writing(dataset)?.seen_by(stage, shard))
    }

    pub fn open_to_verify(&self) -> Result<Dataset> {
        Ok(Dataset::open_to_verify(&self.dataset)?)
    }

    /// Prints a command's result in the form that was asked for.
    pub fn print<'a, D: Into<Document<'a>>>(
        &self,
        text: impl Display,
        json: impl FnOnce() -> D,
    ) -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        if self.json {
            json().into().write(&mut out)?;
        } else {
            writeln!(out, "{}", printable(&text.to_string()))?;
        }
        Ok(out.flush()?)
    }

    /// Prints a report on a run. The text opens with a note on the `gaps`, if there are any.
    pub fn report<'a, D: Into<Document<'a>>>(
        &self,
        (coverage, gaps): (&Coverage, Gaps),
        text: impl Display,
        json: impl FnOnce() -> D,
    ) -> Result<()> {
        let json = || json().into().with("coverage", json!(coverage));
        let note = gaps.note(&coverage.run).map(|note| note + "\n").unwrap_or_default();
        self.print(format_args!("{note}{text}"), json)
    }

    /// Prints a report on one game, with a note if the run has gaps in that game.
    pub fn report_game<'a, D: Into<Document<'a>>>(
        &self,
        index: &Index,
        game: GameId,
        text: impl Display,
        json: impl FnOnce() -> D,
    ) -> Result<()> {
        let game = GameFilter { ids: [game].into(), ..GameFilter::default() };
        let coverage = index.coverage()?;
        let gaps = Gaps::in_index(&coverage, index, &game)?;
        self.report((&coverage, gaps), text, json)
    }

    /// Prints the cards of a tab. The text opens with `heading`.
    pub fn report_cards(
        &self,
        index: &Index,
        heading: &str,
        (tab, filter): (Tab, &CardFilter),
        order: CardOrder,
        limit: &Limit,
    ) -> Result<()> {
        let (limit, coverage) = (limit.resolve(self), index.coverage()?);
        if self.json {
            let document = cards_json(index, tab, filter, order, limit)?;
            return self.report((&coverage, Gaps::default()), "", || document);
        }
        let (list, _) = CardList::page(index, tab, filter, (order, None), limit)?;
        let gaps = Gaps::in_index(&coverage, index, &filter.games)?;
        // Games that have lines may still lack the one that a drop needs.
        if tab == Tab::Blunders
            && gaps.is_empty()
            && let drops @ 1.. = index.undecided_drops(&filter.games)?
        {
            note(&format!(
                "Cards may be missing for {} with no engine line. Run `koga analyze`, then `koga classify`.",
                count(drops, "big drop")
            ));
        }
        self.report((&coverage, gaps), format_args!("{heading}{list}"), || json!(null))
    }

    /// A command for the user to type next, on this dataset.
    pub fn command(&self, words: &str) -> String {
        let implied = std::env::var_os("KOGA_DATASET").unwrap_or_else(|| DEFAULT_DATASET.into());
        let program = self.program.as_deref().filter(|program| program.contains('/'));
        let program = program.map_or("koga".to_owned(), quoted);
        if self.dataset == Path::new(&implied) {
            format!("{program} {words}")
        } else {
            format!("{program} {words} -d {}", quoted(&self.dataset.to_string_lossy()))
        }
    }
}

/// Waits until no other koga writes to the dataset, and keeps it so. What is done under it is safe
/// to kill, so a signal may simply end it.
pub fn alone_with(dataset: &Dataset) -> Result<Exclusive> {
    Stop::default().wait_for("another koga", || Locks(dataset).try_all())
}

/// Waits until no `classify` writes these runs, and keeps it so. Shards take no such lock.
pub fn hold_runs_still<'a>(
    dataset: &Dataset,
    runs: impl IntoIterator<Item = &'a RunName>,
) -> Result<Vec<Lock>> {
    let wait = |run: &RunName| {
        Stop::default().wait_for("a classify", || Ok(Locks(dataset).try_to_read(&run.lock())))
    };
    runs.into_iter().map(wait).collect()
}

/// The flag of the commands that print a list.
#[derive(Debug, clap::Args)]
pub struct Limit {
    /// Show at most this many, or all for 0 [default: 50, and all with --json]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

impl Limit {
    pub fn resolve(&self, context: &Context) -> usize {
        match self.limit {
            None if !context.json => 50,
            None | Some(0) => usize::MAX,
            Some(limit) => limit,
        }
    }
}

/// The flag of the commands that report on a run.
#[derive(Debug, clap::Args)]
pub struct RunChoice {
    /// The classification to read
    #[arg(long, value_name = "NAME", default_value = RunName::DEFAULT)]
    run: RunName,
}

impl RunChoice {
    pub fn open(&self, dataset: &Dataset) -> Result<Run> {
        open_run(dataset, &self.run)
    }

    pub fn index(&self, dataset: &Dataset, parts: IndexParts) -> Result<Index> {
        Index::open(dataset, &self.open(dataset)?, parts)
    }

    /// For a command that can do without a run, unless one is asked for by name.
    pub fn open_unless_default(&self, dataset: &Dataset) -> Result<Option<Run>> {
        if self.run.is_default() {
            Ok(Runs(dataset).open(&self.run)?)
        } else {
            self.open(dataset).map(Some)
        }
    }

    pub fn name(&self) -> &RunName {
        &self.run
    }
}

pub fn open_run(dataset: &Dataset, name: &RunName) -> Result<Run> {
    if let Some(run) = Runs(dataset).open(name)? {
        return Ok(run);
    }
    let names: Vec<String> = Runs(dataset).names()?.iter().map(RunName::to_string).collect();
    let hint = if names.is_empty() {
        "`koga classify` makes one".to_owned()
    } else {
        format!("it has: {}", names.join(", "))
    };
    Err(Usage(format!("there is no run `{name}` in this dataset; {hint}")).into())
}
