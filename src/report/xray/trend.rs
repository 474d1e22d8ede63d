//! A figure over time. No point stands for a handful of games, or for the evals of two analyses.

use std::collections::BTreeMap;

use chrono::{Datelike, NaiveDate};

use super::figures::Figures;
use super::{Slice, XRay};
use crate::report::rate::Estimate;

/// The lengths of a period that are tried, in months.
const PERIODS: [u32; 4] = [1, 3, 6, 12];
/// A period is long enough when this share of the games is in its points.
const SHARE_DRAWN: f64 = 0.8;

#[derive(Debug)]
pub struct Trend {
    /// The length of a period.
    pub months: u32,
    /// One for each analysis that has a point.
    pub series: Vec<Series>,
}

#[derive(Debug)]
pub struct Series {
    /// The analysis's place among those that the report lists.
    pub place: usize,
    pub label: String,
    /// In order: each period's first day, its games and its figure.
    pub points: Vec<(NaiveDate, u64, Estimate)>,
}

impl Trend {
    /// The fewest games of a point.
    pub const GAMES: u64 = 15;

    /// By the shortest period that draws most of the games for which there is a `figure`.
    pub fn of(xray: &XRay, figure: fn(&Figures) -> Estimate) -> Trend {
        let has_figure = |figures: &&Figures| figure(figures).value.is_some();
        let all = xray.evals.0.iter().map(|used| &used.figures).filter(has_figure);
        let enough = SHARE_DRAWN * all.map(Figures::games).sum::<u64>() as f64;
        let mut best = Trend { months: PERIODS[0], series: Vec::new() };
        for trend in PERIODS.map(|months| Trend::by(months, xray, figure)) {
            if trend.series.iter().any(|own| own.points.len() > 1) && trend.games() > best.games() {
                best = trend;
            }
            if best.games() as f64 >= enough {
                break;
            }
        }
        best
    }

    pub fn points(&self) -> impl Iterator<Item = &(NaiveDate, u64, Estimate)> {
        self.series.iter().flat_map(|series| &series.points)
    }

    /// The name of the period that starts on this day.
    pub fn period(&self, start: NaiveDate) -> String {
        match self.months {
            1 => Slice::Month(start).label(),
            3 => format!("Q{} {}", start.quarter(), start.year()),
            6 => format!("H{} {}", start.month0() / 6 + 1, start.year()),
            _ => start.year().to_string(),
        }
    }

    /// Which games the points hold, or why there are none.
    pub fn note(&self) -> String {
        let period = match self.months {
            1 => "month",
            3 => "quarter",
            6 => "half-year",
            _ => "year",
        };
        let fewest = Trend::GAMES;
        if self.series.is_empty() {
            return format!(
                "Too few games for a trend, which needs two periods of {fewest} games."
            );
        }
        let mut text = format!(
            "A point is a {period} with {fewest} games or more, and its bar the 95% interval."
        );
        if self.series.len() > 1 {
            text += " The evals change, so compare only points of one shape.";
        }
        text
    }

    /// The games that are in a point.
    fn games(&self) -> u64 {
        self.points().map(|(_, games, _)| games).sum()
    }

    fn by(months: u32, xray: &XRay, figure: fn(&Figures) -> Estimate) -> Trend {
        let start = |day: NaiveDate| day.with_day(1)?.with_month0(day.month0() / months * months);
        let mut series = Vec::new();
        for (place, used) in xray.evals.0.iter().enumerate() {
            let mut periods = BTreeMap::<NaiveDate, Figures>::new();
            for game in xray.games.counted.iter().filter(|game| game.side.analysis == used.name) {
                if let Some(start) = game.side.date.and_then(start) {
                    periods.entry(start).or_default().add(game, game.counts(Slice::All));
                }
            }
            let points = periods.iter().map(|(start, own)| (*start, own.games(), figure(own)));
            let points: Vec<_> = points
                .filter(|(_, games, own)| *games >= Trend::GAMES && own.value.is_some())
                .collect();
            if !points.is_empty() {
                series.push(Series { place, label: used.label.clone(), points });
            }
        }
        Trend { months, series }
    }
}
