//! The flags that choose an engine and its settings, on every command that searches.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::analysis::{Pipeline, Repeated};
use crate::engine::{self, EngineError, EngineOption, EngineSpec, Tablebases};

#[derive(Debug, Clone, Default, clap::Args)]
#[group(id = "engine_program")]
pub struct EngineProgram {
    /// The UCI engine [default: KOGA_ENGINE, else the one that koga installed, else stockfish]
    #[arg(long, value_name = "PATH")]
    pub engine: Option<PathBuf>,
}

impl EngineProgram {
    /// Finds the engine that is to search with these settings.
    pub fn spec(&self, search: &SearchSettings) -> Result<EngineSpec, EngineError> {
        Ok(EngineSpec {
            settings: search.pipeline.engine.clone(),
            tablebases: search.tablebases.clone(),
            ..EngineSpec::new(engine::locate(self.engine.as_deref())?)
        })
    }
}

#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[group(id = "engine_settings")]
pub struct EngineFlags {
    /// Set a UCI option of the engine, such as 'Use NNUE=false'; repeat the flag for more
    #[arg(long, value_name = "NAME=VALUE")]
    pub engine_option: Vec<EngineOption>,
    /// A folder of Syzygy endgame tablebases
    #[arg(long, value_name = "DIR")]
    pub syzygy: Option<PathBuf>,
}

/// A pipeline with the engine flags applied, and the tablebases that it names.
pub struct SearchSettings {
    pub pipeline: Pipeline,
    pub repeats: Option<Repeated>,
    tablebases: Option<Arc<Tablebases>>,
}

impl EngineFlags {
    pub fn apply_to(&self, pipeline: Pipeline) -> Result<SearchSettings> {
        let mut options = self.engine_option.iter().cloned();
        let mut pipeline = options.try_fold(pipeline, Pipeline::with_option)?;
        let tablebases = self.syzygy.as_deref().map(Tablebases::open).transpose()?.map(Arc::new);
        pipeline.engine.tablebases = tablebases.as_ref().map(|tables| tables.description.clone());
        Ok(SearchSettings { pipeline, repeats: None, tablebases })
    }
}
