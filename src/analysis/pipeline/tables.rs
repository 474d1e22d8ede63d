//! The tables of a pipeline's file. The files in `pipelines/` explain every field.

use std::num::{NonZeroU8, NonZeroU64};

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::check::{count, within};
use super::{MAX_DEPTH, MAX_NODES};
use crate::chess::{Margin, Window};

const MAX_TIMES: u64 = 10_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Validate)]
#[serde(deny_unknown_fields)]
pub struct Search {
    #[garde(custom(count(1, MAX_NODES)))]
    pub nodes: NonZeroU64,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[garde(inner(custom(count(1, MAX_DEPTH))))]
    pub depth: Option<NonZeroU8>,
    #[garde(custom(within(1, 65_536)))]
    pub hash_mb: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Validate)]
#[serde(deny_unknown_fields)]
pub struct LichessScores {
    #[garde(custom(within(-100_000, 0)))]
    pub hopeless_cp: i32,
    #[garde(custom(within(0.0, 100.0)))]
    pub win_gap: f64,
    #[garde(custom(within(0.0, 100.0)))]
    pub own_move_drop: f64,
    #[garde(custom(count(1, 100_u64)))]
    pub last_try_times: NonZeroU64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Validate)]
#[serde(deny_unknown_fields)]
#[garde(allow_unvalidated)]
pub struct Recheck {
    #[garde(custom(count(5, MAX_TIMES)))]
    pub times: NonZeroU64,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[garde(inner(custom(count(1, MAX_NODES))))]
    pub min_nodes: Option<NonZeroU64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[garde(inner(custom(count(1, MAX_DEPTH))))]
    pub plies: Option<NonZeroU8>,
    #[garde(custom(within(0.0, 100.0)))]
    pub win_drop: f64,
    pub mates: bool,
    #[garde(custom(within(0, 100)))]
    pub material_points: i32,
    #[garde(custom(within(-100_000, 0)))]
    pub hopeless_cp: i32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub chances: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub empty_hash: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Validate)]
#[serde(deny_unknown_fields)]
pub struct Doubt {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[garde(inner(custom(within(0.0, 100.0))))]
    pub big_drop: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[garde(inner(custom(within(0.1, 100.0))))]
    pub big_drop_margins: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[garde(inner(custom(within(0.0, 100.0))))]
    pub overstated: Option<f64>,
    #[garde(custom(within(0.0, 100.0)))]
    pub margin: f64,
    #[garde(custom(within(0.0, 100.0)))]
    pub swing: f64,
    #[garde(custom(within(0.0, 100.0)))]
    pub change: f64,
    #[garde(custom(within(0.0, 100.0)))]
    pub disagreement: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[garde(dive)]
    pub look: Option<Look>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[garde(dive)]
    pub deepest: Option<Deepest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[garde(dive)]
    pub cards: Option<DoubtfulCards>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Validate)]
#[serde(deny_unknown_fields)]
pub struct Look {
    #[garde(custom(count(1, MAX_TIMES)))]
    pub times: NonZeroU64,
    #[garde(custom(count(1, MAX_DEPTH)))]
    pub plies: NonZeroU8,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Validate)]
#[serde(deny_unknown_fields)]
pub struct DoubtfulCards {
    #[garde(custom(within(0, 10_000)))]
    pub drop_cp: i32,
    #[garde(custom(within(0.0, 1.0)))]
    pub share: f64,
    #[garde(custom(count(5, MAX_TIMES)))]
    pub times: NonZeroU64,
    #[garde(custom(count(1, MAX_DEPTH)))]
    pub plies: NonZeroU8,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Validate)]
#[serde(deny_unknown_fields)]
pub struct Deepest {
    #[garde(custom(within(0.0, 1.0)))]
    pub share: f64,
    #[garde(custom(count(5, MAX_TIMES)))]
    pub times: NonZeroU64,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[garde(inner(custom(count(1, MAX_DEPTH))))]
    pub plies: Option<NonZeroU8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[garde(inner(custom(within(0.0, 100.0))))]
    pub overstated: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Validate)]
#[serde(deny_unknown_fields)]
pub struct Mates {
    #[garde(custom(within(self.least_cp, 100_000)))]
    pub lead_cp: i32,
    #[garde(custom(count(1, MAX_TIMES)))]
    pub lead_times: NonZeroU64,
    #[garde(custom(within(self.lead_cp, 100_000)))]
    pub likely_cp: i32,
    #[garde(custom(count(self.lead_times.get(), MAX_TIMES)))]
    pub likely_times: NonZeroU64,
    #[garde(custom(within(0, 100)))]
    pub missed_moves: u32,
    #[garde(custom(count(self.likely_times.get(), MAX_TIMES)))]
    pub missed_times: NonZeroU64,
    #[garde(custom(within(1, 100_000)))]
    pub least_cp: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[garde(dive)]
    pub cards: Option<CardMates>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Validate)]
#[serde(deny_unknown_fields)]
pub struct CardMates {
    #[garde(custom(within(1, 100_000)))]
    pub likely_cp: i32,
    #[garde(custom(within(self.likely_cp, 100_000)))]
    pub strong_cp: i32,
    #[garde(custom(count(1, MAX_TIMES)))]
    pub times: NonZeroU64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Validate)]
#[serde(deny_unknown_fields)]
pub struct Lines {
    #[garde(custom(within(1, 10_000)))]
    pub drop_cp: i32,
    #[garde(custom(within(1, 40)))]
    pub window: usize,
    #[garde(custom(within(0, 40)))]
    pub read_on: usize,
    #[garde(custom(count(1, MAX_NODES)))]
    pub nodes: NonZeroU64,
}

impl Lines {
    pub fn window(&self) -> Window {
        Window { plies: self.window, read_on: self.read_on }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Validate)]
#[serde(deny_unknown_fields)]
pub struct Defence {
    #[garde(custom(within(1, 20)))]
    pub moves: u8,
    #[garde(custom(count(1, MAX_DEPTH)))]
    pub depth: NonZeroU8,
    #[garde(custom(count(1, MAX_DEPTH)))]
    pub light_depth: NonZeroU8,
    #[garde(custom(count(1, MAX_NODES)))]
    pub nodes: NonZeroU64,
    #[garde(custom(within(0, 10_000)))]
    pub sound_cp: i32,
    #[garde(custom(within(0.0, 1.0)))]
    pub sound_share: f64,
    #[garde(custom(within(-100_000, 0)))]
    pub hopeless_cp: i32,
}

impl Defence {
    pub fn margin(&self) -> Margin {
        Margin { cp: self.sound_cp, share: self.sound_share }
    }
}
