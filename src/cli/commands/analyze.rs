//! `koga analyze`.

use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::json;

use crate::analysis::Pipeline;
use crate::cli::context::{Context, Usage, open_run};
use crate::cli::flags;
use crate::cli::flags::engine::{EngineFlags, EngineProgram, SearchSettings};
use crate::cli::flags::{choice, named_games};
use crate::engine::EngineSpec;
use crate::filter::GameFilter;
use crate::report::sample_of_analysed;
use crate::stages::analyze::{Analysed, AnalyzeJob, AnalyzePlan, AnalyzeSettings, Order, Watch};
use crate::stages::{Stop, note};
use crate::store::{Dataset, Failure, RunName, Shard, ShardedStage};
use crate::words::{count, span};

/// An engine hangs if it is this many times slower than was measured, after a time to start.
const HUNG_SLOWDOWN: f64 = 10.0;
const STARTING_SECONDS: f64 = 2.0;

/// Search the games that still lack an analysis by the pipeline
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  koga analyze --max-time 6h --players members.txt --judged --order fair\n  \
    koga analyze --game https://lichess.org/ENPo6ReH --pipeline deep"
)]
pub struct AnalyzeCommand {
    #[command(flatten)]
    args: AnalyzeFlags,
    #[command(flatten)]
    choice: choice::ChoiceFlags,
    /// Only this game, by its id or a link to it; may be repeated
    #[arg(long, value_name = "GAME", conflicts_with = "shard")]
    game: Vec<String>,
    /// Try this engine on N random games that the default run has from koga's analysis
    #[arg(long, value_name = "N", conflicts_with_all = ["shard", "game"], value_parser = clap::value_parser!(u32).range(1..))]
    sample: Option<u32>,
    /// Search only the Ith of N even shares of the games, as one job of a cluster
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

// The flags that `run` takes too.
#[derive(Debug, Default, clap::Args)]
#[group(id = "analyze")]
pub struct AnalyzeFlags {
    #[command(flatten)]
    search: PipelineFlags,
    #[command(flatten)]
    engine: EngineProgram,
    /// Engines to run side by side [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    workers: Option<u16>,
    /// Which games go first [default: as imported]
    #[arg(long, value_parser = flags::one_of::<Order>())]
    order: Option<Order>,
    /// Stop after this long, such as 6h; run the same command again to resume
    #[arg(long, value_name = "TIME", value_parser = flags::duration)]
    max_time: Option<Duration>,
    /// Replace an engine that takes longer than this to answer [default: scaled to its speed]
    #[arg(long, value_name = "TIME", value_parser = flags::duration)]
    engine_timeout: Option<Duration>,
    /// Also try the games that were given up, because this engine refuses them or keeps failing on them
    #[arg(long)]
    retry_failed: bool,
    /// Search again the games that an earlier engine or koga analysed with this pipeline
    #[arg(long)]
    redo_older: bool,
    /// Say how many games wait and how long they would take, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

// The flags that say which pipeline is meant. `status` takes them too.
#[derive(Debug, Default, PartialEq, clap::Args)]
#[group(id = "search")]
pub struct PipelineFlags {
    /// How to search: standard, fast, deep, review, lines, a pipeline file, or the record of an
    /// analysis to repeat [default: standard]
    #[arg(long, value_name = "NAME|FILE")]
    pub pipeline: Option<String>,
    /// Nodes a position in the first pass, in place of the pipeline's
    #[arg(long, value_name = "N")]
    pub nodes: Option<u64>,
    /// Do not search suspect moves again
    #[arg(long)]
    pub no_recheck: bool,
    #[command(flatten)]
    pub engine: EngineFlags,
}

impl PipelineFlags {
    pub fn pipeline(&self) -> Result<Pipeline> {
        Ok(self.settings()?.pipeline)
    }

    pub fn settings(&self) -> Result<SearchSettings> {
        self.settings_or(Pipeline::load("standard")?)
    }

    /// `usual` is taken where no pipeline is named.
    pub fn settings_or(&self, usual: Pipeline) -> Result<SearchSettings> {
        let named = self.pipeline.as_deref().map(Pipeline::load_with_origin).transpose()?;
        let (mut pipeline, repeats) = named.unwrap_or((usual, None));
        if let Some(nodes) = self.nodes {
            pipeline = pipeline.with_nodes(nodes)?;
        }
        let pipeline = if self.no_recheck { pipeline.without_recheck() } else { pipeline };
        let mut settings = self.engine.apply_to(pipeline)?;
        settings.repeats = repeats;
        Ok(settings)
    }
}

#[derive(Debug, Serialize)]
pub struct AnalyzeOutcome {
    #[serde(flatten)]
    pub plan: AnalyzePlan,
    #[serde(flatten)]
    pub done: Option<Analysed>,
}

impl AnalyzeCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let mut settings = self.args.settings()?;
        let dataset = if self.args.dry_run {
            context.open()?.seen_by(ShardedStage::Analyze, self.shard)
        } else {
            context.open_for_stage(ShardedStage::Analyze, self.shard)?
        };
        // A shard does not read the other games to see whether each player has any.
        let mut choice = match self.shard {
            Some(_) => self.choice.resolve(&dataset, None)?,
            None => self.choice.resolve_among_stored(&dataset)?,
        };
        choice.ids = named_games::find(&dataset, &self.game)?;
        if let Some(size) = self.sample {
            let run = open_run(&dataset, &RunName::default())?;
            choice.ids.extend(sample_of_analysed(&dataset, &run, &choice, size as usize)?);
            let why = "the default run has no such game from koga's analysis; leave out --sample";
            ensure!(!choice.ids.is_empty(), Usage(why.to_owned()));
            settings.redo_older = true;
        }
        let outcome = analyze(&dataset, &settings, &choice, &Stop::on_signals()?, &|_| ())?;
        let mut text = outcome.summary();
        if !self.game.is_empty() && outcome.done.as_ref().is_some_and(|done| done.analysed > 0) {
            text += &format!("\n`{}` brings the cards up to date.", context.command("classify"));
        }
        let printed = context.print(text, || json!(outcome));
        outcome.check_engine().and(printed)
    }
}

impl AnalyzeFlags {
    pub fn settings(&self) -> Result<AnalyzeSettings> {
        self.settings_or(Pipeline::load("standard")?)
    }

    /// The flags with only the engine given.
    pub fn of_engine(
        program: EngineProgram,
        engine: EngineFlags,
        timeout: Option<Duration>,
    ) -> Self {
        let search = PipelineFlags { engine, ..PipelineFlags::default() };
        AnalyzeFlags { search, engine: program, engine_timeout: timeout, ..AnalyzeFlags::default() }
    }

    /// `usual` is taken where no pipeline is named.
    pub fn settings_or(&self, usual: Pipeline) -> Result<AnalyzeSettings> {
        let search = self.search.settings_or(usual)?;
        Ok(AnalyzeSettings {
            engine: EngineSpec { timeout: self.engine_timeout, ..self.engine.spec(&search)? },
            pipeline: search.pipeline,
            repeats: search.repeats,
            workers: workers(self.workers),
            order: self.order,
            max_time: self.max_time,
            retry_failed: self.retry_failed,
            redo_older: self.redo_older,
            only_on_lichess_evals: false,
            dry_run: self.dry_run,
        })
    }
}

/// As many as were asked for, or else one for each core.
pub fn workers(asked: Option<u16>) -> usize {
    asked.map_or_else(|| thread::available_parallelism().map_or(1, usize::from), usize::from)
}

/// Says what is about to be done, and does it unless this is a dry run.
pub fn analyze(
    dataset: &Dataset,
    settings: &AnalyzeSettings,
    choice: &GameFilter,
    stop: &Stop,
    watch: Watch,
) -> Result<AnalyzeOutcome> {
    let job = AnalyzeJob::prepare(dataset, settings, choice, stop)?;
    let plan = job.plan.clone();
    if plan.waiting > 0 {
        super::engine::advice(&plan.checkup).for_each(note);
        warn_if_weak(&plan);
        plan.unpromoted.as_deref().into_iter().for_each(note);
    }
    if settings.dry_run {
        return Ok(AnalyzeOutcome { plan, done: None });
    }
    note(&forecast(&plan));
    Ok(AnalyzeOutcome { plan, done: Some(job.run(stop, watch)?) })
}

fn warn_if_weak(plan: &AnalyzePlan) {
    let name = &plan.analysis;
    if let Some(stronger) = &plan.yields_to {
        note(&format!(
            "This search is far weaker than {stronger}, so a game that has both keeps that one. \
             `koga classify --name trial --analysis {name}` shows this one's cards."
        ));
    }
    if plan.yields_to_lichess {
        note(
            "This search is very light, so a game that has Lichess's evals keeps those. \
             `koga classify --name trial --evals koga` shows this one's cards.",
        );
    }
}

fn forecast(plan: &AnalyzePlan) -> String {
    let mut text = format!("{} waiting for {}", count(plan.waiting, "game"), plan.analysis);
    if plan.waiting > 0 {
        text += &format!(
            ": {}, about {} on {} of {}",
            count(plan.waiting_positions, "position"),
            span(Duration::from_secs_f64(plan.estimated_seconds.clamp(1.0, 1e15))),
            count(plan.workers as u64, "worker"),
            plan.engine,
        );
    }
    if plan.passed_over > 0 {
        let games = count(plan.passed_over, "game");
        text += &format!("; passing over {games} that this engine cannot search (--retry-failed)");
    }
    text + &without_evals(plan) + "."
}

fn without_evals(plan: &AnalyzePlan) -> String {
    match plan.without_lichess_evals {
        0 => String::new(),
        games => format!("; passing over {} without Lichess's evals", count(games, "game")),
    }
}

impl AnalyzeOutcome {
    /// Fails if the search showed an engine that is broken.
    pub fn check_engine(&self) -> Result<()> {
        let Some(done) = &self.done else { return Ok(()) };
        ensure!(
            !done.failures.iter().any(Failure::may_be_the_engines),
            "the engine failed on {} and finished {}; they are tried again next time",
            count(done.failed, "game"),
            if done.analysed == 0 { "none".to_owned() } else { format!("only {}", done.analysed) },
        );
        let share_searched = done.positions_searched as f64 / self.plan.waiting_positions as f64;
        let seconds_needed = share_searched * self.plan.estimated_seconds;
        let hangs = done.seconds > STARTING_SECONDS + HUNG_SLOWDOWN * seconds_needed;
        ensure!(
            !(hangs && self.ended_with_no_game()),
            "the time was up before the engine had finished any game, and it seems to hang; \
             `-vv` shows what it was asked"
        );
        Ok(())
    }

    /// Whether no game was finished, though some still wait on which the engine should work.
    pub fn ended_with_no_game(&self) -> bool {
        self.done.as_ref().is_some_and(|done| {
            done.analysed + done.done_elsewhere == 0
                && !done.ended_in_a_pause
                && self.plan.waiting - self.plan.likely_to_fail > done.finished()
        })
    }

    pub fn summary(&self) -> String {
        let Some(done) = &self.done else { return forecast(&self.plan) };
        let took = span(Duration::from_secs_f64(done.seconds));
        let mut text = format!("Analysed {} in {took}", count(done.analysed, "game"));
        if done.failed > 0 {
            text += &format!("; the engine failed on {}", count(done.failed, "game"));
        }
        if done.engine_restarts > 0 {
            text += &format!("; {}", count(done.engine_restarts, "engine restart"));
        }
        if done.done_elsewhere > 0 {
            text += &format!("; another koga did {}", count(done.done_elsewhere, "game"));
        }
        let left = self.plan.waiting.saturating_sub(done.finished());
        if left > 0 {
            text += &format!("; time is up with {} still waiting", count(left, "game"));
        }
        text + &without_evals(&self.plan) + "."
    }
}
