//! `koga remove`.

use std::collections::HashSet;

use anyhow::Result;
use serde_json::json;

use super::remove_analysis;
use super::remove_player::RemovePlayer;
use crate::chess::GameId;
use crate::cli::context::{Context, Usage, alone_with};
use crate::cli::flags;
use crate::report::{Index, IndexParts};
use crate::stages::note;
use crate::store::{
    Analyses, Dataset, EvalsTable, Exclusive, IndexFiles, RunName, Runs, Selection, ShardPlans,
};
use crate::words::count;

/// Take games, a player, an analysis or a run out of the dataset, with all that was made from it
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  koga remove player alice --keep-against members.txt --dry-run")]
pub struct RemoveCommand {
    #[command(subcommand)]
    object: RemoveTarget,
    /// Say what would be removed, and remove nothing
    #[arg(long, global = true)]
    dry_run: bool,
}

#[derive(Debug, clap::Subcommand)]
enum RemoveTarget {
    /// Games, with their evals and their rows in every run
    #[command(after_help = "Example:\n  koga remove game ENPo6ReH 90ZyorAW")]
    Game {
        /// A game's id, or its address on Lichess
        #[arg(required = true, value_name = "GAME", value_parser = flags::game_id)]
        ids: Vec<GameId>,
    },
    /// A player, for good, under every alias; games against members stay, without the name
    #[command(
        after_help = "Example:\n  koga remove player lichess:alice --keep-against members.txt"
    )]
    Player(RemovePlayer),
    /// An analysis, by the name that `status` shows; its games move to the other evals that they have
    #[command(after_help = "Example:\n  koga remove analysis review-c2d0ede2 --dry-run")]
    Analysis {
        /// The analysis's name
        name: String,
    },
    /// A classification
    #[command(after_help = "Example:\n  koga remove run strict")]
    Run {
        /// The run's name
        name: RunName,
    },
    /// The shard plans, so that `status` and `verify` stop naming missing shards; no row changes
    #[command(after_help = "Example:\n  koga remove shards")]
    Shards,
}

/// What was removed, or would be.
struct Removed {
    what: String,
    games: u64,
    /// The runs that change, each with what becomes of it.
    runs: Vec<(String, String)>,
}

impl RemoveCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let dataset = if self.dry_run { context.open()? } else { context.open_to_write()? };
        let lock = (!self.dry_run).then(|| alone_with(&dataset)).transpose()?;
        let indexed = IndexFiles(&dataset).runs()?;
        self.remove(context, &dataset, lock.as_ref())?;
        drop(lock);
        // A removal deletes the indexes, and a server may be unable to write new ones.
        let left = IndexFiles(&dataset).runs()?;
        for name in indexed.iter().filter(|name| !left.contains(name)) {
            if IndexFiles(&dataset).objection()?.is_some() {
                let command = context.command(&format!("index --run {name}"));
                note(&format!("The index was deleted. Run `{command}` as the dataset's owner."));
            } else if let Some(run) = Runs(&dataset).open(name)? {
                Index::open(&dataset, &run, IndexParts::All)?;
            }
        }
        Ok(())
    }

    /// `lock` keeps every other koga from writing to the dataset. A dry run has none, and removes
    /// nothing.
    fn remove(&self, context: &Context, dataset: &Dataset, lock: Option<&Exclusive>) -> Result<()> {
        let Removed { what, games, runs } = match &self.object {
            RemoveTarget::Game { ids } => games(dataset, lock, ids)?,
            RemoveTarget::Player(player) => return player.run(context, dataset, lock),
            RemoveTarget::Analysis { name } => analysis(dataset, lock, name)?,
            RemoveTarget::Run { name } => run(dataset, lock, name)?,
            RemoveTarget::Shards => {
                lock.map(|_| ShardPlans(dataset).forget_all()).transpose()?;
                Removed { what: "the note of the shards".to_owned(), games: 0, runs: Vec::new() }
            }
        };
        let mut text = format!("{} {what}.", if self.dry_run { "Would remove" } else { "Removed" });
        for (run, fate) in &runs {
            text += &format!("\nRun {run} {fate}.");
        }
        let runs: Vec<&String> = runs.iter().map(|(run, _)| run).collect();
        context.print(text, || json!({"dry_run": self.dry_run, "games": games, "runs": runs}))
    }
}

fn games(dataset: &Dataset, lock: Option<&Exclusive>, ids: &[GameId]) -> Result<Removed> {
    let wanted: HashSet<&GameId> = ids.iter().collect();
    let games = Selection::of(dataset, |game| wanted.contains(&game.game_id))?;
    if let Some(id) = ids.iter().find(|id| !games.contains(id)) {
        return Err(
            Usage(format!("there is no game `{id}` in this dataset; nothing was removed")).into()
        );
    }
    lock.map(|lock| lock.remove_games(&games)).transpose()?;
    Ok(Removed { what: count(games.count(), "game"), games: games.count(), runs: Vec::new() })
}

fn analysis(dataset: &Dataset, lock: Option<&Exclusive>, name: &str) -> Result<Removed> {
    let mut known = EvalsTable(dataset).analysis_names()?;
    known.extend(Analyses(dataset).all()?.into_iter().map(|record| record.name));
    must_have("analysis", name, known)?;
    let games = EvalsTable(dataset).count_games(name)?;
    let runs = remove_analysis::remove(dataset, lock, name)?;
    let runs = runs.iter().map(|own| (own.run.name.to_string(), own.fate())).collect();
    Ok(Removed { what: format!("the analysis {name}, of {}", count(games, "game")), games, runs })
}

fn run(dataset: &Dataset, lock: Option<&Exclusive>, name: &RunName) -> Result<Removed> {
    must_have(
        "run",
        &name.to_string(),
        Runs(dataset).names()?.iter().map(RunName::to_string).collect(),
    )?;
    // A damaged run can be removed too.
    let tally = Runs(dataset).open(name).ok().flatten().and_then(|run| run.tally().ok());
    lock.map(|lock| lock.remove_run(name)).transpose()?;
    Ok(Removed {
        what: format!("the run {name}"),
        games: tally.map_or(0, |tally| tally.games),
        runs: Vec::new(),
    })
}

fn must_have(noun: &str, name: &str, mut known: Vec<String>) -> Result<(), Usage> {
    if known.iter().any(|known| known == name) {
        return Ok(());
    }
    known.sort();
    known.dedup();
    let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
    Err(Usage(format!("there is no {noun} `{name}` in this dataset; it has: {known}")))
}
