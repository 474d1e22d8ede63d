//! `koga import`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::json;

use crate::chess::{PlayerName, near_names};
use crate::cli::context::{Context, Usage};
use crate::cli::flags::{choice, import_filter};
use crate::filter::{Condition, GameFilter};
use crate::ingest::{self, Input};
use crate::stages::import::{ImportSettings, Imported, TimeDoubts, import_checked, merge};
use crate::stages::{Stop, note};
use crate::store::{Dataset, ImportCounts};
use crate::words::{count, number};

/// Read games, and the evals that come with them, into the dataset
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  koga import lichess_db_standard_rated_2025-05.pgn.zst\n  \
    koga import ../other-lab/koga-data")]
pub struct ImportCommand {
    #[command(flatten)]
    args: ImportFlags,
    #[command(flatten)]
    choice: choice::ChoiceFlags,
}

// The flags that `run` takes too.
#[derive(Debug, clap::Args)]
#[group(id = "import")]
pub struct ImportFlags {
    /// Files of PGN, JSON or Parquet (packed or not), folders of them, other datasets, or - for
    /// standard input
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Keep a mistyped game up to its first illegal move, flagged as cut short
    #[arg(long)]
    keep_legal_prefix: bool,
    #[command(flatten)]
    filter: import_filter::ImportFilterFlags,
}

impl ImportCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let (sources, mut settings) = (self.args.sources(context)?, self.args.settings()?);
        let dataset = context.open_or_create()?;
        let GameFilter { players, judged_by, .. } = self.choice.resolve(&dataset, None)?;
        settings.filter = GameFilter { players, judged_by, ..settings.filter };
        let imported = sources.import(&dataset, &settings, &self.choice, &Stop::on_signals()?)?;
        suggest_players(&imported, &settings);
        let printed = context.print(summary(&imported), || json!(imported));
        check_inputs(&imported).and(printed)
    }
}

/// What the command line names to import.
pub struct Sources {
    inputs: Vec<Input>,
    datasets: Vec<PathBuf>,
}

impl Sources {
    /// Only the games can show that a name in `choice` fits two players. None from a file then stays.
    pub fn import(
        &self,
        into: &Dataset,
        settings: &ImportSettings,
        choice: &choice::ChoiceFlags,
        stop: &Stop,
    ) -> Result<Imported> {
        let mut imported = match self.inputs[..] {
            [] => Imported::default(),
            _ => import_checked(into, &self.inputs, settings, stop, || {
                choice.whose.check_names(into)
            })?,
        };
        for path in &self.datasets {
            merge(into, path, settings, stop, &mut imported)?;
            choice.whose.check_names(into)?;
        }
        Ok(imported)
    }
}

impl ImportFlags {
    pub fn sources(&self, context: &Context) -> Result<Sources> {
        let (datasets, others): (Vec<_>, Vec<_>) =
            self.inputs.iter().cloned().partition(|path| Dataset::is_at(path));
        let own = context.dataset.canonicalize().ok();
        if let Some(path) = datasets.iter().find(|path| path.canonicalize().ok() == own) {
            let why = "is the dataset itself; name the one to merge it into with --dataset";
            return Err(Usage(format!("{} {why}", path.display())).into());
        }
        let (inputs, skipped) = ingest::inputs_and_skipped(&others)?;
        for path in skipped {
            let advice = "if it holds games, unpack it or export them as PGN";
            note(&format!(
                "{}: koga does not find games that it can read in it; {advice}",
                path.display()
            ));
        }
        Ok(Sources { inputs, datasets })
    }

    /// The caller adds `--player`, `--players` and `--judged` to the filter, since they need the
    /// dataset.
    pub fn settings(&self) -> Result<ImportSettings> {
        Ok(ImportSettings {
            filter: self.filter.filter()?,
            limit: self.filter.limit,
            keep_legal_prefix: self.keep_legal_prefix,
            ..ImportSettings::default()
        })
    }
}

/// Warns if no game was by a chosen player, and suggests similar names.
pub fn suggest_players(imported: &Imported, settings: &ImportSettings) {
    /// Suggestions are made for only a few names, since a long list of members is not all typos.
    const NAMES_TRIED: usize = 10;
    let by_others = imported.left_out_by_filter.get(&Condition::Player) == Some(&imported.left_out);
    let nothing_else = imported.games == ImportCounts::default() && imported.rejected == 0;
    let players = settings.filter.players.as_ref();
    let Some(players) = players.filter(|_| by_others && nothing_else) else { return };
    let known = || imported.other_players.iter().map(|name| (name.as_str(), [name.as_str()]));
    let mut wanted: Vec<&str> = players.keys().map(PlayerName::name).collect();
    wanted.sort_unstable();
    let mut near: Vec<&str> =
        wanted.iter().take(NAMES_TRIED).flat_map(|name| near_names(name, known())).collect();
    near.dedup();
    let hint = match near[..] {
        [] => String::new(),
        _ => format!("; did you mean `{}`?", near.join("` or `")),
    };
    note(&format!("No game in the input is by a chosen player{hint}"));
}

pub fn summary(imported: &Imported) -> String {
    let games = imported.games;
    let mut parts = vec![format!("Imported {}", count(games.added, "new game"))];
    if games.updated > 0 {
        parts.push(format!("{} updated", number(games.updated)));
    }
    if games.replaced > 0 {
        parts.push(format!("{} replaced by a longer copy", number(games.replaced)));
    }
    if games.duplicates > 0 {
        parts.push(format!("{} already there", number(games.duplicates)));
    }
    if imported.cut_short > 0 {
        parts.push(format!("{} cut short at a mistake", number(imported.cut_short)));
    }
    if imported.left_out > 0 {
        let filters = tally(&imported.left_out_by_filter);
        parts.push(format!("{} left out ({filters})", number(imported.left_out)));
    }
    if imported.rejected > 0 {
        let kinds = tally(&imported.rejected_by_kind);
        let listed = if imported.unlisted_rejects { "" } else { ", listed in rejects/" };
        parts.push(format!("{} rejected ({kinds}){listed}", number(imported.rejected)));
    }
    for (analysis, games) in &imported.analyses_merged {
        parts.push(format!("{} gained {analysis}", number(*games)));
    }
    if imported.limit_reached {
        parts.push("stopped at --limit".into());
    }
    let doubts = [
        ("Guessed the unit of the time control or the clocks in", &imported.time_controls_guessed),
        ("Could not read the time control, or tell its unit, in", &imported.time_controls_unread),
        ("Could not read an [%eval], a [%clk] or an [%emt] in", &imported.annotations_unread),
    ];
    let doubts = doubts.into_iter().filter_map(|(what, TimeDoubts { games, example })| {
        Some(format!("\n{what} {}, such as {}.", count(*games, "game"), example.as_ref()?))
    });
    parts.join("; ") + "." + &doubts.collect::<String>()
}

fn tally(counts: &BTreeMap<impl Display, u64>) -> String {
    let counts = counts.iter().map(|(name, n)| format!("{name}: {}", number(*n)));
    counts.collect::<Vec<_>>().join(", ")
}

/// Fails if an input could not be read to its end. The games before that point are stored.
pub fn check_inputs(imported: &Imported) -> Result<()> {
    if !imported.failed_inputs.is_empty() {
        bail!("{}", imported.failed_inputs.join("\nkoga: "));
    }
    Ok(())
}
