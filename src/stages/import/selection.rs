//! The games of an input that `import` takes.

use std::ops::RangeInclusive;

use chrono::NaiveDate;
use serde::Serialize;
use strum::Display;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::chess::Speed;
use crate::ingest::Preview;
use crate::tabs::Choice;

/// The default takes every game. A filter refuses a game that does not say what the filter asks.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    pub choice: Choice,
    /// Empty for any.
    pub speeds: Vec<Speed>,
    pub rated: Option<bool>,
    /// The range of both players' ratings.
    pub elo: Option<RangeInclusive<i32>>,
    pub days: Option<RangeInclusive<NaiveDate>>,
    pub evals: Option<bool>,
    pub sample: Option<Sample>,
}

#[derive(Debug, Clone, Copy)]
pub struct Sample {
    /// Above 0, and at most 1.
    pub share: f64,
    pub seed: u64,
}

/// The filters, in the order in which they are asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, Serialize)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    Player,
    Speed,
    Rated,
    Elo,
    Date,
    Evals,
    Judged,
    Sample,
}

impl Selection {
    pub fn takes_all(&self) -> bool {
        matches!(self, Selection {
            choice: Choice { players: None, judged_by: None },
            speeds,
            rated: None,
            elo: None,
            days: None,
            evals: None,
            sample: None,
        } if speeds.is_empty())
    }

    /// The first filter that refuses the game.
    pub fn refusal(&self, preview: &Preview) -> Option<Filter> {
        let game = &preview.game;
        let (white, black) = (&game.players.white, &game.players.black);
        let speed = game.speed.is_some_and(|speed| self.speeds.contains(&speed));
        let elo = |range: &RangeInclusive<i32>| {
            [white.elo, black.elo].iter().all(|elo| elo.is_some_and(|elo| range.contains(&elo)))
        };
        let days = |range: &RangeInclusive<NaiveDate>| {
            let days = preview.days.as_ref();
            days.is_some_and(|days| range.contains(days.start()) && range.contains(days.end()))
        };
        let answers = [
            (Filter::Player, self.choice.has_player(white.name.as_deref(), black.name.as_deref())),
            (Filter::Speed, self.speeds.is_empty() || speed),
            (Filter::Rated, self.rated.is_none_or(|rated| game.rated == Some(rated))),
            (Filter::Elo, self.elo.as_ref().is_none_or(elo)),
            (Filter::Date, self.days.as_ref().is_none_or(days)),
            (Filter::Evals, self.evals.is_none_or(|evals| preview.has_evals == evals)),
            (Filter::Judged, self.choice.is_judged(game.rated, game.speed, game.variant)),
            (Filter::Sample, self.sample.is_none_or(|sample| sample.draws(preview.fingerprint))),
        ];
        answers.into_iter().find(|&(_, passes)| !passes).map(|(filter, _)| filter)
    }
}

impl Sample {
    /// Each game is drawn on its own, so neither order nor company matters, and a larger share
    /// with the same seed holds the smaller.
    fn draws(self, fingerprint: u64) -> bool {
        let lot = xxh3_64_with_seed(&fingerprint.to_le_bytes(), self.seed) >> 11;
        (lot as f64) < self.share * (1_u64 << 53) as f64
    }
}
