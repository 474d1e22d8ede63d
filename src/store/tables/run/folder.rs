//! A run's folder: opening it, its settings, and the paths of its files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::judge::Rules;
use crate::store::disk::file;
use crate::store::disk::reader::Reader;
use crate::store::disk::table::Owner;
use crate::store::error::{At, Result, StoreError, damaged, unless_damaged};
use crate::store::tables::of_games::{GameIds, checked_rows_of};
use crate::store::{
    Batch, CardRow, Dataset, Inputs, MoveRow, Preference, Promotion, Row, RunName, SideRow, catalog,
};

/// The evals that a run's games may use.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// Our analysis of highest rank, else Lichess's evals, else a very light search of ours.
    #[default]
    Mixed,
    Koga,
    Lichess,
    Analysis(String),
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Basis::Mixed => f.write_str("mixed"),
            Basis::Koga => f.write_str("koga"),
            Basis::Lichess => f.write_str("lichess"),
            Basis::Analysis(name) => write!(f, "analysis {name}"),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct RunSettings {
    pub rules: Rules,
    pub basis: Basis,
    pub classifier: u32,
    /// `None` in a run that an earlier koga made, which has the usual order.
    pub preference: Option<Preference>,
    /// The oldest first. Only the default run has any.
    pub promotions: Vec<Promotion>,
}

impl RunSettings {
    /// Whether the run was made with `--analysis`, and so may cover only a sample of the games.
    pub fn is_of_one_analysis(&self) -> bool {
        matches!(self.basis, Basis::Analysis(_))
    }

    /// Under the first classifier, `confirmed` is null on every card.
    pub fn confirms_cards(&self) -> bool {
        self.classifier > 1
    }

    /// False for a run made by classifier 3 or older. It lacks the `chances` table, its newer
    /// columns are null, and its tally does not count the games without lines.
    pub fn has_all_tables(&self) -> bool {
        self.classifier > 3
    }
}

#[derive(Serialize, Deserialize)]
pub struct RunManifest {
    classifier: u32,
    pub evals: Basis,
    /// A hash of `rules.toml` as the rows were made under it.
    rules: String,
    #[serde(default)]
    pub preference: Option<Preference>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub promotions: Vec<Promotion>,
}

#[derive(Debug, Clone)]
pub struct Run {
    pub(in crate::store) dataset: Dataset,
    pub(in crate::store) folder: PathBuf,
    pub name: RunName,
    pub settings: RunSettings,
}

/// The runs of a dataset.
pub struct Runs<'a>(pub &'a Dataset);

impl Runs<'_> {
    pub fn names(&self) -> Result<Vec<RunName>> {
        RunName::all_in(&self.0.root)
    }

    pub(in crate::store) fn all(&self) -> Result<Vec<Run>> {
        self.names()?.iter().filter_map(|name| self.open(name).transpose()).collect()
    }

    pub fn open(&self, name: &RunName) -> Result<Option<Run>> {
        self.open_in(name.folder_in(&self.0.root), name)
    }

    /// A run's choice of evals and its promotions, even if its rules are damaged.
    pub fn manifest(&self, name: &RunName) -> Result<Option<RunManifest>> {
        let manifest = file::read_json(&name.folder_in(&self.0.root).join("run.json"));
        Ok(unless_damaged(manifest)?.flatten())
    }

    /// The analyses that a run's games are on, as far as its files can be read.
    pub fn analyses_in_use(&self, name: &RunName) -> Result<BTreeSet<CompactString>> {
        let mut used = BTreeSet::new();
        let Ok(Some(run)) = self.open(name) else { return Ok(used) };
        for batch in run.batches()? {
            used.extend(unless_damaged(run.analyses_used(batch))?.into_iter().flatten());
        }
        Ok(used)
    }

    /// The same as `open`, but a run's folder that has lost its `run.json` is an error.
    pub fn open_if_listed(&self, name: &RunName) -> Result<Option<Run>> {
        let folder = name.folder_in(&self.0.root);
        let is_listed = folder.try_exists().at(&folder)?;
        match self.open(name)? {
            None if is_listed => Err(StoreError::Missing(folder.join("run.json"))),
            run => Ok(run),
        }
    }

    /// A run that is built in `work/staged` until `Run::install`. One that was left half built under
    /// the same settings is taken up again.
    pub fn stage(&self, name: &RunName, settings: RunSettings) -> Result<Run> {
        let folder = self.0.root.work("staged").join(&name.0);
        if let Ok(Some(run)) = self.open_in(folder.clone(), name)
            && run.settings == settings
        {
            return Ok(run);
        }
        discard(&folder)?;
        self.create(folder, name, settings)
    }

    /// The run of this name, which is made with these settings if there is none. Of several
    /// processes that do this at once, one makes it and all get that one.
    pub fn join(&self, name: &RunName, settings: RunSettings) -> Result<Run> {
        if let Some(run) = self.open(name)? {
            return Ok(run);
        }
        let (scratch, folder) = (self.0.root.scratch_folder()?, name.folder_in(&self.0.root));
        let made = self.create(scratch.path().join("run"), name, settings)?;
        self.0.root.create_dir(file::parent(&folder))?;
        let renamed = fs::rename(&made.folder, &folder).at(&folder);
        file::sync_dir(file::parent(&folder))?;
        self.open(name)?.map_or_else(|| renamed.map(|()| Run { folder, ..made }), Ok)
    }

    fn create(&self, folder: PathBuf, name: &RunName, settings: RunSettings) -> Result<Run> {
        for (table, path) in catalog::folders_in(&folder, Owner::Run) {
            table.create(&self.0.root, &path)?;
        }
        let rules = settings.rules.to_toml();
        self.0.root.write(&folder.join("rules.toml"), rules.as_bytes())?;
        let manifest = RunManifest {
            classifier: settings.classifier,
            evals: settings.basis.clone(),
            rules: hash_of(&rules),
            preference: settings.preference.clone(),
            promotions: settings.promotions.clone(),
        };
        self.0.root.write_json(&folder.join("run.json"), &manifest)?;
        Ok(Run { dataset: self.0.clone(), folder, name: name.clone(), settings })
    }

    fn open_in(&self, folder: PathBuf, name: &RunName) -> Result<Option<Run>> {
        // `classify` may exchange the folder between the reads of its two files of settings.
        self.read_settings(folder.clone(), name).or_else(|_| self.read_settings(folder, name))
    }

    fn read_settings(&self, folder: PathBuf, name: &RunName) -> Result<Option<Run>> {
        let Some(RunManifest { classifier, evals, rules: hash, preference, promotions }) =
            file::read_json(&folder.join("run.json"))?
        else {
            return Ok(None);
        };
        let path = folder.join("rules.toml");
        let bytes = file::read(&path)?.ok_or_else(|| StoreError::Missing(path.clone()))?;
        let text = String::from_utf8_lossy(&bytes);
        if hash_of(&text) != hash {
            let cause = "it was edited after the run was made (`classify --rules FILE --replace` applies an edit)";
            return Err(damaged(&path, cause));
        }
        let mut stored: toml::Table = text.parse().map_err(|error| damaged(&path, error))?;
        // Formats 1 and 2 stored this table, which decided no card.
        stored.remove("confirmed");
        let rules = Rules::from_table(stored).map_err(|error| damaged(&path, error))?;
        let settings = RunSettings { rules, basis: evals, classifier, preference, promotions };
        Ok(Some(Run { dataset: self.0.clone(), folder, name: name.clone(), settings }))
    }

    /// A hash that changes whenever the batch's games do, or its evals under one of `analyses`.
    pub fn inputs_hash(&self, batch: Batch, analyses: &[String]) -> Result<String> {
        Ok(Inputs::of(self.0, batch, analyses)?.hash())
    }
}

fn hash_of(rules: &str) -> String {
    format!("{:016x}", xxh3_64(rules.as_bytes()))
}

/// Removes a run's folder. Its manifest goes first, so that half of it is never taken for a run.
fn discard(folder: &Path) -> Result<()> {
    file::remove(&folder.join("run.json"))?;
    file::remove(folder)
}

impl Run {
    /// Puts a staged run in the place of the run of its name.
    pub fn install(self) -> Result<Run> {
        let folder = self.name.folder_in(&self.dataset.root);
        self.dataset.root.swap_folder(&self.folder, &folder)?;
        discard(&self.folder)?;
        Ok(Run { folder, ..self })
    }

    pub fn batches(&self) -> Result<Vec<Batch>> {
        self.dataset.batches_in(&self.folder.join("sides"))
    }

    pub fn cards(&self, batch: Batch) -> Result<Reader<CardRow>> {
        Reader::open(&self.file("cards", batch))
    }

    pub fn sides(&self, batch: Batch) -> Result<Reader<SideRow>> {
        Reader::checked(&self.file("sides", batch))
    }

    pub fn cards_of(&self, batch: Batch, ids: &GameIds) -> Result<Reader<CardRow>> {
        self.of_games("cards", batch, ids)
    }

    pub fn moves_of(&self, batch: Batch, ids: &GameIds) -> Result<Reader<MoveRow>> {
        self.of_games("moves", batch, ids)
    }

    pub(in crate::store) fn of_games<R: Row>(
        &self,
        table: &str,
        batch: Batch,
        ids: &GameIds,
    ) -> Result<Reader<R>> {
        checked_rows_of(&self.file(table, batch), ids)
    }

    pub(in crate::store) fn file(&self, table: &str, batch: Batch) -> PathBuf {
        batch.file_in(&self.folder.join(table))
    }
}
