//! Inputs to the `games`, `evals` and `rejects` tables.
//!
//! One thread cuts an input into records and has rayon parse them, a chunk at a time, while the
//! caller's thread stores the chunk before.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::Serialize;

use super::Stop;
use super::progress::Progress;
use crate::chess::Replay;
use crate::ingest::{Input, InputError, Parsed, Record, Records, Reject, RejectKind};
use crate::store::{Arrival, Dataset, ImportCounts, Importer, RejectRow, RejectWriter};

const CHUNK_GAMES: usize = 512;
const CHUNK_BYTES: usize = 2 << 20;
/// The rejects that are named on stderr. The table has them all.
const REJECTS_SHOWN: u64 = 20;

#[derive(Debug, Default, Serialize)]
pub struct Imported {
    #[serde(flatten)]
    pub games: ImportCounts,
    pub rejected: u64,
    pub rejected_by_kind: BTreeMap<String, u64>,
    /// Why inputs could not be read, or not to their end.
    pub failed_inputs: Vec<String>,
}

struct Chunk {
    games: Vec<Result<Arrival, Box<Reject>>>,
    bytes_read: u64,
    /// Set on an input's last chunk: whether it was read to its end.
    end: Option<Result<(), InputError>>,
}

pub fn import(dataset: &Dataset, inputs: &[Input], stop: &Stop) -> Result<Imported> {
    let _lock = stop.wait_for("another import", || dataset.try_lock("import"))?;
    let total = inputs.iter().map(Input::size).sum();
    let mut import = Import {
        dataset,
        importer: Importer::new(dataset)?,
        progress: Progress::new("import", "games", total),
        outcome: Imported::default(),
        games_seen: 0,
        bytes_before: 0,
    };
    for input in inputs.iter().take_while(|_| !stop.is_requested()) {
        import.read(input, stop)?;
    }
    let games = import.importer.commit()?;
    stop.check()?;
    Ok(Imported { games, ..import.outcome })
}

struct Import<'a> {
    dataset: &'a Dataset,
    importer: Importer,
    progress: Progress,
    outcome: Imported,
    games_seen: u64,
    bytes_before: u64,
}

impl Import<'_> {
    fn read(&mut self, input: &Input, stop: &Stop) -> Result<()> {
        let mut rejects = RejectWriter::new(self.dataset, input.name());
        let chunks = read_in_background(input.clone());
        while !stop.is_requested() {
            let chunk = match chunks.recv_timeout(Stop::POLL) {
                Err(RecvTimeoutError::Timeout) => continue,
                received => {
                    received.with_context(|| format!("{}: reading failed", input.name()))?
                }
            };
            self.games_seen += chunk.games.len() as u64;
            for game in chunk.games {
                match game {
                    Ok(arrival) => self.importer.add(arrival)?,
                    Err(reject) => self.reject(*reject, &mut rejects)?,
                }
            }
            self.progress.advance(self.bytes_before + chunk.bytes_read, self.games_seen);
            if let Some(end) = chunk.end {
                self.outcome.failed_inputs.extend(end.err().map(|error| error.to_string()));
                break;
            }
        }
        for conflict in self.importer.end_input()? {
            self.reject(conflict_reject(input, &conflict), &mut rejects)?;
        }
        self.bytes_before += input.size().unwrap_or(0);
        Ok(rejects.commit()?)
    }

    fn reject(&mut self, reject: Reject, rejects: &mut RejectWriter) -> Result<()> {
        self.outcome.rejected += 1;
        *self.outcome.rejected_by_kind.entry(reject.kind.to_string()).or_default() += 1;
        if self.outcome.rejected <= REJECTS_SHOWN {
            self.progress.note(&format!("{reject}; game skipped"));
        }
        let Reject { file, line, kind, reason, text } = reject;
        Ok(rejects.add(RejectRow {
            file,
            line: line as i64,
            kind: kind.to_string(),
            reason,
            text,
        })?)
    }
}

fn conflict_reject(input: &Input, Arrival { game, line, .. }: &Arrival) -> Reject {
    Reject {
        file: input.name().to_owned(),
        line: *line,
        kind: RejectKind::Conflict,
        reason: format!("game {} is in the dataset already, with other moves", game.id),
        text: Replay::of(game).map(|replay| replay.line.notation(usize::MAX)).unwrap_or_default(),
    }
}

/// The thread is never joined: it may be blocked on a pipe when the user asks for a stop.
fn read_in_background(input: Input) -> Receiver<Chunk> {
    let (sender, chunks) = mpsc::sync_channel(2);
    thread::spawn(move || match input.open() {
        Ok(records) => send_chunks(records, &sender),
        Err(error) => {
            let _ = sender.send(Chunk { games: Vec::new(), bytes_read: 0, end: Some(Err(error)) });
        }
    });
    chunks
}

fn send_chunks(mut records: Records, sender: &SyncSender<Chunk>) {
    loop {
        let (mut taken, mut bytes, mut end) = (Vec::new(), 0, None);
        while end.is_none() && taken.len() < CHUNK_GAMES && bytes < CHUNK_BYTES {
            match records.next().transpose() {
                Ok(Some(record)) => {
                    bytes += record.size();
                    taken.push(record);
                }
                last => end = Some(last.map(drop)),
            }
        }
        let (games, is_last) = (taken.par_iter().map(parse).collect(), end.is_some());
        if sender.send(Chunk { games, bytes_read: records.bytes_read(), end }).is_err() || is_last {
            return;
        }
    }
}

fn parse(record: &Record) -> Result<Arrival, Box<Reject>> {
    let Parsed { game, evals } = record.parse()?;
    Ok(Arrival { game, evals, line: record.line() })
}
