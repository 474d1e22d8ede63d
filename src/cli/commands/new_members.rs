//! Some accounts' newest games to their cards, ahead of all other work. `run` and `serve` do this.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::analyze::{AnalyzeFlags, AnalyzeOutcome, analyze};
use crate::analysis::Pipeline;
use crate::chess::{GameId, name_key};
use crate::cli::context::open_run;
use crate::filter::GameFilter;
use crate::ingest::sites::{Account, Client, FetchError, Site};
use crate::stages::analyze::{Analysed, AnalyzeSettings};
use crate::stages::classify::{self, Classified, ClassifySettings};
use crate::stages::fetch::fetch_newest;
use crate::stages::import::{ImportSettings, Imported, import};
use crate::stages::{Stop, note};
use crate::store::{Batch, Dataset, GamesTable, Imports, InputRecord, NightBacklog, Run};
use crate::web::MemberStep;

pub struct NewMembers<'a> {
    pub accounts: &'a [Account],
    /// One for each site of the accounts.
    pub clients: &'a BTreeMap<Site, Client>,
    /// The games of each account.
    pub limit: usize,
    pub reading: &'a ImportSettings,
    pub search: Option<&'a AnalyzeSettings>,
    pub classification: &'a ClassifySettings,
}

pub struct NewMember {
    pub account: Account,
    /// How many of the member's fetched games are stored in the dataset.
    pub games: u64,
    /// How many cards the tabs show for the member's own moves in the fetched games.
    pub cards: u64,
    pub error: Option<FetchError>,
    ids: HashSet<GameId>,
}

#[derive(Default)]
pub struct Outcome {
    pub members: Vec<NewMember>,
    pub imported: Imported,
    /// `analysed` and `classified` are `None` if there was no game.
    pub analysed: Option<AnalyzeOutcome>,
    pub classified: Option<Classified>,
}

/// The search for new members: that of the nights, which then need not repeat it, or else `fast`.
pub fn search_settings(flags: &AnalyzeFlags, dataset: Option<&Dataset>) -> Result<AnalyzeSettings> {
    let nights = dataset.map(NightBacklog::read).transpose()?.flatten();
    let Some(nights) = nights.and_then(|nights| Pipeline::deserialize(&nights.pipeline).ok())
    else {
        return flags.settings_or(Pipeline::load("fast")?);
    };
    let settings = flags.settings_or(nights.clone())?;
    if !nights.is_met_by(&settings.pipeline) {
        note(
            "The nights use another pipeline, --engine-option or --syzygy, and will search these games again.",
        );
    }
    Ok(settings)
}

impl NewMembers<'_> {
    /// An account that cannot be fetched has its error, and does not stop the others.
    pub fn run(
        &self,
        dataset: &Dataset,
        stop: &Stop,
        on_step: &(dyn Fn(MemberStep) + Sync),
    ) -> Result<Outcome> {
        let (mut outcome, mut inputs, mut sites) =
            (Outcome::default(), Vec::new(), BTreeSet::new());
        for account in self.accounts {
            let client = self.clients.get(&account.site).context("the site has no client")?;
            let (ids, error) = match fetch_newest(dataset, client, account, self.limit, stop)? {
                Ok(newest) => {
                    sites.extend(newest.input.is_some().then_some(account.site));
                    inputs.extend(newest.input);
                    (HashSet::from_iter(newest.ids), None)
                }
                Err(error) => (HashSet::new(), Some(error)),
            };
            outcome.members.push(NewMember {
                account: account.clone(),
                games: 0,
                cards: 0,
                error,
                ids,
            });
        }
        if inputs.is_empty() {
            return Ok(outcome);
        }

        // Other work goes on while a site is waited for, and gives way only from here.
        let urgent = &dataset.with_priority()?;
        let reading = &ImportSettings { unlisted_rejects: true, ..self.reading.clone() };
        outcome.imported = import(urgent, &inputs, reading, stop)?;
        for site in sites {
            let site = InputRecord { name: site.to_string(), ..InputRecord::default() };
            Imports(dataset).record(&self.reading.record(vec![site]))?;
        }
        let (ids, batches) = find_games(dataset, &mut outcome.members)?;
        if ids.is_empty() {
            return Ok(outcome);
        }
        let games = ids.len() as u64;
        on_step(MemberStep::Analyzing { games, analysed: 0 });
        if let Some(search) = self.search {
            let watch = |done: &Analysed| {
                on_step(MemberStep::Analyzing { games, analysed: done.analysed });
            };
            let GameFilter { players, judged_by, .. } = self.reading.filter.clone();
            let choice = GameFilter { ids, players, judged_by, ..GameFilter::default() };
            outcome.analysed = Some(analyze(urgent, search, &choice, stop, &watch)?);
        }
        on_step(MemberStep::Classifying);
        let mut classified =
            classify::classify_batches(urgent, self.classification, &batches, stop)?;
        // The returned run holds `urgent`, and other work pauses as long as that exists. So the run
        // is opened again without priority.
        classified.run = open_run(dataset, &classified.run.name)?;
        if let Some(AnalyzeOutcome { plan, .. }) = &outcome.analysed
            && plan.waiting > 0
            && !classify::eligible(dataset, &classified.run.settings)?.contains(&plan.analysis)
        {
            let (own, used) = (&plan.analysis, &classified.run.settings.basis);
            note(&format!(
                "The cards do not come from {own}, since the run uses only these evals: {used}."
            ));
        }
        count_cards(&classified.run, &batches, &mut outcome.members)?;
        outcome.classified = Some(classified);
        Ok(outcome)
    }
}

/// Counts each member's stored games. Returns them all, and their batches.
fn find_games(
    dataset: &Dataset,
    members: &mut [NewMember],
) -> Result<(BTreeSet<GameId>, BTreeSet<Batch>)> {
    let (mut ids, mut batches) = (BTreeSet::new(), BTreeSet::new());
    for batch in dataset.batches()? {
        for key in GamesTable(dataset).keys(batch)? {
            for member in members.iter_mut().filter(|member| member.ids.contains(&key.game_id)) {
                member.games += 1;
                ids.insert(key.game_id.clone());
                batches.insert(batch);
            }
        }
    }
    Ok((ids, batches))
}

fn count_cards(run: &Run, batches: &BTreeSet<Batch>, members: &mut [NewMember]) -> Result<()> {
    for member in members {
        let name = Some(name_key(&member.account.user));
        for &batch in batches {
            for card in run.cards_of(batch, &member.ids)? {
                let card = card?;
                let is_own = card.player.as_deref().map(name_key) == name;
                member.cards +=
                    u64::from(is_own && card.default_view && member.ids.contains(&card.game_id));
            }
        }
    }
    Ok(())
}
