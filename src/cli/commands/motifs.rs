//! `koga motifs`.

use std::io;
use std::path::PathBuf;

use anyhow::Result;

use crate::ingest;
use crate::stages::{motifs, note};
use crate::words::count;

/// Name the tactics in rows of Lichess's puzzle file, as one JSON line each
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  koga motifs lichess_db_puzzle.csv.zst > motifs.jsonl")]
pub struct MotifsCommand {
    /// CSV with the columns PuzzleId, FEN and Moves, or - for standard input
    #[arg(required = true, value_name = "FILE.csv")]
    files: Vec<PathBuf>,
}

impl MotifsCommand {
    pub fn run(self) -> Result<()> {
        let counts = motifs::tag(&ingest::inputs(&self.files)?, io::stdout().lock())?;
        if counts.bad > 0 {
            let (tagged, bad) = (count(counts.tagged, "puzzle"), count(counts.bad, "bad row"));
            note(&format!("Tagged {tagged}; passed over {bad}."));
        }
        Ok(())
    }
}
