//! Converts the pipeline settings that formats 1 and 2 stored, so that their games stay done.
//!
//! The migration rewrites the files that hold them. Until then they are converted as they are read.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

use super::disk::file;
use super::error::{Result, unless_damaged};
use super::{Dataset, NightBacklog, ShardPlans};
use crate::analysis::Pipeline;

/// For serde's `deserialize_with`.
pub(super) fn converted<'de, D: Deserializer<'de>>(
    stored: D,
) -> std::result::Result<Json, D::Error> {
    let mut settings = Json::deserialize(stored)?;
    Pipeline::convert_stored(&mut settings);
    Ok(settings)
}

/// Rewrites the records of analyses, of `analyze` runs and of the nights, and the shards' plans.
pub(super) fn rewrite(dataset: &Dataset) -> Result<()> {
    let root = &dataset.root;
    let in_place = [
        (json_files(&dataset.analyses_folder())?, "/settings"),
        (json_files(&root.work("history"))?, "/pipeline"),
        (vec![NightBacklog::file(dataset)], "/pipeline"),
    ];
    for (paths, place) in in_place {
        for path in paths {
            if let Some(record) = read_if_old(&path, place)? {
                root.write_json(&path, &record)?;
            }
        }
    }
    // A plan's file is named by its contents.
    for path in json_files(&root.work("shards"))? {
        let plan = read_if_old(&path, "/work/0")?;
        if let Some(plan) = plan.and_then(|plan| serde_json::from_value(plan).ok()) {
            ShardPlans(dataset).record(&plan)?;
            file::remove(&path)?;
        }
    }
    Ok(())
}

fn json_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = file::files_under(folder)?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    Ok(paths)
}

/// The converted file, if the settings at `place` are old. A damaged file is left for `verify`.
fn read_if_old(path: &Path, place: &str) -> Result<Option<Json>> {
    let Some(old) = unless_damaged(file::read_json::<Json>(path))?.flatten() else {
        return Ok(None);
    };
    let mut new = old.clone();
    if let Some(settings) = new.pointer_mut(place) {
        Pipeline::convert_stored(settings);
    }
    Ok((new != old).then_some(new))
}
