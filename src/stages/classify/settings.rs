//! The settings that a run is asked to have, and whether it may have them.

use anyhow::Result;
use thiserror::Error;

use super::evals_choice::preference_for;
use super::promote::forbidding;
use crate::judge::{CLASSIFIER_VERSION, Change, Rules, RulesError};
use crate::store::{Basis, Dataset, PromotionAction, RunName, RunSettings, Runs};

#[derive(Debug, Clone, Default)]
pub struct ClassifySettings {
    pub name: RunName,
    /// `None` keeps the run's rules, or takes the defaults for a new run.
    pub rules: Option<Rules>,
    /// The `--set` changes, which are applied on top of those rules.
    pub changes: Vec<Change>,
    /// `None` keeps the run's evals, or takes `Mixed` for a new run.
    pub basis: Option<Basis>,
    /// Whether the fields above may change what the run has.
    pub replace: bool,
}

#[derive(Debug, Error)]
pub enum Refusal {
    #[error(
        "the run `{run}` was made with other settings ({differences}); give --name for a new run \
         beside it, or, without --shard, --replace to change them in this run"
    )]
    OtherSettings { run: RunName, differences: String },
    #[error(
        "the run `{0}` was made with other settings or by another koga, and shards cannot make it \
         anew; give --name for a new run, or first `koga remove run {0}`"
    )]
    NotForShards(RunName),
    #[error(
        "`koga {command}` gave the default run its settings ({differences}), and only `promote` \
         changes them; leave out the rules and evals that differ, or classify them with --name \
         and promote that run"
    )]
    Promoted { command: String, differences: String },
    #[error("there is no run `{0}` in this dataset; `koga runs` lists them")]
    NoSuchRun(RunName),
    #[error("there is no promotion to undo; `koga history` lists those that were made")]
    NothingToUndo,
    #[error(
        "run `{0}` was made before another engine was promoted, and would bring the old one back; \
         `koga remove run {0}`, and make it again"
    )]
    OlderEngine(RunName),
    #[error(
        "run `{0}` has other rules and only some of the games, so `diff` cannot show all that it \
         would change; promote the analysis and the rules as two runs"
    )]
    SampleWithOtherRules(RunName),
    #[error("--set: {0}")]
    BadChange(RulesError),
    #[error("there is no analysis `{name}` in this dataset; it has: {known}")]
    NoSuchAnalysis { name: String, known: String },
}

/// What the run would be made with, or why it may not be.
pub fn resolve(dataset: &Dataset, settings: &ClassifySettings) -> Result<RunSettings> {
    let name = &settings.name;
    let saved = match Runs(dataset).open(name) {
        // This is how a damaged run is made anew.
        Err(_) if settings.replace && settings.rules.is_some() => None,
        opened => opened?.map(|run| run.settings),
    };
    let manifest = Runs(dataset).manifest(name)?;
    // A new run starts from the default run, so that it differs from that only as it is told to.
    let start = match &manifest {
        None if !name.is_default() => {
            Runs(dataset).open(&RunName::default())?.map(|run| run.settings)
        }
        _ => saved.clone(),
    };
    let rules = settings.rules.clone().or_else(|| Some(start.as_ref()?.rules.clone()));
    let rules = rules.unwrap_or_default().with(&settings.changes).map_err(Refusal::BadChange)?;
    let kept = manifest.as_ref().map(|own| &own.evals);
    let basis = settings.basis.as_ref().or(kept).or(start.as_ref().map(|own| &own.basis));
    let basis = basis.cloned().unwrap_or_default();

    let other_rules = saved.iter().flat_map(|saved| saved.rules.differences(&rules));
    let mut differences: Vec<String> =
        other_rules.map(|rule| format!("{} is {}, not {}", rule.key, rule.from, rule.to)).collect();
    let needs_replace = !differences.is_empty() || !name.is_default();
    let other_evals = kept.filter(|kept| **kept != basis);
    differences.extend(other_evals.map(|kept| format!("its evals are {kept}, not {basis}")));
    let differences = differences.join("; ");
    if let Some(entry) = saved.as_ref().and_then(|saved| forbidding(saved, &rules, &basis)) {
        let command = match entry.action {
            PromotionAction::Promote => format!("promote {}", entry.run),
            PromotionAction::Undo => "promote --undo".to_owned(),
        };
        return Err(Refusal::Promoted { command, differences }.into());
    }
    if !differences.is_empty() && needs_replace && !settings.replace {
        return Err(Refusal::OtherSettings { run: name.clone(), differences }.into());
    }
    let preference = Some(preference_for(dataset, name, &basis)?);
    let promotions = manifest.map(|own| own.promotions).unwrap_or_default();
    Ok(RunSettings { rules, basis, classifier: CLASSIFIER_VERSION, preference, promotions })
}
