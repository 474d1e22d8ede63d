//! Taking games, a player or an analysis out of a dataset.
//!
//! What rests on a thing goes before the thing itself. So a removal that is killed leaves a whole
//! dataset, in which the same command still finds its object and finishes.

use std::collections::{BTreeMap, HashSet};

use compact_str::CompactString;
use serde_json::json;

use crate::chess::NameSet;
use crate::store::disk::file;
use crate::store::error::Result;
use crate::store::{Batch, Dataset, Exclusive, GameHeader, Run, RunName, Stage, catalog};

/// Some games of a dataset, by batch.
#[derive(Debug, Default)]
pub struct Selection(BTreeMap<Batch, HashSet<CompactString>>);

impl Selection {
    pub fn count(&self) -> u64 {
        self.0.values().map(|ids| ids.len() as u64).sum()
    }

    pub fn contains(&self, id: &str) -> bool {
        self.0.values().any(|ids| ids.contains(id))
    }
}

impl Dataset {
    pub fn select(&self, is_wanted: impl Fn(&GameHeader) -> bool) -> Result<Selection> {
        let mut selection = Selection::default();
        for batch in self.batches()? {
            for game in self.game_headers(batch)? {
                let game = game?;
                if is_wanted(&game) {
                    selection.0.entry(batch).or_default().insert(game.game_id);
                }
            }
        }
        Ok(selection)
    }

    pub fn runs_resting_on(&self, analysis: &str) -> Result<Vec<Run>> {
        let mut resting = Vec::new();
        for run in self.runs()? {
            for batch in run.batches()? {
                if !run.games_resting_on(analysis, batch)?.is_empty() {
                    resting.push(run);
                    break;
                }
            }
        }
        Ok(resting)
    }

    fn runs(&self) -> Result<Vec<Run>> {
        self.run_names()?.iter().filter_map(|name| self.run(name).transpose()).collect()
    }
}

impl Exclusive {
    pub fn remove_games(&self, games: &Selection) -> Result<()> {
        let dataset = &self.dataset;
        self.settle()?;
        let tables = catalog::folders(&dataset.root)?;
        for failure in dataset.failures()?.iter().filter(|f| games.contains(&f.game_id)) {
            dataset.forget_failure(failure)?;
        }
        for (&batch, ids) in &games.0 {
            for (table, folder) in tables.iter().rev() {
                table.drop_games(&dataset.root, folder, batch, ids)?;
            }
        }
        Ok(())
    }

    /// Removes `games`, which are the player's, and all else that is kept under these names.
    pub fn remove_player(&self, names: &NameSet, games: &Selection) -> Result<()> {
        self.dataset.forget_cursors(names)?;
        self.dataset.drop_rejects(names)?;
        for division in self.dataset.divisions()? {
            if names.keys().any(|name| division.work.to_string().contains(&json!(name).to_string()))
            {
                self.dataset.forget_division(&division)?;
            }
        }
        self.remove_games(games)?;
        self.dataset.change_aliases(|aliases| aliases.forget(names)).map(drop)
    }

    /// The runs lose the games that rest on it.
    pub fn remove_analysis(&self, name: &str) -> Result<()> {
        let dataset = &self.dataset;

        for run in self.settle()? {
            for batch in run.batches()? {
                let ids = run.games_resting_on(name, batch)?;
                if !ids.is_empty() {
                    run.drop_games(batch, &ids)?;
                }
            }
        }
        for failure in dataset.failures()?.iter().filter(|failure| failure.analysis == name) {
            dataset.forget_failure(failure)?;
        }
        let pipeline = name.rsplit_once('-').map_or(name, |(pipeline, _)| pipeline);
        dataset.forget_divisions_of(Stage::Analyze, pipeline)?;
        dataset.discard_folder(&dataset.evals_folder().join(name))?;
        file::remove(&dataset.analysis_file(name))
    }

    pub fn remove_run(&self, name: &RunName) -> Result<()> {
        self.dataset.forget_divisions_of(Stage::Classify, &name.0)?;
        self.dataset.discard_folder(&self.dataset.root.work("staged").join(&name.0))?;
        self.dataset.discard_folder(&name.folder_in(&self.dataset.root))
    }

    /// Leaves no copy of a row outside the tables, where it could come back from. Returns the runs.
    fn settle(&self) -> Result<Vec<Run>> {
        self.clear_scratch()?;
        self.dataset.fold_logs()?;
        self.dataset.discard_folder(&self.dataset.root.work("staged"))?;
        self.dataset.runs()
    }
}
