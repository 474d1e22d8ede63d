//! What each night did, and what was promoted.

use std::fmt;

use chrono::{DateTime, Utc};
use serde_json::{Value as Json, json};

use super::promotions::{promotion_json, promotion_text};
use super::table::table;
use crate::store::{Dataset, History, NightRow, Promotion, Row, RunName, Runs, StoreError};
use crate::words::{count, number, percent, span};

const HEADER: [&str; 14] = [
    "night",
    "began (UTC)",
    "outcome",
    "took",
    "new",
    "analysed",
    "lines",
    "failed",
    "restarts",
    "cards +",
    "cards -",
    "waiting",
    "koga",
    "Lichess",
];

/// The latest nights, the oldest of them first.
pub struct NightList {
    nights: Vec<NightRow>,
    left_out: usize,
    promotions: Vec<Promotion>,
}

impl NightList {
    pub fn of(dataset: &Dataset, limit: usize) -> Result<NightList, StoreError> {
        let mut nights = History(dataset).nights()?;
        let left_out = nights.len().saturating_sub(limit);
        let manifest = Runs(dataset).manifest(&RunName::default())?;
        let promotions = manifest.map(|own| own.promotions).unwrap_or_default();
        Ok(NightList { nights: nights.split_off(left_out), left_out, promotions })
    }

    pub fn json(&self) -> Json {
        let nights: Json = self.nights.iter().map(Row::json).collect();
        let promotions: Json = self.promotions.iter().map(promotion_json).collect();
        let total = self.left_out + self.nights.len();
        json!({"nights": nights, "total": total, "promotions": promotions})
    }

    fn write_nights(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.nights.is_empty() {
            return f.write_str("No night has run on this dataset; `koga night FILE` runs one.");
        }
        writeln!(f, "{}", table(&HEADER, 3, self.nights.iter().map(cells)))?;
        f.write_str("\nThe last two columns are the shares of all games that use those evals.")?;
        if self.left_out > 0 {
            write!(f, " --limit 0 adds {}.", count(self.left_out as u64, "earlier night"))?;
        }
        for night in &self.nights {
            let rejected = night.games_rejected.filter(|&games| games > 0);
            let rejected = rejected.map(|n| format!("{} rejected; see rejects/", count(n, "game")));
            let told = night.error.iter().chain(&night.notes).flat_map(|text| text.lines());
            let lines: Vec<&str> = told.chain(rejected.as_deref()).collect();
            if !lines.is_empty() {
                write!(f, "\n\nNight {}:\n  {}", night.night, lines.join("\n  "))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for NightList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_nights(f)?;
        self.promotions.iter().try_for_each(|entry| write!(f, "\n\n{}", promotion_text(entry)))
    }
}

fn cells(night: &NightRow) -> Vec<String> {
    let counts = [
        night.games_added,
        night.games_analysed,
        night.games_given_lines,
        night.games_failed,
        night.engine_restarts,
        night.cards_added,
        night.cards_removed,
        night.games_waiting,
    ];
    let share = |part: Option<u64>| {
        let all = night.games.filter(|&games| games > 0);
        percent(part.zip(all).map(|(part, all)| part as f64 / all as f64))
    };
    let took = took(night).unwrap_or("-".to_owned());
    [night.night.to_string(), minute(night.started), night.outcome.to_string(), took]
        .into_iter()
        .chain(counts.map(|count| count.map_or("-".to_owned(), number)))
        .chain([night.games_on_koga, night.games_on_lichess].map(share))
        .collect()
}

/// Such as `Night 12, begun 2026-01-05 23:30 UTC: ok after 6h 02m.`
pub fn night_summary(night: &NightRow) -> String {
    let step = night.step.as_ref().map_or(String::new(), |step| format!(" in its {step} step"));
    let after = took(night).map_or(String::new(), |took| format!(" after {took}"));
    let started = minute(night.started);
    format!("Night {}, begun {started} UTC: {}{step}{after}.", night.night, night.outcome)
}

fn took(night: &NightRow) -> Option<String> {
    (night.ended? - night.started).to_std().ok().map(span)
}

pub(super) fn minute(time: DateTime<Utc>) -> String {
    time.format("%Y-%m-%d %H:%M").to_string()
}
