//! `koga motifs`.

use std::io;
use std::path::PathBuf;

use anyhow::Result;

use crate::ingest;
use crate::stages::motifs::{self, Conventions};
use crate::stages::note;
use crate::words::count;

/// Name the tactics in rows of Lichess's puzzle file, as one JSON line each
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  koga motifs lichess_db_puzzle.csv.zst > motifs.jsonl")]
pub struct MotifsCommand {
    /// CSV with the columns PuzzleId, FEN and Moves, or - for standard input
    #[arg(required = true, value_name = "FILE.csv")]
    files: Vec<PathBuf>,
    /// Give the motifs that explain the line by the rules of cards, and the one that would lead
    /// the card, in place of Lichess's themes
    #[arg(long)]
    as_cards: bool,
}

impl MotifsCommand {
    pub fn run(self) -> Result<()> {
        let conventions = if self.as_cards { Conventions::Cards } else { Conventions::Lichess };
        let counts = motifs::tag(&ingest::inputs(&self.files)?, conventions, io::stdout().lock())?;
        if counts.bad > 0 {
            let (tagged, bad) = (count(counts.tagged, "puzzle"), count(counts.bad, "bad row"));
            note(&format!("Tagged {tagged}; passed over {bad}."));
        }
        Ok(())
    }
}
