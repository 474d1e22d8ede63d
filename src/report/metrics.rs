//! A dataset's state in Prometheus's text format.
//!
//! Prometheus asks every few seconds, so the backlog is the one that the last night counted.

use chrono::{DateTime, Utc};
use strum::IntoEnumIterator;

use super::health::ProblemKind;
use super::{Coverage, Health};
use crate::chess::Source;
use crate::store::{
    Dataset, GamesTable, History, NightOutcome, NightRow, RunName, Runs, StoreError,
};

type Count = fn(&NightRow) -> Option<u64>;

/// The counters that add up a column of the history.
const TOTALS: [(&str, &str, Count); 6] = [
    ("games_added_total", "Games that nights fetched or imported.", |own| own.games_added),
    ("games_analysed_total", "Games that nights analysed.", |own| own.games_analysed),
    ("games_failed_total", "Games on which a night's engine failed.", |own| own.games_failed),
    ("engine_restarts_total", "Engines that nights replaced.", |own| own.engine_restarts),
    ("cards_added_total", "Cards that nights gained.", |own| own.cards_added),
    ("cards_removed_total", "Cards that nights lost.", |own| own.cards_removed),
];

pub fn metrics(dataset: &Dataset, run: &RunName) -> Result<String, StoreError> {
    let mut text = Exposition::default();
    text.single("games", "Games in the dataset.", Some(GamesTable(dataset).count()?));
    if let Some(run) = Runs(dataset).open(run)? {
        let tally = Coverage::of(dataset, &run)?.tally;
        let mix = [Source::Koga, Source::Lichess, Source::Pgn].map(|source| {
            let name: &str = source.into();
            (name, tally.games_by_source.get(name).copied().unwrap_or(0))
        });
        text.labelled("run_games", "Games in the run, by their evals.", "source", mix);
        let tabs = [("blunders", tally.blunders_cards), ("tactics", tally.tactics_cards)];
        text.labelled("cards", "Cards in the default view of each tab.", "tab", tabs);
    }
    of_nights(&mut text, &History(dataset).nights()?);
    Ok(text.0)
}

fn of_nights(text: &mut Exposition, nights: &[NightRow]) {
    let problems = Health::of(nights, Utc::now()).problems;
    let has = |kind| problems.iter().any(|problem| problem.kind == kind);
    let kinds = ProblemKind::iter().map(|kind| (kind.into(), has(kind).into()));
    text.labelled("night_problem", "1 while the operator should look.", "kind", kinds);

    let with = |outcome| nights.iter().filter(move |night| night.outcome == outcome);
    let running = with(NightOutcome::Running).count() as u64;
    text.single("night_running", "1 while a night is running.", Some(running));
    let ended = NightOutcome::iter().filter(|&outcome| outcome != NightOutcome::Running);
    let ended = ended.map(|outcome| (outcome.into(), with(outcome).count() as u64));
    text.labelled("nights_total", "Nights that have ended.", "outcome", ended);

    let seconds = |time: DateTime<Utc>| u64::try_from(time.timestamp()).ok();
    let began = nights.last().and_then(|night| seconds(night.started));
    text.single("last_night_timestamp_seconds", "When the last night began.", began);
    let success = with(NightOutcome::Ok).next_back().and_then(|night| seconds(night.ended?));
    text.single("last_success_timestamp_seconds", "When a night last ended well.", success);
    let waiting = nights.iter().rev().find_map(|night| night.games_waiting);
    text.single("backlog_games", "Games that the last night left waiting.", waiting);
    for (name, help, count) in TOTALS {
        text.single(name, help, Some(nights.iter().filter_map(count).sum()));
    }
}

/// Every name and label is koga's own word, so nothing needs escaping.
#[derive(Default)]
struct Exposition(String);

impl Exposition {
    /// A value that is unknown is left out.
    fn single(&mut self, name: &str, help: &str, value: Option<u64>) {
        if let Some(value) = value {
            self.describe(name, help);
            self.0 += &format!("koga_{name} {value}\n");
        }
    }

    fn labelled(
        &mut self,
        name: &str,
        help: &str,
        label: &str,
        samples: impl IntoIterator<Item = (&'static str, u64)>,
    ) {
        self.describe(name, help);
        for (word, value) in samples {
            self.0 += &format!("koga_{name}{{{label}=\"{word}\"}} {value}\n");
        }
    }

    fn describe(&mut self, name: &str, help: &str) {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        self.0 += &format!("# HELP koga_{name} {help}\n# TYPE koga_{name} {kind}\n");
    }
}
