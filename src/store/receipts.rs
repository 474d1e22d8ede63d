//! Which shards have started and finished.
//!
//! `work/shards/STAGE/NAME/COUNT/` gets an empty file `INDEX` as a shard starts, and `INDEX.END`
//! once it has done all its games with numbers below END.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::fs::File;
use std::path::PathBuf;

use serde::Serialize;
use strum::IntoEnumIterator;

use super::error::{At, Result};
use super::{Dataset, Shard, Share, Stage, file};

/// More ranges than this are cut short in a message.
const RANGES_SHOWN: usize = 50;

/// The receipts of one shard's work under one analysis or run.
#[derive(Debug, Clone)]
pub struct Receipts {
    folder: PathBuf,
    pub share: Share,
    /// Games that are imported after the start are not vouched for.
    end: i64,
}

impl Receipts {
    pub fn start(&self) -> Result<()> {
        self.leave(self.share.shard.index.to_string())
    }

    pub fn finish(&self) -> Result<()> {
        self.leave(format!("{}.{}", self.share.shard.index, self.end))
    }

    /// The indices of all the shards that have started.
    pub fn started(&self) -> Result<BTreeSet<u32>> {
        Ok(file::names_in(&self.folder)?.iter().filter_map(|name| name.parse().ok()).collect())
    }

    fn leave(&self, name: String) -> Result<()> {
        let path = self.folder.join(name);
        file::create_dir(&self.folder)?;
        File::create(&path).at(&path)?;
        file::sync_dir(&self.folder)
    }
}

/// The shards of one division of the work that have games and have not finished them.
#[derive(Debug, Clone, Serialize)]
pub struct MissingShards {
    pub stage: Stage,
    /// The analysis or the run.
    pub name: String,
    pub of: u32,
    pub missing: Vec<u32>,
}

impl Dataset {
    /// `None` unless this is a shard's view of the dataset.
    pub fn receipts(&self, name: &str) -> Result<Option<Receipts>> {
        let Some(share) = self.share else { return Ok(None) };
        let folder = self.receipts_folder(share.stage, name).join(share.shard.count.to_string());
        Ok(Some(Receipts { folder, share, end: self.end_of_numbers()? }))
    }

    /// Work that was divided in several ways lacks nothing once one of them is complete.
    pub fn missing_shards(&self) -> Result<Vec<MissingShards>> {
        let mut found = Vec::new();
        for stage in Stage::iter() {
            for name in file::names_in(&self.work_folder("shards").join(stage.to_string()))? {
                let counts = file::names_in(&self.receipts_folder(stage, &name))?;
                let counts =
                    counts.iter().filter_map(|count| format!("1/{count}").parse::<Shard>().ok());
                let plans = counts.map(|Shard { count, .. }| self.missing_of(stage, &name, count));
                let plans = plans.collect::<Result<Vec<_>>>()?;
                if plans.iter().all(|plan| !plan.missing.is_empty()) {
                    found.extend(plans);
                }
            }
        }
        Ok(found)
    }

    /// For work that is gone, or that was finished without shards.
    pub fn forget_shards(&self, stage: Stage, name: &str) -> Result<()> {
        file::remove(&self.receipts_folder(stage, name))
    }

    fn missing_of(&self, stage: Stage, name: &str, count: u32) -> Result<MissingShards> {
        let mut ends = BTreeMap::<u32, i64>::new();
        for receipt in file::names_in(&self.receipts_folder(stage, name).join(count.to_string()))? {
            let numbers =
                receipt.split_once('.').map(|(index, end)| (index.parse(), end.parse::<i64>()));
            if let Some((Ok(index), Ok(end))) = numbers {
                ends.entry(index).and_modify(|own| *own = end.max(*own)).or_insert(end);
            }
        }
        let end = self.end_of_numbers()?;
        let is_missing = |&index: &u32| {
            let done = ends.get(&index).copied().unwrap_or_default();
            Share { stage, shard: Shard { index, count } }.has_any(done..end)
        };
        let missing = (1..=count).filter(is_missing).collect();
        Ok(MissingShards { stage, name: name.to_owned(), of: count, missing })
    }

    fn receipts_folder(&self, stage: Stage, name: &str) -> PathBuf {
        self.work_folder("shards").join(stage.to_string()).join(name)
    }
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
