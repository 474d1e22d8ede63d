//! `koga mix`.

use std::num::NonZeroU64;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use crate::analysis::{MATE_HASH_MB, Pipeline};
use crate::chess::NameSet;
use crate::cli::context::{Context, Limit, RunChoice};
use crate::cli::flags;
use crate::cli::flags::engine::{EngineFlags, EngineProgram};
use crate::cli::flags::players::PlayerFlags;
use crate::engine::EngineSpec;
use crate::report::{Coverage, Gaps, Mix};
use crate::stages::Stop;
use crate::stages::mate_search::{MateSearchSettings, search_mates};

/// Say which games use koga's evals and which Lichess's, how that has moved, and how far the two agree
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  koga mix --confirm --max-time 1h")]
#[command(mut_group("engine_program", |group| group.requires("confirm")))]
#[command(mut_group("engine_settings", |group| group.requires("confirm").multiple(true)))]
pub struct MixCommand {
    #[command(flatten)]
    run: RunChoice,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    whose: PlayerFlags,
    /// Add a row for each player
    #[arg(long)]
    by_player: bool,
    /// First search the mates that only one source sees to depth 30, and keep the results
    #[arg(long)]
    confirm: bool,
    #[command(flatten, next_help_heading = "With --confirm")]
    search: MateSearchFlags,
    #[command(flatten)]
    engine: EngineProgram,
    #[command(flatten)]
    engine_flags: EngineFlags,
}

#[derive(Debug, clap::Args)]
#[group(requires = "confirm")]
struct MateSearchFlags {
    /// Stop a search after this many nodes; a higher number repeats the searches that were stopped
    #[arg(long, value_name = "N", default_value = "50000000", value_parser = nodes)]
    max_nodes: NonZeroU64,
    /// Stop after this long, such as 1h; run the same command again to resume
    #[arg(long, value_name = "TIME", value_parser = flags::duration)]
    max_time: Option<Duration>,
    /// Engines to run side by side [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    workers: Option<u16>,
    /// Replace an engine that takes longer than this to answer [default: scaled to its speed]
    #[arg(long, value_name = "TIME", value_parser = flags::duration)]
    engine_timeout: Option<Duration>,
}

fn nodes(text: &str) -> Result<NonZeroU64, &'static str> {
    let nodes = text.parse().ok().filter(|nodes: &NonZeroU64| nodes.get() <= 1_000_000_000_000);
    nodes.ok_or("give a whole number from 1 to 1000000000000")
}

impl MixCommand {
    fn settings(&self, players: Option<NameSet>) -> Result<MateSearchSettings> {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let search =
            self.engine_flags.apply_to(Pipeline::load("standard")?.with_hash_mb(MATE_HASH_MB))?;
        let engine = self.engine.spec(&search)?;
        Ok(MateSearchSettings {
            engine: EngineSpec { timeout: self.search.engine_timeout, ..engine },
            workers: self.search.workers.map_or_else(cores, usize::from),
            max_nodes: self.search.max_nodes,
            hash_mb: search.pipeline.hash_mb(),
            max_time: self.search.max_time,
            players,
        })
    }

    pub fn run(self, context: &Context) -> Result<()> {
        let dataset = if self.confirm { context.open_to_write()? } else { context.open()? };
        let run = self.run.open(&dataset)?;
        let players = self.whose.among_stored(&dataset)?;
        let search =
            || search_mates(&dataset, &run, &self.settings(players.clone())?, &Stop::on_signals()?);
        let confirmed = self.confirm.then(search).transpose()?;
        let mix = Mix::of(&dataset, &run, players.as_ref(), self.limit.resolve(context))?;
        let table = self.by_player.then(|| format!("\n\n{}", mix.players_table()));
        let text = format!("{mix}{}", table.unwrap_or_default());
        let coverage = Coverage::of(&dataset, &run)?;
        let gaps = Gaps::in_tables(&coverage, (&dataset, &run), players.as_ref())?;
        context.report((&coverage, gaps), text, || mix.json().with("confirm", json!(confirmed)))
    }
}
