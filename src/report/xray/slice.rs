//! The ways in which the report divides a player's moves.

use std::fmt;
use std::str::FromStr;

use chrono::{Datelike, NaiveDate};
use strum::{Display, EnumString};

use crate::chess::Phase;
use crate::report::CardFacts;
use crate::tabs::Reason;
use crate::words::heading;

/// One row of the report. No two have the same name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slice {
    All,
    Phase(Phase),
    ClockBand(ClockBand),
    /// By its first day.
    Month(NaiveDate),
    NoDate,
    Reason(Reason),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, EnumString)]
pub enum ClockBand {
    #[strum(serialize = "over_3m")]
    Ample,
    #[strum(serialize = "1m_to_3m")]
    Short,
    #[strum(serialize = "under_1m")]
    LastMinute,
    #[strum(serialize = "time_trouble")]
    TimeTrouble,
    #[strum(serialize = "no_clock")]
    Unknown,
}

impl ClockBand {
    pub(super) fn of(clock: Option<f64>, time_trouble: bool) -> ClockBand {
        match clock {
            None => ClockBand::Unknown,
            Some(_) if time_trouble => ClockBand::TimeTrouble,
            Some(..60.0) => ClockBand::LastMinute,
            Some(..180.0) => ClockBand::Short,
            Some(_) => ClockBand::Ample,
        }
    }
}

impl Slice {
    /// The rows that a move counts in.
    pub(super) fn of_move(
        phase: Phase,
        (clock, time_trouble): (Option<f64>, bool),
        date: Option<NaiveDate>,
    ) -> [Slice; 4] {
        let clock = ClockBand::of(clock, time_trouble);
        let month = date.and_then(|date| date.with_day(1)).map_or(Slice::NoDate, Slice::Month);
        [Slice::All, Slice::Phase(phase), Slice::ClockBand(clock), month]
    }

    pub fn of_card(card: &CardFacts) -> impl Iterator<Item = Slice> {
        let slices = Slice::of_move(card.phase, (card.clock, card.time_trouble), card.game.date());
        slices.into_iter().chain(card.reason.map(Slice::Reason))
    }

    pub fn label(self) -> String {
        match self {
            Slice::All => "All moves".to_owned(),
            Slice::ClockBand(ClockBand::Ample) => "3 minutes or more".to_owned(),
            Slice::ClockBand(ClockBand::Short) => "1 to 3 minutes".to_owned(),
            Slice::ClockBand(ClockBand::LastMinute) => "Under a minute".to_owned(),
            Slice::Month(day) => day.format("%b %Y").to_string(),
            _ => heading(&self.to_string()),
        }
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Slice::All => f.write_str("all"),
            Slice::Phase(phase) => phase.fmt(f),
            Slice::ClockBand(clock) => clock.fmt(f),
            Slice::Month(day) => day.format("%Y-%m").fmt(f),
            Slice::NoDate => f.write_str("no_date"),
            Slice::Reason(reason) => reason.fmt(f),
        }
    }
}

impl FromStr for Slice {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Slice, Self::Err> {
        let named = [
            [Slice::All, Slice::NoDate].into_iter().find(|slice| slice.to_string() == name),
            name.parse().ok().map(Slice::Phase),
            name.parse().ok().map(Slice::ClockBand),
            name.parse().ok().map(Slice::Reason),
            format!("{name}-01").parse().ok().map(Slice::Month),
        ];
        let hint =
            "give a row of the report, such as all, endgame, under_1m, 2025-05 or hung_piece";
        named.into_iter().flatten().next().ok_or(hint)
    }
}
