//! How finished games get from `analyze` into the `evals` table without a lock.
//!
//! Each process appends its games to log files of its own. To publish a batch is to write its files
//! anew from the old ones and everyone's logs. Two processes may do so at once, and the later rename
//! would lack a game that the earlier had. So a process that finds its games in the files cancels
//! the [drafts](super::drafts) of the others. Every later writer starts from files that have those
//! games, and the process deletes its log.
//!
//! The log of a killed process stays until no `analyze` is running, as nothing else shows that it
//! will not grow.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use xxhash_rust::xxh3::xxh3_64;

use super::drafts::{Drafts, may_be_cancelled};
use crate::chess::{GameEvals, GameId};
use crate::store::disk::file;
use crate::store::error::{At, Result, StoreError, damaged};
use crate::store::tables::position::PositionRow;
use crate::store::tables::probes::{LoggedProbe, ProbeRow};
use crate::store::{Batch, Dataset, EvalsTable, GameKey, GamesTable, StoredGame, check_present};

/// After this many failed drafts of a batch, the cause is not that others were quicker.
const MOST_DRAFTS: usize = 100;

/// One process's log of the games that it finished under one analysis.
pub struct Journal {
    dataset: Dataset,
    analysis: String,
    /// The log of each batch that has unpublished games.
    logs: BTreeMap<Batch, PathBuf>,
}

impl Journal {
    pub fn new(dataset: &Dataset, analysis: &str) -> Journal {
        Journal { dataset: dataset.clone(), analysis: analysis.to_owned(), logs: BTreeMap::new() }
    }

    /// When this returns, the game survives a power cut.
    pub fn append(&mut self, game: &StoredGame, evals: &GameEvals) -> Result<()> {
        let folder = Logs(&self.dataset).folder(&self.analysis, game.batch());
        // A name is never used again, since another process may hold offsets into the deleted log.
        let new_log =
            || folder.join(format!("{:016x}.log", RandomState::new().hash_one(std::process::id())));
        let path = self.logs.get(&game.batch()).cloned().unwrap_or_else(new_log);
        let head = serde_json::json!([game.game.id, game.game.moves.len(), evals.has_probes()]);
        let record = format!("{head}\t{}", serde_json::json!(LogRecord::of(&game.game.id, evals)));
        let line = format!("{:016x} {record}\n", xxh3_64(record.as_bytes()));
        self.dataset.root.create_dir(&folder)?;
        let mut log = File::options().create(true).append(true).open(&path).at(&path)?;
        log.write_all(line.as_bytes()).at(&path)?;
        file::synced(log.sync_data(), &path)?;
        if self.logs.insert(game.batch(), path).is_none() {
            file::sync_dir(&folder)?;
        }
        Ok(())
    }

    /// Brings the logged games into the tables, and deletes the logs that are then not needed.
    pub fn publish(&mut self) -> Result<()> {
        for (batch, log) in self.logs.clone() {
            if Logs(&self.dataset).publish(&self.analysis, batch)? {
                file::remove(&log)?;
                self.logs.remove(&batch);
            }
        }
        Ok(())
    }
}

/// The games' records, by id and length.
type LogIndex = HashMap<(GameId, i32), Logged>;

/// Where a game's record starts.
struct Logged {
    path: PathBuf,
    offset: u64,
    has_probes: bool,
}

/// A game's id, its plies, and whether it has probes, which records before format 3 do not say.
#[derive(Deserialize)]
struct Head(GameId, i32, #[serde(default)] bool);

/// The logs of every `analyze` on a dataset.
pub struct Logs<'a>(pub &'a Dataset);

impl Logs<'_> {
    /// Publishes what an interrupted `analyze` left in its logs.
    pub fn publish_all(&self) -> Result<()> {
        check_present(self.0)?;
        for (analysis, batch) in self.batches()? {
            self.publish(&analysis, batch)?;
        }
        Ok(())
    }

    /// Publishes the logs, and deletes each once it is published. No `analyze` may be running.
    pub fn fold(&self) -> Result<()> {
        check_present(self.0)?;
        for (analysis, batch) in self.batches()? {
            self.publish(&analysis, batch)?;
            let folder = self.folder(&analysis, batch);
            file::remove(&folder)?;
            // The analysis's folder and then `logs` go when they are empty.
            folder.ancestors().skip(1).take(2).all(|above| fs::remove_dir(above).is_ok());
        }
        self.0.root.check_in_place()
    }

    /// The id and the plies of each game in the batch's logs.
    pub fn games(&self, analysis: &str, batch: Batch) -> Result<HashSet<(GameId, i32)>> {
        Ok(index_logs(&self.folder(analysis, batch))?.into_keys().collect())
    }

    pub(in crate::store) fn batches(&self) -> Result<Vec<(String, Batch)>> {
        let logs = self.0.root.work("logs");
        let mut found = Vec::new();
        for analysis in file::names_in(&logs)? {
            let batches = self.0.batches_in(&logs.join(&analysis))?;
            found.extend(batches.into_iter().map(|batch| (analysis.clone(), batch)));
        }
        Ok(found)
    }

    /// Brings the games that are now in the batch's logs into its files. Returns whether they are
    /// there for good, which is so unless another process's draft could not be cancelled.
    fn publish(&self, analysis: &str, batch: Batch) -> Result<bool> {
        let wanted = self.games(analysis, batch)?;
        if wanted.is_empty() {
            // If the dataset's folder had gone, the logs would look empty.
            return self.0.root.check_in_place().map(|()| true);
        }
        let (drafts, mut failed) = (Drafts { dataset: self.0, analysis, batch }, 0);
        loop {
            let logged = index_logs(&self.folder(analysis, batch))?;
            let seen = drafts.file_versions()?;
            // Games that others log meanwhile are not waited for, or busy peers would hold this up.
            let due = logged.iter().filter(|(game, _)| wanted.contains(*game));
            if self.lacks_any(analysis, batch, due.collect())? {
                match drafts.rewrite(|key, old| with_logged(old, key, &logged, analysis)) {
                    Err(error) if may_be_cancelled(&error) && failed < MOST_DRAFTS => failed += 1,
                    added => added?,
                }
            } else if !drafts.cancel()? {
                return Ok(false);
            } else if drafts.file_versions()? == seen {
                return drafts.sync_folders().map(|()| true);
            }
        }
    }

    /// Whether the batch's files lack the evals or the probes of a logged game.
    fn lacks_any(
        &self,
        analysis: &str,
        batch: Batch,
        logged: HashMap<&(GameId, i32), &Logged>,
    ) -> Result<bool> {
        let table = EvalsTable(self.0);
        let keys = GamesTable(self.0).keys(batch)?;
        // If the folder or the games file had gone, the logs would look published.
        self.0.root.check_in_place()?;
        if let Some(games) = file::absent([GamesTable(self.0).file(batch)].into_iter())?.pop() {
            return Err(StoreError::Missing(games));
        }
        let (published, probed) =
            (table.analysed(analysis, batch, &keys)?, table.probed(analysis, batch)?);
        Ok(keys.into_iter().any(|GameKey { game_id: id, plies, .. }| {
            logged.get(&(id.clone(), plies)).is_some_and(|log| {
                !published.contains(&id) || log.has_probes && !probed.contains(&id)
            })
        }))
    }

    pub(in crate::store) fn folder(&self, analysis: &str, batch: Batch) -> PathBuf {
        self.0.root.work("logs").join(analysis).join(batch.to_string())
    }
}

/// What the batch's new files have of a game: its `old` evals, unless its record has more.
fn with_logged(
    old: Option<GameEvals>,
    key: &GameKey,
    logged: &LogIndex,
    analysis: &str,
) -> Result<Option<GameEvals>> {
    match (old, logged.get(&(key.game_id.clone(), key.plies))) {
        (Some(old), Some(log)) if old.has_probes() || !log.has_probes => Ok(Some(old)),
        (_, Some(log)) => read_record(&log.path, log.offset, analysis).map(Some),
        (old, None) => Ok(old),
    }
}

/// A log that is deleted meanwhile is passed over, as its games are in the tables.
fn index_logs(folder: &Path) -> Result<LogIndex> {
    let mut index = LogIndex::new();
    for name in file::names_in(folder)?.iter().filter(|name| name.ends_with(".log")) {
        let path = folder.join(name);
        index.extend(file::read_with(&path, |log| index_log(log, &path))?.unwrap_or_default());
    }
    Ok(index)
}

fn index_log(log: File, path: &Path) -> Result<LogIndex> {
    let (mut index, mut offset) = (LogIndex::new(), 0);
    for line in BufReader::new(log).split(b'\n') {
        let line = line.at(path)?;
        // A record that fails its checksum was cut by a crash; its game is analysed again.
        let head = checked(&line).and_then(|(head, _)| serde_json::from_str(head).ok());
        if let Some(Head(id, plies, has_probes)) = head {
            index.insert((id, plies), Logged { path: path.to_owned(), offset, has_probes });
        }
        offset += line.len() as u64 + 1;
    }
    Ok(index)
}

/// The head and the body of a line whose checksum holds.
fn checked(line: &[u8]) -> Option<(&str, &str)> {
    let (checksum, record) = str::from_utf8(line).ok()?.trim_end().split_once(' ')?;
    let holds = u64::from_str_radix(checksum, 16).ok()? == xxh3_64(record.as_bytes());
    record.split_once('\t').filter(|_| holds)
}

fn read_record(path: &Path, offset: u64, analysis: &str) -> Result<GameEvals> {
    let mut log = BufReader::new(File::open(path).at(path)?);
    let mut line = Vec::new();
    log.seek(SeekFrom::Start(offset)).and_then(|_| log.read_until(b'\n', &mut line)).at(path)?;
    let record = checked(&line).and_then(|(_, body)| serde_json::from_str::<LogRecord>(body).ok());
    let evals = record.and_then(|record| record.into_evals(analysis));
    evals.ok_or_else(|| damaged(path, format!("cannot read the record at byte {offset}")))
}

/// A game's evals as a log holds them.
#[derive(Serialize, Deserialize)]
struct LogRecord {
    source: String,
    engine: Option<CompactString>,
    /// What the values of each position are. A record of format 1 does not say.
    columns: Option<Vec<String>>,
    positions: Vec<Vec<Json>>,
    #[serde(default)]
    probes: Vec<LoggedProbe>,
}

const FORMAT_1_COLUMNS: [&str; 8] =
    ["cp", "mate", "line", "depth", "nodes", "rechecked", "first_cp", "first_mate"];

impl LogRecord {
    fn of(game: &GameId, evals: &GameEvals) -> LogRecord {
        let rows = evals.positions.iter().cloned().map(PositionRow::from);
        LogRecord {
            source: evals.source.to_string(),
            engine: evals.engine.clone(),
            columns: Some(PositionRow::COLUMNS.iter().map(ToString::to_string).collect()),
            positions: rows.map(|row| row.values()).collect(),
            probes: ProbeRow::of_game(game, evals).into_iter().map(LoggedProbe::from).collect(),
        }
    }

    fn into_evals(self, analysis: &str) -> Option<GameEvals> {
        let position = |values: &Vec<Json>| match &self.columns {
            Some(columns) => PositionRow::from_values(columns, values),
            None => {
                // Format 1 wrote the two columns of a score as a pair.
                let flat =
                    values.iter().flat_map(|v| v.as_array().cloned().unwrap_or(vec![v.clone()]));
                PositionRow::from_values(&FORMAT_1_COLUMNS.map(String::from), &Vec::from_iter(flat))
            }
        };
        let positions = self.positions.iter().map(|values| position(values).map(Into::into));
        let mut evals = GameEvals {
            analysis: analysis.into(),
            source: self.source.parse().ok()?,
            positions: positions.collect::<Option<_>>()?,
            engine: self.engine,
        };
        self.probes.into_iter().try_for_each(|probe| probe.add_to(&mut evals))?;
        Some(evals)
    }
}
