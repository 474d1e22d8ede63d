//! What the handlers share.

use std::path::PathBuf;
use std::sync::Arc;

use axum::extract::State;

use super::tables::ReviewTables;
use crate::judge::Rules;
use crate::store::{Dataset, RunName, Runs};

/// How a handler receives the `App`.
pub(super) type AppState = State<Arc<App>>;

/// The dataset is opened for each request, so pages follow its changes.
pub(super) struct App {
    pub dataset: PathBuf,
    pub run: RunName,
    /// The review tables, or the reason that reviews are not offered.
    pub tables: Result<ReviewTables, &'static str>,
}

impl App {
    /// A review is judged as the dataset's games are.
    pub fn rules(&self) -> Rules {
        let run = Dataset::open(&self.dataset).and_then(|dataset| Runs(&dataset).open(&self.run));
        run.ok().flatten().map(|run| run.settings.rules).unwrap_or_default()
    }
}
