//! Charts as SVG.

use askama::Template;
use chrono::NaiveDate;

use crate::marks::Mark;
use crate::report::{NightMix, Trend, TrendPoint};

const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 100.0;

/// White's chance to win through a game, with its mistakes and blunders.
#[derive(Template)]
#[template(path = "graph.html")]
pub(super) struct EvalGraph {
    /// The outline of White's share.
    points: String,
    errors: Vec<(f64, f64, Mark)>,
}

impl EvalGraph {
    pub fn new(positions: impl ExactSizeIterator<Item = (Option<f64>, Option<Mark>)>) -> EvalGraph {
        let step = WIDTH / positions.len().saturating_sub(1).max(1) as f64;
        let (mut points, mut errors, mut y) = (String::new(), Vec::new(), HEIGHT / 2.0);
        for (ply, (win, mark)) in positions.enumerate() {
            let x = tenths(ply as f64 * step);
            y = win.map_or(y, |win| tenths(HEIGHT - win));
            points += &format!("{x},{y} ");
            let place = (x.clamp(8.0, WIDTH - 8.0), y.clamp(8.0, HEIGHT - 8.0));
            errors
                .extend(mark.filter(|&mark| mark >= Mark::Mistake).map(|m| (place.0, place.1, m)));
        }
        EvalGraph { points, errors }
    }
}

/// Accuracy over time, with the rating under it.
#[derive(Template)]
#[template(path = "trend.html")]
pub(super) struct TrendChart {
    description: String,
    height: f64,
    series: Vec<Series>,
    /// The place and the two dates of each point, under the chart.
    dates: Vec<(f64, [String; 2])>,
}

struct Series {
    name: &'static str,
    top: f64,
    /// Each point's place and its figure.
    points: Vec<(f64, f64, f64)>,
}

const SERIES_HEIGHT: f64 = 80.0;

impl TrendChart {
    pub fn new(trend: &Trend) -> TrendChart {
        let across = |index: usize| {
            tenths(32.0 + 276.0 * index as f64 / (trend.points.len().max(2) - 1) as f64)
        };
        // A scale spans at least this much, so that a small change looks small.
        let values =
            |value: fn(&TrendPoint) -> Option<f64>| Vec::from_iter(trend.points.iter().map(value));
        let measures = [
            ("Accuracy in undecided positions", 20.0, values(|own| Some(own.accuracy))),
            ("Accuracy in whole games", 20.0, values(|own| own.game_accuracy)),
            ("Rating", 300.0, values(|own| own.rating)),
        ];
        let mut series = Vec::new();
        for (name, least_span, values) in measures {
            let known = || values.iter().flatten().copied();
            let Some((low, high)) = known().reduce(f64::min).zip(known().reduce(f64::max)) else {
                continue;
            };
            let top = 14.0 + SERIES_HEIGHT * series.len() as f64;
            let height = |value: f64| {
                tenths(
                    top + 44.0 - 40.0 * (value - low.midpoint(high)) / (high - low).max(least_span),
                )
            };
            let point = |(index, value): (usize, &Option<f64>)| {
                value.map(|value| (across(index), height(value), value.round()))
            };
            let points = values.iter().enumerate().filter_map(point).collect();
            series.push(Series { name, top, points });
        }
        TrendChart {
            description: trend.sentence(),
            height: 34.0 + SERIES_HEIGHT * series.len() as f64,
            dates: trend
                .labels()
                .into_iter()
                .enumerate()
                .map(|(i, text)| (across(i), text))
                .collect(),
            series,
        }
    }
}

/// Each source's share of the games, night by night.
pub(super) struct MixChart {
    pub koga: String,
    pub lichess: String,
    pub first: NaiveDate,
    pub last: NaiveDate,
}

impl MixChart {
    /// It takes two nights.
    pub fn new(nights: &[NightMix]) -> Option<MixChart> {
        let [first, .., last] = nights else { return None };
        let days = |night: &NightMix| (night.date - first.date).num_days() as f64;
        let across = |index: usize, night: &NightMix| match days(last) {
            ..=0.0 => index as f64 / (nights.len() - 1) as f64,
            all => days(night) / all,
        };
        let line = |share: fn(&NightMix) -> f64| {
            let point = |(index, night)| {
                let (x, y) = (36.0 + 299.0 * across(index, night), 130.0 - 120.0 * share(night));
                format!("{},{} ", tenths(x), tenths(y))
            };
            nights.iter().enumerate().map(point).collect()
        };
        let (koga, lichess) = (line(|own| own.koga_share), line(|own| own.lichess_share));
        Some(MixChart { koga, lichess, first: first.date, last: last.date })
    }
}

fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}
