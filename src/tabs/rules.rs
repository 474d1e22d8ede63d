//! The thresholds of the rules.

use serde::{Deserialize, Serialize};

use crate::chess::{Speed, Window};
use crate::tactics::Kind;

/// The `[tabs]` table of a rules file. `pipelines/rules.toml` explains each field.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TabRules {
    pub rated_only: bool,
    pub speeds: Vec<Speed>,
    pub standard_only: bool,
    pub skip_unknown: bool,
    pub already_lost_cp: i32,
    pub big_drop: f64,
    pub small_drop_cp: i32,
    pub enough_points: i32,
    pub enough_points_in_endgame: i32,
    pub endgame_pieces: usize,
    pub walked_into_mate_moves: u32,
    pub missed_mate_moves: u32,
    pub window_plies: usize,
    pub read_on_plies: usize,
    pub saved_share: f64,
    pub missed_tactic_points: i32,
    pub still_winning_cp: i32,
    pub free_piece_points: i32,
    pub free_piece_margin_points: i32,
    pub switched_off: Vec<Kind>,
    pub reply_floor_points: i32,
    pub time_trouble_seconds: f64,
    pub tactic_floor_points: i32,
    pub shown_depth: u32,
    pub shallow_mate_moves: u32,
}

impl TabRules {
    pub fn window(&self) -> Window {
        Window { plies: self.window_plies, read_on: self.read_on_plies }
    }

    /// T6: time trouble changes no verdict. Cards carry it, so that a reader can filter.
    pub fn is_time_trouble(&self, seconds_left: f64) -> bool {
        seconds_left < self.time_trouble_seconds
    }
}
