//! The tables of a pipeline's file. The files in `pipelines/` explain every field.

use std::num::{NonZeroU8, NonZeroU64};

use serde::{Deserialize, Serialize};

use crate::chess::{Margin, Window};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Search {
    pub nodes: NonZeroU64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<NonZeroU8>,
    pub hash_mb: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LichessScores {
    pub hopeless_cp: i32,
    pub win_gap: f64,
    pub own_move_drop: f64,
    pub last_try_times: NonZeroU64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recheck {
    pub times: NonZeroU64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_nodes: Option<NonZeroU64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plies: Option<NonZeroU8>,
    pub win_drop: f64,
    pub mates: bool,
    pub material_points: i32,
    pub hopeless_cp: i32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub chances: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub empty_hash: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Doubt {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub big_drop: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub big_drop_margins: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overstated: Option<f64>,
    pub margin: f64,
    pub swing: f64,
    pub change: f64,
    pub disagreement: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub look: Option<Look>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deepest: Option<Deepest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cards: Option<DoubtfulCards>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Look {
    pub times: NonZeroU64,
    pub plies: NonZeroU8,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DoubtfulCards {
    pub drop_cp: i32,
    pub share: f64,
    pub times: NonZeroU64,
    pub plies: NonZeroU8,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Deepest {
    pub share: f64,
    pub times: NonZeroU64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plies: Option<NonZeroU8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overstated: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mates {
    pub lead_cp: i32,
    pub lead_times: NonZeroU64,
    pub likely_cp: i32,
    pub likely_times: NonZeroU64,
    pub missed_moves: u32,
    pub missed_times: NonZeroU64,
    pub least_cp: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub card_cp: Option<i32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lines {
    pub drop_cp: i32,
    pub window: usize,
    pub read_on: usize,
    pub nodes: NonZeroU64,
}

impl Lines {
    pub fn window(&self) -> Window {
        Window { plies: self.window, read_on: self.read_on }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Defence {
    pub moves: u8,
    pub depth: NonZeroU8,
    pub light_depth: NonZeroU8,
    pub nodes: NonZeroU64,
    pub sound_cp: i32,
    pub sound_share: f64,
    pub hopeless_cp: i32,
}

impl Defence {
    pub fn margin(&self) -> Margin {
        Margin { cp: self.sound_cp, share: self.sound_share }
    }
}
