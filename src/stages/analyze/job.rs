//! Works off the backlog: one thread feeds the pool, and another stores what it finishes.

use std::sync::{Arc, mpsc};
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;
use tokio::runtime::Runtime;

use super::Order;
use super::backlog::{Backlog, analyses_by};
use super::failures::KnownFailures;
use super::feed::Feed;
use super::pool::{Pace, Pool};
use super::record::{Analysed, Watch, record};
use crate::analysis::{Analysis, Checkup, Pipeline, Repeated, check_up};
use crate::chess::Source;
use crate::engine::EngineSpec;
use crate::filter::GameFilter;
use crate::stages::classify::unpromoted_engine;
use crate::stages::progress::Progress;
use crate::stages::stop::GIVING_WAY;
use crate::stages::{Stop, note, shards};
use crate::store::{
    Analyses, AnalysisRecord, AnalyzeHistory, AnalyzeRun, Dataset, EvalsTable, Failure, Lock,
    Locks, Logs, ShardPlans, check_present,
};

/// The last games, this many for each worker, go longest first, so that the workers end together.
const LAST_GAMES: u64 = 4;

#[derive(Debug, Clone)]
pub struct AnalyzeSettings {
    pub pipeline: Pipeline,
    pub repeats: Option<Repeated>,
    pub engine: EngineSpec,
    pub workers: usize,
    /// `None` leaves the order to koga.
    pub order: Option<Order>,
    pub max_time: Option<Duration>,
    pub retry_failed: bool,
    /// Whether a game is done only when this very engine has searched it.
    pub redo_older: bool,
    /// Whether to pass over the games that koga has scored, by whatever pipeline.
    pub only_on_lichess_evals: bool,
    /// Whether the job is only prepared. Nothing is then written to the dataset.
    pub dry_run: bool,
}

/// What `analyze` is about to do.
#[derive(Debug, Clone, Serialize)]
pub struct AnalyzePlan {
    pub analysis: String,
    pub engine: String,
    #[serde(skip)]
    pub checkup: Checkup,
    pub workers: usize,
    pub waiting: u64,
    pub waiting_positions: u64,
    /// Chosen games that have the analysis, or one like it by another engine.
    pub done_before: u64,
    /// Games that this engine has failed on for good.
    pub passed_over: u64,
    /// The waiting games that are known to fail where the engine works on others.
    #[serde(skip)]
    pub likely_to_fail: u64,
    /// Games that lack Lichess's evals, where the pipeline needs them.
    pub without_lichess_evals: u64,
    pub estimated_seconds: f64,
    /// A stored analysis that this one outranks, but is too weak to replace.
    #[serde(skip)]
    pub yields_to: Option<String>,
    /// Whether it is so light that it comes after the Lichess evals that are stored.
    #[serde(skip)]
    pub yields_to_lichess: bool,
    /// The notice that the default run keeps its games on another engine.
    #[serde(skip)]
    pub unpromoted: Option<String>,
}

pub struct AnalyzeJob<'a> {
    pub plan: AnalyzePlan,
    dataset: &'a Dataset,
    settings: &'a AnalyzeSettings,
    started: Instant,
    backlog: Backlog,
    known_failures: KnownFailures<'a>,
    /// The numbers of the games that failed before and are tried again.
    retries: Vec<i64>,
    pool: Pool,
    runtime: Runtime,
    /// Shared by every running `analyze`. While one holds it, only its own process deletes a log.
    lock: Option<Lock>,
}

impl<'a> AnalyzeJob<'a> {
    pub fn prepare(
        dataset: &'a Dataset,
        settings: &'a AnalyzeSettings,
        choice: &GameFilter,
        stop: &Stop,
    ) -> Result<AnalyzeJob<'a>> {
        let started = Instant::now();
        let lock = || stop.wait_for("another koga", || Locks(dataset).try_shared("logs"));
        let lock = (!settings.dry_run).then(lock).transpose()?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let engine = runtime.block_on(check_up(&settings.engine, settings.pipeline.hash_mb()))?;
        let analysis =
            Analysis::new(settings.pipeline.clone(), &engine.name, engine.signature.as_deref());
        if let Some(text) = settings.repeats.as_ref().and_then(|own| analysis.difference_from(own))
        {
            note(&text);
        }
        if settings.dry_run {
            check_present(dataset)?
        } else {
            Logs(dataset).publish_all()?
        }
        let mut done_by = analyses_by(dataset, &settings.pipeline)?;
        let only_this_one = settings.redo_older || settings.repeats.is_some();
        done_by.retain(|name| !only_this_one && *name != analysis.name);
        done_by.push(analysis.name.clone());
        let own = AnalysisRecord::of(&analysis);
        let backlog = Backlog::new(dataset, &settings.pipeline, done_by, choice)?;
        let backlog = if settings.retry_failed { backlog.retrying() } else { backlog };
        let backlog = if settings.only_on_lichess_evals {
            backlog.only_on_lichess_evals(&own)?
        } else {
            backlog
        };
        let backlog = if settings.dry_run { backlog.counting_logs() } else { backlog };
        let survey = backlog.survey()?;
        let known_failures = KnownFailures::read(dataset, &analysis.name)?;
        let (mut waiting, mut retries, mut likely_to_fail) = (survey.waiting, Vec::new(), 0);
        for failed in &survey.failed {
            let own = known_failures.on(&failed.game_id, failed.plies);
            if !own.is_some_and(Failure::is_final) {
                waiting.add(failed.plies);
                retries.push(failed.game_number);
                likely_to_fail += u64::from(own.is_some_and(|own| !own.may_be_the_engines()));
            }
        }
        let workers = settings.workers.min(waiting.games.max(1) as usize);
        let cores = thread::available_parallelism().map_or(1, usize::from).min(workers);
        let nodes = waiting.positions as f64 * settings.pipeline.nodes_per_position();
        let mut stored = Analyses(dataset).all()?.into_iter();
        let stronger = stored.find(|other| other.rank < own.rank && own.is_far_weaker_than(other));
        let yields_to_lichess = own.is_light()
            && EvalsTable(dataset).analysis_names()?.contains(&Source::Lichess.to_string());
        let plan = AnalyzePlan {
            analysis: analysis.name.clone(),
            engine: analysis.engine.clone(),
            checkup: engine.clone(),
            workers,
            waiting: waiting.games,
            waiting_positions: waiting.positions,
            done_before: survey.done,
            passed_over: (survey.failed.len() - retries.len()) as u64,
            likely_to_fail,
            without_lichess_evals: survey.without_lichess_evals,
            estimated_seconds: nodes / engine.nodes_per_second / cores as f64,
            yields_to: stronger.map(|record| record.name),
            yields_to_lichess,
            unpromoted: unpromoted_engine(dataset, &own)?,
        };
        let pool =
            Pool { engine: engine.timed(&settings.engine), analysis: Arc::new(analysis), workers };
        Ok(AnalyzeJob {
            plan,
            dataset,
            settings,
            started,
            backlog,
            known_failures,
            retries,
            pool,
            runtime,
            lock,
        })
    }

    /// Works until the backlog is empty, the time is up or the user asks for a stop. `watch`
    /// hears what is done so far about once a minute, or after each game if the job has priority,
    /// and at the end even if the job then fails.
    pub fn run(self, stop: &Stop, watch: Watch) -> Result<Analysed> {
        let has_work = self.plan.waiting > 0;
        if has_work || EvalsTable(self.dataset).count_games(&self.plan.analysis)? > 0 {
            Analyses(self.dataset).record(&AnalysisRecord::of(&self.pool.analysis))?;
        }
        let shards = self.dataset.share().map(|share| share.shard.count);
        if let Some(count) = shards {
            let plan = shards::of_analysis(&self.settings.pipeline, &self.backlog.choice, count);
            ShardPlans(self.dataset).record(&plan)?;
        }
        let analyze_run = AnalyzeRun {
            analysis: self.plan.analysis.clone(),
            pipeline: serde_json::json!(self.settings.pipeline),
            sequence: AnalyzeHistory(self.dataset).next_sequence()?,
            started: chrono::Utc::now(),
            allowed_seconds: self.settings.max_time.map(|time| time.as_secs_f64()),
            shards,
            one_off: !self.backlog.choice.ids.is_empty() || self.settings.only_on_lichess_evals,
            ..AnalyzeRun::default()
        };
        AnalyzeHistory(self.dataset).record(&analyze_run)?;
        let analysed = if has_work {
            self.dataset.unless_moved(self.work(analyze_run, stop, watch))?
        } else {
            Analysed::default()
        };
        // The next stage needs the games of the other process too, which may not have published yet.
        if analysed.done_elsewhere > 0 {
            Logs(self.dataset).publish_all()?;
        }
        drop(self.lock);
        // A shard cannot know that no other is running, so it leaves the logs of others to `compact`.
        if shards.is_none()
            && let Some(_alone) = Locks(self.dataset).try_alone("logs")?
        {
            Logs(self.dataset).fold()?;
        }
        stop.check()?;
        Ok(analysed)
    }

    fn work(&self, analyze_run: AnalyzeRun, stop: &Stop, watch: Watch) -> Result<Analysed> {
        let AnalyzeJob { dataset, backlog, known_failures, retries, plan, settings, .. } = self;
        let (order, last) = match settings.order {
            Some(order) => (order, 0),
            None => (Order::Imported, LAST_GAMES * plan.workers as u64),
        };
        let progress = Progress::new("analyze", "positions", Some(plan.waiting_positions));
        let (queue, games) = tokio::sync::mpsc::channel(1);
        let (finished, outcomes) = mpsc::channel();
        let started = Instant::now();
        thread::scope(|scope| {
            let feeder = scope.spawn(|| {
                let games = plan.waiting - retries.len() as u64;
                Feed::new(backlog, &plan.analysis, queue)
                    .run(order, games, last, retries, &progress)
            });
            let recorder = scope.spawn(|| {
                let mut done = Analysed::default();
                let recorded = record(
                    dataset,
                    analyze_run,
                    outcomes,
                    known_failures,
                    &mut done,
                    &progress,
                    watch,
                );
                (done, recorded)
            });
            let (mut positions_searched, mut pace) = (0, Pace::Search);
            let (tally, searched) =
                self.runtime.block_on(self.pool.run(games, finished, |positions| {
                    positions_searched = positions;
                    progress.advance(positions, positions);
                    let is_late =
                        settings.max_time.is_some_and(|time| self.started.elapsed() >= time);
                    pace = if dataset.must_give_way() {
                        if pace == Pace::Search {
                            progress.note(GIVING_WAY);
                        }
                        Pace::Pause
                    } else {
                        Pace::Search
                    };
                    if stop.is_requested() || is_late || recorder.is_finished() {
                        Pace::Halt
                    } else {
                        pace
                    }
                }));
            let seconds = started.elapsed().as_secs_f64();
            let (analysed, recorded) = join(recorder);
            let analysed = Analysed {
                seconds,
                positions_searched,
                ended_in_a_pause: pace == Pace::Pause,
                engine_seconds: tally.busy.as_secs_f64(),
                engine_restarts: plan.checkup.restarts + tally.restarts,
                ..analysed
            };
            watch(&analysed);
            recorded?;
            let done_elsewhere = join(feeder)?;
            searched?;
            Ok(Analysed { done_elsewhere, ..analysed })
        })
    }
}

fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
