//! Which analyses a run's games may use, and in what order.

use anyhow::Result;

use super::settings::Refusal;
use crate::chess::Source;
use crate::store::{
    Analyses, AnalysisRecord, Basis, Dataset, EvalsTable, Preference, RunName, RunSettings, Runs,
};
use crate::words::quoted;

/// The analyses that a game of such a run may use, the preferred one first.
pub fn eligible(dataset: &Dataset, settings: &RunSettings) -> Result<Vec<String>> {
    let usual = in_usual_order(dataset, &settings.basis)?;
    Ok(match &settings.preference {
        Some(preference) => preference.arrange(&usual, &Analyses(dataset).all()?),
        None => usual,
    })
}

/// The analyses of a basis, whatever their engines.
pub fn in_usual_order(dataset: &Dataset, basis: &Basis) -> Result<Vec<String>> {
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

/// Refuses an analysis that is not stored, and that neither an import nor `pipeline` can bring.
pub fn check_basis(dataset: &Dataset, basis: &Basis, pipeline: Option<&str>) -> Result<()> {
    let may_come = |name: &str| {
        let is_ours = |pipeline| {
            name == pipeline || name.rsplit_once('-').is_some_and(|(own, _)| own == pipeline)
        };
        name.parse::<Source>().is_ok() || pipeline.is_some_and(is_ours)
    };
    match basis {
        Basis::Analysis(name) if !may_come(name) => in_usual_order(dataset, basis).map(drop),
        _ => Ok(()),
    }
}

/// The preference that a run has, or that it gets when it is made with `basis`. A new run follows the
/// default run, so that a trial of rules is not also a trial of an engine.
pub(super) fn preference_for(
    dataset: &Dataset,
    name: &RunName,
    basis: &Basis,
) -> Result<Preference> {
    let records = Analyses(dataset).all()?;
    let mut kept = kept_preference(dataset, name, &records)?;
    if kept.is_none() && !matches!(basis, Basis::Analysis(_)) {
        kept = kept_preference(dataset, &RunName::default(), &records)?;
    }
    Ok(match kept {
        Some((own, preference)) if own == *basis => preference,
        Some((_, preference)) => Preference { analyses: Vec::new(), ..preference },
        None => Preference::for_engines_of(&records),
    })
}

/// A run that an earlier koga made prefers the engines that its games are on.
fn kept_preference(
    dataset: &Dataset,
    name: &RunName,
    records: &[AnalysisRecord],
) -> Result<Option<(Basis, Preference)>> {
    let Some(manifest) = Runs(dataset).manifest(name)? else { return Ok(None) };
    let preference = match manifest.preference {
        Some(preference) => preference,
        None => {
            let used = Runs(dataset).analyses_in_use(name)?;
            Preference::for_engines_of(records.iter().filter(|own| used.contains(&*own.name)))
        }
    };
    Ok(Some((manifest.evals, preference)))
}

/// Says so if the default run keeps its games on another engine than that of this analysis.
pub fn unpromoted_engine(dataset: &Dataset, analysis: &AnalysisRecord) -> Result<Option<String>> {
    let records = Analyses(dataset).all()?;
    let Some((_, preference)) = kept_preference(dataset, &RunName::default(), &records)? else {
        return Ok(None);
    };
    let newest = AnalysisRecord { sequence: u32::MAX, ..analysis.clone() };
    let kept = records.iter().find(|other| preference.holds_back(&newest, other, &records));
    Ok(kept.map(|kept| {
        format!(
            "{} is not promoted, so a game that {} has analysed keeps its cards, and only the \
             others get this engine's. To try it: `koga classify --name trial --analysis {}`, \
             `koga diff default trial`, `koga promote trial`.",
            analysis.engine,
            kept.engine,
            quoted(&analysis.name),
        )
    }))
}
