//! Gives the default run another run's rules and evals, or takes them back.

use anyhow::Result;
use chrono::{SubsecRound, Utc};

use super::evals_choice::{eligible, preference_for};
use super::job::{Classified, Part, Start, renew};
use super::settings::{ClassifySettings, Refusal, resolve};
use crate::judge::Rules;
use crate::stages::Stop;
use crate::store::{
    Analyses, Basis, Dataset, Locks, Preference, Promotion, PromotionAction, RulesAndEvals, Run,
    RunName, RunSettings, Runs, check_present,
};

pub struct Promoted {
    pub promotion: Promotion,
    pub classified: Classified,
}

/// Promotes a run, or with no `run` undoes the latest promotion. Returns `None`, and changes nothing,
/// if the default run has the run's rules and evals already.
pub fn promote(dataset: &Dataset, run: Option<&RunName>, stop: &Stop) -> Result<Option<Promoted>> {
    let (name, locks) = (RunName::default(), Locks(dataset));
    let _writing = stop.wait_to_write(dataset)?;
    check_present(dataset)?;
    Analyses(dataset).check_recorded()?;
    let _lock = stop.wait_for("a classify or a diff", || locks.try_alone(&name.lock()))?;
    let present = resolve(dataset, &ClassifySettings::default())?;
    let before = RulesAndEvals {
        rules: present.rules.clone(),
        evals: present.basis.clone(),
        preference: present.preference.clone().unwrap_or_default(),
    };
    let mut sources = Vec::from_iter(Runs(dataset).open(&name)?);
    let hold = |run: &RunName| stop.wait_for("a classify", || Ok(locks.try_to_read(&run.lock())));
    let _still = run.filter(|run| !run.is_default()).map(hold).transpose()?;
    let (action, run, after) = match run {
        Some(run) => {
            let trial = Runs(dataset).open(run)?.ok_or_else(|| Refusal::NoSuchRun(run.clone()))?;
            let after = taking_over(dataset, &trial, &present)?;
            if after == before {
                return Ok(None);
            }
            let has_promoted_engine = !before.preference.analyses.is_empty();
            if !trial.settings.is_of_one_analysis() {
                if has_promoted_engine && after.preference.engines != before.preference.engines {
                    return Err(Refusal::OlderEngine(run.clone()).into());
                }
            } else if let Some(default) = sources.first()
                && after.rules != before.rules
                && trial.tally()?.games < default.tally()?.games
            {
                return Err(Refusal::SampleWithOtherRules(run.clone()).into());
            }
            sources.push(trial);
            (PromotionAction::Promote, run.to_string(), after)
        }
        None => {
            let undone = Promotion::in_force(&present.promotions).ok_or(Refusal::NothingToUndo)?;
            (PromotionAction::Undo, undone.run.clone(), undone.before.clone())
        }
    };
    let RulesAndEvals { rules, evals: basis, preference } = after.clone();
    let promotion = Promotion { time: Utc::now().trunc_subsecs(0), action, run, before, after };
    let mut wanted = RunSettings { rules, basis, preference: Some(preference), ..present };
    wanted.promotions.push(promotion.clone());
    let analyses = eligible(dataset, &wanted)?;
    let start = Start::Anew { staged: Runs(dataset).stage(&name, wanted)?, sources };
    Ok(Some(Promoted {
        promotion,
        classified: renew(dataset, start, analyses, Part::AllAtOnce, stop)?,
    }))
}

/// What the default run becomes. A run of one analysis may be only a sample, so that analysis goes
/// before the evals that the default run has, and does not replace them.
fn taking_over(dataset: &Dataset, trial: &Run, present: &RunSettings) -> Result<RulesAndEvals> {
    let RunSettings { rules, basis, .. } = trial.settings.clone();
    let preference = preference_for(dataset, &trial.name, &basis)?;
    if !trial.settings.is_of_one_analysis() || trial.name.is_default() {
        return Ok(RulesAndEvals { rules, evals: basis, preference });
    }
    let (mut analyses, usual) = (eligible(dataset, &trial.settings)?, eligible(dataset, present)?);
    let records = Analyses(dataset).all()?;
    let first = records.iter().filter(|record| Some(&record.name) == analyses.first());
    let kept = present.preference.clone().unwrap_or_default();
    let mut engines = Preference::for_engines_of(first).engines;
    if engines.iter().all(|engine| kept.engines.contains(engine)) {
        engines.clone_from(&kept.engines);
    }
    let rest: Vec<String> = usual.iter().filter(|own| !analyses.contains(own)).cloned().collect();
    analyses.extend(rest);
    let is_as_before = analyses == usual && engines == kept.engines;
    let preference = if is_as_before { kept } else { Preference { engines, analyses } };
    Ok(RulesAndEvals { rules, evals: present.basis.clone(), preference })
}

/// The entry of `history` that forbids a change from `saved` to these rules and evals. While a
/// promotion stands, it forbids any. Once it is undone, its rules stay out.
pub(super) fn forbidding<'a>(
    saved: &'a RunSettings,
    rules: &Rules,
    basis: &Basis,
) -> Option<&'a Promotion> {
    if (rules, basis) == (&saved.rules, &saved.basis) {
        return None;
    }
    let took_out = |entry: &&Promotion| {
        entry.action == PromotionAction::Undo
            && entry.before.rules == *rules
            && *rules != saved.rules
    };
    Promotion::in_force(&saved.promotions).or_else(|| saved.promotions.iter().rfind(took_out))
}
