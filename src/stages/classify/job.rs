//! Games and evals to a run's `moves`, `cards` and `sides`. No engine is involved.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use serde::Serialize;
use thiserror::Error;

use super::judging::{GaveWay, Pass};
use crate::chess::Source;
use crate::judge::{CLASSIFIER_VERSION, Change, Rules, RulesError};
use crate::stages::{Stop, note};
use crate::store::{
    Analyses, AnalysisRecord, Basis, Batch, ChangeCounts, Dataset, EvalsTable, Exclusive, Feed,
    Inputs, Locks, Run, RunName, RunSettings, Runs, ShardPlan, ShardPlans, Share, check_present,
};
use crate::words::count;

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
    #[error("--set: {0}")]
    BadChange(RulesError),
    #[error("there is no analysis `{name}` in this dataset; it has: {known}")]
    NoSuchAnalysis { name: String, known: String },
}

#[derive(Debug, Serialize)]
pub struct Classified {
    /// The games that were judged this time. The rest of the run was up to date.
    pub classified: u64,
    /// How the run's cards differ from those that it had before, as the feed tells it.
    pub cards_added: u64,
    pub cards_changed: u64,
    pub cards_removed: u64,
    #[serde(skip)]
    pub run: Run,
    /// Whether batches were left for later, so that work with priority could have the run.
    #[serde(skip)]
    gave_way: bool,
}

impl Classified {
    fn new(run: Run, classified: u64, cards: ChangeCounts) -> Classified {
        let ChangeCounts { added: cards_added, changed: cards_changed, removed: cards_removed } =
            cards;
        Classified { classified, cards_added, cards_changed, cards_removed, run, gave_way: false }
    }

    fn after(mut self, earlier: &Classified) -> Classified {
        self.classified += earlier.classified;
        self.cards_added += earlier.cards_added;
        self.cards_changed += earlier.cards_changed;
        self.cards_removed += earlier.cards_removed;
        self
    }
}

/// What the run would be made with, or why it may not be.
pub fn resolve(dataset: &Dataset, settings: &ClassifySettings) -> Result<RunSettings> {
    if let (true, Some(rules)) = (settings.replace, &settings.rules) {
        // This is how a damaged run is made anew, so its own rules are not read.
        let rules = rules.clone().with(&settings.changes).map_err(Refusal::BadChange)?;
        let basis = match &settings.basis {
            Some(basis) => basis.clone(),
            None => Runs(dataset).basis(&settings.name)?.unwrap_or_default(),
        };
        return Ok(RunSettings { rules, basis, classifier: CLASSIFIER_VERSION });
    }
    let saved = Runs(dataset).open(&settings.name)?.map(|run| run.settings);
    let rules = settings.rules.clone().or_else(|| Some(saved.as_ref()?.rules.clone()));
    let rules = rules.unwrap_or_default().with(&settings.changes).map_err(Refusal::BadChange)?;
    let kept = saved.as_ref().map(|saved| &saved.basis);
    let basis = settings.basis.as_ref().or(kept).cloned().unwrap_or_default();

    let other_rules = saved.iter().flat_map(|saved| saved.rules.differences(&rules));
    let other_evals = kept.filter(|kept| **kept != basis && !settings.name.is_default());
    let differences: Vec<String> = other_rules
        .map(|rule| format!("{} is {}, not {}", rule.key, rule.from, rule.to))
        .chain(other_evals.map(|kept| format!("its evals are {kept}, not {basis}")))
        .collect();
    if !differences.is_empty() && !settings.replace {
        let (run, differences) = (settings.name.clone(), differences.join("; "));
        return Err(Refusal::OtherSettings { run, differences }.into());
    }
    Ok(RunSettings { rules, basis, classifier: CLASSIFIER_VERSION })
}

/// Brings a run up to date, batch by batch. Under new settings it is built anew in `work/`.
pub fn classify(dataset: &Dataset, settings: &ClassifySettings, stop: &Stop) -> Result<Classified> {
    let mut done = classify_part(dataset, settings, Part::All, stop)?;
    while done.gave_way {
        stop.give_way(dataset);
        done = classify_part(dataset, settings, Part::All, stop)?.after(&done);
    }
    Ok(done)
}

/// The same for some batches alone, unless the run has to be built anew.
pub fn classify_batches(
    dataset: &Dataset,
    settings: &ClassifySettings,
    batches: &BTreeSet<Batch>,
    stop: &Stop,
) -> Result<Classified> {
    classify_part(dataset, settings, Part::Only(batches), stop)
}

/// Which batches are brought up to date.
#[derive(Clone, Copy)]
enum Part<'a> {
    /// All, unless work with priority comes in between.
    All,
    AllAtOnce,
    Only(&'a BTreeSet<Batch>),
}

fn classify_part(
    dataset: &Dataset,
    settings: &ClassifySettings,
    part: Part,
    stop: &Stop,
) -> Result<Classified> {
    let name = &settings.name;
    let _writing = stop.wait_for("another koga", || Locks(dataset).try_writing())?;
    check_present(dataset)?;
    Analyses(dataset).check_recorded()?;
    if let Some(share) = dataset.share() {
        return classify_share(dataset, settings, share, stop);
    }
    let _lock =
        stop.wait_for("another classify or a diff", || Locks(dataset).try_alone(&name.lock()))?;
    let wanted = resolve(dataset, settings)?;
    let analyses = eligible(dataset, &wanted.basis)?;
    let (start, part) = match Runs(dataset).open(name) {
        Ok(Some(run)) if run.settings == wanted => (Start::InPlace(run), part),
        Ok(None) => (Start::First(Runs(dataset).stage(name, wanted)?), part),
        old => {
            let staged = Runs(dataset).stage(name, wanted)?;
            let old = old.ok().flatten().filter(|_| !settings.replace).map(Box::new);
            let whole = if let Part::All = part { Part::All } else { Part::AllAtOnce };
            (Start::Anew { staged, old }, whole)
        }
    };
    renew(dataset, start, analyses, part, stop)
}

/// Moves a run's games off an analysis that is about to be removed, and onto the evals that they
/// have besides. The run is exchanged whole, so no reader sees it without those games.
pub fn classify_without(alone: &Exclusive, run: Run, analysis: &str, basis: Basis) -> Result<()> {
    let (dataset, stop) = (&alone.dataset, &Stop::default());
    let _lock = stop.wait_for("a diff", || Locks(dataset).try_alone(&run.name.lock()))?;
    let mut analyses = eligible(dataset, &basis)?;
    analyses.retain(|name| name != analysis);
    let rules = run.settings.rules.clone();
    let wanted = RunSettings { rules, basis, classifier: CLASSIFIER_VERSION };
    let staged = Runs(dataset).stage(&run.name, wanted)?;
    renew(
        dataset,
        Start::Anew { staged, old: Some(Box::new(run)) },
        analyses,
        Part::AllAtOnce,
        stop,
    )
    .map(drop)
}

/// The run that is written.
enum Start {
    InPlace(Run),
    /// A staged run whose name no run has yet.
    First(Run),
    /// Another choice of evals often leaves a batch as it is in the `old` run.
    Anew {
        staged: Run,
        old: Option<Box<Run>>,
    },
}

/// The caller holds the run's lock.
fn renew(
    dataset: &Dataset,
    start: Start,
    analyses: Vec<String>,
    part: Part,
    stop: &Stop,
) -> Result<Classified> {
    // Work with priority adds its cards to the default run, so that one must exist, even in part.
    let is_awaited = matches!(&start, Start::First(run) if run.name.is_default());
    let (run, is_new, replaced) = match start {
        Start::InPlace(run) => (run, false, None),
        Start::First(staged) => (staged, true, None),
        Start::Anew { staged, old } => (staged, true, old),
    };
    let recording = Feed::of(dataset, &run.name).start_recording()?;
    let mut stale = Vec::new();
    let batches =
        if let Part::Only(own) = part { Vec::from_iter(own.clone()) } else { dataset.batches()? };
    for batch in batches {
        let inputs = Inputs::of(dataset, batch, &analyses)?;
        let hash = inputs.hash();
        let is_done = run.inputs(batch)?.as_ref() == Some(&hash)
            || replaced.as_ref().map_or(Ok(false), |old| run.take_over(old, batch, &hash))?;
        if !is_done {
            stale.push((batch, inputs));
        }
    }
    let mut pass = Pass::new(dataset, &run, analyses, stale.iter().map(|own| own.0), stop)?;
    pass.gives_way = matches!(part, Part::All);
    let gave_way = AtomicBool::new(false);
    let classified = pass.side_by_side(&stale, |(batch, inputs)| {
        if gave_way.load(Ordering::Relaxed) {
            return Ok(0);
        }
        pass.renew(*batch, inputs).or_else(|error| {
            error.downcast::<GaveWay>()?;
            gave_way.store(true, Ordering::Relaxed);
            Ok(0)
        })
    })?;
    drop(pass);
    let gave_way = gave_way.into_inner();
    if gave_way && is_new && !is_awaited {
        return Ok(Classified {
            gave_way,
            ..Classified::new(run, classified, recording.finish()?)
        });
    }
    let run = if is_new { run.install()? } else { run };
    run.enter_in_ledger()?;
    if !gave_way {
        warn_of_unsearched(&run)?;
    }
    Ok(Classified { gave_way, ..Classified::new(run, classified, recording.finish()?) })
}

/// Brings one batch of a run up to date, under the run's own settings. Returns false, and changes
/// nothing, if another version of the classifier made the run. The caller holds the `writing` lock.
pub fn classify_batch(
    dataset: &Dataset,
    name: &RunName,
    batch: Batch,
    stop: &Stop,
) -> Result<bool> {
    let _lock = stop.wait_for("a classify or a diff", || Locks(dataset).try_alone(&name.lock()))?;
    let run = Runs(dataset).open(name)?;
    let Some(run) = run.filter(|run| run.settings.classifier == CLASSIFIER_VERSION) else {
        return Ok(false);
    };
    let analyses = eligible(dataset, &run.settings.basis)?;
    let inputs = Inputs::of(dataset, batch, &analyses)?;
    if run.inputs(batch)? != Some(inputs.hash()) {
        let recording = Feed::of(dataset, name).start_recording()?;
        Pass::new(dataset, &run, analyses, [batch].into_iter(), stop)?.renew(batch, &inputs)?;
        recording.finish()?;
    }
    Ok(true)
}

/// Brings a shard's games up to date, in the run itself: no shard knows when the others are done.
fn classify_share(
    dataset: &Dataset,
    settings: &ClassifySettings,
    share: Share,
    stop: &Stop,
) -> Result<Classified> {
    let wanted = resolve(dataset, settings)?;
    let analyses = eligible(dataset, &wanted.basis)?;
    let run = Runs(dataset).join(&settings.name, wanted.clone())?;
    if run.settings != wanted {
        return Err(Refusal::NotForShards(run.name).into());
    }
    let (name, shards) = (run.name.to_string(), share.shard.count);
    ShardPlans(dataset).record(&ShardPlan { stage: share.stage, name, work: ().into(), shards })?;
    ShardPlans(dataset).announce(&run.name, share.shard)?;
    let recording = Feed::of(dataset, &run.name).start_recording()?;
    let batches = dataset.batches()?;
    let pass = Pass::new(dataset, &run, analyses, batches.iter().copied(), stop)?;
    let classified = pass.side_by_side(&batches, |&batch| pass.renew_share(batch, share))?;
    drop(pass);
    run.enter_in_ledger()?;
    warn_of_unsearched(&run)?;
    Ok(Classified::new(run, classified, recording.finish()?))
}

fn warn_of_unsearched(run: &Run) -> Result<()> {
    let unsearched = run.tally()?.unsearched;
    if unsearched > 0 {
        note(&format!(
            "warning: the rules of run {} look below what its analysis searched for. Lines are \
             lacking for {} (`unsearched` in the moves table), so cards may be missing. \
             A pipeline that searches every position, with a `window` as long as the rules', mends it.",
            run.name,
            count(unsearched, "move"),
        ));
    }
    Ok(())
}

/// Refuses an analysis that is not stored, and that neither an import nor `pipeline` can bring.
pub fn check_basis(dataset: &Dataset, basis: &Basis, pipeline: Option<&str>) -> Result<()> {
    let may_come = |name: &str| {
        let is_ours = |pipeline| {
            name == pipeline || name.rsplit_once('-').is_some_and(|(own, _)| own == pipeline)
        };
        name.parse::<Source>().is_ok() || pipeline.is_some_and(is_ours)
    };
    match basis {
        Basis::Analysis(name) if !may_come(name) => eligible(dataset, basis).map(drop),
        _ => Ok(()),
    }
}

/// The analyses that a game may use, the preferred one first.
pub fn eligible(dataset: &Dataset, basis: &Basis) -> Result<Vec<String>> {
    let records = Analyses(dataset).all()?;
    Ok(match basis {
        Basis::Mixed => {
            let (light, others): (Vec<_>, Vec<_>) =
                records.into_iter().partition(AnalysisRecord::is_light);
            let names = |records: Vec<AnalysisRecord>| records.into_iter().map(|own| own.name);
            names(others).chain([Source::Lichess.to_string()]).chain(names(light)).collect()
        }
        Basis::Koga => Analyses(dataset).names_of(Source::Koga)?,
        Basis::Lichess => Analyses(dataset).names_of(Source::Lichess)?,
        Basis::Analysis(name) => {
            let known = EvalsTable(dataset).analysis_names()?;
            let of_pipeline = records.iter().filter(|record| record.pipeline == *name);
            let mut found: Vec<String> = of_pipeline.map(|record| record.name.clone()).collect();
            if known.contains(name) {
                found = vec![name.clone()];
            } else if found.is_empty() {
                let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                return Err(Refusal::NoSuchAnalysis { name: name.clone(), known }.into());
            }
            found
        }
    })
}
