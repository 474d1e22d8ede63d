//! `koga mix`.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use crate::cli::context::{Context, Limit, RunChoice};
use crate::cli::flags;
use crate::engine::{self, EngineSpec};
use crate::report::Mix;
use crate::stages::Stop;
use crate::stages::confirm::{Settings, confirm};

/// Say what rests on koga's evals and on Lichess's, and how far the two agree
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  koga mix --confirm --max-time 1h")]
pub struct Args {
    #[command(flatten)]
    run: RunChoice,
    #[command(flatten)]
    limit: Limit,
    /// First search the mates that only one source sees to depth 30, and keep the results
    #[arg(long)]
    confirm: bool,
    #[command(flatten, next_help_heading = "With --confirm")]
    search: Search,
}

#[derive(Debug, clap::Args)]
#[group(requires = "confirm")]
struct Search {
    /// Cut a search off after this many nodes; a higher number takes such searches up again
    #[arg(long, value_name = "N", default_value = "50000000", value_parser = nodes)]
    max_nodes: NonZeroU64,
    /// Stop after this long, such as 1h; the same command goes on later
    #[arg(long, value_name = "TIME", value_parser = flags::duration)]
    max_time: Option<Duration>,
    /// The UCI engine [default: KOGA_ENGINE, else stockfish]
    #[arg(long, value_name = "PATH")]
    engine: Option<PathBuf>,
    /// Engines to run side by side [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    workers: Option<u16>,
    /// Replace an engine that takes longer than this to answer [default: scaled to the nodes]
    #[arg(long, value_name = "TIME", value_parser = flags::duration)]
    engine_timeout: Option<Duration>,
}

fn nodes(text: &str) -> Result<NonZeroU64, &'static str> {
    let nodes = text.parse().ok().filter(|nodes: &NonZeroU64| nodes.get() <= 1_000_000_000_000);
    nodes.ok_or("give a whole number from 1 to 1000000000000")
}

impl Search {
    fn settings(&self) -> Result<Settings> {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let path = engine::locate(self.engine.as_deref())?;
        Ok(Settings {
            engine: EngineSpec { path, timeout: self.engine_timeout, slice: None },
            workers: self.workers.map_or_else(cores, usize::from),
            max_nodes: self.max_nodes,
            max_time: self.max_time,
        })
    }
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let dataset = context.open()?;
        let run = self.run.open(&dataset)?;
        let search = || confirm(&dataset, &run, &self.search.settings()?, &Stop::on_signals()?);
        let confirmed = self.confirm.then(search).transpose()?;
        let mix = Mix::of(&dataset, &run, self.limit.resolve(context))?;
        context.report((&dataset, &run), &mix, || {
            let mut json = json!(mix);
            json["confirm"] = json!(confirmed);
            json
        })
    }
}
