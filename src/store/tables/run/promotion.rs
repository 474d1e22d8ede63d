//! The record of what `promote` has done. It is part of the default run's `run.json`, so the record
//! and the cards change in one step.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::judge::Rules;
use crate::store::{Basis, Preference};

/// What a promotion changes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RulesAndEvals {
    #[serde(with = "as_rules_file")]
    pub rules: Rules,
    pub evals: Basis,
    pub preference: Preference,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PromotionAction {
    Promote,
    Undo,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Promotion {
    pub time: DateTime<Utc>,
    pub action: PromotionAction,
    /// The run that was promoted, or whose promotion was undone.
    pub run: String,
    pub before: RulesAndEvals,
    pub after: RulesAndEvals,
}

impl Promotion {
    /// The latest promotion of a history that has not been undone.
    pub fn in_force(history: &[Promotion]) -> Option<&Promotion> {
        let mut standing = Vec::new();
        for entry in history {
            match entry.action {
                PromotionAction::Promote => standing.push(entry),
                PromotionAction::Undo => drop(standing.pop()),
            }
        }
        standing.pop()
    }
}

/// Rules are kept as the text of a rules file, which a later koga with more rules can still read.
mod as_rules_file {
    use serde::{Deserialize, Deserializer, Serializer, de};

    use crate::judge::Rules;

    pub fn serialize<S: Serializer>(rules: &Rules, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&rules.to_toml())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(source: D) -> Result<Rules, D::Error> {
        Rules::from_toml(&String::deserialize(source)?).map_err(de::Error::custom)
    }
}
