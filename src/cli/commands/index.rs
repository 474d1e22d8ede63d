//! `koga index`.

use anyhow::{Result, bail};
use serde_json::json;

use crate::cli::context::{Context, RunChoice};
use crate::report::{Index, IndexParts};
use crate::words::count;

/// Bring a run's index up to date now, so that no page or report has to
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  koga classify && koga index")]
pub struct IndexCommand {
    #[command(flatten)]
    run: RunChoice,
}

impl IndexCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let dataset = context.open_to_write()?;
        let index = Index::open(&dataset, &self.run.open(&dataset)?, IndexParts::All)?;
        if let Some(why) = &index.why_temporary {
            bail!("the index was not stored, because {why}");
        }
        let (run, (tally, waiting)) = (&index.run.name, index.tally());
        let games = tally.games + waiting;
        let text =
            format!("The index of the run {run} is up to date, with {}.", count(games, "game"));
        context.print(text, || json!({"run": run.to_string(), "games": games}))
    }
}
