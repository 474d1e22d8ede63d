//! How the mix has moved, from what each night recorded when it ended.

use std::fmt;

use chrono::{Datelike, NaiveDate};
use serde::Serialize;

use crate::report::table::table;
use crate::store::NightRow;
use crate::words::{count, number, percent};

/// The table has so many of the latest months.
const MONTHS_SHOWN: usize = 12;

/// The dataset after one night. A share is of all its games, those without evals too.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct NightMix {
    pub night: u64,
    pub date: NaiveDate,
    pub games: u64,
    pub koga_share: f64,
    pub lichess_share: f64,
}

/// A calendar month in which a night began.
#[derive(Debug, Clone, Serialize)]
pub struct MonthMix {
    /// Such as `2026-01`.
    pub name: String,
    pub nights: u64,
    /// The last night before the month, or else its own first one.
    pub from: NightMix,
    pub to: NightMix,
}

impl MonthMix {
    /// In percentage points.
    pub fn koga_change(&self) -> String {
        format!("{:+.1}", 100.0 * (self.to.koga_share - self.from.koga_share))
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Movement {
    /// Both lists have the oldest first.
    pub nights: Vec<NightMix>,
    pub months: Vec<MonthMix>,
    #[serde(skip)]
    today: NaiveDate,
}

fn month_of(day: NaiveDate) -> String {
    format!("{}-{:02}", day.year(), day.month())
}

impl Movement {
    /// A night that ended before it had counted is left out.
    pub fn of(nights: &[NightRow], today: NaiveDate) -> Movement {
        let mix = |night: &NightRow| {
            let games = night.games.filter(|&games| games > 0)?;
            Some(NightMix {
                night: night.night,
                date: night.started.date_naive(),
                koga_share: night.games_on_koga? as f64 / games as f64,
                lichess_share: night.games_on_lichess? as f64 / games as f64,
                games,
            })
        };
        let (nights, mut months) =
            (Vec::from_iter(nights.iter().filter_map(mix)), Vec::<MonthMix>::new());
        for &night in &nights {
            let name = month_of(night.date);
            match months.last_mut() {
                Some(month) if month.name == name => {
                    (month.nights, month.to) = (month.nights + 1, night)
                }
                last => {
                    let from = last.map_or(night, |month| month.to);
                    months.push(MonthMix { name, nights: 1, from, to: night });
                }
            }
        }
        Movement { nights, months, today }
    }

    /// How it moved this month.
    pub fn sentence(&self) -> String {
        let Some(MonthMix { name, from, to, nights }) = self.months.last() else {
            return "No night has recorded the mix yet, so it has no history.".to_owned();
        };
        let [koga, lichess] = [to.koga_share, to.lichess_share].map(|share| percent(Some(share)));
        let games = count(to.games, "game");
        let state = format!("{koga} of {games} used koga's evals, and {lichess} Lichess's");
        if *name != month_of(self.today) {
            return format!("No night has run this month. After that of {}, {state}.", to.date);
        }
        if from.night == to.night {
            return format!("After the first night, {state}.");
        }
        format!(
            "This month, in {}, koga's evals went from {} to {koga} of all games, and Lichess's from {} \
             to {lichess}. The games went from {} to {}.",
            count(*nights, "night"),
            percent(Some(from.koga_share)),
            percent(Some(from.lichess_share)),
            number(from.games),
            number(to.games),
        )
    }
}

impl fmt::Display for Movement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence())?;
        let latest = &self.months[self.months.len().saturating_sub(MONTHS_SHOWN)..];
        let rows = latest.iter().map(|month @ MonthMix { name, nights, to, .. }| {
            let [koga, lichess] =
                [to.koga_share, to.lichess_share].map(|share| percent(Some(share)));
            vec![
                name.clone(),
                number(*nights),
                number(to.games),
                koga,
                month.koga_change(),
                lichess,
            ]
        });
        let header = ["at the end of", "nights", "games", "koga", "change", "Lichess"];
        if latest.is_empty() { Ok(()) } else { write!(f, "\n\n{}", table(&header, 1, rows)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_month_starts_where_the_one_before_it_ended() {
        let days = [("01-30", Some(10)), ("01-31", Some(20)), ("02-01", None), ("02-02", Some(35))];
        let night = |((day, on_koga), night): (&(&str, Option<u64>), u64)| NightRow {
            night,
            started: format!("2026-{day}T23:30:00Z").parse().unwrap(),
            games: Some(100),
            games_on_koga: *on_koga,
            games_on_lichess: on_koga.map(|games| 90 - games),
            ..NightRow::default()
        };
        let nights = Vec::from_iter(days.iter().zip(1..).map(night));
        let on = |today: &str| Movement::of(&nights, today.parse().unwrap());
        let february = on("2026-02-20");
        assert_eq!(
            Vec::from_iter(february.months.iter().map(MonthMix::koga_change)),
            ["+10.0", "+15.0"]
        );
        assert!(
            february
                .sentence()
                .starts_with("This month, in 1 night, koga's evals went from 20.0% to 35.0%")
        );
        assert!(on("2026-03-01").sentence().starts_with("No night has run this month."));
    }
}
