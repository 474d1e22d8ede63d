//! Charts as SVG. Their figures are always in a list or a table beside them too.

use std::collections::BTreeSet;

use askama::Template;
use chrono::{Datelike, NaiveDate};

use crate::marks::Mark;
use crate::report::{Estimate, Trend};
use crate::words::count;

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

/// A figure over time, with a series for each analysis.
#[derive(Template)]
#[template(path = "trend.html")]
pub(super) struct TrendChart {
    title: &'static str,
    /// Which games it shows, or why it shows none.
    note: String,
    series: Vec<Series>,
    /// The place and the text of each date under the chart.
    dates: Vec<(f64, String)>,
    /// The height and the value of each grid line.
    levels: [(f64, f64); 3],
}

struct Series {
    label: String,
    /// Which of the `STYLES` it is drawn in.
    style: usize,
    points: Vec<Point>,
    /// An SVG path that joins the points of neighbouring periods.
    path: String,
}

struct Point {
    x: f64,
    y: f64,
    /// The heights of the ends of its interval.
    ends: [f64; 2],
    text: String,
}

/// Each has its own colour, and this shape around its point.
const STYLES: [&str; 4] =
    ["m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m-3-3h6v6h-6z", "m0-4l4 7h-8z", "m0-4l4 4l-4 4l-4-4z"];

impl TrendChart {
    /// The axis goes in steps of `step`.
    pub fn new(title: &'static str, trend: &Trend, step: f64, note: String) -> TrendChart {
        let ends = || trend.points().flat_map(|(.., own)| own.interval).flatten();
        let low = (ends().fold(100.0, f64::min) / step).floor() * step;
        let high = ((ends().fold(0.0, f64::max) / step).ceil() * step).max(low + step);
        let height = |value: f64| tenths(130.0 - 120.0 * (value - low) / (high - low));
        let starts: BTreeSet<NaiveDate> = trend.points().map(|(start, ..)| *start).collect();
        let month = |day: &NaiveDate| f64::from(day.year()) * 12.0 + f64::from(day.month0());
        let [first, last] = [starts.first(), starts.last()].map(|day| day.map_or(0.0, month));
        let across =
            |day: &NaiveDate| 60.0 + 305.0 * (month(day) - first) / (last - first).max(1.0);

        let mut dates = Vec::<(f64, String)>::new();
        for start in &starts {
            if dates.last().is_none_or(|(x, _)| across(start) - x >= 70.0) {
                dates.push((tenths(across(start)), trend.period(*start)));
            }
        }
        let mut series = Vec::new();
        for (index, own) in trend.series.iter().enumerate() {
            let (mut points, mut path, mut previous) = (Vec::new(), String::new(), f64::MIN);
            for (start, games, figure) in &own.points {
                // The series stand a little apart, so that their intervals do not hide each other.
                let x = tenths(across(start) + 4.0 * index as f64);
                let y = height(figure.value.unwrap_or_default());
                let is_next = month(start) - previous <= f64::from(trend.months);
                previous = month(start);
                path += &format!("{}{x} {y}", if is_next { 'L' } else { 'M' });
                let (period, games) = (trend.period(*start), count(*games, "game"));
                let text = format!("{period}, {}: {} in {games}", own.label, figure.text(1));
                points.push(Point {
                    x,
                    y,
                    ends: figure.interval.map_or([y; 2], |ends| ends.map(height)),
                    text,
                });
            }
            series.push(Series {
                label: own.label.clone(),
                style: own.place % STYLES.len(),
                points,
                path,
            });
        }
        let levels = [low, low.midpoint(high), high].map(|value| (height(value), value));
        TrendChart { title, note, series, dates, levels }
    }
}

/// A figure's interval as a band between `least` and `most`, with a tick at the figure itself.
pub(super) fn band(kind: &'static str, figure: Estimate, [least, most]: [f64; 2]) -> String {
    let (Some(value), Some([low, high])) = (figure.value, figure.interval) else {
        return String::new();
    };
    let place = |value: f64| tenths((100.0 * (value - least) / (most - least)).clamp(0.0, 100.0));
    let (start, width) = (place(low), tenths(place(high) - place(low)));
    format!(
        r#"<svg class="meter {kind}" viewBox="-1 0 102 1" preserveAspectRatio="none" aria-hidden="true"><rect class="band" x="{start}" width="{width}" height="1"/><rect x="{}" width="2" height="1"/></svg>"#,
        tenths(place(value) - 1.0),
    )
}

fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}
