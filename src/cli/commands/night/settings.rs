//! From the tables of a night file to the settings of the stages.
//!
//! This reads the other files that the night names, so each step does it for itself: a members
//! file or an engine that has gone fails only the steps that need it.

use std::fs;

use anyhow::{Context, Result};

use super::file::{FetchTable, NightFile, SearchTable};
use crate::cli::commands::analyze::{PipelineFlags, workers};
use crate::cli::commands::classify::read_rules;
use crate::cli::commands::fetch::FetchCommand;
use crate::cli::destination::Destination;
use crate::cli::flags::choice::ChoiceFlags;
use crate::cli::flags::engine::{EngineFlags, EngineProgram, SearchSettings};
use crate::cli::flags::players::PlayerFlags;
use crate::cli::flags::roster;
use crate::engine::{EngineError, EngineSpec};
use crate::filter::GameFilter;
use crate::stages::analyze::AnalyzeSettings;
use crate::stages::classify::{ClassifySettings, resolve};
use crate::stages::fetch::Plan;
use crate::store::{Dataset, Members};

/// The two steps that search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SearchStep {
    Analyze,
    Lines,
}

impl SearchStep {
    pub fn name(self) -> &'static str {
        match self {
            SearchStep::Analyze => "analyze",
            SearchStep::Lines => "lines",
        }
    }
}

impl NightFile {
    pub fn fetch_plan(&self, table: &FetchTable) -> Result<Plan> {
        let players = self.players.as_deref().context("there are no players to fetch")?;
        FetchCommand::of_night(players, table)?.plan()
    }

    /// Tells the dataset whose games must stay when an opponent is removed.
    pub fn save_members(&self, dataset: &Dataset) -> Result<()> {
        let Some(path) = &self.players else { return Ok(()) };
        let (members, _) = roster::without_removed(dataset, roster::read(path)?)?;
        Ok(Members(dataset).save(&members.into_iter().collect())?)
    }

    pub fn search_settings(&self, step: SearchStep, table: &SearchTable) -> Result<SearchSettings> {
        let usual = match step {
            SearchStep::Analyze => "standard",
            SearchStep::Lines => "lines",
        };
        let pipeline = table.pipeline.as_ref().map(|path| path.to_string_lossy().into_owned());
        let flags = PipelineFlags {
            pipeline: Some(pipeline.unwrap_or(usual.to_owned())),
            nodes: table.nodes,
            no_recheck: table.no_recheck,
            engine: EngineFlags {
                engine_option: self.engine.options.clone(),
                syzygy: self.engine.syzygy.clone(),
            },
        };
        flags.settings().with_context(|| format!("{}: [{}]", self.path.display(), step.name()))
    }

    /// The settings of a step that searches. It fails if the engine's program cannot be found.
    pub fn analyze_settings(
        &self,
        step: SearchStep,
        table: &SearchTable,
        search: SearchSettings,
    ) -> Result<AnalyzeSettings> {
        let mut spec = EngineProgram { engine: self.engine.path.clone() }.spec(&search);
        if let Err(EngineError::NotAProgram { origin, .. }) = &mut spec
            && self.engine.path.is_some()
        {
            *origin = "the night file's [engine]";
        }
        Ok(AnalyzeSettings {
            engine: EngineSpec { timeout: self.engine.timeout, ..spec? },
            pipeline: search.pipeline,
            repeats: search.repeats,
            workers: workers(self.engine.workers),
            order: table.order,
            max_time: table.max_time,
            retry_failed: table.retry_failed,
            redo_older: table.redo_older,
            only_on_lichess_evals: step == SearchStep::Lines,
            dry_run: false,
        })
    }

    /// Where the rules file cannot be read, or a promotion overrules it, the run's rules choose the games.
    pub fn choice(&self, dataset: &Dataset) -> Result<GameFilter> {
        let wanted = self.classify_settings().and_then(|settings| resolve(dataset, &settings));
        let rules = wanted.ok().map(|wanted| wanted.rules);
        let usual_site = self.fetch.as_ref().and_then(|table| table.site);
        ChoiceFlags {
            whose: PlayerFlags { player: Vec::new(), players: self.players.clone() },
            judged: self.judged,
            usual_site,
        }
        .resolve(dataset, rules)
    }

    pub fn classify_settings(&self) -> Result<ClassifySettings> {
        let file = self.classify.as_ref().and_then(|table| table.rules.as_deref());
        let rules = file.map(read_rules).transpose()?;
        Ok(ClassifySettings { replace: rules.is_some(), rules, ..ClassifySettings::default() })
    }

    /// What would fail before any work is done, each line after the name of its step.
    pub fn mistakes(&self) -> Vec<String> {
        let search = |step, table: &Option<SearchTable>| -> Option<Result<()>> {
            let table = table.as_ref()?;
            let settings = self.search_settings(step, table);
            Some(settings.and_then(|search| self.analyze_settings(step, table, search)).map(drop))
        };
        let inbox = self.import.as_ref().map(|table| {
            let unreadable = || format!("the inbox {} cannot be read", table.inbox.display());
            fs::read_dir(&table.inbox).map(drop).with_context(unreadable)
        });
        let report = self.report.as_ref().map(|table| Destination::open(Some(&table.status)));
        let checks = [
            ("players", self.players.as_ref().map(|path| Ok(roster::read(path).map(drop)?))),
            ("fetch", self.fetch.as_ref().map(|table| self.fetch_plan(table).map(drop))),
            ("import", inbox),
            ("analyze", search(SearchStep::Analyze, &self.analyze)),
            ("lines", search(SearchStep::Lines, &self.lines)),
            ("classify", Some(self.classify_settings().map(drop))),
            ("report", report.map(|opened| opened.map(drop))),
        ];
        let describe = |(step, check): (&str, Option<Result<()>>)| {
            check?.err().map(|error| format!("{step}: {error:#}"))
        };
        checks.into_iter().filter_map(describe).collect()
    }
}
