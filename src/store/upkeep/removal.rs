//! Taking games, a run or an analysis out of a dataset.
//!
//! Derived rows are deleted first: cards before evals, and evals before games. So a removal that is
//! killed leaves a consistent dataset, and running the same command again finishes it.

use std::collections::{BTreeMap, HashSet};

use crate::chess::GameId;
use crate::store::disk::file;
use crate::store::disk::table::Owner;
use crate::store::error::Result;
use crate::store::{
    Analyses, Batch, Dataset, Exclusive, Failures, Feed, GameHeader, GamesTable, IndexFiles,
    Ledger, Logs, Run, RunName, Runs, ShardPlans, ShardedStage, catalog,
};

/// Some games of a dataset, by batch.
#[derive(Debug, Default)]
pub struct Selection(BTreeMap<Batch, HashSet<GameId>>);

impl Selection {
    pub fn of(dataset: &Dataset, is_wanted: impl Fn(&GameHeader) -> bool) -> Result<Selection> {
        let mut selection = Selection::default();
        for batch in dataset.batches()? {
            for game in GamesTable(dataset).headers(batch)? {
                let game = game?;
                if is_wanted(&game) {
                    selection.insert(batch, game.game_id);
                }
            }
        }
        Ok(selection)
    }

    pub(super) fn insert(&mut self, batch: Batch, id: GameId) {
        self.0.entry(batch).or_default().insert(id);
    }

    pub(super) fn ids(&self) -> HashSet<GameId> {
        self.0.values().flatten().cloned().collect()
    }

    pub fn count(&self) -> u64 {
        self.0.values().map(|ids| ids.len() as u64).sum()
    }

    pub fn contains(&self, id: &GameId) -> bool {
        self.0.values().any(|ids| ids.contains(id))
    }
}

/// The runs that have rows made from an analysis.
pub fn runs_using(dataset: &Dataset, analysis: &str) -> Result<Vec<Run>> {
    let mut using = Vec::new();
    for run in Runs(dataset).all()? {
        for batch in run.batches()? {
            if !run.games_using(analysis, batch)?.is_empty() {
                using.push(run);
                break;
            }
        }
    }
    Ok(using)
}

impl Exclusive {
    pub fn remove_games(&self, games: &Selection) -> Result<()> {
        let dataset = &self.dataset;
        // Deleted rows can linger in an index's free space, so all of it goes.
        IndexFiles(dataset).discard_all()?;
        let runs = self.remove_copies_of_rows()?;
        let tables = catalog::folders(&dataset.root)?;
        for failure in Failures(dataset).all()?.iter().filter(|f| games.contains(&f.game_id)) {
            Failures(dataset).forget(failure)?;
        }
        let record = |run: &Run| Feed::of(dataset, &run.name).start_recording();
        let recordings = runs.iter().map(record).collect::<Result<Vec<_>>>()?;
        let drop_from = |owner: Owner| {
            let own = tables.iter().rev().filter(|(table, _)| table.owner == owner);
            let mut files = own.flat_map(|table| games.0.iter().map(move |batch| (table, batch)));
            files.try_for_each(|((table, folder), (&batch, ids))| {
                table.drop_games(&dataset.root, folder, batch, ids)
            })
        };
        drop_from(Owner::Run)?;
        recordings.into_iter().try_for_each(|recording| recording.finish().map(drop))?;
        for run in &runs {
            let feed = Feed::of(dataset, &run.name);
            games.0.iter().try_for_each(|(&batch, ids)| feed.seal_removed_games(batch, ids))?;
        }
        drop_from(Owner::Dataset)?;
        // A reader may have made an index again meanwhile.
        IndexFiles(dataset).discard_all()
    }

    /// The runs lose the games that use it.
    pub fn remove_analysis(&self, name: &str) -> Result<()> {
        let dataset = &self.dataset;

        for run in self.remove_copies_of_rows()? {
            let recording = Feed::of(dataset, &run.name).start_recording()?;
            for batch in run.batches()? {
                let ids = run.games_using(name, batch)?;
                if !ids.is_empty() {
                    run.drop_games(batch, &ids)?;
                }
            }
            recording.finish()?;
        }
        for failure in Failures(dataset).all()?.iter().filter(|failure| failure.analysis == name) {
            Failures(dataset).forget(failure)?;
        }
        let pipeline = name.rsplit_once('-').map_or(name, |(pipeline, _)| pipeline);
        ShardPlans(dataset).forget_all_of(ShardedStage::Analyze, pipeline)?;
        Ledger(dataset).discard_folder(&dataset.evals_folder().join(name))?;
        Ledger(dataset).discard_folder(&dataset.probes_folder().join(name))?;
        file::remove(&Analyses(dataset).file(name))
    }

    pub fn remove_run(&self, name: &RunName) -> Result<()> {
        ShardPlans(&self.dataset).forget_all_of(ShardedStage::Classify, &name.0)?;
        Feed::of(&self.dataset, name).discard()?;
        IndexFiles(&self.dataset).discard(name)?;
        Ledger(&self.dataset).discard_folder(&self.dataset.root.work("staged").join(&name.0))?;
        Ledger(&self.dataset).discard_folder(&name.folder_in(&self.dataset.root))
    }

    /// Leaves no copy of a row outside the tables, where it could come back from. Returns the runs.
    fn remove_copies_of_rows(&self) -> Result<Vec<Run>> {
        self.clear_scratch()?;
        Logs(&self.dataset).fold()?;
        Ledger(&self.dataset).discard_folder(&self.dataset.root.work("staged"))?;
        Runs(&self.dataset).all()
    }
}
