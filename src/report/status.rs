//! How far the backlog has got, and how long the rest will take.

use std::fmt;
use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::Serialize;

use super::backlog::CountedBacklog;
use super::table::table;
use super::{Coverage, Health, night_summary};
use crate::stages::shards::missing_shards;
use crate::store::{
    Analyses, AnalyzeRun, Dataset, EvalsTable, Failure, GamesTable, History, MissingShards, Run,
    StoreError,
};
use crate::words::{count, number, span};

/// The rate is that of this many of the latest runs of `analyze`, or of as many as there are shards.
const RECENT_RUNS: usize = 7;
const DEFAULT_NIGHT: Duration = Duration::from_secs(6 * 3600);
const FAILURES_SHOWN: usize = 10;

#[derive(Debug, Serialize)]
pub struct Status {
    #[serde(flatten)]
    pub pipeline: Searched,
    /// Every game of the dataset. `done`, `waiting` and `failed` count only the chosen ones.
    pub games: u64,
    pub done: u64,
    pub waiting: u64,
    pub waiting_positions: u64,
    pub failed: u64,
    pub failures: Vec<Failure>,
    /// Chosen games that lack Lichess's evals, where the pipeline needs them.
    pub without_lichess_evals: u64,
    #[serde(flatten)]
    pub pace: Pace,
    pub analyses: Vec<AnalysisEntry>,
    pub missing_shards: Vec<MissingShards>,
    pub coverage: Option<Coverage>,
    #[serde(flatten)]
    pub health: Health,
}

impl Status {
    pub fn of(dataset: &Dataset, backlog: CountedBacklog, run: Option<&Run>) -> Result<Status> {
        let CountedBacklog { pipeline, survey, analyze_runs, night } = backlog;
        Ok(Status {
            pipeline: Searched {
                nodes: pipeline.nodes(),
                recheck: pipeline.has_recheck(),
                pipeline: pipeline.name,
            },
            games: GamesTable(dataset).count()?,
            done: survey.done,
            waiting: survey.waiting.games,
            waiting_positions: survey.waiting.positions,
            failed: survey.failed.len() as u64,
            failures: survey.failed,
            without_lichess_evals: survey.without_lichess_evals,
            pace: Pace::of(&analyze_runs, survey.waiting.positions, night),
            analyses: AnalysisEntry::all(dataset)?,
            missing_shards: missing_shards(dataset)?,
            coverage: run.map(|run| Coverage::of(dataset, run)).transpose()?,
            health: Health::of(&History(dataset).nights()?, Utc::now()),
        })
    }
}

/// The pipeline that the counts are for.
#[derive(Debug, Serialize)]
pub struct Searched {
    pub pipeline: String,
    pub nodes: u64,
    pub recheck: bool,
}

impl fmt::Display for Searched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let recheck = if self.recheck { "" } else { ", no recheck" };
        write!(f, "{} ({}{recheck})", self.pipeline, count(self.nodes, "node"))
    }
}

#[derive(Debug, Default, Serialize)]
pub struct Pace {
    last_worked: Option<DateTime<Utc>>,
    games_per_hour: Option<f64>,
    hours_left: Option<f64>,
    night_hours: f64,
    nights_left: Option<u64>,
}

impl Pace {
    /// `analyze_runs` are those of the pipeline, the oldest first. A night is as long as the last
    /// one was allowed to be, unless `night` says otherwise.
    pub fn of(
        analyze_runs: &[AnalyzeRun],
        waiting_positions: u64,
        night: Option<Duration>,
    ) -> Pace {
        let allowed = || {
            analyze_runs
                .iter()
                .rev()
                .find_map(|analyze_run| analyze_run.allowed_seconds.filter(|s| *s > 0.0))
        };
        let night = night.map(|night| night.as_secs_f64()).or_else(allowed);
        let night_hours = night.unwrap_or(DEFAULT_NIGHT.as_secs_f64()) / 3600.0;
        let worked = || analyze_runs.iter().rev().filter(|analyze_run| analyze_run.games > 0);
        let shards = worked().next().and_then(|analyze_run| analyze_run.shards).unwrap_or(1);
        let recent = || worked().take(RECENT_RUNS.max(shards as usize));
        let hours = seconds_at_work(recent().collect()) / 3600.0;
        let per_hour = |done: fn(&AnalyzeRun) -> u64| {
            (hours > 0.0).then(|| recent().map(done).sum::<u64>() as f64 / hours)
        };
        let hours_left = match waiting_positions {
            0 => Some(0.0),
            left => per_hour(|analyze_run| analyze_run.positions).map(|rate| left as f64 / rate),
        };
        Pace {
            last_worked: analyze_runs.last().map(|analyze_run| analyze_run.started),
            games_per_hour: per_hour(|analyze_run| analyze_run.games),
            hours_left,
            night_hours,
            nights_left: hours_left.map(|hours| (hours / night_hours).ceil() as u64),
        }
    }
}

/// Time in which several runs overlap counts once.
fn seconds_at_work(mut analyze_runs: Vec<&AnalyzeRun>) -> f64 {
    analyze_runs.sort_by_key(|analyze_run| analyze_run.started);
    let (mut seconds, mut counted_to) = (0.0, f64::MIN);
    for analyze_run in analyze_runs {
        let start = analyze_run.started.timestamp_millis() as f64 / 1000.0;
        let end = start + analyze_run.seconds;
        seconds += (end - start.max(counted_to)).max(0.0);
        counted_to = counted_to.max(end);
    }
    seconds
}

#[derive(Debug, Serialize)]
pub struct AnalysisEntry {
    pub(super) name: String,
    pipeline: Option<String>,
    engine: Option<String>,
    pub(super) games: u64,
}

impl AnalysisEntry {
    pub(super) fn maker(&self) -> String {
        self.engine.clone().unwrap_or_else(|| "came with the games".into())
    }

    /// koga's analyses, the preferred one first, and then the evals that came with the games.
    pub fn all(dataset: &Dataset) -> Result<Vec<AnalysisEntry>, StoreError> {
        let records = Analyses(dataset).all()?;
        let mut embedded = EvalsTable(dataset).analysis_names()?;
        embedded.retain(|name| records.iter().all(|record| record.name != *name));
        let ours = records.into_iter().map(|r| (r.name, Some(r.pipeline), Some(r.engine)));
        let entries = ours.chain(embedded.into_iter().map(|name| (name, None, None)));
        let counted = entries.map(|(name, pipeline, engine)| {
            Ok(AnalysisEntry {
                games: EvalsTable(dataset).count_games(&name)?,
                name,
                pipeline,
                engine,
            })
        });
        counted.collect()
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (done, waiting, failed) =
            (number(self.done), number(self.waiting), number(self.failed));
        write!(f, "Pipeline {}: {done} done, {waiting} waiting, {failed} failed", self.pipeline)?;
        if self.without_lichess_evals > 0 {
            write!(f, ", {} without Lichess's evals", number(self.without_lichess_evals))?;
        }
        match self
            .games
            .saturating_sub(self.done + self.waiting + self.failed + self.without_lichess_evals)
        {
            0 => write!(f, ", of {}.", count(self.games, "game"))?,
            others => write!(f, "; {} not chosen.", count(others, "game"))?,
        }
        let Pace { games_per_hour, hours_left, night_hours, nights_left, .. } = self.pace;
        let hours = |hours: f64| span(Duration::from_secs_f64((hours * 3600.0).clamp(1.0, 1e15)));
        if let Some(rate) = games_per_hour {
            let rate = if rate < 10.0 { format!("{rate:.1}") } else { number(rate.round() as u64) };
            write!(f, "\nRecent rate: {rate} games an hour.")?;
        }
        match hours_left.zip(nights_left) {
            _ if self.waiting == 0 => {}
            Some((left, nights)) => write!(
                f,
                "\nLeft at that rate: {}, or {} of {}.",
                hours(left),
                count(nights, "night"),
                hours(night_hours)
            )?,
            None => {
                f.write_str("\nThere is no rate yet; `koga analyze --dry-run` estimates the time.")?
            }
        }
        self.missing_shards.iter().try_for_each(|shards| write!(f, "\n{shards}."))?;
        if let Some(night) = &self.health.last_night {
            write!(f, "\n{}", night_summary(night))?;
        }
        for problem in &self.health.problems {
            write!(f, "\nProblem: {}.", problem.text)?;
        }
        if !self.failures.is_empty() {
            f.write_str("\n\nFailed (`koga analyze --retry-failed` tries them again):")?;
            for failure in self.failures.iter().take(FAILURES_SHOWN) {
                write!(f, "\n  {}: {}", failure.game_id, failure.reason)?;
            }
            if self.failures.len() > FAILURES_SHOWN {
                f.write_str("\n  --json lists the rest")?;
            }
        }
        if !self.analyses.is_empty() {
            let rows = self
                .analyses
                .iter()
                .map(|entry| vec![entry.name.clone(), entry.maker(), number(entry.games)]);
            write!(f, "\n\n{}", table(&["analysis", "engine", "games"], 2, rows))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn analyze_run(hours: f64, games: u64) -> AnalyzeRun {
        AnalyzeRun {
            seconds: hours * 3600.0,
            games,
            positions: games * 80,
            ..AnalyzeRun::default()
        }
    }

    #[test]
    fn the_nights_left_follow_the_recent_rate() {
        let mut analyze_runs = vec![analyze_run(1.0, 9999)];
        analyze_runs
            .extend([analyze_run(2.0, 200), analyze_run(1.0, 100)].iter().cycle().take(7).cloned());
        analyze_runs.push(AnalyzeRun { allowed_seconds: Some(7200.0), ..analyze_run(0.5, 0) });
        analyze_runs
            .iter_mut()
            .zip(0..)
            .for_each(|(analyze_run, day)| analyze_run.started += chrono::TimeDelta::days(day));
        let pace = Pace::of(&analyze_runs, 500 * 80, None);
        assert_eq!((pace.games_per_hour, pace.hours_left), (Some(100.0), Some(5.0)));
        assert_eq!(pace.nights_left, Some(3));
        assert_eq!(Pace::of(&analyze_runs, 500 * 80, Some(DEFAULT_NIGHT)).nights_left, Some(1));
    }

    #[test]
    fn nights_side_by_side_add_their_rates() {
        assert_eq!(
            Pace::of(&[analyze_run(2.0, 200), analyze_run(1.0, 100)], 1, None).games_per_hour,
            Some(150.0)
        );
    }

    #[test]
    fn with_no_work_done_only_an_empty_backlog_has_a_forecast() {
        assert_eq!(Pace::of(&[], 1, None).nights_left, None);
        assert_eq!(Pace::of(&[], 0, None).nights_left, Some(0));
    }
}
