//! What each analysis of ours was made with.

use std::path::PathBuf;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::evals_file::is_embedded;
use crate::chess::Source;
use crate::store::disk::file;
use crate::store::error::Result;
use crate::store::{Dataset, EvalsTable, StoreError};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AnalysisRecord {
    pub name: String,
    pub pipeline: String,
    pub rank: u32,
    /// Whether the scores are Lichess's, and koga searched only for lines.
    #[serde(default)]
    pub keeps_lichess_scores: bool,
    pub engine: String,
    /// A hash of how the engine searches. Unknown in format 1, and for an engine that does not repeat.
    #[serde(default)]
    pub engine_signature: Option<String>,
    /// The version of koga's search method.
    pub method: u32,
    /// An estimate, which orders analyses of one rank.
    pub nodes_per_position: u64,
    pub created: DateTime<Utc>,
    /// Its place among the dataset's analyses, from 1, which a wrong clock cannot change. It is 0 in
    /// a record of format 1, and those go by `created`.
    #[serde(default)]
    pub sequence: u32,
    /// The pipeline's resolved settings.
    pub settings: serde_json::Value,
}

impl AnalysisRecord {
    pub fn source(&self) -> Source {
        if self.keeps_lichess_scores { Source::Lichess } else { Source::Koga }
    }
}

/// The records of the analyses that koga made in a dataset.
pub struct Analyses<'a>(pub &'a Dataset);

impl Analyses<'_> {
    /// The preferred analysis comes first: by rank, then by depth, then the newest.
    pub fn all(&self) -> Result<Vec<AnalysisRecord>> {
        let mut records: Vec<AnalysisRecord> = file::read_json_folder(&self.0.analyses_folder())?;
        records.sort_by_key(|r| {
            std::cmp::Reverse((r.rank, r.nodes_per_position, r.sequence, r.created))
        });
        Ok(records)
    }

    /// The names of the analyses that hold one source's scores, the preferred one first.
    pub fn names_of(&self, source: Source) -> Result<Vec<String>> {
        let records = self.all()?.into_iter().filter(|record| record.source() == source);
        let embedded = (source != Source::Koga).then(|| source.to_string());
        Ok(records.map(|record| record.name).chain(embedded).collect())
    }

    /// The missing record files of the analyses that have evals.
    pub(in crate::store) fn lost_records(&self) -> Result<Vec<PathBuf>> {
        let ours =
            EvalsTable(self.0).analysis_names()?.into_iter().filter(|name| !is_embedded(name));
        file::absent(ours.map(|name| self.file(&name)))
    }

    /// Without its record an analysis has no rank, and games would silently use other evals.
    pub fn check_recorded(&self) -> Result<()> {
        self.lost_records()?
            .into_iter()
            .next()
            .map_or(Ok(()), |path| Err(StoreError::Missing(path)))
    }

    /// Records an analysis, unless it is known already, as the newest of the dataset.
    pub fn record(&self, record: &AnalysisRecord) -> Result<()> {
        let path = self.file(&record.name);
        if path.exists() {
            return Ok(());
        }
        let last = self.all()?.iter().map(|other| other.sequence).max().unwrap_or(0);
        let sequence = last.saturating_add(1);
        self.0.root.write_json(&path, &AnalysisRecord { sequence, ..record.clone() })
    }

    pub(in crate::store) fn file(&self, name: &str) -> PathBuf {
        self.0.analyses_folder().join(format!("{name}.json"))
    }
}
