//! A run: one classification of the dataset, under one set of rules.

use std::collections::BTreeMap;
use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::error::{At, Result, damaged};
use super::parquet::{Footer, Reader, Writer};
use super::{Batch, CardRow, Dataset, GameRows, MoveRow, Row, SideRow, StoredGame, file};
use crate::judge::Rules;

const TABLES: [&str; 3] = ["moves", "cards", "sides"];

/// A name that is safe as a folder's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RunName(String);

impl FromStr for RunName {
    type Err = &'static str;

    fn from_str(name: &str) -> std::result::Result<RunName, &'static str> {
        let is_plain = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        if name.starts_with(char::is_alphanumeric) && name.len() <= 64 && name.chars().all(is_plain)
        {
            Ok(RunName(name.to_owned()))
        } else {
            Err(
                "a run's name is up to 64 letters, digits, `-`, `_` and `.`, starting with a letter or digit",
            )
        }
    }
}

impl Default for RunName {
    fn default() -> RunName {
        RunName(RunName::DEFAULT.to_owned())
    }
}

impl RunName {
    pub const DEFAULT: &str = "default";

    pub fn is_default(&self) -> bool {
        self.0 == RunName::DEFAULT
    }
}

impl fmt::Display for RunName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The evals that a run's games may rest on.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// Our analysis of highest rank, else Lichess's evals.
    #[default]
    Mixed,
    Koga,
    Lichess,
    Analysis(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct RunSettings {
    pub rules: Rules,
    pub basis: Basis,
    pub classifier: u32,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    classifier: u32,
    evals: Basis,
}

/// What a run holds, counted as it is written and kept in its files' footers.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    pub games: u64,
    pub moves: u64,
    pub games_by_source: BTreeMap<String, u64>,
    /// The games that R1 leaves out, by reason.
    pub left_out: BTreeMap<String, u64>,
    /// Games that are judged although they do not say whether they were rated, or how fast.
    pub assumed: u64,
    pub blunders_cards: u64,
    pub tactics_cards: u64,
    pub big_mistakes: u64,
    /// Big drops that cannot be decided for want of a line.
    pub no_line: u64,
}

impl Tally {
    pub fn add(&mut self, other: &Tally) {
        let add_all = |into: &mut BTreeMap<String, u64>, from: &BTreeMap<String, u64>| {
            from.iter().for_each(|(key, count)| *into.entry(key.clone()).or_default() += count);
        };
        add_all(&mut self.games_by_source, &other.games_by_source);
        add_all(&mut self.left_out, &other.left_out);
        self.games += other.games;
        self.moves += other.moves;
        self.assumed += other.assumed;
        self.blunders_cards += other.blunders_cards;
        self.tactics_cards += other.tactics_cards;
        self.big_mistakes += other.big_mistakes;
        self.no_line += other.no_line;
    }
}

#[derive(Serialize, Deserialize)]
struct Note {
    /// A hash of the files that the batch was classified from.
    inputs: String,
    tally: Tally,
}

#[derive(Debug, Clone)]
pub struct Run {
    dataset: Dataset,
    folder: PathBuf,
    pub name: RunName,
    pub settings: RunSettings,
}

impl Dataset {
    pub fn run_names(&self) -> Result<Vec<RunName>> {
        Ok(file::names_in(&self.runs_folder())?
            .iter()
            .filter_map(|name| name.parse().ok())
            .collect())
    }

    pub fn run(&self, name: &RunName) -> Result<Option<Run>> {
        self.run_in(self.runs_folder().join(&name.0), name)
    }

    /// A run that is built out of sight until `Run::install`. One that was left half built under
    /// the same settings is taken up again.
    pub fn stage_run(&self, name: &RunName, settings: RunSettings) -> Result<Run> {
        let folder = self.work_folder("staged").join(&name.0);
        if let Ok(Some(run)) = self.run_in(folder.clone(), name)
            && run.settings == settings
        {
            return Ok(run);
        }
        discard(&folder)?;
        self.create_table::<MoveRow>(&folder.join("moves"))?;
        self.create_table::<CardRow>(&folder.join("cards"))?;
        self.create_table::<SideRow>(&folder.join("sides"))?;
        self.scratch().write(&folder.join("rules.toml"), settings.rules.to_toml().as_bytes())?;
        let manifest = Manifest { classifier: settings.classifier, evals: settings.basis.clone() };
        self.scratch().write_json(&folder.join("run.json"), &manifest)?;
        Ok(Run { dataset: self.clone(), folder, name: name.clone(), settings })
    }

    fn run_in(&self, folder: PathBuf, name: &RunName) -> Result<Option<Run>> {
        let Some(Manifest { classifier, evals }) = file::read_json(&folder.join("run.json"))?
        else {
            return Ok(None);
        };
        let path = folder.join("rules.toml");
        let rules = Rules::from_toml(&fs::read_to_string(&path).at(&path)?);
        let rules = rules.map_err(|error| damaged(&path, error))?;
        let settings = RunSettings { rules, basis: evals, classifier };
        Ok(Some(Run { dataset: self.clone(), folder, name: name.clone(), settings }))
    }

    /// A hash that changes whenever the batch's games do, or its evals under one of `analyses`.
    pub fn inputs_hash(&self, batch: Batch, analyses: &[String]) -> Result<String> {
        let mut hash = Xxh3::new();
        hash.update(self.games_checksum(batch)?.as_bytes());
        for analysis in analyses {
            if let Some(footer) = Footer::read(&self.evals_file(analysis, batch))? {
                hash.update(format!(" {analysis} {}", footer.checksum).as_bytes());
            }
        }
        Ok(format!("{:016x}", hash.digest()))
    }
}

/// Removes a run's folder. Its manifest goes first, so that half of it is never taken for a run.
fn discard(folder: &Path) -> Result<()> {
    file::remove(&folder.join("run.json"))?;
    file::remove(folder)
}

impl Run {
    /// Puts a staged run in the place of the run of its name.
    pub fn install(self) -> Result<Run> {
        let folder = self.dataset.runs_folder().join(&self.name.0);
        file::swap_folder(&self.folder, &folder)?;
        discard(&self.folder)?;
        Ok(Run { folder, ..self })
    }

    pub fn batches(&self) -> Result<Vec<Batch>> {
        Batch::all_in(&self.folder.join("sides"))
    }

    pub fn moves(&self, batch: Batch) -> Result<Reader<MoveRow>> {
        Reader::open(self.file("moves", batch))
    }

    pub fn cards(&self, batch: Batch) -> Result<Reader<CardRow>> {
        Reader::open(self.file("cards", batch))
    }

    pub fn sides(&self, batch: Batch) -> Result<Reader<SideRow>> {
        Reader::open(self.file("sides", batch))
    }

    pub fn rows_of(&self, stored: &StoredGame) -> Result<GameRows> {
        let (batch, id) = (stored.batch(), &stored.game.id);
        Ok(GameRows {
            moves: self.moves(batch)?.run_of(|row| row.game_id == id)?,
            cards: self.cards(batch)?.run_of(|row| row.game_id == id)?,
            sides: self.sides(batch)?.run_of(|row| row.game_id == id)?,
        })
    }

    pub fn tally(&self) -> Result<Tally> {
        let mut total = Tally::default();
        for batch in self.batches()? {
            total.add(&self.note("sides", batch)?.map(|note| note.tally).unwrap_or_default());
        }
        Ok(total)
    }

    /// Whether all three files of a batch were made from these inputs. A damaged one was not.
    pub fn is_current(&self, batch: Batch, inputs: &str) -> bool {
        let holds = |table: &&str| {
            self.note(table, batch).ok().flatten().is_some_and(|n| n.inputs == inputs)
        };
        TABLES.iter().all(holds)
    }

    pub fn writer(&self, batch: Batch, inputs: String) -> Result<RunWriter> {
        Ok(RunWriter {
            moves: self.table_writer("moves", batch)?,
            cards: self.table_writer("cards", batch)?,
            sides: self.table_writer("sides", batch)?,
            note: Note { inputs, tally: Tally::default() },
        })
    }

    fn table_writer<R: Row>(&self, table: &str, batch: Batch) -> Result<Writer<R>> {
        Writer::create(&self.dataset.scratch(), self.file(table, batch))
    }

    fn note(&self, table: &str, batch: Batch) -> Result<Option<Note>> {
        let path = self.file(table, batch);
        let parse =
            |footer: Footer| serde_json::from_str(&footer.note).map_err(|e| damaged(&path, e));
        Footer::read(&path)?.map(parse).transpose()
    }

    fn file(&self, table: &str, batch: Batch) -> PathBuf {
        batch.file_in(&self.folder.join(table))
    }
}

/// Writes one batch of a run.
pub struct RunWriter {
    moves: Writer<MoveRow>,
    cards: Writer<CardRow>,
    sides: Writer<SideRow>,
    note: Note,
}

impl RunWriter {
    pub fn add(&mut self, rows: GameRows, tally: &Tally) -> Result<()> {
        self.note.tally.add(tally);
        self.moves.extend(rows.moves)?;
        self.cards.extend(rows.cards)?;
        self.sides.extend(rows.sides)
    }

    pub fn commit(self) -> Result<Tally> {
        let note = serde_json::json!(self.note).to_string();
        self.moves.commit(&note)?;
        self.cards.commit(&note)?;
        self.sides.commit(&note)?;
        Ok(self.note.tally)
    }
}
