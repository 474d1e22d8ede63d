//! How often the player found a tactic that was there, and punished a blunder.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::report::rate::{Estimate, Rate};
use crate::store::{ChanceRow, SideRow};
use crate::tactics::Kind;
use crate::words::{count, number};

/// One player's in one game.
#[derive(Debug, Clone)]
pub struct GameChances {
    /// Each chance's motif, and whether it was found.
    tactics: Vec<(Kind, bool)>,
    opponent_blunders: i32,
    blunders_punished: i32,
}

impl GameChances {
    /// `None` if the run has no chances for the game.
    pub(super) fn of(sides: &[&SideRow], rows: &[ChanceRow]) -> Option<GameChances> {
        let own = rows.iter().filter(|row| sides.iter().any(|side| side.color == row.color));
        Some(GameChances {
            tactics: own.map(|row| (row.motif, row.found)).collect(),
            opponent_blunders: sides
                .iter()
                .map(|side| side.opponent_blunders)
                .sum::<Option<_>>()?,
            blunders_punished: sides
                .iter()
                .map(|side| side.blunders_punished)
                .sum::<Option<_>>()?,
        })
    }
}

/// How many of some chances were taken.
#[derive(Debug, Clone, Copy, Default)]
pub struct Taken(Rate);

impl Taken {
    pub fn taken(&self) -> u64 {
        self.0.amount as u64
    }

    pub fn of(&self) -> u64 {
        self.0.base as u64
    }

    /// The games that had such a chance.
    pub fn games(&self) -> u64 {
        self.0.games
    }

    pub fn percent(&self) -> Estimate {
        self.0.per_100()
    }

    /// Such as `42 of 71`.
    pub fn text(&self) -> String {
        format!("{} of {}", number(self.taken()), number(self.of()))
    }

    fn add(&mut self, found: impl Iterator<Item = bool> + Clone) {
        self.0.add(found.clone().filter(|&found| found).count() as f64, found.count() as f64);
    }
}

#[derive(Debug, Clone, Default)]
pub struct Chances {
    pub games: u64,
    pub games_left_out: u64,
    pub tactics: Taken,
    /// The commonest first.
    pub by_motif: Vec<(Kind, Taken)>,
    pub blunders: Taken,
}

impl Chances {
    pub(super) fn of<'a>(games: impl Iterator<Item = Option<&'a GameChances>>) -> Chances {
        let (mut all, mut by_motif) = (Chances::default(), BTreeMap::<Kind, Taken>::new());
        for game in games {
            let Some(game) = game else {
                all.games_left_out += 1;
                continue;
            };
            all.games += 1;
            all.tactics.add(game.tactics.iter().map(|&(_, found)| found));
            all.blunders.0.add(game.blunders_punished.into(), game.opponent_blunders.into());
            let mut tactics = game.tactics.clone();
            tactics.sort_unstable();
            for same in tactics.chunk_by(|one, next| one.0 == next.0) {
                by_motif.entry(same[0].0).or_default().add(same.iter().map(|&(_, found)| found));
            }
        }
        all.by_motif = by_motif.into_iter().collect();
        all.by_motif.sort_by_key(|(_, own)| Reverse(own.of()));
        all
    }

    /// Which games the counts are of.
    pub fn scope(&self) -> String {
        let left_out = match self.games_left_out {
            0 => String::new(),
            games => format!(
                " That leaves out {}: Lichess's evals have no line where a tactic was found.",
                count(games, "game")
            ),
        };
        format!("In {} that koga searched in full.{left_out}", count(self.games, "game"))
    }
}
