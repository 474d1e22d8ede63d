//! What the handlers share.

use std::path::PathBuf;
use std::sync::Arc;

use axum::extract::State;

use super::guesses::Guesser;
use super::members::MemberJobs;
use super::tables::ReviewTables;
use crate::judge::Rules;
use crate::report::{Index, IndexMemory, IndexParts};
use crate::store::{Dataset, Run, RunName, Runs, StoreError};

/// How a handler receives the `App`.
pub(super) type AppState = State<Arc<App>>;

/// The dataset is opened for each request, so pages follow its changes.
pub(super) struct App {
    pub dataset: PathBuf,
    pub run: RunName,
    /// The review tables, or the reason that reviews are not offered.
    pub tables: Result<ReviewTables, &'static str>,
    /// `None` where there is no engine.
    pub guesser: Option<Guesser>,
    /// `None` where the server takes no new members.
    pub members: Option<MemberJobs>,
    pub index_memory: Arc<IndexMemory>,
}

impl App {
    pub fn new(dataset: PathBuf, run: RunName, tables: Result<ReviewTables, &'static str>) -> App {
        App { dataset, run, tables, guesser: None, members: None, index_memory: Arc::default() }
    }

    pub fn index(&self, dataset: &Dataset, run: &Run) -> anyhow::Result<Index> {
        Index::open_with(dataset, run, IndexParts::All, &self.index_memory)
    }

    /// A review is judged as the dataset's games are, or by the defaults if there is no run yet.
    pub fn rules(&self) -> Result<Rules, StoreError> {
        let run = match Dataset::open(&self.dataset) {
            Err(StoreError::NoDataset(_)) => None,
            opened => Runs(&opened?).open_if_listed(&self.run)?,
        };
        Ok(run.map(|run| run.settings.rules).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::store::{Basis, RunSettings, open_or_create};

    #[test]
    fn a_review_has_the_runs_rules_or_none() {
        let folder = tempfile::tempdir().unwrap();
        let app = App::new(folder.path().into(), RunName::default(), Err(""));
        assert_eq!(app.rules().unwrap(), Rules::default());

        let rules = Rules::default().with(&["enough_points=5".parse().unwrap()]).unwrap();
        let settings = RunSettings {
            rules: rules.clone(),
            basis: Basis::Mixed,
            classifier: 1,
            preference: None,
            promotions: Vec::new(),
        };
        Runs(&open_or_create(folder.path()).unwrap()).join(&app.run, settings).unwrap();
        assert_eq!(app.rules().unwrap(), rules);

        let manifest = folder.path().join("runs/default/run.json");
        fs::write(&manifest, "{").unwrap();
        assert!(app.rules().unwrap_err().to_string().contains("run.json is damaged"));
        fs::remove_file(&manifest).unwrap();
        assert!(app.rules().unwrap_err().to_string().contains("run.json is missing"));
    }
}
