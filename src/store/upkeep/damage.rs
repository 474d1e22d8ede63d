//! What can be wrong with a dataset, and how each kind is mended.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use crate::store::disk::file;
use crate::store::error::{At, Result};
use crate::store::tables::evals::{EvalRow, is_embedded};
use crate::store::tables::games::GameRow;
use crate::store::tables::run::folder::TABLES;
use crate::store::{Batch, CardRow, Confirmation, Exclusive, MoveRow, RejectRow, RunName, SideRow};
use crate::words::quoted;

#[derive(Debug, Clone)]
pub struct Damage {
    /// Within the dataset.
    pub file: PathBuf,
    pub problem: String,
    pub(in crate::store) part: Part,
}

/// The part of a dataset that a damaged file belongs to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Part {
    Manifest,
    /// A table's file of no rows.
    Schema,
    /// A file in a table's folder that is none of its own.
    Stray,
    Games(Batch),
    /// A game that is stored twice.
    Twin(String),
    Evals(String),
    /// Evals that are sound, but do not fit the batch's games.
    Misfit(String, Batch),
    AnalysisRecord,
    /// Evals of ours whose record is gone.
    NoAnalysisRecord,
    Confirmations,
    Rejects,
    RunBatch(RunName, Batch),
    RunSettings(RunName),
    Aliases,
    /// What koga makes again by itself when it is needed.
    Other,
}

impl Damage {
    /// What to do where there is no backup of the file.
    pub fn remedy(&self) -> String {
        match (&self.part, self.next_step()) {
            (Part::Twin(_) | Part::NoAnalysisRecord, Some(step)) => step,
            (_, Some(step)) => format!("`koga verify --mend`, then {step}"),
            (_, None) => "`koga verify --mend`".to_owned(),
        }
    }

    /// What fills the gap that mending leaves.
    pub fn next_step(&self) -> Option<String> {
        Some(match &self.part {
            Part::Manifest | Part::Schema | Part::Stray | Part::Other => return None,
            Part::Twin(id) => format!("`koga remove game {}`, and import it again", quoted(id)),
            Part::Games(_) => "import or fetch the games again, analyze and classify".into(),
            Part::Evals(name) | Part::Misfit(name, _) if is_embedded(name) => {
                "import the games again".into()
            }
            Part::Evals(_) | Part::Misfit(..) => "`koga analyze` with its pipeline".into(),
            Part::Confirmations => "`koga mix --confirm`".into(),
            Part::AnalysisRecord | Part::NoAnalysisRecord => {
                "`koga analyze` with its pipeline and engine".into()
            }
            Part::Rejects => "import that input again".into(),
            Part::RunBatch(run, _) => format!("`koga classify --name {run}`"),
            Part::RunSettings(run) => format!("`koga classify --name {run}` with its rules"),
            Part::Aliases => "`koga players --alias` for each player".into(),
        })
    }
}

impl Exclusive {
    /// Makes the dataset read whole again. What it takes out is kept under `work/set-aside`.
    pub fn mend(&self, damage: &[Damage]) -> Result<()> {
        // A run that is set aside whole goes last, or mending its files would make its folder again.
        let (runs, files): (Vec<_>, Vec<_>) =
            damage.iter().partition(|damage| matches!(damage.part, Part::RunSettings(_)));
        files.into_iter().chain(runs).try_for_each(|damage| self.mend_one(damage))
    }

    fn mend_one(&self, damage: &Damage) -> Result<()> {
        let dataset = &self.dataset;
        let path = dataset.root.join(&damage.file);
        match &damage.part {
            Part::Twin(_) | Part::NoAnalysisRecord => Ok(()),
            Part::Manifest => dataset.write_manifest(),
            Part::Schema => self.write_schema(file::parent(&path)),
            Part::Games(batch) => {
                // Games that are imported again get other numbers, and so other batches.
                let tables = self
                    .dataset
                    .tables()?
                    .into_iter()
                    .filter(|table| *table != dataset.games_folder());
                let files: Vec<PathBuf> = tables.map(|table| batch.file_in(&table)).collect();
                files.iter().chain([&path]).try_for_each(|file| self.set_aside(file))?;
                // Or `fetch` would not ask for the lost games.
                file::remove(&dataset.cursors_folder())?;
                dataset.write_games(*batch, &[])
            }
            Part::Misfit(analysis, batch) if path.exists() => {
                let copy = self.place_aside(&path)?;
                fs::copy(&path, &copy).at(&copy)?;
                dataset.rewrite_evals(analysis, *batch, |_, old| Ok(old))
            }
            Part::RunBatch(run, batch) => {
                let folder = dataset.runs_folder().join(&run.0);
                TABLES
                    .iter()
                    .try_for_each(|table| self.set_aside(&batch.file_in(&folder.join(table))))
            }
            Part::RunSettings(run) => self.set_aside(&dataset.runs_folder().join(&run.0)),
            _ => self.set_aside(&path),
        }
    }

    fn write_schema(&self, table: &Path) -> Result<()> {
        let dataset = &self.dataset;
        match table.file_name().and_then(OsStr::to_str).unwrap_or_default() {
            "games" => dataset.create_table::<GameRow>(table),
            "evals" => dataset.create_table::<EvalRow>(table),
            "rejects" => dataset.create_table::<RejectRow>(table),
            "confirmations" => dataset.create_table::<Confirmation>(table),
            "moves" => dataset.create_table::<MoveRow>(table),
            "cards" => dataset.create_table::<CardRow>(table),
            "sides" => dataset.create_table::<SideRow>(table),
            _ => Ok(()),
        }
    }

    fn set_aside(&self, path: &Path) -> Result<()> {
        self.dataset.strike_out(path)?;
        if fs::symlink_metadata(path).is_err() {
            return Ok(());
        }
        fs::rename(path, self.place_aside(path)?).at(path)?;
        file::sync_dir(file::parent(path))
    }

    /// A name that is free, and that says where the file was.
    fn place_aside(&self, path: &Path) -> Result<PathBuf> {
        let folder = self.dataset.work_folder("set-aside");
        file::create_dir(&folder)?;
        let name = self.dataset.within(path).to_string_lossy().replace('/', "-");
        let mut places = (1..).map(|n| folder.join(format!("{name}.{n}")));
        Ok(places.find(|place| !place.exists()).unwrap_or_default())
    }
}
