//! Charts as SVG. Their figures are always in a list or a table beside them too.

use askama::Template;
use chrono::NaiveDate;

use crate::marks::Mark;
use crate::report::Slice;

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

/// A figure over the months.
#[derive(Template)]
#[template(path = "trend.html")]
pub(super) struct Trend {
    title: &'static str,
    points: Vec<Point>,
    /// The height and the value of each grid line.
    levels: [(f64, f64); 3],
}

struct Point {
    x: f64,
    y: f64,
    month: String,
    value: f64,
    has_label: bool,
}

impl Trend {
    /// `months` must be in order. Returns `None` for fewer than two. The axis goes in steps of
    /// `step`.
    pub fn new(title: &'static str, months: &[(NaiveDate, f64)], step: f64) -> Option<Trend> {
        let [(first, _), .., (last, _)] = *months else { return None };
        let values = || months.iter().map(|&(_, value)| value);
        let low = (values().fold(f64::MAX, f64::min) / step).floor() * step;
        let high = ((values().fold(0.0, f64::max) / step).ceil() * step).max(low + step);
        let height = |value: f64| tenths(130.0 - 120.0 * (value - low) / (high - low));
        let days = |day: NaiveDate| (day - first).num_days() as f64;
        let mut last_label = f64::MIN;
        let point = |&(month, value): &(NaiveDate, f64)| {
            let x = tenths(55.0 + 315.0 * days(month) / days(last));
            let has_label = x - last_label >= 70.0;
            last_label = if has_label { x } else { last_label };
            let month = Slice::Month(month).label();
            Point { x, y: height(value), month, value: tenths(value), has_label }
        };
        Some(Trend {
            title,
            points: months.iter().map(point).collect(),
            levels: [low, low.midpoint(high), high].map(|value| (height(value), value)),
        })
    }
}

/// A bar of `value` out of `most`.
pub(super) fn bar(kind: &'static str, value: f64, most: f64) -> String {
    let width = if most > 0.0 { tenths(100.0 * value / most) } else { 0.0 };
    format!(
        r#"<svg class="meter {kind}" viewBox="0 0 100 1" preserveAspectRatio="none" aria-hidden="true"><rect width="{width}" height="1"/></svg>"#
    )
}

fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}
