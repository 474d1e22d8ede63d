//! The player's results by opening and colour.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use shakmaty::Color;

use super::MoveList;
use super::own_game::{Outcome, OwnGame};
use crate::report::rate::mean;
use crate::words::heading;

/// The games of one family of openings, such as the Philidor Defense, with one colour.
#[derive(Debug, Clone)]
pub struct OpeningRow {
    pub name: String,
    pub color: Color,
    pub games: MoveList,
    /// Of the finished games.
    pub(super) outcomes: Vec<Outcome>,
    wins_after_opening: Vec<f64>,
}

impl OpeningRow {
    pub fn score(&self) -> Option<f64> {
        score(self.outcomes.iter().copied())
    }

    /// The mean chance to win when the opening ends.
    pub fn win_after_opening(&self) -> Option<f64> {
        mean(self.wins_after_opening.iter().copied())
    }

    pub fn side(&self) -> String {
        heading(&self.color.to_string())
    }
}

/// The share of the games' points, in percent.
pub(super) fn score(outcomes: impl Iterator<Item = Outcome>) -> Option<f64> {
    let percent = |outcome| match outcome {
        Outcome::Won => 100.0,
        Outcome::Drawn => 50.0,
        Outcome::Lost => 0.0,
    };
    mean(outcomes.map(percent))
}

/// The most played first. A game with no known opening is in no row.
pub(super) fn openings(games: &[OwnGame]) -> Vec<OpeningRow> {
    let mut rows = BTreeMap::new();
    for (index, game) in games.iter().enumerate() {
        let Some(name) = game.opening.family() else { continue };
        let color = game.side().color;
        let row = rows.entry((name, color.is_black())).or_insert_with(|| {
            let title = format!("{name}, with {}", color.fold_wb("White", "Black"));
            OpeningRow {
                name: name.to_owned(),
                color,
                games: MoveList::new(format!("{color}:{name}"), title),
                outcomes: Vec::new(),
                wins_after_opening: Vec::new(),
            }
        });
        row.games.add(index, None);
        row.wins_after_opening.extend(game.win_after_opening);
        row.outcomes.extend(game.outcome);
    }
    let mut rows = Vec::from_iter(rows.into_values());
    rows.sort_by_key(|row| Reverse(row.games.count()));
    rows
}
