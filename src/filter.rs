//! The one filter that chooses games, for every command and page. Pure.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, IntoEnumIterator};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::chess::{Game, GameId, NameSet, Site, Speed, Variant};
use crate::tabs::{Scope, TabRules, scope};

/// The default admits every game. A game that does not say what a condition asks is left out.
///
/// A shard plan stores its filter as JSON, under a hash of that JSON. Conditions that are not set
/// are therefore not written, so that a new condition leaves the stored plans as they are.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GameFilter {
    pub players: Option<NameSet>,
    /// Only the games that R1 judges under these rules.
    pub judged_by: Option<TabRules>,
    /// Empty for any game.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub ids: BTreeSet<GameId>,
    /// Empty for any speed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub speeds: Vec<Speed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rated: Option<bool>,
    /// The range that both players' ratings must lie in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elo: Option<RangeInclusive<i32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<NaiveDate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<NaiveDate>,
    /// Whether the game's own text has evals. Only `import` can tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub has_evals: Option<bool>,
    /// Only `import` can draw a sample.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<Sample>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// Above 0, and at most 1.
    pub share: f64,
    pub seed: u64,
}

/// The conditions of a filter, in the order in which they are checked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, EnumIter, Serialize)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    Id,
    Player,
    Speed,
    Rated,
    Elo,
    Date,
    Evals,
    Judged,
    Sample,
    /// The game is no removed player's. The dataset sets this condition, and no filter does.
    Removed,
}

/// What is known about a game, whether from an input or from a row of a table.
#[derive(Debug, Clone, Default)]
pub struct GameFacts<'a> {
    pub id: Option<&'a GameId>,
    pub site: Option<Site>,
    pub players: [Option<&'a str>; 2],
    pub elos: [Option<i32>; 2],
    pub speed: Option<Speed>,
    pub rated: Option<bool>,
    pub variant: Variant,
    /// As [`Game::days`] gives them.
    pub days: Option<RangeInclusive<NaiveDate>>,
    pub has_evals: Option<bool>,
    /// The hash by which the game is drawn for a sample.
    pub fingerprint: Option<u64>,
}

impl<'a> From<&'a Game> for GameFacts<'a> {
    fn from(game: &'a Game) -> GameFacts<'a> {
        let players = [&game.players.white, &game.players.black];
        GameFacts {
            id: Some(&game.id),
            site: game.site(),
            players: players.map(|player| player.name.as_deref()),
            elos: players.map(|player| player.elo),
            speed: game.speed,
            rated: game.rated,
            variant: game.variant,
            days: game.days(),
            has_evals: None,
            fingerprint: None,
        }
    }
}

impl GameFilter {
    /// The same filter for games that are known to be the chosen players'.
    pub fn for_any_player(&self) -> GameFilter {
        GameFilter { players: None, ..self.clone() }
    }

    pub fn admits_all(&self) -> bool {
        *self == GameFilter::default()
    }

    /// Whether this is one of the chosen players. Anyone is, if none are chosen.
    pub fn has_player(&self, site: Option<Site>, name: Option<&str>) -> bool {
        self.players.as_ref().is_none_or(|players| players.contains(site, name))
    }

    pub fn admits<'a>(&self, game: impl Into<GameFacts<'a>>) -> bool {
        self.unmet_conditions(&game.into()).next().is_none()
    }

    pub fn unmet_conditions(&self, game: &GameFacts) -> impl Iterator<Item = Condition> {
        Condition::iter().filter(|&condition| !self.is_met(condition, game))
    }

    fn is_met(&self, condition: Condition, game: &GameFacts) -> bool {
        let days = game.days.as_ref();
        match condition {
            Condition::Id => self.ids.is_empty() || game.id.is_some_and(|id| self.ids.contains(id)),
            Condition::Player => {
                game.players.into_iter().any(|name| self.has_player(game.site, name))
            }
            Condition::Speed => {
                self.speeds.is_empty() || game.speed.is_some_and(|own| self.speeds.contains(&own))
            }
            Condition::Rated => self.rated.is_none() || self.rated == game.rated,
            Condition::Elo => self.elo.as_ref().is_none_or(|range| {
                game.elos.iter().all(|elo| elo.is_some_and(|elo| range.contains(&elo)))
            }),
            // Every day on which the game can have been played must be in the range.
            Condition::Date => {
                self.since.is_none_or(|since| days.is_some_and(|days| *days.start() >= since))
                    && self.until.is_none_or(|until| days.is_some_and(|days| *days.end() <= until))
            }
            Condition::Evals => self.has_evals.is_none() || self.has_evals == game.has_evals,
            Condition::Judged => self.judged_by.as_ref().is_none_or(|rules| {
                !matches!(scope(game.rated, game.speed, game.variant, rules), Scope::LeftOut(_))
            }),
            Condition::Sample => self
                .sample
                .is_none_or(|sample| game.fingerprint.is_some_and(|hash| sample.draws(hash))),
            Condition::Removed => true,
        }
    }
}

impl Sample {
    /// Each game is drawn on its own, so the other games and their order do not matter, and a
    /// larger share with the same seed contains the smaller one.
    fn draws(self, fingerprint: u64) -> bool {
        let random = xxh3_64_with_seed(&fingerprint.to_le_bytes(), self.seed) >> 11;
        (random as f64) < self.share * (1_u64 << 53) as f64
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_filter_of_a_format_1_shard_plan_is_read_and_written_unchanged() {
        let rules = crate::judge::Rules::default().tabs;
        for stored in [
            json!({"players": null, "judged_by": null}),
            json!({"players": ["richard réti"], "judged_by": rules}),
        ] {
            let filter = GameFilter::deserialize(&stored).unwrap();
            assert_eq!(filter.admits_all(), stored["players"].is_null());
            assert_eq!(json!(filter), stored);
        }
    }
}
