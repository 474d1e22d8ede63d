//! A puzzle's motifs, and Lichess's names for them.

use shakmaty::Move;

use super::vocabulary::Reading;
use super::{Motif, Origin, Setting, find};
use crate::chess::Line;

#[derive(Debug, Clone)]
pub struct Tagged {
    pub motifs: Vec<Motif>,
    /// Sorted. Each comes from one of `motifs`.
    pub themes: Vec<&'static str>,
}

/// Tags the solution that follows the opponent's `error`.
pub fn tag_puzzle(error: Move, solution: &Line) -> Tagged {
    let setting = Setting { previous: Some(error), origin: Origin::Puzzle, ..Setting::default() };
    let (motifs, reading) = (find(solution, setting), Reading::new(solution, setting));
    let mut themes = Vec::new();
    for motif in &motifs {
        (motif.kind.family().themes)(&reading, motif, &mut themes);
    }
    themes.sort_unstable();
    themes.dedup();
    Tagged { motifs, themes }
}
