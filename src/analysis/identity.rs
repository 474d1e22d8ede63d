//! An analysis: everything that a game's evals depend on, under one name.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Pipeline;

/// Raise this whenever the same game, pipeline and engine would give other evals than before.
const METHOD: u32 = 2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    /// The pipeline's name and a hash of the other fields, such as `standard-1a2b3c4d`. It is
    /// safe as the name of a folder.
    pub name: String,
    pub pipeline: Pipeline,
    /// The engine's `id name`.
    pub engine: String,
    /// The version of our search method.
    pub method: u32,
}

impl Analysis {
    pub fn new(pipeline: Pipeline, engine_name: impl Into<String>) -> Analysis {
        let engine = engine_name.into();
        let described = serde_json::to_vec(&(&pipeline, &engine, METHOD))
            .expect("text and numbers can always be written as JSON");
        let name = format!("{}-{:08x}", pipeline.name, xxh3_64(&described) >> 32);
        Analysis { name, pipeline, engine, method: METHOD }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn standard() -> Pipeline {
        Pipeline::load("standard").unwrap()
    }

    /// Datasets hold these names, so a change here sets their analyses apart from new ones.
    #[test]
    fn the_name_is_stable() {
        assert_eq!(Analysis::new(standard(), "Stockfish 15.1").name, "standard-a6c31e6f");
    }

    #[test]
    fn the_name_follows_the_settings_and_the_engine() {
        let name = |pipeline, engine| Analysis::new(pipeline, engine).name;
        let usual = name(standard(), "a");
        assert_eq!(usual, name(standard().with_nodes(100_000).unwrap(), "a"));
        assert_ne!(usual, name(standard().with_nodes(99_999).unwrap(), "a"));
        assert_ne!(usual, name(standard().without_recheck(), "a"));
        assert_ne!(usual, name(standard(), "b"));
    }

    #[test]
    fn a_stored_analysis_knows_its_search() {
        for (own, other) in [(0, 1), (1, 0)] {
            let pipelines = [standard(), standard().without_recheck()];
            let stored = serde_json::to_string(&Analysis::new(pipelines[own].clone(), "a"));
            let read: Analysis = serde_json::from_str(&stored.unwrap()).unwrap();
            assert!(read.pipeline == pipelines[own] && read.pipeline != pipelines[other]);
        }
    }
}
