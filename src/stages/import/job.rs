//! Inputs to the `games`, `evals` and `rejects` tables.
//!
//! One chunk of games is stored while the next is read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::RecvTimeoutError;

use anyhow::{Context, Result};
use compact_str::CompactString;
use serde::Serialize;

use super::TimeDoubts;
use super::provenance::PendingHash;
use super::reader::{ImportSettings, Read, read_in_background};
use crate::chess::time_control::TimeDoubt;
use crate::chess::{Flag, Replay};
use crate::filter::Condition;
use crate::ingest::{Input, InputError, Reject, RejectKind};
use crate::stages::Stop;
use crate::stages::progress::Progress;
use crate::store::{
    Arrival, CopyRefusal, Dataset, Gate, ImportCounts, Importer, Imports, InputRecord, Lock, Locks,
    RejectRow, RejectWriter,
};
use crate::words::count;

/// How many rejects, and how many games cut short, are named on stderr. The table has all rejects.
pub(super) const REJECTS_SHOWN: u64 = 20;
/// Once an input's rejects have this much text, only the start of each further one is kept. The
/// table is read and written thousands of rows at a time, so this bounds the memory for it.
const WHOLE_REJECTS_BYTES: usize = 16 << 20;
const SHORT_REJECT_BYTES: usize = 8 << 10;
/// The most names that are kept for suggesting a player.
const OTHER_PLAYERS: usize = 20_000;

#[derive(Debug, Default, Serialize)]
pub struct Imported {
    #[serde(flatten)]
    pub games: ImportCounts,
    /// Mistyped games that were taken up to their first mistake.
    pub cut_short: u64,
    pub left_out: u64,
    /// Each game counts under the first condition that it did not meet.
    pub left_out_by_filter: BTreeMap<Condition, u64>,
    /// Whether the limit ended the reading. What lay beyond it is not counted.
    pub limit_reached: bool,
    pub rejected: u64,
    #[serde(skip)]
    pub unlisted_rejects: bool,
    pub rejected_by_kind: BTreeMap<String, u64>,
    pub time_controls_guessed: TimeDoubts,
    pub time_controls_unread: TimeDoubts,
    pub annotations_unread: TimeDoubts,
    /// From merged datasets: the games that gained each analysis.
    pub analyses_merged: BTreeMap<String, u64>,
    /// Why inputs could not be read, or not to their end.
    pub failed_inputs: Vec<String>,
    /// The names of those inputs.
    #[serde(skip)]
    pub unfinished: BTreeSet<String>,
    /// The names of the inputs in which a game breaks off before its result.
    #[serde(skip)]
    pub truncated: BTreeSet<String>,
    /// The first names in games that were left out as other players', to suggest from.
    #[serde(skip)]
    pub other_players: BTreeSet<CompactString>,
}

impl Imported {
    pub(super) fn leave_out(&mut self, condition: Condition) {
        self.left_out += 1;
        *self.left_out_by_filter.entry(condition).or_default() += 1;
    }

    pub(super) fn count_reject(&mut self, kind: RejectKind) {
        self.rejected += 1;
        *self.rejected_by_kind.entry(kind.to_string()).or_default() += 1;
    }
}

pub fn import(
    dataset: &Dataset,
    inputs: &[Input],
    settings: &ImportSettings,
    stop: &Stop,
) -> Result<Imported> {
    import_checked(dataset, inputs, settings, stop, || Ok(()))
}

/// `check` looks at the dataset with the new games in it. If it fails, they are taken out again.
pub fn import_checked(
    dataset: &Dataset,
    inputs: &[Input],
    settings: &ImportSettings,
    stop: &Stop,
    check: impl Fn() -> Result<()>,
) -> Result<Imported> {
    let lock = Some(import_lock(dataset, stop)?);
    let total = inputs.iter().map(Input::size).sum();
    let mut import = Import {
        dataset,
        settings,
        gate: Gate::of(dataset)?,
        importer: Importer::new(dataset)?,
        progress: Progress::new("import", "games", total),
        outcome: Imported::default(),
        games_seen: 0,
        games_taken: 0,
        bytes_before: 0,
        rejects_bytes: 0,
        lock,
    };
    let mut records = Vec::new();
    for input in inputs.iter().take_while(|_| !stop.is_requested()) {
        records.extend(dataset.unless_moved(import.read(input, stop))?);
        if import.outcome.limit_reached {
            break;
        }
    }
    let games = dataset.unless_moved(import.importer.commit())?;
    if let Err(error) = check() {
        import.importer.withdraw_all()?;
        return Err(error);
    }
    if !records.is_empty() {
        Imports(dataset).record(&settings.record(records))?;
    }
    stop.check()?;
    Ok(Imported { games, unlisted_rejects: settings.unlisted_rejects, ..import.outcome })
}

fn import_lock(dataset: &Dataset, stop: &Stop) -> Result<Lock> {
    stop.wait_for("another import", || Locks(dataset).try_alone("import"))
}

struct Import<'a> {
    dataset: &'a Dataset,
    settings: &'a ImportSettings,
    gate: Gate,
    importer: Importer,
    progress: Progress,
    outcome: Imported,
    games_seen: u64,
    games_taken: u64,
    bytes_before: u64,
    /// The total size of the text of the present input's rejects.
    rejects_bytes: usize,
    /// This is the last field, so that it is dropped only after the importer has finished writing.
    lock: Option<Lock>,
}

impl Import<'_> {
    /// Returns the record of a file or a pipe that gave a game.
    fn read(&mut self, input: &Input, stop: &Stop) -> Result<Option<InputRecord>> {
        let mut rejects = RejectWriter::new(self.dataset, input.name());
        let (hash, open) = PendingHash::start(input, self.settings);
        let chunks = read_in_background(open, self.settings.clone());
        let (mut read_to_end, seen_before) = (false, self.games_seen);
        self.rejects_bytes = 0;
        'input: while !stop.is_requested() {
            // A fetch does not pause: its games are soon stored, and the site may be waiting.
            if !input.is_in_memory() && self.dataset.must_give_way() {
                self.give_way(stop)?;
            }
            let chunk = match chunks.recv_timeout(Stop::POLL) {
                Err(RecvTimeoutError::Timeout) => continue,
                received => {
                    received.with_context(|| format!("{}: reading failed", input.name()))?
                }
            };
            self.games_seen += chunk.games.len() as u64;
            for (file, game) in chunk.games {
                self.importer.set_part(file);
                if matches!(&game, Read::Rejected(own) if own.kind == RejectKind::Truncated) {
                    self.outcome.truncated.insert(input.name().to_owned());
                }
                self.store(game, input, &mut rejects)?;
                if self.settings.limit == Some(self.games_taken) {
                    self.outcome.limit_reached = true;
                    break 'input;
                }
            }
            for refused in self.importer.take_refused() {
                self.reject(refused_copy(input.name(), refused), &mut rejects)?;
            }
            self.progress.advance(self.bytes_before + chunk.bytes_read, self.games_seen);
            if let Some(end) = chunk.end {
                read_to_end = end.is_ok();
                if read_to_end && self.games_seen == seen_before {
                    self.progress.note(&format!("{}: there are no games in it", input.name()));
                }
                self.outcome.unfinished.extend(end.is_err().then(|| input.name().to_owned()));
                if let Err(error) = end {
                    self.fail(&error)?;
                }
                break;
            }
        }
        for refused in self.importer.end_input()? {
            self.reject(refused_copy(input.name(), refused), &mut rejects)?;
        }
        self.bytes_before += input.size().unwrap_or(0);
        // If a file is now complete, its earlier rejects for being cut short no longer apply.
        let truncated: &str = RejectKind::Truncated.into();
        rejects.commit(|old| read_to_end && input.is_file() && old.kind == truncated)?;
        let is_recorded = self.games_seen > seen_before && !input.is_in_memory();
        Ok(is_recorded.then(|| hash.finish(input, read_to_end, stop)))
    }

    /// Lets work with priority import its games. Commands that remove games stay shut out.
    fn give_way(&mut self, stop: &Stop) -> Result<()> {
        let _writing = stop.wait_to_write(self.dataset)?;
        self.importer.suspend()?;
        self.lock = None;
        stop.give_way(self.dataset);
        self.lock = Some(import_lock(self.dataset, stop)?);
        Ok(self.importer.resume()?)
    }

    /// Notes an input that was not read to its end, and takes back the games that may be wrong.
    fn fail(&mut self, error: &InputError) -> Result<()> {
        let withdrawn = self.importer.withdraw(|file| error.spoils(file))?;
        self.games_taken -= withdrawn;
        self.outcome.failed_inputs.push(match withdrawn {
            0 => error.to_string(),
            games => {
                format!("{error}. {} from it may be wrong, so none was kept", count(games, "game"))
            }
        });
        Ok(())
    }

    fn store(&mut self, read: Read, input: &Input, rejects: &mut RejectWriter) -> Result<()> {
        let outcome = &mut self.outcome;
        match read {
            Read::Game(mut arrival, time_doubt, mistake) => {
                if !self.gate.admit(&mut arrival.game) {
                    outcome.leave_out(Condition::Removed);
                    return Ok(());
                }
                if let Some(doubt) = time_doubt {
                    let doubts = match doubt {
                        TimeDoubt::Guessed => &mut outcome.time_controls_guessed,
                        TimeDoubt::Unread => &mut outcome.time_controls_unread,
                    };
                    doubts.add(&arrival.game, input.name(), arrival.line);
                }
                if arrival.game.flags.contains(&Flag::UnreadAnnotation) {
                    outcome.annotations_unread.add_place(input.name(), arrival.line);
                }
                if let Some(mistake) = mistake {
                    outcome.cut_short += 1;
                    if outcome.cut_short <= REJECTS_SHOWN {
                        self.progress.note(&format!("{mistake}; game kept up to there"));
                    }
                }
                self.games_taken += 1;
                self.importer.add(arrival)?;
            }
            Read::LeftOut(condition, names) => {
                outcome.leave_out(condition);
                if condition == Condition::Player && outcome.other_players.len() < OTHER_PLAYERS {
                    // A tag can be far longer than any name.
                    let names = names.into_iter().flatten().filter(|name| name.len() < 200);
                    outcome.other_players.extend(names);
                }
            }
            Read::Rejected(reject) => self.reject(*reject, rejects)?,
            Read::BadLastMove(reject) => {
                self.reject(*reject, rejects)?;
                if self.outcome.rejected <= REJECTS_SHOWN {
                    self.progress
                        .note("That is its last move; --keep-legal-prefix keeps the others.");
                }
            }
        }
        Ok(())
    }

    fn reject(&mut self, reject: Reject, rejects: &mut RejectWriter) -> Result<()> {
        let (kind, message) = (reject.kind, format!("{reject}; game skipped"));
        let Some(mut row) = self.gate.admit_reject(reject_row(reject)) else {
            self.outcome.leave_out(Condition::Removed);
            return Ok(());
        };
        self.outcome.count_reject(kind);
        if self.outcome.rejected <= REJECTS_SHOWN {
            self.progress.note(&message);
        }
        self.rejects_bytes += row.text.len();
        if self.rejects_bytes > WHOLE_REJECTS_BYTES {
            row.text = row.text[..row.text.floor_char_boundary(SHORT_REJECT_BYTES)].to_owned();
        }
        if !self.settings.unlisted_rejects {
            rejects.add(row)?;
        }
        Ok(())
    }
}

pub(super) fn reject_row(Reject { file, line, kind, reason, text }: Reject) -> RejectRow {
    RejectRow { file, line: line as i64, kind: kind.to_string(), reason, text }
}

pub(super) fn refused_copy(input: &str, (refusal, copy): (CopyRefusal, Arrival)) -> Reject {
    let Arrival { game, line, .. } = &copy;
    let (kind, why) = match refusal {
        CopyRefusal::OtherMoves => (RejectKind::Conflict, "with other moves"),
        CopyRefusal::NoRoom => (
            RejectKind::TooLarge,
            "and its batch has no room for a larger copy; `koga remove` it first",
        ),
    };
    Reject {
        file: input.to_owned(),
        line: *line,
        kind,
        reason: format!("game {} is in the dataset already, {why}", game.id),
        text: Replay::of(game).map(|replay| replay.line.notation(usize::MAX)).unwrap_or_default(),
    }
}
