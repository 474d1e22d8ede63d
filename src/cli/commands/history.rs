//! `koga history`.

use anyhow::Result;

use crate::cli::context::{Context, Limit};
use crate::report::NightList;

/// List the nights: how each ended, what it did, and the backlog and the mix that it left; and
/// the promotions
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  koga history --limit 7")]
pub struct HistoryCommand {
    #[command(flatten)]
    limit: Limit,
}

impl HistoryCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let nights = NightList::of(&context.open()?, self.limit.resolve(context))?;
        context.print(&nights, || nights.json())
    }
}
