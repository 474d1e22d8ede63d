//! `koga night`.

pub(super) mod file;
mod settings;
mod steps;

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use serde_json::json;

use self::file::{NightFile, OVERDUE_AFTER};
use self::steps::Night;
use crate::cli::context::{Context, Usage};
use crate::report::night_summary;
use crate::stages::migrate::before_writing;
use crate::stages::night::Logbook;
use crate::stages::{Interrupted, Stop};
use crate::store::{self, Dataset, History, NightOutcome, Row};

/// Do a night's work: fetch, import an inbox, analyze, add lines, classify and report
#[derive(Debug, clap::Args)]
#[command(after_help = "Each step is optional, and one that fails does not cancel the rest. \
    pipelines/nightly/night.toml explains the file.\n\nExample:\n  koga night night.toml")]
pub struct NightCommand {
    /// The TOML file that says what to do
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// Check the file and all that it names, and do nothing
    #[arg(long)]
    dry_run: bool,
}

impl NightCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let file = NightFile::read(&self.file);
        if self.dry_run {
            return check(context, &file?);
        }
        let stop = &Stop::on_signals()?;
        // The mistake itself is the error to report, even if it cannot be recorded.
        let file = &file.inspect_err(|mistake| drop(self.record(context, mistake, stop)))?;
        let folder = dataset_folder(context, file.dataset.clone());
        let dataset = &before_writing(store::open_or_create(&folder)?)?;
        let logbook = &Logbook::begin(dataset, file.overdue_after.unwrap_or(OVERDUE_AFTER), stop)?;
        let row = Night { context, file, dataset, logbook, stop }.run()?;
        let printed = context.print(night_summary(&row), || row.json());
        match row.outcome {
            NightOutcome::Ok => printed,
            NightOutcome::Interrupted => Err(Interrupted.into()),
            _ => {
                let errors = row.error.unwrap_or_default();
                let mut steps: Vec<_> =
                    errors.lines().filter_map(|l| l.split(':').next()).collect();
                steps.dedup();
                bail!("these steps failed: {}", steps.join(", "))
            }
        }
    }

    /// Where nights have run before, one whose file has a mistake is a failed night.
    fn record(&self, context: &Context, mistake: &Usage, stop: &Stop) -> Result<()> {
        let folder = dataset_folder(context, NightFile::dataset_in(&self.file));
        let dataset = Dataset::open(&folder)?;
        if !History(&dataset).nights()?.is_empty() {
            let logbook = Logbook::begin(&dataset, OVERDUE_AFTER, stop)?;
            logbook.write(|row| row.add_error(&mistake.0));
            logbook.conclude()?;
        }
        Ok(())
    }
}

/// `--dataset` comes before the file, and the file before `KOGA_DATASET` and the default.
fn dataset_folder(context: &Context, in_file: Option<PathBuf>) -> PathBuf {
    in_file.filter(|_| !context.is_dataset_named).unwrap_or_else(|| context.dataset.clone())
}

fn check(context: &Context, file: &NightFile) -> Result<()> {
    let mistakes = file.mistakes();
    if !mistakes.is_empty() {
        return Err(anyhow!(Usage(mistakes.join("\nkoga: "))));
    }
    let (steps, folder) = (file.steps(), dataset_folder(context, file.dataset.clone()));
    let text = format!("A night on {} would do: {}.", folder.display(), steps.join(", "));
    context.print(text, || json!({"dataset": folder.to_string_lossy(), "steps": steps}))
}
