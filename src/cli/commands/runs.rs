//! `koga runs`.

use anyhow::Result;
use serde_json::json;

use crate::cli::context::Context;
use crate::report::RunList;

/// List the runs, with their cards and the rules in which they differ
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  koga runs")]
pub struct RunsCommand {}

impl RunsCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let runs = RunList::of(&context.open()?)?;
        context.print(&runs, || json!(runs))
    }
}
