//! Games and evals to a run's `moves`, `cards` and `sides`. No engine is involved.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use serde::Serialize;

use super::evals_choice::{check_basis, eligible, preference_for};
use super::judging::{GaveWay, Pass};
use super::settings::{ClassifySettings, Refusal, resolve};
use crate::judge::CLASSIFIER_VERSION;
use crate::stages::{Stop, note};
use crate::store::{
    Analyses, Basis, Batch, ChangeCounts, Dataset, Exclusive, Feed, Inputs, Locks, Run, RunName,
    RunSettings, Runs, ShardPlan, ShardPlans, Share, check_present,
};
use crate::words::count;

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

/// Brings a run up to date, batch by batch. Under new settings it is built anew in `work/`.
pub fn classify(dataset: &Dataset, settings: &ClassifySettings, stop: &Stop) -> Result<Classified> {
    let mut done = classify_part(dataset, settings, Part::All, stop)?;
    while done.gave_way {
        stop.give_way(dataset);
        done = classify_part(dataset, settings, Part::All, stop)?.after(&done);
    }
    Ok(done)
}

/// Brings only these batches of a run up to date. If the run's settings have changed, the whole run
/// is rebuilt.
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
pub(super) enum Part<'a> {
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
    let _writing = stop.wait_to_write(dataset)?;
    check_present(dataset)?;
    Analyses(dataset).check_recorded()?;
    if let Some(share) = dataset.share() {
        return classify_share(dataset, settings, share, stop);
    }
    let _lock =
        stop.wait_for("another classify or a diff", || Locks(dataset).try_alone(&name.lock()))?;
    let wanted = resolve(dataset, settings)?;
    let analyses = eligible(dataset, &wanted)?;
    let (start, part) = match Runs(dataset).open(name) {
        Ok(Some(run)) if run.settings == wanted => (Start::InPlace(run), part),
        Ok(None) => (Start::First(Runs(dataset).stage(name, wanted)?), part),
        old => {
            let staged = Runs(dataset).stage(name, wanted)?;
            let sources = Vec::from_iter(old.ok().flatten().filter(|_| !settings.replace));
            let whole = if let Part::All = part { Part::All } else { Part::AllAtOnce };
            (Start::Anew { staged, sources }, whole)
        }
    };
    renew(dataset, start, analyses, part, stop)
}

/// Moves a run's games off an analysis that is about to be removed, and onto the evals that they
/// have besides. The run is exchanged whole, so no reader sees it without those games.
pub fn classify_without(alone: &Exclusive, run: Run, analysis: &str, basis: Basis) -> Result<()> {
    let (dataset, stop) = (&alone.dataset, &Stop::default());
    let _lock = stop.wait_for("a diff", || Locks(dataset).try_alone(&run.name.lock()))?;
    let preference = Some(preference_for(dataset, &run.name, &basis)?);
    let wanted =
        RunSettings { basis, preference, classifier: CLASSIFIER_VERSION, ..run.settings.clone() };
    let mut analyses = eligible(dataset, &wanted)?;
    analyses.retain(|name| name != analysis);
    let staged = Runs(dataset).stage(&run.name, wanted)?;
    renew(dataset, Start::Anew { staged, sources: vec![run] }, analyses, Part::AllAtOnce, stop)
        .map(drop)
}

/// The run that is written.
pub(super) enum Start {
    InPlace(Run),
    /// A staged run whose name no run has yet.
    First(Run),
    /// A batch that one of the `sources` has as it should be is taken from there.
    Anew {
        staged: Run,
        sources: Vec<Run>,
    },
}

/// The caller holds the run's lock.
pub(super) fn renew(
    dataset: &Dataset,
    start: Start,
    analyses: Vec<String>,
    part: Part,
    stop: &Stop,
) -> Result<Classified> {
    // Work with priority adds its cards to the default run, so that one must exist, even in part.
    let is_awaited = matches!(&start, Start::First(run) if run.name.is_default());
    let (run, is_new, sources) = match start {
        Start::InPlace(run) => (run, false, Vec::new()),
        Start::First(staged) => (staged, true, Vec::new()),
        Start::Anew { staged, sources } => (staged, true, sources),
    };
    let recording = Feed::of(dataset, &run.name).start_recording()?;
    let mut stale = Vec::new();
    let batches =
        if let Part::Only(own) = part { Vec::from_iter(own.clone()) } else { dataset.batches()? };
    for batch in batches {
        let inputs = Inputs::of(dataset, batch, &analyses)?;
        let hash = inputs.hash();
        let mut is_done = run.inputs(batch)?.as_ref() == Some(&hash);
        for source in &sources {
            is_done = is_done || run.take_over(source, batch, &hash)?;
        }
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
pub fn refresh_batch(dataset: &Dataset, name: &RunName, batch: Batch, stop: &Stop) -> Result<bool> {
    let _lock = stop.wait_for("a classify or a diff", || Locks(dataset).try_alone(&name.lock()))?;
    let run = Runs(dataset).open(name)?;
    let Some(run) = run.filter(|run| run.settings.classifier == CLASSIFIER_VERSION) else {
        return Ok(false);
    };
    let analyses = eligible(dataset, &run.settings)?;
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
    check_basis(dataset, &wanted.basis, None)?;
    let run = Runs(dataset).join(&settings.name, wanted.clone())?;
    // The shard that made the run may have seen other engines than this one does.
    if run.settings != (RunSettings { preference: run.settings.preference.clone(), ..wanted }) {
        return Err(Refusal::NotForShards(run.name).into());
    }
    let analyses = eligible(dataset, &run.settings)?;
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
