//! `koga migrate`.

use anyhow::Result;
use serde_json::json;

use crate::cli::context::{Context, alone_with};

/// Bring a dataset that an older koga wrote to the current format
#[derive(Debug, clap::Args)]
#[command(after_help = "Every command that writes does this first, except a shard. It is safe to \
    interrupt, and an older koga cannot read the result.\n\nExample:\n  koga migrate")]
pub struct MigrateCommand {}

impl MigrateCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let done = alone_with(&context.open()?)?.migrate()?;
        context.print(&done, || json!(done))
    }
}
