//! The games of an import whose time control, clocks or evals a user should look at.

use serde::Serialize;

use crate::chess::Game;
use crate::ingest::excerpt;

#[derive(Debug, Default, Serialize)]
pub struct TimeDoubts {
    pub games: u64,
    /// The first one's place and tag, and what it was taken for.
    pub example: Option<String>,
}

impl TimeDoubts {
    pub(super) fn add_place(&mut self, file: &str, line: u64) {
        self.games += 1;
        self.example.get_or_insert_with(|| format!("{file}:{line}"));
    }

    pub(super) fn add(&mut self, game: &Game, file: &str, line: u64) {
        self.games += 1;
        self.example.get_or_insert_with(|| {
            let tag = excerpt(game.time_control.as_deref().unwrap_or_default());
            let taken = match (game.base_seconds, game.clocks.iter().flatten().next()) {
                (None, None) => "its speed is unknown".to_owned(),
                (None, Some(ms)) => {
                    format!(
                        "its speed is unknown, and the first clock is taken as {} seconds",
                        ms / 1000
                    )
                }
                (Some(base), None) => format!("taken as {base} seconds"),
                (Some(base), Some(ms)) => {
                    format!("taken as {base} seconds, and the first clock as {}", ms / 1000)
                }
            };
            format!("{file}:{line} (TimeControl \"{tag}\": {taken})")
        });
    }
}
