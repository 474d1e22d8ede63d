//! `koga import`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::json;

use super::choice;
use super::context::Context;
use crate::ingest::{self, Input};
use crate::stages::Stop;
use crate::stages::import::{Imported, import};
use crate::words::{count, number};

/// Read games, and the evals that come with them, into the dataset
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  koga import lichess_db_standard_rated_2025-05.pgn.zst")]
pub struct Command {
    #[command(flatten)]
    args: Args,
    #[command(flatten)]
    choice: choice::Args,
}

// The flags that `run` takes too.
#[derive(Debug, clap::Args)]
#[group(id = "import")]
pub struct Args {
    /// PGN files (plain or zstd), folders of them, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let inputs = self.args.inputs()?;
        let imported = import(&context.open_or_create()?, &inputs, &Stop::on_signals()?)?;
        let printed = context.print(summary(&imported), || json!(imported));
        check_inputs(&imported).and(printed)
    }
}

impl Args {
    pub fn inputs(&self) -> Result<Vec<Input>> {
        Ok(ingest::inputs(&self.inputs)?)
    }
}

pub fn summary(imported: &Imported) -> String {
    let games = imported.games;
    let mut parts = vec![format!("Imported {}", count(games.added, "new game"))];
    if games.updated > 0 {
        parts.push(format!("{} updated", number(games.updated)));
    }
    if games.replaced > 0 {
        parts.push(format!("{} replaced by a longer copy", number(games.replaced)));
    }
    if games.duplicates > 0 {
        parts.push(format!("{} already there", number(games.duplicates)));
    }
    if imported.rejected > 0 {
        let kinds =
            imported.rejected_by_kind.iter().map(|(kind, n)| format!("{kind}: {}", number(*n)));
        let kinds = kinds.collect::<Vec<_>>().join(", ");
        parts.push(format!("{} rejected ({kinds}), listed in rejects/", number(imported.rejected)));
    }
    parts.join("; ") + "."
}

/// Fails if an input could not be read to its end. The games before that point are stored.
pub fn check_inputs(imported: &Imported) -> Result<()> {
    if !imported.failed_inputs.is_empty() {
        bail!("{}", imported.failed_inputs.join("\nkoga: "));
    }
    Ok(())
}
