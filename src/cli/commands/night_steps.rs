//! The steps of a night. Each does its stage's work, and adds its counts to the night's row.

use std::io::Write;

use anyhow::{Result, ensure};
use serde_json::json;

use super::night_settings::Search;
use super::{analyze, fetch, import};
use crate::chess::Source;
use crate::cli::context::Context;
use crate::cli::destination::Destination;
use crate::cli::flags::night_file::{FetchTable, ImportTable, NightFile, ReportTable, SearchTable};
use crate::report::{BacklogQuestion, Coverage, Status};
use crate::stages::analyze::Analysed;
use crate::stages::import::ImportSettings;
use crate::stages::night::{Logbook, import_inbox};
use crate::stages::{self, Stop};
use crate::store::{Dataset, GamesTable, History, NightBacklog, NightRow, RunName, Runs};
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
        if let Some(table) = &file.fetch {
            logbook.step("fetch", || self.fetch(table));
        }
        if let Some(table) = &file.import {
            logbook.step("import", || self.import(table));
        }
        if let Some(table) = &file.analyze {
            logbook.step("analyze", || self.search(Search::Analyze, table));
        }
        if let Some(table) = &file.lines {
            logbook.step("lines", || self.search(Search::Lines, table));
        }
        if file.classify.is_some() {
            logbook.step("classify", || self.classify());
        }
        logbook.step("count", || self.count_what_is_left());
        if let Some(table) = &file.report {
            // The report says how the night ended.
            logbook.conclude()?;
            logbook.step("report", || self.report(table));
        }
        logbook.conclude()
    }

    fn fetch(&self, table: &FetchTable) -> Result<()> {
        let mut errors = Vec::new();
        stages::fetch::fetch(self.dataset, self.file.fetch_plan(table)?, self.stop, |fetched| {
            self.say("fetch", &fetch::line(&fetched));
            self.count_new_games(fetched.games.added, fetched.rejected);
            errors.extend(fetched.error.map(|error| format!("{}: {error}", fetched.account)));
        })?;
        ensure!(errors.is_empty(), "{}", errors.join("\n"));
        Ok(())
    }

    fn import(&self, table: &ImportTable) -> Result<()> {
        let settings = ImportSettings {
            keep_legal_prefix: table.keep_legal_prefix,
            ..ImportSettings::default()
        };
        let (files, imported) = import_inbox(self.dataset, &table.inbox, &settings, self.stop)?;
        let (files, summary) = (count(files, "file"), import::summary(&imported));
        self.say("import", &format!("Read {files} of the inbox. {summary}"));
        self.count_new_games(imported.games.added, imported.rejected);
        ensure!(imported.failed_inputs.is_empty(), "{}", imported.failed_inputs.join("\n"));
        Ok(())
    }

    fn count_new_games(&self, added: u64, rejected: u64) {
        self.logbook.write(|row| {
            row.games_added = plus(row.games_added, added);
            row.games_rejected = plus(row.games_rejected, rejected);
        });
    }

    fn search(&self, step: Search, table: &SearchTable) -> Result<()> {
        let (search, choice) =
            (self.file.search_settings(step, table)?, self.file.choice(self.dataset)?);
        // This comes before the engine is looked for, so that a night without one has a backlog too.
        if step == Search::Analyze {
            let backlog = NightBacklog {
                pipeline: json!(search.pipeline),
                choice: choice.clone(),
                redo_older: table.redo_older,
                allowed_seconds: table.max_time.map(|time| time.as_secs_f64()),
            };
            backlog.save(self.dataset)?;
        }
        let settings = self.file.analyze_settings(step, table, search)?;
        let (logbook, before) = (self.logbook, self.logbook.row());
        let watch = |done: &Analysed| {
            logbook.write(|row| {
                match step {
                    Search::Analyze => row.games_analysed = Some(done.analysed),
                    Search::Lines => row.games_given_lines = Some(done.analysed),
                }
                row.games_failed = plus(before.games_failed, done.failed);
                row.engine_restarts = plus(before.engine_restarts, done.engine_restarts);
            });
        };
        let outcome = analyze::analyze(self.dataset, &settings, &choice, self.stop, &watch)?;
        self.say(if step == Search::Analyze { "analyze" } else { "lines" }, &outcome.summary());
        if step == Search::Analyze {
            logbook.write(|row| row.analysis = Some(outcome.plan.analysis.clone()));
        }
        let (passed_over, done) = (outcome.plan.passed_over, outcome.done.unwrap_or_default());
        watch(&done);
        ensure!(
            done.analysed > 0 || done.failed == 0,
            "the engine failed on {} and finished none; `koga status` says why",
            count(done.failed, "game"),
        );
        ensure!(
            done.analysed > 0 || passed_over == 0 || !self.last_finished_none(),
            "the engine failed on {} and no night has finished one since; `koga status` says why",
            count(passed_over, "game"),
        );
        Ok(())
    }

    /// Whether the last night that gave the engine a game finished none. Failed games leave the
    /// backlog, so a broken engine would otherwise look well as soon as it had failed on them all.
    fn last_finished_none(&self) -> bool {
        let finished = |night: &NightRow| {
            night.games_analysed.unwrap_or(0) + night.games_given_lines.unwrap_or(0)
        };
        // A damaged history is reported when the night begins, and stops no work.
        let nights = History(self.dataset).nights().unwrap_or_default();
        let last =
            nights.iter().rfind(|night| finished(night) + night.games_failed.unwrap_or(0) > 0);
        last.is_some_and(|night| finished(night) == 0)
    }

    fn classify(&self) -> Result<()> {
        let settings = self.file.classify_settings()?;
        let done = stages::classify::classify(self.dataset, &settings, self.stop)?;
        self.logbook.write(|row| {
            row.cards_added = Some(done.cards_added);
            row.cards_changed = Some(done.cards_changed);
            row.cards_removed = Some(done.cards_removed);
        });
        self.say("classify", &format!("Classified {}.", count(done.classified, "game")));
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
