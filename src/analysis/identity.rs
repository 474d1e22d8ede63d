//! An analysis: everything that a game's evals depend on, under one name.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Pipeline, Repeated};

/// Raise this whenever the same game, pipeline and engine would give other evals than before.
const METHOD: u32 = 7;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    /// The pipeline's name and a hash of the other fields, such as `standard-1a2b3c4d`. It is
    /// safe as the name of a folder.
    pub name: String,
    pub pipeline: Pipeline,
    /// The engine's `id name`.
    pub engine: String,
    /// A hash of how the engine searches. `None` if it does not repeat its own searches.
    pub signature: Option<String>,
    /// The version of our search method.
    pub method: u32,
}

impl Analysis {
    pub fn new(pipeline: Pipeline, engine: &str, signature: Option<&str>) -> Analysis {
        let (engine, signature) = (engine.to_owned(), signature.map(str::to_owned));
        let settings = Pipeline { engine: pipeline.engine.normalized(), ..pipeline.clone() };
        let described = serde_json::to_vec(&(settings, &engine, &signature, METHOD))
            .expect("text and numbers can always be written as JSON");
        let name = format!("{}-{:08x}", pipeline.name, xxh3_64(&described) >> 32);
        Analysis { name, pipeline, engine, signature, method: METHOD }
    }

    /// Says why this will not have the evals of the analysis that it is to repeat, if it will not.
    pub fn difference_from(&self, wanted: &Repeated) -> Option<String> {
        let why = if self.name == wanted.name {
            return None;
        } else if self.engine != wanted.engine {
            format!("it was searched by {}, and this is {}", wanted.engine, self.engine)
        } else if self.method != wanted.method {
            "the koga that made it searched in another way".to_owned()
        } else if self.pipeline.engine.tablebases != wanted.tablebases {
            format!("its tablebases were {}", wanted.tablebases.as_deref().unwrap_or("none"))
        } else {
            "the flags or the engine's build make another search".to_owned()
        };
        Some(format!("This makes {} and does not repeat {}: {why}.", self.name, wanted.name))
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
        assert_eq!(Analysis::new(standard(), "Stockfish 15.1", None).name, "standard-529feb6c");
    }

    #[test]
    fn the_name_follows_the_settings_and_the_engine() {
        let name = |pipeline, engine| Analysis::new(pipeline, engine, None).name;
        let usual = name(standard(), "a");
        assert_eq!(usual, name(standard().with_nodes(100_000).unwrap(), "a"));
        assert_ne!(usual, name(standard().with_nodes(99_999).unwrap(), "a"));
        assert_ne!(usual, name(standard().without_recheck(), "a"));
        assert_ne!(usual, name(standard(), "b"));
        assert_ne!(usual, Analysis::new(standard(), "a", Some("1f")).name);
        let with =
            |option: &str| name(standard().with_option(option.parse().unwrap()).unwrap(), "a");
        assert_ne!(usual, with("Contempt=1"));
        assert_eq!(with("contempt=1"), with("Contempt=1"));
    }

    #[test]
    fn a_stored_analysis_knows_its_search() {
        for (own, other) in [(0, 1), (1, 0)] {
            let pipelines = [standard(), standard().without_recheck()];
            let stored = serde_json::to_string(&Analysis::new(pipelines[own].clone(), "a", None));
            let read: Analysis = serde_json::from_str(&stored.unwrap()).unwrap();
            assert!(read.pipeline == pipelines[own] && read.pipeline != pipelines[other]);
        }
    }
}
