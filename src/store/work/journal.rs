//! How finished games get from `analyze` into the `evals` table without a lock.
//!
//! Each process appends its games to log files of its own. To publish a batch is to write its file
//! anew from the old file and everyone's logs. Two processes may do so at once, and the later
//! rename may lack a game that the earlier had; so each looks at the logs again after its rename,
//! and repeats until nothing is missing. Logs are deleted only when no `analyze` is running.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use xxhash_rust::xxh3::xxh3_64;

use crate::chess::{GameEvals, GameId};
use crate::store::disk::file;
use crate::store::error::{At, Result, StoreError, damaged};
use crate::store::tables::position::PositionRow;
use crate::store::tables::probes::{LoggedProbe, ProbeRow};
use crate::store::{Batch, Dataset, EvalsTable, GameKey, GamesTable, StoredGame, check_present};

/// One process's log of the games that it finished under one analysis.
pub struct Journal {
    dataset: Dataset,
    analysis: String,
    file_name: String,
    unpublished: BTreeSet<Batch>,
}

impl Journal {
    pub fn new(dataset: &Dataset, analysis: &str) -> Journal {
        Journal {
            dataset: dataset.clone(),
            analysis: analysis.to_owned(),
            file_name: format!("{:016x}.log", RandomState::new().hash_one(std::process::id())),
            unpublished: BTreeSet::new(),
        }
    }

    /// When this returns, the game survives a power cut.
    pub fn append(&mut self, game: &StoredGame, evals: &GameEvals) -> Result<()> {
        let folder = Logs(&self.dataset).folder(&self.analysis, game.batch());
        let path = folder.join(&self.file_name);
        let head = serde_json::json!([game.game.id, game.game.moves.len(), evals.has_probes()]);
        let record = format!("{head}\t{}", serde_json::json!(LogRecord::of(&game.game.id, evals)));
        let line = format!("{:016x} {record}\n", xxh3_64(record.as_bytes()));
        self.dataset.root.create_dir(&folder)?;
        let mut log = File::options().create(true).append(true).open(&path).at(&path)?;
        log.write_all(line.as_bytes()).at(&path)?;
        file::synced(log.sync_data(), &path)?;
        if self.unpublished.insert(game.batch()) {
            file::sync_dir(&folder)?;
        }
        Ok(())
    }

    pub fn publish(&mut self) -> Result<()> {
        while let Some(&batch) = self.unpublished.first() {
            Logs(&self.dataset).publish(&self.analysis, batch)?;
            self.unpublished.remove(&batch);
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
        self.batches()?.iter().try_for_each(|(analysis, batch)| self.publish(analysis, *batch))
    }

    /// Publishes the logs, and deletes each once it is published. No `analyze` may be running.
    pub fn fold(&self) -> Result<()> {
        check_present(self.0)?;
        for (analysis, batch) in self.batches()? {
            // The logs are about to go, so the footers' word is not enough.
            while self.add_missing(&analysis, batch)? {}
            let folder = self.folder(&analysis, batch);
            file::remove(&folder)?;
            // The analysis's folder and then `logs` go when they are empty.
            folder.ancestors().skip(1).take(2).all(|above| fs::remove_dir(above).is_ok());
        }
        self.0.root.check_in_place()
    }

    /// The id and the plies of each game in the batch's logs, published or not.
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

    fn publish(&self, analysis: &str, batch: Batch) -> Result<()> {
        let table = EvalsTable(self.0);
        while !(table.covers_batch(analysis, batch)? && table.has_its_probes(analysis, batch)?)
            && self.add_missing(analysis, batch)?
        {}
        Ok(())
    }

    /// Writes the batch anew if its files lack something that is in the logs, and says if so.
    fn add_missing(&self, analysis: &str, batch: Batch) -> Result<bool> {
        let table = EvalsTable(self.0);
        let logged = index_logs(&self.folder(analysis, batch))?;
        let keys = GamesTable(self.0).keys(batch)?;
        // If the folder or the games file had gone, the logs would look published.
        self.0.root.check_in_place()?;
        if let Some(games) = file::absent([GamesTable(self.0).file(batch)].into_iter())?.pop() {
            return Err(StoreError::Missing(games));
        }
        let (published, probed) =
            (table.analysed(analysis, batch, &keys)?, table.probed(analysis, batch)?);
        let log_of = |key: &GameKey| logged.get(&(key.game_id.clone(), key.plies));
        let is_missing = |key: &GameKey| {
            let id = &key.game_id;
            log_of(key).is_some_and(|log| {
                !published.contains(id) || log.has_probes && !probed.contains(id)
            })
        };
        if !keys.iter().any(is_missing) {
            return Ok(false);
        }
        table.rewrite(analysis, batch, |key, old| match (old, log_of(key)) {
            (Some(old), Some(log)) if old.has_probes() || !log.has_probes => Ok(Some(old)),
            (_, Some(log)) => read_record(&log.path, log.offset, analysis).map(Some),
            (old, None) => Ok(old),
        })?;
        Ok(true)
    }

    pub(in crate::store) fn folder(&self, analysis: &str, batch: Batch) -> PathBuf {
        self.0.root.work("logs").join(analysis).join(batch.to_string())
    }
}

fn index_logs(folder: &Path) -> Result<LogIndex> {
    let mut index = LogIndex::new();
    for name in file::names_in(folder)?.iter().filter(|name| name.ends_with(".log")) {
        let path = folder.join(name);
        let Some(log) = file::if_exists(File::open(&path), &path)? else { continue };
        let mut offset = 0;
        for line in BufReader::new(log).split(b'\n') {
            let line = line.at(&path)?;
            // A record that fails its checksum was cut by a crash; its game is analysed again.
            let head = checked(&line).and_then(|(head, _)| serde_json::from_str(head).ok());
            if let Some(Head(id, plies, has_probes)) = head {
                index.insert((id, plies), Logged { path: path.clone(), offset, has_probes });
            }
            offset += line.len() as u64 + 1;
        }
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
