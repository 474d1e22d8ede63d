//! A dataset's state in Prometheus's text format.
//!
//! Prometheus asks every few seconds, so the backlog is the one that the last night counted.

use std::sync::atomic::AtomicU64;

use anyhow::Result;
use chrono::{DateTime, Utc};
use prometheus_client::encoding::prometheus_text::encode;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::{Metric, Registry};
use strum::IntoEnumIterator;

use super::health::ProblemKind;
use super::{Coverage, Health};
use crate::chess::Source;
use crate::store::{Dataset, GamesTable, History, NightOutcome, NightRow, RunName, Runs};

type Label = [(&'static str, &'static str); 1];
type Count = fn(&NightRow) -> Option<u64>;

/// The counters that add up a column of the history. The registry adds `_total` to each name.
const TOTALS: [(&str, &str, Count); 6] = [
    ("games_added", "Games that nights fetched or imported", |own| own.games_added),
    ("games_analysed", "Games that nights analysed", |own| own.games_analysed),
    ("games_failed", "Games on which a night's engine failed", |own| own.games_failed),
    ("engine_restarts", "Engines that nights replaced", |own| own.engine_restarts),
    ("cards_added", "Cards that nights gained", |own| own.cards_added),
    ("cards_removed", "Cards that nights lost", |own| own.cards_removed),
];

pub fn metrics(dataset: &Dataset, run: &RunName) -> Result<String> {
    let mut registry = Registry::with_prefix("koga");
    let games = GamesTable(dataset).count()?;
    registry.register("games", "Games in the dataset", ConstGauge::new(games));
    if let Some(run) = Runs(dataset).open(run)? {
        let tally = Coverage::of(dataset, &run)?.tally;
        let mix = [Source::Koga, Source::Lichess, Source::Pgn].map(|source| {
            let name: &str = source.into();
            (name, tally.games_by_source.get(name).copied().unwrap_or(0))
        });
        registry.register("run_games", "Games in the run, by their evals", gauges("source", mix));
        let tabs = [("blunders", tally.blunders_cards), ("tactics", tally.tactics_cards)];
        registry.register("cards", "Cards in the default view of each tab", gauges("tab", tabs));
    }
    of_nights(&mut registry, &History(dataset).nights()?);
    let mut text = String::new();
    encode(&mut text, &registry)?;
    Ok(text)
}

fn of_nights(registry: &mut Registry, nights: &[NightRow]) {
    let problems = Health::of(nights, Utc::now()).problems;
    let has = |kind| problems.iter().any(|problem| problem.kind == kind);
    let kinds = ProblemKind::iter().map(|kind| (kind.into(), has(kind).into()));
    registry.register("night_problem", "1 while the operator should look", gauges("kind", kinds));

    let with = |outcome| nights.iter().filter(move |night| night.outcome == outcome);
    let ended = Family::<Label, Counter>::default();
    for outcome in NightOutcome::iter().filter(|&outcome| outcome != NightOutcome::Running) {
        ended.get_or_create(&[("outcome", outcome.into())]).inc_by(with(outcome).count() as u64);
    }
    registry.register("nights", "Nights that have ended", ended);

    let running = with(NightOutcome::Running).count() as u64;
    let seconds = |time: DateTime<Utc>| u64::try_from(time.timestamp()).ok();
    let began = nights.last().and_then(|night| seconds(night.started));
    let success = with(NightOutcome::Ok).next_back().and_then(|night| seconds(night.ended?));
    let waiting = nights.iter().rev().find_map(|night| night.games_waiting);
    for (name, help, known) in [
        ("night_running", "1 while a night is running", Some(running)),
        ("last_night_timestamp_seconds", "When the last night began", began),
        ("last_success_timestamp_seconds", "When a night last ended well", success),
        ("backlog_games", "Games that the last night left waiting", waiting),
    ] {
        if let Some(value) = known {
            registry.register(name, help, ConstGauge::new(value));
        }
    }
    for (name, help, count) in TOTALS {
        let total: u64 = nights.iter().filter_map(count).sum();
        registry.register(name, help, ConstCounter::new(total));
    }
}

fn gauges(
    label: &'static str,
    samples: impl IntoIterator<Item = (&'static str, u64)>,
) -> impl Metric {
    let family = Family::<Label, Gauge<u64, AtomicU64>>::default();
    for (word, value) in samples {
        family.get_or_create(&[(label, word)]).set(value);
    }
    family
}
