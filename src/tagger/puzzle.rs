//! A puzzle's motifs, and Lichess's names for them.

use serde::Serialize;
use shakmaty::Move;

use super::themes::add_themes;
use crate::chess::Line;
use crate::tactics::families::clearance::clearance;
use crate::tactics::vocabulary::Reading;
use crate::tactics::{Motif, Setting, find_in};

#[derive(Debug, Clone, Serialize)]
pub struct Tagged {
    /// Sorted. Each comes from one of `motifs`.
    pub themes: Vec<&'static str>,
    pub motifs: Vec<Motif>,
}

/// Tags the solution that follows the opponent's `error`.
pub fn tag_puzzle(error: Move, solution: &Line) -> Tagged {
    let setting = Setting { previous: Some(error), ..Setting::default() };
    let reading = Reading::new(solution, setting).with_every_move();
    // Every move of a solution has a purpose, so a quiet one can be a clearance too.
    let quiet = |step| clearance(&reading, &step).filter(|_| !step.is_forcing());
    let motifs = find_in(&reading, reading.setup_moves().filter_map(quiet).collect());
    let mut themes = Vec::new();
    for motif in &motifs {
        add_themes(&reading, motif, &mut themes);
    }
    themes.sort_unstable();
    themes.dedup();
    Tagged { themes, motifs }
}
