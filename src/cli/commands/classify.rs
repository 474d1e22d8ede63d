//! `koga classify`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use crate::cli::context::{Context, Usage};
use crate::cli::flags;
use crate::judge::{Change, Rules};
use crate::report::{Coverage, Document};
use crate::stages::Stop;
use crate::stages::classify::{ClassifySettings, classify};
use crate::store::{Basis, RunName, Shard, ShardedStage};
use crate::words::{count, number};

const MAX_RULES_BYTES: u64 = 64 * 1024;

/// Mark every move and put it on the tabs, from stored evals and with no engine
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  koga classify --name strict --set enough_points=3")]
pub struct ClassifyCommand {
    #[command(flatten)]
    args: ClassifyFlags,
    /// Classify only the Ith of N shares of the games, once all are analysed; a small N is cheapest
    #[arg(long, value_name = "I/N", conflicts_with = "replace")]
    shard: Option<Shard>,
}

// The flags that `run` takes too.
#[derive(Debug, clap::Args)]
#[group(id = "classify")]
pub struct ClassifyFlags {
    /// A file of the thresholds to change [default: those that the run has; a new run follows the default run]
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Change one threshold, on top of --rules or of those that the run has; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Change>,
    /// The run to make or bring up to date
    #[arg(long, value_name = "RUN", default_value = RunName::DEFAULT)]
    name: RunName,
    /// The evals that games use [default: what the run has; a new run follows the default run, or else has mixed]
    #[arg(long, value_enum)]
    evals: Option<Evals>,
    /// Use one stored analysis, or those of one pipeline
    #[arg(long, value_name = "NAME", conflicts_with = "evals")]
    analysis: Option<String>,
    /// Let these flags change a run that exists, which keeps its other settings; without any of
    /// them, go back to the default rules and evals
    #[arg(long)]
    replace: bool,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Evals {
    /// koga's where a game has them, else Lichess's; a very light search comes last
    Mixed,
    /// Only koga's
    Koga,
    /// Only Lichess's, with koga's lines where the `lines` pipeline has added them
    Lichess,
}

impl ClassifyFlags {
    pub fn settings(&self) -> Result<ClassifySettings> {
        let basis = self.evals.map(|evals| match evals {
            Evals::Mixed => Basis::Mixed,
            Evals::Koga => Basis::Koga,
            Evals::Lichess => Basis::Lichess,
        });
        let settings = ClassifySettings {
            name: self.name.clone(),
            rules: self.rules.as_deref().map(read_rules).transpose()?,
            changes: self.set.clone(),
            basis: self.analysis.clone().map(Basis::Analysis).or(basis),
            replace: self.replace,
        };
        let names_nothing =
            settings.rules.is_none() && settings.changes.is_empty() && settings.basis.is_none();
        if self.replace && names_nothing {
            let (rules, basis) = (Some(Rules::default()), Some(Basis::default()));
            return Ok(ClassifySettings { rules, basis, ..settings });
        }
        Ok(settings)
    }
}

impl ClassifyCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let settings = self.args.settings()?;
        let dataset = context.open_for_stage(ShardedStage::Classify, self.shard)?;
        let done = classify(&dataset, &settings, &Stop::on_signals()?)?;
        if let Some(shard) = self.shard {
            let text = format!("Classified {} of shard {shard}.", count(done.classified, "game"));
            return context.print(text, || json!({"classified": done.classified}));
        }
        let coverage = Coverage::of(&dataset, &done.run)?;
        let mut text =
            format!("Classified {}.\n{}", count(done.classified, "game"), coverage.summary());
        let own_rules = Rules::default().differences(&done.run.settings.rules);
        if !own_rules.is_empty() {
            let rules: Vec<_> = own_rules.iter().map(|d| format!("{} = {}", d.key, d.to)).collect();
            text += &format!("\nRules: the defaults, except {}.", rules.join(", "));
        }
        if done.run.settings.basis != Basis::default() {
            text += &format!("\nThe run uses only these evals: {}.", done.run.settings.basis);
        }
        let [added, changed, removed] =
            [done.cards_added, done.cards_changed, done.cards_removed].map(number);
        text += &format!("\nCards: {added} added, {changed} changed, {removed} removed.");
        context.print(text, || Document::from(json!(done)).with("coverage", json!(coverage)))
    }
}

pub fn read_rules(path: &Path) -> Result<Rules, Usage> {
    let rules = Rules::from_toml(&flags::read_text(path, MAX_RULES_BYTES)?);
    rules.map_err(|error| Usage(format!("{}: {error}", path.display())))
}
