//! Which backlog `status` reports, and the count of its games.

use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use crate::analysis::Pipeline;
use crate::filter::GameFilter;
use crate::stages::analyze::backlog::{Backlog, Survey, analyses_by};
use crate::store::{Analyses, AnalyzeHistory, AnalyzeRun, Dataset, NightBacklog};

/// What is not given is as the nights have it.
#[derive(Debug, Default)]
pub struct BacklogQuestion {
    pub pipeline: Option<Pipeline>,
    pub choice: GameFilter,
    /// Whether only what the engine that was last used has searched counts as done.
    pub redo_older: bool,
    /// The length of a night.
    pub night: Option<Duration>,
}

pub struct CountedBacklog {
    pub pipeline: Pipeline,
    pub survey: Survey,
    /// The runs of `analyze` that worked on it, the oldest first.
    pub analyze_runs: Vec<AnalyzeRun>,
    pub night: Option<Duration>,
}

impl BacklogQuestion {
    pub fn count(mut self, dataset: &Dataset) -> Result<CountedBacklog> {
        if self.pipeline.is_none()
            && let Some(nights) = NightBacklog::read(dataset)?
        {
            self = self.filled_from(nights);
        }
        let mut analyze_runs = AnalyzeHistory(dataset).all()?;
        analyze_runs.retain(|analyze_run| !analyze_run.one_off);
        let pipeline = self.pipeline.map_or_else(|| last_used(dataset, &analyze_runs), Ok)?;
        analyze_runs.retain(|analyze_run| {
            Pipeline::deserialize(&analyze_run.pipeline).is_ok_and(|own| pipeline.is_met_by(&own))
        });
        let mut names = analyses_by(dataset, &pipeline)?;
        if self.redo_older {
            let newest = analyze_runs.last().map(|analyze_run| &analyze_run.analysis);
            names = newest.or(names.first()).into_iter().cloned().collect();
        }
        let survey = Backlog::new(dataset, &pipeline, names, &self.choice)?.survey()?;
        Ok(CountedBacklog { pipeline, survey, analyze_runs, night: self.night })
    }

    fn filled_from(self, nights: NightBacklog) -> BacklogQuestion {
        let allowed = nights.allowed_seconds.filter(|&seconds| seconds > 0.0);
        BacklogQuestion {
            pipeline: Pipeline::deserialize(&nights.pipeline).ok(),
            choice: if self.choice.admits_all() { nights.choice } else { self.choice },
            redo_older: self.redo_older || nights.redo_older,
            night: self.night.or(allowed.and_then(|time| Duration::try_from_secs_f64(time).ok())),
        }
    }
}

/// The pipeline of the last `analyze` or, in a dataset that has had none, of its preferred analysis.
fn last_used(dataset: &Dataset, analyze_runs: &[AnalyzeRun]) -> Result<Pipeline> {
    let records = Analyses(dataset).all()?;
    let last = analyze_runs.last().map(|run| &run.pipeline);
    let settings = last.or(records.first().map(|record| &record.settings));
    let pipeline = settings.and_then(|settings| Pipeline::deserialize(settings).ok());
    Ok(pipeline.map_or_else(|| Pipeline::load("standard"), Ok)?)
}
