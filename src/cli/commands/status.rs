//! `koga status`.

use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use super::analyze::PipelineFlags;
use crate::cli::context::{Context, open_run};
use crate::cli::flags;
use crate::cli::flags::choice;
use crate::report::{BacklogQuestion, Gaps, Health, Status};
use crate::store::{RunName, Runs};

/// Say how many games are done, waiting and failed, and how many nights are left
#[derive(Debug, clap::Args)]
#[command(
    after_help = "With no --pipeline, --nodes or --no-recheck, the backlog is that of `koga night` \
    or, where there is none, of the pipeline that `analyze` last used.\n\nExamples:\n  \
    koga status --players members.txt --judged --json\n  koga status --check"
)]
pub struct StatusCommand {
    /// Exit with 1, and say why, if the last night failed, is overdue or left the backlog growing
    #[arg(long)]
    check: bool,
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
        let is_named = self.search != PipelineFlags::default();
        let question = BacklogQuestion {
            pipeline: is_named.then(|| self.search.pipeline()).transpose()?,
            choice: self.choice.resolve_among_stored(&dataset)?,
            redo_older: self.redo_older,
            night: self.night,
        };
        let run = match &self.run {
            Some(name) => Some(open_run(&dataset, name)?),
            None => Runs(&dataset).open(&RunName::default())?,
        };
        let players = question.choice.players.clone();
        let status = Status::of(&dataset, question.count(&dataset)?, run.as_ref())?;
        let mut text = status.to_string();
        if let Some((coverage, run)) = status.coverage.as_ref().zip(run.as_ref())
            && let Some(note) =
                Gaps::in_tables(coverage, (&dataset, run), players.as_ref())?.note(&run.name)
        {
            text = format!("{note}\n{text}");
        }
        let printed = context.print(text, || json!(status));
        if self.check {
            check(&status.health)?;
        }
        printed
    }
}

fn check(health: &Health) -> Result<()> {
    ensure!(health.last_night.is_some(), "no night has run on this dataset; see `koga night`");
    let problems: Vec<&str> = health.problems.iter().map(|problem| &*problem.text).collect();
    ensure!(problems.is_empty(), "{}", problems.join("\nkoga: "));
    Ok(())
}
