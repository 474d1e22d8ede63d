//! Which shards are missing: those that would find work if they were run now.

use std::collections::BTreeSet;
use std::sync::{PoisonError, RwLock};

use anyhow::Result;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::json;

use super::analyze::backlog::{Backlog, CountedBatch, analyses_by};
use super::classify::{absent_from, eligible};
use crate::analysis::Pipeline;
use crate::filter::GameFilter;
use crate::store::{
    Analyses, AnalysisRecord, Batch, Dataset, GamesTable, MissingShards, Runs, ShardPlan,
    ShardPlans, ShardedStage,
};

pub(super) fn of_analysis(pipeline: &Pipeline, choice: &GameFilter, shards: u32) -> ShardPlan {
    let (name, work) = (pipeline.name.clone(), json!((pipeline, choice)));
    ShardPlan { stage: ShardedStage::Analyze, name, work, shards }
}

pub fn missing_shards(dataset: &Dataset) -> Result<Vec<MissingShards>> {
    let mut found = Vec::new();
    for plan in ShardPlans(dataset).all()? {
        let missing = Vec::from_iter(with_work(dataset, &plan)?);
        let ShardPlan { stage, name, shards, .. } = plan;
        let own = MissingShards { stage, name, of: shards, missing };
        // Work that was begun by an earlier koga and resumed by this one has a plan from each.
        if !own.missing.is_empty() && !found.contains(&own) {
            found.push(own);
        }
    }
    Ok(found)
}

/// Deletes the plans whose shards are all done, so that a later import does not make them look missing.
pub fn forget_finished(dataset: &Dataset) -> Result<()> {
    for plan in ShardPlans(dataset).all()? {
        if with_work(dataset, &plan)?.is_empty() {
            ShardPlans(dataset).forget(&plan)?;
        }
    }
    Ok(())
}

fn with_work(dataset: &Dataset, plan: &ShardPlan) -> Result<BTreeSet<u32>> {
    if plan.stage == ShardedStage::Analyze {
        let (mut settings, choice) = <(Json, GameFilter)>::deserialize(&plan.work)?;
        Pipeline::convert_stored(&mut settings);
        let pipeline = Pipeline::deserialize(settings)?;
        let done_by = analyses_that_finish(dataset, &pipeline)?;
        let backlog = Backlog::new(dataset, &pipeline, done_by, &choice)?;
        return in_any_batch(dataset, plan, |batch| {
            if let Some(waiting) =
                backlog.count_by_footers(batch)?.and_then(CountedBatch::waiting_games)
            {
                return Ok(waiting.numbers().flat_map(|numbers| plan.owners(numbers)).collect());
            }
            Ok(backlog.waiting(batch)?.iter().map(|game| plan.owner(game.game_number)).collect())
        });
    }
    let run = plan.name.parse().ok().map(|name| Runs(dataset).open(&name)).transpose()?;
    let Some(run) = run.flatten() else { return Ok(BTreeSet::new()) };
    // A run whose analysis has been removed has nothing left to be made from.
    let Ok(analyses) = eligible(dataset, &run.settings) else { return Ok(BTreeSet::new()) };
    in_any_batch(dataset, plan, |batch| {
        let inputs = Runs(dataset).inputs_hash(batch, &analyses)?;
        match run.inputs(batch)?.and_then(|note| absent_from(&note, &inputs, plan.shards)) {
            Some(absent) => Ok(absent),
            None => Ok(GamesTable(dataset)
                .keys(batch)?
                .iter()
                .map(|key| plan.owner(key.game_number))
                .collect()),
        }
    })
}

/// The analyses of a plan's pipeline, and those that a later koga makes in their place. An earlier
/// koga's shard that is run again searches by today's revision of the pipeline.
fn analyses_that_finish(dataset: &Dataset, planned: &Pipeline) -> Result<Vec<String>> {
    let (mut names, records) = (analyses_by(dataset, planned)?, Analyses(dataset).all()?);
    let own = records.iter().filter(|record| names.contains(&record.name));
    let method = own.map(|record| record.method).max();
    let is_successor = |record: &AnalysisRecord| {
        Some(record.method) > method
            && Pipeline::deserialize(&record.settings).is_ok_and(|later| later.is_met_by(planned))
    };
    names.extend(records.into_iter().filter(is_successor).map(|record| record.name));
    Ok(names)
}

/// A batch is not opened if all its shards are already known to be missing.
fn in_any_batch(
    dataset: &Dataset,
    plan: &ShardPlan,
    shards_in: impl Fn(Batch) -> Result<BTreeSet<u32>> + Sync + Send,
) -> Result<BTreeSet<u32>> {
    let missing = RwLock::new(BTreeSet::new());
    dataset.batches()?.into_par_iter().try_for_each(|batch| {
        let known = missing.read().unwrap_or_else(PoisonError::into_inner);
        let is_known = plan.owners_in(batch).all(|shard| known.contains(&shard));
        drop(known);
        if !is_known {
            let more = shards_in(batch)?;
            missing.write().unwrap_or_else(PoisonError::into_inner).extend(more);
        }
        anyhow::Ok(())
    })?;
    Ok(missing.into_inner().unwrap_or_else(PoisonError::into_inner))
}
