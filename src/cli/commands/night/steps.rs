//! The steps of a night. Each does its stage's work, and adds its counts to the night's row.

use std::io::Write;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use super::file::{FetchTable, ImportTable, NightFile, ReportTable, SearchTable};
use super::settings::SearchStep;
use crate::analysis::Pipeline;
use crate::chess::Source;
use crate::cli::commands::{analyze, fetch, import};
use crate::cli::context::Context;
use crate::cli::destination::Destination;
use crate::filter::GameFilter;
use crate::report::{BacklogQuestion, Coverage, Index, IndexParts, Status};
use crate::stages::analyze::Analysed;
use crate::stages::classify::{ClassifySettings, Refusal};
use crate::stages::fetch::Fetched;
use crate::stages::import::ImportSettings;
use crate::stages::night::accounts::{is_closed, refusals};
use crate::stages::night::{Logbook, import_inbox};
use crate::stages::{self, Stop};
use crate::store::{
    Baseline, Dataset, Failure, Feed, GamesTable, NightBacklog, NightRow, RunName, Runs, StoreError,
};
use crate::words::count;

pub struct Night<'a> {
    pub context: &'a Context,
    pub file: &'a NightFile,
    pub dataset: &'a Dataset,
    pub logbook: &'a Logbook<'a>,
    pub stop: &'a Stop,
}

impl Night<'_> {
    pub fn run(&self) -> Result<NightRow> {
        let Night { file, logbook, .. } = self;
        // The steps that need the players file or the pipeline report what is wrong with it.
        drop(file.save_members(self.dataset));
        drop(self.announce_pipeline());
        // Another command may classify the night's games first, so its cards are counted from here.
        let baseline =
            file.classify.as_ref().map(|_| Feed::of(self.dataset, &RunName::default()).baseline());
        if let Some(table) = &file.fetch {
            logbook.step("fetch", || self.counting_games(|| self.fetch(table)));
        }
        if let Some(table) = &file.import {
            logbook.step("import", || self.counting_games(|| self.import(table)));
        }
        if let Some(table) = &file.analyze {
            logbook.step("analyze", || self.search(SearchStep::Analyze, table));
        }
        if let Some(table) = &file.lines {
            logbook.step("lines", || self.search(SearchStep::Lines, table));
        }
        if let Some(baseline) = baseline {
            logbook.step("classify", || self.classify(baseline));
        }
        logbook.step("index", || self.update_index());
        logbook.step("count", || self.count_what_is_left());
        if let Some(table) = &file.report {
            // The report says how the night ended.
            logbook.conclude()?;
            logbook.step("report", || self.report(table));
        }
        logbook.conclude()
    }

    /// Does a step that adds games, and counts them however it ends.
    fn counting_games(&self, step: impl FnOnce() -> Result<()>) -> Result<()> {
        let games = GamesTable(self.dataset).count()?;
        self.logbook.write(|row| row.games_before = row.games_before.or(Some(games)));
        let (done, mut counted) = (step(), Ok(()));
        self.logbook.write(|row| counted = row.count_games_added(self.dataset));
        done.and(Ok(counted?))
    }

    fn fetch(&self, table: &FetchTable) -> Result<()> {
        let mut users = Vec::new();
        stages::fetch::fetch(self.dataset, self.file.fetch_plan(table)?, self.stop, |fetched| {
            self.say("fetch", &fetch::line(&fetched));
            self.count_rejects(fetched.rejected);
            users.push(fetched);
        })?;
        let why = |user: &Fetched| Some(format!("{}: {}", user.account, user.error.as_ref()?));
        let (closed, others): (Vec<_>, Vec<_>) = users.iter().partition(|user| is_closed(user));
        self.logbook.note("fetch", &Vec::from_iter(closed.into_iter().filter_map(why)));
        let mut errors = refusals(&users);
        errors.extend(others.into_iter().filter_map(why));
        ensure!(errors.is_empty(), "{}", errors.join("\n"));
        Ok(())
    }

    fn import(&self, table: &ImportTable) -> Result<()> {
        let settings = ImportSettings {
            keep_legal_prefix: table.keep_legal_prefix,
            skip_nothing: true,
            ..ImportSettings::default()
        };
        let own_files = self.file.own_files();
        let (files, imported) =
            import_inbox(self.dataset, &table.inbox, &own_files, &settings, self.stop)?;
        let (files, summary) = (count(files, "file"), import::summary(&imported));
        self.say("import", &format!("Read {files} of the inbox. {summary}"));
        self.count_rejects(imported.rejected);
        ensure!(imported.failed_inputs.is_empty(), "{}", imported.failed_inputs.join("\n"));
        Ok(())
    }

    fn count_rejects(&self, rejected: u64) {
        self.logbook.write(|row| row.games_rejected = plus(row.games_rejected, rejected));
    }

    /// So that a member who joins before the `analyze` step gets the pipeline that it will use.
    fn announce_pipeline(&self) -> Result<()> {
        let Some(table) = &self.file.analyze else { return Ok(()) };
        let pipeline = self.file.search_settings(SearchStep::Analyze, table)?.pipeline;
        if NightBacklog::read(self.dataset)?.is_none_or(|known| known.pipeline != json!(pipeline)) {
            self.save_backlog(table, &pipeline, &self.file.choice(self.dataset)?)?;
        }
        Ok(())
    }

    fn save_backlog(
        &self,
        table: &SearchTable,
        pipeline: &Pipeline,
        choice: &GameFilter,
    ) -> Result<()> {
        let backlog = NightBacklog {
            pipeline: json!(pipeline),
            choice: choice.clone(),
            redo_older: table.redo_older,
            allowed_seconds: table.max_time.map(|time| time.as_secs_f64()),
        };
        Ok(backlog.save(self.dataset)?)
    }

    fn search(&self, step: SearchStep, table: &SearchTable) -> Result<()> {
        let (search, choice) =
            (self.file.search_settings(step, table)?, self.file.choice(self.dataset)?);
        // This comes before the engine is looked for, so that a night without one has a backlog too.
        if step == SearchStep::Analyze {
            self.save_backlog(table, &search.pipeline, &choice)?;
        }
        let settings = self.file.analyze_settings(step, table, search)?;
        let (logbook, before) = (self.logbook, self.logbook.row());
        let watch = |done: &Analysed| {
            logbook.write(|row| {
                match step {
                    SearchStep::Analyze => row.games_analysed = Some(done.analysed),
                    SearchStep::Lines => row.games_given_lines = Some(done.analysed),
                }
                row.games_failed = plus(before.games_failed, done.failed);
                row.engine_restarts = plus(before.engine_restarts, done.engine_restarts);
            });
        };
        let outcome = analyze::analyze(self.dataset, &settings, &choice, self.stop, &watch)?;
        self.say(step.name(), &outcome.summary());
        if step == SearchStep::Analyze {
            logbook.write(|row| row.analysis = Some(outcome.plan.analysis.clone()));
        }
        logbook.note(step.name(), outcome.plan.unpromoted.as_slice());
        let done = outcome.done.clone().unwrap_or_default();
        watch(&done);
        let named = |failure: &Failure| format!("game {}: {}", failure.game_id, failure.reason);
        logbook.note(step.name(), &Vec::from_iter(done.failures.iter().map(named)));
        outcome.check_engine()?;
        // Such nights would never get anywhere, however well the engine works.
        ensure!(
            !outcome.ended_with_no_game() || table.max_time == Some(Duration::ZERO),
            "the time was up before the engine had finished any game; it hangs, or `max_time` is \
             too short for the pipeline"
        );
        Ok(())
    }

    fn classify(&self, baseline: Result<Baseline, StoreError>) -> Result<()> {
        let settings = self.file.classify_settings()?;
        let classify = |settings| stages::classify::classify(self.dataset, settings, self.stop);
        let runs_own = ClassifySettings::default();
        let done = match classify(&settings) {
            Err(error) if matches!(error.downcast_ref(), Some(Refusal::Promoted { .. })) => {
                let why = format!("the night file's `rules` were not applied: {error}");
                self.say("classify", &why);
                self.logbook.note("classify", &[why]);
                classify(&runs_own)?
            }
            done => done?,
        };
        let cards = baseline?.changes()?;
        self.logbook.write(|row| {
            row.cards_added = Some(cards.added);
            row.cards_changed = Some(cards.changed);
            row.cards_removed = Some(cards.removed);
        });
        self.say("classify", &format!("Classified {}.", count(done.classified, "game")));
        Ok(())
    }

    /// So that the morning's first page need not wait, and a server can do without write access.
    fn update_index(&self) -> Result<()> {
        if let Some(run) = Runs(self.dataset).open(&RunName::default())?
            && let Some(why) = Index::open(self.dataset, &run, IndexParts::All)?.why_temporary
        {
            self.logbook.note("index", &[format!("it was not stored, because {why}")]);
        }
        Ok(())
    }

    /// Records the mix and the backlog.
    fn count_what_is_left(&self) -> Result<()> {
        let dataset = self.dataset;
        let games = GamesTable(dataset).count()?;
        self.logbook.write(|row| row.games = Some(games));
        if let Some(run) = Runs(dataset).open(&RunName::default())? {
            let tally = Coverage::of(dataset, &run)?.tally;
            let on = |source: Source| tally.games_by_source.get(&source.to_string()).copied();
            self.logbook.write(|row| {
                row.games_on_koga = on(Source::Koga).or(Some(0));
                row.games_on_lichess = on(Source::Lichess).or(Some(0));
                row.cards = Some(tally.blunders_cards + tally.tactics_cards);
            });
        }
        if NightBacklog::read(dataset)?.is_some() {
            let waiting = BacklogQuestion::default().count(dataset)?.survey.waiting;
            self.logbook.write(|row| row.games_waiting = Some(waiting.games));
        }
        Ok(())
    }

    fn report(&self, table: &ReportTable) -> Result<()> {
        let (dataset, question) = (self.dataset, BacklogQuestion::default());
        let run = Runs(dataset).open(&RunName::default())?;
        let status = Status::of(dataset, question.count(dataset)?, run.as_ref())?;
        let mut out = Destination::open(Some(&table.status))?;
        writeln!(out, "{:#}", json!(status))?;
        out.finish()?;
        self.say("report", &format!("Wrote {}.", table.status.display()));
        Ok(())
    }

    /// A closed standard output is no reason to stop working.
    fn say(&self, step: &str, text: &str) {
        if !self.context.json {
            drop(self.context.print(format_args!("{step}: {text}"), || json!(null)));
        }
    }
}

fn plus(count: Option<u64>, more: u64) -> Option<u64> {
    Some(count.unwrap_or(0) + more)
}
