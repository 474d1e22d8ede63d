//! What can be wrong with a dataset, and what the user can do about it.

use std::path::{Path, PathBuf};

use crate::chess::GameId;
use crate::store::catalog::{self, FilePlace};
use crate::store::disk::table::{FileFor, SCHEMA_FILE};
use crate::store::tables::evals_file::is_embedded;
use crate::store::{Batch, RunName};
use crate::words::quoted;

#[derive(Debug, Clone)]
pub struct Damage {
    /// Within the dataset.
    pub file: PathBuf,
    pub problem: String,
    pub(in crate::store) part: DamagedPart,
    /// What the catalog says brings back the rows, for a file of a table.
    pub(in crate::store) refill: Option<&'static str>,
}

/// The part of a dataset that a damaged file belongs to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DamagedPart {
    Manifest,
    Ledger,
    /// A table's file of no rows.
    Schema,
    /// A file in a table's folder that is none of its own.
    Stray,
    Games(Batch),
    /// A game that is stored twice.
    Duplicate(GameId),
    Evals(String),
    /// Evals that are intact, but do not fit the batch's games.
    MismatchedEvals(String, Batch),
    AnalysisRecord,
    /// Evals of ours whose record is gone.
    NoAnalysisRecord,
    /// A file of any other table.
    Rows,
    /// An intact file of an older format.
    Outdated,
    /// A file of an older format with intact rows and a fault in its footer. A migration mends it.
    UnsealedFooter,
    RunBatch(RunName, Batch),
    RunSettings(RunName),
    Aliases,
    RemovedPlayers,
    /// What koga can do without, or makes again by itself when it is needed.
    Other,
}

impl DamagedPart {
    /// What a Parquet file or a record is, by its path within the dataset.
    pub(super) fn of(path: &Path) -> DamagedPart {
        let Some(FilePlace { table, run, names }) = catalog::locate(path) else {
            return match path.to_str() {
                Some("aliases.json") => DamagedPart::Aliases,
                Some("removed.json") => DamagedPart::RemovedPlayers,
                _ if path.starts_with("imports") => DamagedPart::Other,
                _ => DamagedPart::Stray,
            };
        };
        let batch = names.last().and_then(|name| Batch::of_name(name));
        match (table.files, &names[..], batch, run) {
            _ if !table.has_file(&names) => DamagedPart::Stray,
            (_, [SCHEMA_FILE], ..) => DamagedPart::Schema,
            (_, _, Some(batch), Some(run)) => DamagedPart::RunBatch(run, batch),
            (_, _, Some(batch), _) if table.name == "games" => DamagedPart::Games(batch),
            (FileFor::AnalysisAndBatch(_), [name, _], ..) => DamagedPart::Evals((*name).to_owned()),
            _ => DamagedPart::Rows,
        }
    }
}

impl Damage {
    /// The run that the file belongs to.
    pub fn run(&self) -> Option<RunName> {
        self.file.strip_prefix("runs").ok()?.iter().next()?.to_str()?.parse().ok()
    }

    /// What to do where there is no backup of the file.
    pub fn remedy(&self) -> String {
        match (&self.part, self.next_step()) {
            (DamagedPart::Duplicate(_) | DamagedPart::NoAnalysisRecord, Some(step)) => step,
            (_, Some(step)) => format!("`koga verify --mend`, then {step}"),
            (_, None) => "`koga verify --mend`".to_owned(),
        }
    }

    /// What fills the gap that mending leaves.
    pub fn next_step(&self) -> Option<String> {
        Some(match &self.part {
            DamagedPart::Manifest
            | DamagedPart::Ledger
            | DamagedPart::Schema
            | DamagedPart::Stray
            | DamagedPart::Outdated
            | DamagedPart::UnsealedFooter
            | DamagedPart::Other => {
                return None;
            }
            DamagedPart::Duplicate(id) => {
                format!("`koga remove game {}`, and import it again", quoted(id.as_str()))
            }
            DamagedPart::Evals(name) | DamagedPart::MismatchedEvals(name, _)
                if is_embedded(name) =>
            {
                "import the games again".into()
            }
            DamagedPart::Games(_)
            | DamagedPart::Evals(_)
            | DamagedPart::MismatchedEvals(..)
            | DamagedPart::Rows => self.refill?.into(),
            DamagedPart::AnalysisRecord | DamagedPart::NoAnalysisRecord => {
                // An earlier koga searched in another way, so `analyze` cannot repeat its name.
                let name = quoted(&self.file.file_stem()?.to_string_lossy());
                format!(
                    "`koga analyze` with its pipeline and engine, or `koga remove analysis {name}` \
                     if an earlier koga made it"
                )
            }
            DamagedPart::RunBatch(run, _) => format!("`koga classify --name {run}`"),
            DamagedPart::RunSettings(run) => format!("`koga classify --name {run}` with its rules"),
            DamagedPart::RemovedPlayers => {
                "`koga remove player` for each removed player who is imported again".into()
            }
            DamagedPart::Aliases => "`koga players --alias` for each player".into(),
        })
    }
}
