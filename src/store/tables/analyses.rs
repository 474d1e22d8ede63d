//! What each analysis of ours was made with.

use std::cmp::Reverse;
use std::path::PathBuf;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::evals_file::is_embedded;
use crate::analysis::{Analysis, Pipeline};
use crate::chess::Source;
use crate::store::disk::file;
use crate::store::error::Result;
use crate::store::{Dataset, EvalsTable, StoreError};

/// A search is far weaker than one with this many times its nodes.
const FAR_STRONGER: f64 = 4.0;
/// No built-in pipeline spends fewer nodes than this on a position, even without its recheck.
const LEAST_EFFORT: f64 = 5_000.0;
/// Nor has any a first pass as small as this. Most scores come from it, however deep the recheck is.
const LEAST_FIRST_PASS: u64 = 2_000;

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
    /// a record of format 1 or of another dataset, and those go by `created`.
    #[serde(default)]
    pub sequence: u32,
    /// Whether it came with another dataset.
    #[serde(default)]
    pub merged: bool,
    /// The koga that began it. Unknown in format 1.
    #[serde(default)]
    pub koga_version: Option<String>,
    /// The pipeline's resolved settings.
    #[serde(deserialize_with = "crate::store::old_pipelines::converted")]
    pub settings: serde_json::Value,
}

impl AnalysisRecord {
    pub fn of(Analysis { name, pipeline, engine, signature, method }: &Analysis) -> AnalysisRecord {
        AnalysisRecord {
            name: name.clone(),
            pipeline: pipeline.name.clone(),
            rank: pipeline.rank,
            keeps_lichess_scores: pipeline.source() == Source::Lichess,
            engine: engine.clone(),
            engine_signature: signature.clone(),
            method: *method,
            nodes_per_position: pipeline.thoroughness(),
            created: Utc::now(),
            sequence: 0,
            merged: false,
            koga_version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            settings: serde_json::json!(pipeline),
        }
    }

    pub fn source(&self) -> Source {
        if self.keeps_lichess_scores { Source::Lichess } else { Source::Koga }
    }

    /// Different engines count nodes in different ways, so only versions of one engine are compared.
    pub fn is_far_weaker_than(&self, other: &AnalysisRecord) -> bool {
        self.engine.split(' ').next() == other.engine.split(' ').next()
            && self.effort() * FAR_STRONGER < other.effort()
    }

    /// Whether its scores come from a search too light for any built-in pipeline. Lichess's are better.
    pub fn is_light(&self) -> bool {
        let starts_light =
            Pipeline::deserialize(&self.settings).is_ok_and(|own| own.nodes() < LEAST_FIRST_PASS);
        self.source() == Source::Koga && (starts_light || self.effort() < LEAST_EFFORT)
    }

    /// The nodes that a position costs in all passes.
    fn effort(&self) -> f64 {
        Pipeline::deserialize(&self.settings)
            .map_or(self.nodes_per_position as f64, |pipeline| pipeline.nodes_per_position())
    }
}

/// By rank, then by depth, then the dataset's own, then the newest. Whatever its rank, an analysis comes after those that
/// are far stronger, because `--nodes` can make any pipeline weak.
fn in_order_of_preference(mut records: Vec<AnalysisRecord>) -> Vec<AnalysisRecord> {
    records
        .sort_by_key(|r| Reverse((r.rank, r.nodes_per_position, !r.merged, r.sequence, r.created)));
    let mut ordered = Vec::with_capacity(records.len());
    while let Some(next) =
        records.iter().position(|own| !records.iter().any(|other| own.is_far_weaker_than(other)))
    {
        ordered.push(records.remove(next));
    }
    ordered
}

/// The records of the analyses that koga made in a dataset.
pub struct Analyses<'a>(pub &'a Dataset);

impl Analyses<'_> {
    /// The preferred analysis comes first.
    pub fn all(&self) -> Result<Vec<AnalysisRecord>> {
        file::read_json_folder(&self.0.analyses_folder()).map(in_order_of_preference)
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

    /// Records another dataset's analysis. It displaces none of this one's that is as strong.
    pub(in crate::store) fn adopt(&self, record: &AnalysisRecord) -> Result<()> {
        let path = self.file(&record.name);
        if path.exists() {
            return Ok(());
        }
        self.0
            .root
            .write_json(&path, &AnalysisRecord { sequence: 0, merged: true, ..record.clone() })
    }

    pub(in crate::store) fn file(&self, name: &str) -> PathBuf {
        self.0.analyses_folder().join(format!("{name}.json"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each word is a built-in pipeline, perhaps with `:NODES` for its first pass.
    fn preferred(searches: &str) -> String {
        let record = |search: &str| {
            let pipeline = match search.split_once(':') {
                Some((name, nodes)) => {
                    Pipeline::load(name).unwrap().with_nodes(nodes.parse().unwrap()).unwrap()
                }
                None => Pipeline::load(search).unwrap(),
            };
            let analysis = Analysis::new(pipeline, "Stockfish 17", None);
            AnalysisRecord { name: search.to_owned(), ..AnalysisRecord::of(&analysis) }
        };
        let ordered = in_order_of_preference(searches.split(' ').rev().map(record).collect());
        ordered.into_iter().map(|record| record.name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn the_rank_decides_unless_a_search_is_far_weaker() {
        for order in [
            "deep standard fast lines review",
            "standard:20000 fast",
            "fast lines review standard:200",
            "standard deep:1000",
            "review:2000000 standard fast",
        ] {
            assert_eq!(preferred(order), order);
        }
    }

    #[test]
    fn a_search_is_light_only_below_every_built_in_pipeline() {
        let is_light =
            |pipeline| AnalysisRecord::of(&Analysis::new(pipeline, "a", None)).is_light();
        for name in ["deep", "standard", "fast", "review", "lines"] {
            let pipeline = Pipeline::load(name).unwrap();
            assert!(!is_light(pipeline.clone()) && !is_light(pipeline.without_recheck()), "{name}");
            let few_nodes = Pipeline::load(name).unwrap().with_nodes(200).unwrap();
            assert_eq!(is_light(few_nodes), name != "lines", "{name}");
        }
    }

    #[test]
    fn the_nodes_of_different_engines_are_not_compared() {
        let record = |nodes, engine| {
            let pipeline = Pipeline::load("standard").unwrap().with_nodes(nodes).unwrap();
            AnalysisRecord::of(&Analysis::new(pipeline, engine, None))
        };
        let stockfish = record(100_000, "Stockfish 15.1");
        assert!(record(800, "Stockfish 17").is_far_weaker_than(&stockfish));
        assert!(!record(800, "Lc0 v0.31").is_far_weaker_than(&stockfish));
    }
}
