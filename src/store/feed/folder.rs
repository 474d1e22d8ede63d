//! Where a run's feed keeps its notes.

use std::path::{Path, PathBuf};

use super::history::History;
use super::state::{State, StateId};
use crate::store::disk::file;
use crate::store::disk::footer::Footer;
use crate::store::disk::reader::LoadedFile;
use crate::store::error::{At, Result, damaged, unless_damaged};
use crate::store::{Batch, Dataset, GameIds, GamesTable, Locks, RunName, game_of_card};

/// The feed of one run. Its notes are in `work/feed/RUN`, so they outlast a rebuilding of the run.
#[derive(Debug, Clone)]
pub struct Feed {
    pub(super) dataset: Dataset,
    run: RunName,
}

impl Feed {
    pub fn of(dataset: &Dataset, run: &RunName) -> Feed {
        Feed { dataset: dataset.clone(), run: run.clone() }
    }

    /// Deletes the notes, after which every consumer is told to start again.
    pub(in crate::store) fn discard(&self) -> Result<()> {
        self.dataset.root.discard_folder(&self.folder())
    }

    /// Each file of the notes, with the outcome of reading it.
    pub(in crate::store) fn check_notes(&self) -> Result<Vec<(PathBuf, Result<()>)>> {
        let check_state = |path: &Path| match file::read_json::<State>(path)? {
            Some(state) if self.state_file(state.id()) != path => {
                Err(damaged(path, "it does not fit its name"))
            }
            _ => Ok(()),
        };
        let states = file::files_under(&self.folder().join("states"))?.into_iter();
        let states = states.filter(|path| path.extension().is_some_and(|end| end == "json"));
        let histories = file::names_in(&self.folder().join("batches"))?;
        let histories = histories.iter().filter_map(|name| Batch::of_name(name));
        let histories = histories.map(|batch| self.history_file(batch));
        Ok(states
            .map(|path| (path.clone(), check_state(&path)))
            .chain(histories.map(|path| (path.clone(), LoadedFile::checked(&path).map(drop))))
            .collect())
    }

    /// The lock that all commands share while they change the run's cards.
    pub(super) fn lock(&self) -> String {
        format!("cards-{}", self.run)
    }

    pub(super) fn is_being_changed(&self) -> bool {
        Locks(&self.dataset).is_held(&self.lock())
    }

    /// The batches that have a file in one of the run's tables. A shard sees only its own.
    pub(super) fn batches(&self, table: &str) -> Result<Vec<Batch>> {
        self.dataset.batches_in(&self.table(table))
    }

    pub(super) fn cards_file(&self, batch: Batch) -> PathBuf {
        batch.file_in(&self.table("cards"))
    }

    pub(super) fn revision(&self, batch: Batch) -> Result<Option<String>> {
        Ok(Footer::read(&self.cards_file(batch))?.map(|footer| footer.revision))
    }

    /// It is Parquet, but has no extension, so that no glob for the tables finds it.
    pub(super) fn history_file(&self, batch: Batch) -> PathBuf {
        self.folder().join("batches").join(batch.to_string())
    }

    pub(super) fn history(&self, batch: Batch) -> Result<History> {
        History::read(self.history_file(batch), &self.key_file())
    }

    /// Hides the ids of the cards of the games that the batch has lost, or is `losing`.
    pub(in crate::store) fn seal_removed_games(
        &self,
        batch: Batch,
        losing: &GameIds,
    ) -> Result<()> {
        let keys = GamesTable(&self.dataset).keys(batch)?.into_iter();
        let staying: GameIds =
            keys.map(|key| key.game_id).filter(|id| !losing.contains(id)).collect();
        let is_removed = |card: &str| !staying.contains(&game_of_card(card));
        self.history(batch)?.seal(&self.dataset.root, &self.key_file(), is_removed)
    }

    fn key_file(&self) -> PathBuf {
        self.dataset.root.work("feed-key")
    }

    /// `None` unless the state was noted, and the note is intact.
    pub(super) fn noted_state(&self, id: StateId) -> Result<Option<State>> {
        if id == StateId::default() {
            return Ok(Some(State::default()));
        }
        let state = unless_damaged(file::read_json::<State>(&self.state_file(id)))?.flatten();
        Ok(state.filter(|state| state.id() == id))
    }

    pub(super) fn note_state(&self, state: &State) -> Result<()> {
        if self.noted_state(state.id())?.is_some() {
            return Ok(());
        }
        let path = self.state_file(state.id());
        let text = serde_json::to_vec(state).map_err(std::io::Error::other).at(&path)?;
        self.dataset.root.write(&path, &text)
    }

    fn state_file(&self, id: StateId) -> PathBuf {
        self.folder().join("states").join(format!("{id}.json"))
    }

    fn table(&self, name: &str) -> PathBuf {
        self.run.folder_in(&self.dataset.root).join(name)
    }

    fn folder(&self) -> PathBuf {
        self.dataset.root.work("feed").join(&self.run.0)
    }
}
