//! The two tabs.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumIter,
    EnumString,
    IntoStaticStr,
    Serialize,
    Deserialize,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Tab {
    Blunders,
    Tactics,
}

impl Tab {
    pub(crate) fn title(self) -> &'static str {
        match self {
            Tab::Blunders => "Blunders",
            Tab::Tactics => "Tactics",
        }
    }
}
