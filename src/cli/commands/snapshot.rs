//! `koga snapshot`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use crate::cli::context::Context;
use crate::report::dataset_card;
use crate::stages::note;
use crate::store::snapshot;
use crate::words::{count, number};

const NAMES_SHOWN: usize = 10;

/// Make a still, whole copy of the dataset, for queries beside a writer, a backup or publishing
#[derive(Debug, clap::Args)]
#[command(
    after_help = "On the dataset's own file system the copy is made of hard links, and takes \
    almost no room. No writer has to stop.\n\nExample:\n  koga snapshot ../tonight"
)]
pub struct SnapshotCommand {
    /// A new or empty folder outside the dataset
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl SnapshotCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let done = snapshot(&context.open()?, &self.folder, dataset_card)?;
        if !done.left_out.is_empty() {
            let shown = done.left_out.iter().take(NAMES_SHOWN).map(|path| path.to_string_lossy());
            let more = (done.left_out.len() > NAMES_SHOWN).then(|| "and more".into());
            let names = shown.chain(more).collect::<Vec<_>>().join(", ");
            note(&format!("Left out what is not koga's: {names}."));
        }
        let text = format!(
            "Made a snapshot of {} in {}. It takes {} KiB of its own.",
            count(done.files, "file"),
            self.folder.display(),
            number(done.bytes_copied.div_ceil(1024)),
        );
        context.print(text, || json!(done))
    }
}
