//! `koga verify`.

use anyhow::{Result, bail};
use serde_json::json;

use crate::cli::context::{Context, alone_with, hold_runs_still};
use crate::stages::shards::missing_shards;
use crate::stages::{Stop, note};
use crate::store::{Damage, Dataset, Locks, RunName, Verified, verify};
use crate::words::{count, number};

/// Read the whole dataset, and name what is missing or damaged
#[derive(Debug, clap::Args)]
#[command(after_help = "Exits with 1 if anything is wrong.\n\nExample:\n  koga verify")]
pub struct VerifyCommand {
    /// Move what is damaged to work/set-aside, so that the rest reads whole and can be filled in
    #[arg(long)]
    mend: bool,
}

impl VerifyCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let dataset = context.open_to_verify()?;
        let (mended, found) = if self.mend {
            mend(&dataset)?
        } else {
            (Vec::new(), verify_between_imports(&dataset)?)
        };
        let mut lines: Vec<String> = Vec::new();
        for damage in &mended {
            let next = damage.next_step().map(|step| format!(" Next: {step}.")).unwrap_or_default();
            lines.push(format!("Mended {}: {}.{next}", damage.file.display(), damage.problem));
        }
        for damage in &found.damage {
            lines.push(format!(
                "{}: {}.\n  Restore it from a backup, or: {}.",
                damage.file.display(),
                damage.problem,
                damage.remedy()
            ));
        }
        // Which shards have games is not known while a file of games is damaged.
        let shards = if found.damage.is_empty() { missing_shards(&dataset)? } else { Vec::new() };
        lines.extend(
            shards
                .iter()
                .map(|own| format!("{own}.\n  Unless they are running, run them again, or give them up with `koga remove shards`.")),
        );
        let problems = found.damage.len() + shards.len();
        if problems == 0 {
            lines.push(format!(
                "The dataset is whole: {} rows in {}.",
                number(found.rows),
                count(found.files, "file")
            ));
        }
        let entry = |damage: &Damage, remedy: Option<String>| json!({"file": damage.file.to_string_lossy(), "problem": damage.problem, "remedy": remedy});
        context.print(lines.join("\n"), || json!({
            "whole": problems == 0,
            "missing_shards": shards,
            "files": found.files,
            "rows": found.rows,
            "problems": found.damage.iter().map(|d| entry(d, Some(d.remedy()))).collect::<Vec<_>>(),
            "mended": mended.iter().map(|d| entry(d, d.next_step())).collect::<Vec<_>>(),
        }))?;
        if problems > 0 {
            bail!("the dataset has {}", count(problems as u64, "problem"));
        }
        Ok(())
    }
}

fn verify_between_imports(dataset: &Dataset) -> Result<Verified> {
    let _lock =
        Stop::default().wait_for("an import", || Ok(Locks(dataset).try_to_read("import")))?;
    let found = verify(dataset)?;
    // A `classify` under way can make a run look damaged for an instant.
    let mut runs: Vec<RunName> = found.damage.iter().filter_map(Damage::run).collect();
    runs.dedup();
    if runs.is_empty() {
        return Ok(found);
    }
    let _still = hold_runs_still(dataset, &runs)?;
    Ok(verify(dataset)?)
}

/// Returns what was mended, and how the dataset stands afterwards.
fn mend(dataset: &Dataset) -> Result<(Vec<Damage>, Verified)> {
    let mut alone = alone_with(dataset)?;
    let mut mended = alone.mend()?;
    if dataset.needs_migration() {
        note(&format!("The dataset is now in format {}.", alone.dataset.format()));
    }
    let after = verify(&alone.dataset)?;
    mended.retain(|damage| after.damage.iter().all(|left| left.file != damage.file));
    Ok((mended, after))
}
