//! What the handlers share.

use std::path::PathBuf;

use super::tables::Tables;
use crate::judge::Rules;
use crate::store::{Dataset, RunName, Runs};

/// The dataset is opened for each request, so pages follow its changes.
pub(super) struct App {
    pub dataset: PathBuf,
    pub run: RunName,
    /// Or why no game can be reviewed.
    pub tables: Result<Tables, &'static str>,
}

impl App {
    /// A review is judged as the dataset's games are.
    pub fn rules(&self) -> Rules {
        let run = Dataset::open(&self.dataset).and_then(|dataset| Runs(&dataset).open(&self.run));
        run.ok().flatten().map(|run| run.settings.rules).unwrap_or_default()
    }
}
