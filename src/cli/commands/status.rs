//! `koga status`.

use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use serde_json::json;

use super::analyze::PipelineFlags;
use crate::analysis::Pipeline;
use crate::cli::context::{Context, open_run};
use crate::cli::flags;
use crate::cli::flags::choice;
use crate::report::{AnalysisEntry, Coverage, Pace, Searched, Status};
use crate::stages::analyze::backlog::{Backlog, analyses_by};
use crate::stages::shards::missing_shards;
use crate::store::{Analyses, AnalyzeHistory, AnalyzeRun, Dataset, GamesTable, RunName, Runs};

/// Say how many games are done, waiting and failed, and how many nights are left
#[derive(Debug, clap::Args)]
#[command(
    after_help = "With no --pipeline, --nodes or --no-recheck, the pipeline is the one that \
    `analyze` last used.\n\nExample:\n  koga status --players members.txt --judged --json"
)]
pub struct StatusCommand {
    #[command(flatten)]
    search: PipelineFlags,
    /// Count as done only what the engine that `analyze` last used has searched
    #[arg(long)]
    redo_older: bool,
    /// The length of a night [default: the last --max-time, else 6h]
    #[arg(long, value_name = "TIME", value_parser = night)]
    night: Option<Duration>,
    /// The classification whose coverage is shown [default: default]
    #[arg(long, value_name = "NAME")]
    run: Option<RunName>,
    #[command(flatten)]
    choice: choice::ChoiceFlags,
}

fn night(text: &str) -> Result<Duration, String> {
    let time = flags::duration(text)?;
    if time.is_zero() { Err("a night cannot be empty".to_owned()) } else { Ok(time) }
}

impl StatusCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let dataset = context.open()?;
        let mut analyze_runs = AnalyzeHistory(&dataset).all()?;
        let last = if self.search == PipelineFlags::default() {
            last_used(&dataset, &analyze_runs)?
        } else {
            None
        };
        let pipeline = last.map_or_else(|| self.search.pipeline(), Ok)?;
        analyze_runs.retain(|analyze_run| {
            let own = Pipeline::deserialize(&analyze_run.pipeline);
            !analyze_run.one_off && own.is_ok_and(|own| pipeline.is_met_by(&own))
        });
        let mut names = analyses_by(&dataset, &pipeline)?;
        if self.redo_older {
            names = analyze_runs
                .last()
                .map(|analyze_run| &analyze_run.analysis)
                .or(names.first())
                .into_iter()
                .cloned()
                .collect();
        }
        let choice = self.choice.resolve_among_stored(&dataset)?;
        let survey = Backlog::new(&dataset, &pipeline, names, &choice)?.survey()?;
        let status = Status {
            pipeline: Searched {
                pipeline: pipeline.name.clone(),
                nodes: pipeline.nodes(),
                recheck: pipeline.has_recheck(),
            },
            games: GamesTable(&dataset).count()?,
            done: survey.done,
            waiting: survey.waiting.games,
            waiting_positions: survey.waiting.positions,
            failed: survey.failed.len() as u64,
            failures: survey.failed,
            without_lichess_evals: survey.without_lichess_evals,
            pace: Pace::of(&analyze_runs, survey.waiting.positions, self.night),
            analyses: AnalysisEntry::all(&dataset)?,
            missing_shards: missing_shards(&dataset)?,
        };
        let run = match &self.run {
            Some(name) => Some(open_run(&dataset, name)?),
            None => Runs(&dataset).open(&RunName::default())?,
        };
        let coverage = run.map(|run| Coverage::of(&dataset, &run)).transpose()?;
        let opening = coverage.as_ref().map(|coverage| format!("{coverage}\n")).unwrap_or_default();
        context.print(format_args!("{opening}{status}"), || {
            let mut json = json!(status);
            json["coverage"] = json!(coverage);
            json
        })
    }
}

fn last_used(dataset: &Dataset, analyze_runs: &[AnalyzeRun]) -> Result<Option<Pipeline>> {
    let records = Analyses(dataset).all()?;
    let settings = analyze_runs
        .iter()
        .rfind(|analyze_run| !analyze_run.one_off)
        .map(|analyze_run| &analyze_run.pipeline)
        .or(records.first().filter(|_| analyze_runs.is_empty()).map(|r| &r.settings));
    Ok(settings.and_then(|settings| Pipeline::deserialize(settings).ok()))
}
