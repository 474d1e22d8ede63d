//! `koga compact`.

use anyhow::Result;
use serde_json::json;

use crate::cli::context::{Context, alone_with};
use crate::stages::shards::forget_finished;
use crate::words::{count, number};

/// Fold what interrupted commands left into the tables, and delete the rest
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  koga compact")]
pub struct CompactCommand {}

impl CompactCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let alone = alone_with(&context.open_to_write()?)?;
        let done = alone.compact()?;
        forget_finished(&alone.dataset)?;
        let text = format!(
            "Freed {} KiB, and cleared {} since made good.",
            number(done.bytes_freed.div_ceil(1024)),
            count(done.failures_cleared, "failure"),
        );
        context.print(text, || json!(done))
    }
}
