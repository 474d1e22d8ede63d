//! Puzzle rows to JSON lines, in their order.

use std::io::{BufWriter, Write};

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::progress::Progress;
use crate::ingest::{Input, PuzzleRow, PuzzleRows};
use crate::tactics::{Motif, tag_puzzle};

const CHUNK_ROWS: usize = 2048;

#[derive(Debug, Default)]
pub struct PuzzleCounts {
    pub tagged: u64,
    pub bad: u64,
}

#[derive(Serialize)]
struct PuzzleTags<'a> {
    id: &'a str,
    themes: &'a [&'static str],
    motifs: &'a [Motif],
}

pub fn tag(inputs: &[Input], out: impl Write) -> Result<PuzzleCounts> {
    let (mut out, mut counts) = (BufWriter::with_capacity(1 << 16, out), PuzzleCounts::default());
    let progress = Progress::new("motifs", "puzzles", None);
    for input in inputs {
        let mut rows = PuzzleRows::open(input)?.peekable();
        while rows.peek().is_some() {
            let chunk: Vec<_> = rows.by_ref().take(CHUNK_ROWS).collect();
            let lines: Vec<_> = chunk
                .into_par_iter()
                .map(|row| row.map(|row| (row.line, json_line(&row))))
                .collect();
            for line in lines {
                match line? {
                    (_, Ok(json)) => {
                        writeln!(out, "{json}")?;
                        counts.tagged += 1;
                    }
                    (line, Err(why)) => {
                        progress.note(&format!("{}:{line}: {why}; row skipped", input.name()));
                        counts.bad += 1;
                    }
                }
            }
            progress.advance(counts.tagged, counts.tagged);
        }
    }
    out.flush()?;
    Ok(counts)
}

fn json_line(row: &PuzzleRow) -> Result<String, String> {
    let puzzle = row.parse()?;
    let tagged = tag_puzzle(puzzle.error, &puzzle.solution);
    let tags = PuzzleTags { id: &puzzle.id, themes: &tagged.themes, motifs: &tagged.motifs };
    serde_json::to_string(&tags).map_err(|error| error.to_string())
}
