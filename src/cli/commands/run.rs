//! `koga run`.

use anyhow::Result;
use serde_json::json;

use super::{analyze, classify, import};
use crate::cli::context::Context;
use crate::cli::flags::choice;
use crate::cli::flags::sites::SiteFlags;
use crate::filter::GameFilter;
use crate::judge::Tab;
use crate::report::Coverage;
use crate::stages::analyze::AnalyzeSettings;
use crate::stages::classify::ClassifySettings;
use crate::stages::import::ImportSettings;
use crate::stages::{self, Stop, note};
use crate::store::{CardRow, Dataset, ImportCounts, Run};
use crate::words::quoted;

/// Import, analyze and classify, then say what was found
#[derive(Debug, clap::Args)]
#[command(
    after_help = "An INPUT may be an account, as lichess:NAME or chesscom:NAME. Its newest 20 \
    games, or as many as --limit says, are then fetched and go ahead of all other work. Their pipeline \
    is that of the dataset's nights, or else fast.\n\n\
    Examples:\n  koga run games.pgn --pipeline review\n  koga run lichess:NAME --limit 20"
)]
pub struct RunCommand {
    #[command(flatten)]
    pub(super) import: import::ImportFlags,
    /// Search nothing, and use the evals that the games bring from Lichess
    #[arg(long, conflicts_with = "dry_run")]
    pub(super) no_engine: bool,
    #[command(flatten)]
    pub(super) choice: choice::ChoiceFlags,
    #[command(flatten, next_help_heading = "Analyze")]
    pub(super) analyze: analyze::AnalyzeFlags,
    #[command(flatten, next_help_heading = "Classify")]
    pub(super) classify: classify::ClassifyFlags,
    #[command(flatten, next_help_heading = "Accounts")]
    pub(super) sites: SiteFlags,
}

impl RunCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let accounts = self.accounts()?;
        if !accounts.is_empty() {
            return self.run_accounts(&accounts, context);
        }
        // All the flags are checked first, so that a mistake is not found after hours of searching.
        let (sources, mut reading) = (self.import.sources(context)?, self.import.settings()?);
        let search = (!self.no_engine).then(|| self.analyze.settings()).transpose()?;
        let classification = self.classify.settings()?;
        let trial = self.analyze.dry_run.then(tempfile::tempdir).transpose()?;
        let dataset = match &trial {
            Some(folder) => context.open_for_trial(folder.path())?,
            None => context.open_or_create()?,
        };
        let stop = Stop::on_signals()?;
        let chosen = self.prepare(&dataset, &classification, search.as_ref(), &mut reading)?;
        let imported = sources.import(&dataset, &reading, &self.choice, &stop)?;
        import::suggest_players(&imported, &reading);
        if imported.games == ImportCounts::default() && imported.rejected == 0 {
            import::check_inputs(&imported)?;
        }
        imported.failed_inputs.iter().filter(|_| search.is_some()).for_each(|why| note(why));
        let analyze = |search| analyze::analyze(&dataset, &search, &chosen, &stop, &|_| ());
        let analysed = search.map(analyze).transpose()?;
        let mut lines = vec![import::summary(&imported)];
        lines.extend(analysed.as_ref().map(analyze::AnalyzeOutcome::summary));
        let mut json = json!({"import": imported, "analyze": analysed});

        if self.analyze.dry_run {
            lines.push("This was a dry run, and nothing was stored.".to_owned());
        } else {
            let done = stages::classify::classify(&dataset, &classification, &stop)?;
            let coverage = Coverage::of(&dataset, &done.run)?;
            lines.extend([coverage.summary(), next_steps(context, &done.run, &coverage)?]);
            json["classified"] = done.classified.into();
            json["cards_added"] = done.cards_added.into();
            json["cards_changed"] = done.cards_changed.into();
            json["cards_removed"] = done.cards_removed.into();
            json["coverage"] = json!(coverage);
        }
        let printed = context.print(lines.join("\n"), || json);
        let engine = analysed.as_ref().map_or(Ok(()), analyze::AnalyzeOutcome::check_engine);
        import::check_inputs(&imported).and(engine).and(printed)
    }

    /// Checks that the run can be made as asked, and works out whose games are wanted. Returns that
    /// choice, and gives it to the import's settings too.
    pub(super) fn prepare(
        &self,
        dataset: &Dataset,
        classification: &ClassifySettings,
        search: Option<&AnalyzeSettings>,
        reading: &mut ImportSettings,
    ) -> Result<GameFilter> {
        let wanted = stages::classify::resolve(dataset, classification)?;
        let pipeline = search.map(|search| &*search.pipeline.name);
        stages::classify::check_basis(dataset, &wanted.basis, pipeline)?;
        let chosen = self.choice.resolve(dataset, Some(wanted.rules))?;
        reading.filter.players.clone_from(&chosen.players);
        reading.filter.judged_by.clone_from(&chosen.judged_by);
        Ok(chosen)
    }
}

fn next_steps(context: &Context, run: &Run, coverage: &Coverage) -> Result<String> {
    let of_run = if run.name.is_default() { String::new() } else { format!(" --run {}", run.name) };
    let mut commands = vec![format!("cards blunders{of_run}"), format!("cards tactics{of_run}")];
    if let Some(card) = example(run)? {
        commands.push(format!("review {}{of_run}", quoted(card.game_id.as_str())));
        commands
            .push(format!("explain {}{of_run}", quoted(&format!("{}#{}", card.game_id, card.ply))));
    }
    if coverage.waiting + coverage.tally.no_line + coverage.tally.without_lines > 0 {
        commands.extend([
            "analyze".to_owned(),
            "classify".to_owned() + &of_run.replace("--run", "--name"),
        ]);
    }
    let serve = context.command(&format!("serve{of_run}"));
    let opening = format!("\n`{serve}` shows all this in a browser.\nNext:");
    Ok(commands.iter().fold(opening, |text, words| format!("{text}\n  {}", context.command(words))))
}

/// The costliest blunder of the first batch that has one.
fn example(run: &Run) -> Result<Option<CardRow>> {
    for batch in run.batches()? {
        let cards = run.cards(batch)?.collect::<Result<Vec<_>, _>>()?;
        let blunders =
            cards.into_iter().filter(|card| card.tab == Tab::Blunders && card.default_view);
        if let Some(card) = blunders.min_by(|a, b| b.weight().total_cmp(&a.weight())) {
            return Ok(Some(card));
        }
    }
    Ok(None)
}
