//! The work that has been divided among shards. How far it has got is read from the tables.

use std::collections::BTreeSet;
use std::fmt;
use std::fs::File;
use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use xxhash_rust::xxh3::xxh3_64;

use crate::store::disk::file;
use crate::store::error::{At, Result};
use crate::store::{Batch, Dataset, RunName, Shard, ShardedStage, Share};

/// More ranges than this are cut short in a message.
const RANGES_SHOWN: usize = 50;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ShardPlan {
    pub stage: ShardedStage,
    /// The name of the pipeline for `analyze`, and of the run for `classify`.
    pub name: String,
    /// What the stage needs to know which games are meant.
    pub work: Json,
    pub shards: u32,
}

impl ShardPlan {
    /// The index of the shard that has this game.
    pub fn owner(&self, number: i64) -> u32 {
        self.first_share().owner(number)
    }

    /// The shards that have any of these games.
    pub fn owners(&self, numbers: Range<i64>) -> impl Iterator<Item = u32> + use<> {
        self.first_share().owners(numbers)
    }

    /// The shards that can have a game in the batch.
    pub fn owners_in(&self, batch: Batch) -> impl Iterator<Item = u32> + use<> {
        self.owners(batch.numbers())
    }

    fn first_share(&self) -> Share {
        Share { stage: self.stage, shard: Shard { index: 1, count: self.shards } }
    }
}

/// The shard plans of a dataset.
pub struct ShardPlans<'a>(pub &'a Dataset);

impl ShardPlans<'_> {
    /// Replaces any other plan for the same work.
    pub fn record(&self, plan: &ShardPlan) -> Result<()> {
        let path = self.file(plan);
        if file::read_json(&path).ok().flatten().as_ref() == Some(plan) {
            return Ok(());
        }
        self.0.root.write_json(&path, plan)
    }

    pub fn all(&self) -> Result<Vec<ShardPlan>> {
        let mut shard_plans = Vec::new();
        for name in file::names_in(&self.0.root.work("shards"))? {
            shard_plans.extend(file::read_json_folder(&self.0.root.work("shards").join(name))?);
        }
        Ok(shard_plans)
    }

    pub fn forget(&self, plan: &ShardPlan) -> Result<()> {
        if plan.stage == ShardedStage::Classify {
            return self.forget_all_of(plan.stage, &plan.name);
        }
        file::remove(&self.file(plan))
    }

    pub(in crate::store) fn forget_all_of(&self, stage: ShardedStage, name: &str) -> Result<()> {
        file::remove(&self.folder(stage, name))
    }

    pub fn forget_all(&self) -> Result<()> {
        file::remove(&self.0.root.work("shards"))
    }

    /// Tells the others that a shard of `classify` has started.
    pub fn announce(&self, run: &RunName, shard: Shard) -> Result<()> {
        let folder = self.started_folder(run, shard.count);
        let path = folder.join(shard.index.to_string());
        self.0.root.create_dir(&folder)?;
        File::create(&path).at(&path).map(drop)
    }

    pub fn started_shards(&self, run: &RunName, count: u32) -> Result<BTreeSet<u32>> {
        let names = file::names_in(&self.started_folder(run, count))?;
        Ok(names.iter().filter_map(|name| name.parse().ok()).collect())
    }

    fn started_folder(&self, run: &RunName, count: u32) -> PathBuf {
        self.folder(ShardedStage::Classify, &run.0).join(count.to_string())
    }

    fn file(&self, ShardPlan { stage, name, work, .. }: &ShardPlan) -> PathBuf {
        let hash = xxh3_64(work.to_string().as_bytes());
        self.folder(*stage, name).join(format!("{hash:016x}.json"))
    }

    fn folder(&self, stage: ShardedStage, name: &str) -> PathBuf {
        self.0.root.work("shards").join(format!("{stage}-{name}"))
    }
}

/// The shards of a plan that still have work.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct MissingShards {
    pub stage: ShardedStage,
    pub name: String,
    pub of: u32,
    pub missing: Vec<u32>,
}

/// The shards are listed as `sbatch --array` takes them.
impl fmt::Display for MissingShards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let MissingShards { stage, name, of, missing } = self;
        let range = |run: &[u32]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        let ranges: Vec<String> = missing.chunk_by(|a, b| a + 1 == *b).map(range).collect();
        let shown = ranges[..ranges.len().min(RANGES_SHOWN)].join(",");
        write!(f, "Shards missing from {stage} ({name}), {} of {of}: {shown}", missing.len())?;
        f.write_str(if ranges.len() > RANGES_SHOWN { " and more, which --json lists" } else { "" })
    }
}
