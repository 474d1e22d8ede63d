//! Which shards are missing: those that would find work if they were run now.

use std::collections::BTreeSet;

use anyhow::Result;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::json;

use super::analyze::backlog::{Backlog, analyses_by};
use super::classify::{absent_from, eligible};
use crate::analysis::Pipeline;
use crate::filter::GameFilter;
use crate::store::{Batch, Dataset, Division, GamesTable, MissingShards, Runs, ShardPlans, Stage};

pub(super) fn of_analysis(pipeline: &Pipeline, choice: &GameFilter, shards: u32) -> Division {
    let (name, work) = (pipeline.name.clone(), json!((pipeline, choice)));
    Division { stage: Stage::Analyze, name, work, shards }
}

pub fn missing_shards(dataset: &Dataset) -> Result<Vec<MissingShards>> {
    let mut found = Vec::new();
    for division in ShardPlans(dataset).all()? {
        let missing = Vec::from_iter(with_work(dataset, &division)?);
        let Division { stage, name, shards, .. } = division;
        found.extend((!missing.is_empty()).then_some(MissingShards {
            stage,
            name,
            of: shards,
            missing,
        }));
    }
    Ok(found)
}

/// Games that come later are then no longer owed to those shards.
pub fn forget_finished(dataset: &Dataset) -> Result<()> {
    for division in ShardPlans(dataset).all()? {
        if with_work(dataset, &division)?.is_empty() {
            ShardPlans(dataset).forget(&division)?;
        }
    }
    Ok(())
}

fn with_work(dataset: &Dataset, division: &Division) -> Result<BTreeSet<u32>> {
    if division.stage == Stage::Analyze {
        let (pipeline, choice) = <(Pipeline, GameFilter)>::deserialize(&division.work)?;
        let backlog = Backlog::new(dataset, &pipeline, analyses_by(dataset, &pipeline)?, &choice)?;
        return in_any_batch(dataset, |batch| {
            Ok(backlog
                .waiting(batch)?
                .iter()
                .map(|game| division.owner(game.game_number))
                .collect())
        });
    }
    let run = division.name.parse().ok().map(|name| Runs(dataset).open(&name)).transpose()?;
    let Some(run) = run.flatten() else { return Ok(BTreeSet::new()) };
    // A run whose analysis has been removed has nothing left to be made from.
    let Ok(analyses) = eligible(dataset, &run.settings.basis) else { return Ok(BTreeSet::new()) };
    in_any_batch(dataset, |batch| {
        let inputs = Runs(dataset).inputs_hash(batch, &analyses)?;
        match run.inputs(batch).and_then(|note| absent_from(&note, &inputs, division.shards)) {
            Some(absent) => Ok(absent),
            None => Ok(GamesTable(dataset)
                .keys(batch)?
                .iter()
                .map(|key| division.owner(key.game_number))
                .collect()),
        }
    })
}

fn in_any_batch(
    dataset: &Dataset,
    shards_in: impl Fn(Batch) -> Result<BTreeSet<u32>> + Sync + Send,
) -> Result<BTreeSet<u32>> {
    dataset.batches()?.into_par_iter().map(shards_in).try_reduce(BTreeSet::new, |mut all, more| {
        all.extend(more);
        Ok(all)
    })
}
