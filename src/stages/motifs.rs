//! Tags the rows of a puzzle file, and writes a line of JSON for each, in the file's order.

use std::io::{BufWriter, Write};

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::to_string;

use super::progress::Progress;
use crate::ingest::{Input, PuzzleRow, PuzzleRows};
use crate::judge::Rules;
use crate::tabs::{CardMotifs, TabRules};
use crate::tagger::tag_puzzle;

const CHUNK_ROWS: usize = 2048;

#[derive(Debug, Default)]
pub struct PuzzleCounts {
    pub tagged: u64,
    pub bad: u64,
}

/// Whose conventions decide what a puzzle's motifs are.
#[derive(Debug, Clone, Copy)]
pub enum Conventions {
    Lichess,
    /// The conventions of koga's cards, under the default rules.
    Cards,
}

#[derive(Serialize)]
struct PuzzleTags<'a, T> {
    id: &'a str,
    #[serde(flatten)]
    tags: T,
}

pub fn tag(inputs: &[Input], conventions: Conventions, out: impl Write) -> Result<PuzzleCounts> {
    let (mut out, mut counts) = (BufWriter::with_capacity(1 << 16, out), PuzzleCounts::default());
    let progress = Progress::new("motifs", "puzzles", None);
    let rules = Rules::default().tabs;
    for input in inputs {
        let mut rows = PuzzleRows::open(input)?.peekable();
        while rows.peek().is_some() {
            let chunk: Vec<_> = rows.by_ref().take(CHUNK_ROWS).collect();
            let lines: Vec<_> = chunk
                .into_par_iter()
                .map(|row| row.map(|row| (row.line, json_line(&row, conventions, &rules))))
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

fn json_line(
    row: &PuzzleRow,
    conventions: Conventions,
    rules: &TabRules,
) -> Result<String, String> {
    let puzzle = row.parse()?;
    let (id, error, solution) = (&*puzzle.id, puzzle.error, &puzzle.solution);
    let json = match conventions {
        Conventions::Lichess => to_string(&PuzzleTags { id, tags: tag_puzzle(error, solution) }),
        Conventions::Cards => {
            to_string(&PuzzleTags { id, tags: CardMotifs::of(error, solution, rules) })
        }
    };
    json.map_err(|error| error.to_string())
}
