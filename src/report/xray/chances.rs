//! How often the player found a tactic that was there, and punished a blunder.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::MoveList;
use super::own_game::OwnGame;
use crate::report::rate::{Estimate, Rate};
use crate::tactics::Kind;
use crate::words::{count, heading};

/// Some chances, and how many of them were taken.
#[derive(Debug, Clone)]
pub struct Taken {
    pub label: String,
    pub found: MoveList,
    pub missed: MoveList,
    rate: Rate,
}

impl Taken {
    fn new(key: &str, label: String) -> Taken {
        Taken {
            found: MoveList::new(
                format!("{key}_found"),
                format!("{label}: the chances that you took"),
            ),
            missed: MoveList::new(
                format!("{key}_missed"),
                format!("{label}: the chances that you missed"),
            ),
            rate: Rate::default(),
            label,
        }
    }

    pub fn taken(&self) -> u64 {
        self.rate.amount as u64
    }

    pub fn of(&self) -> u64 {
        self.rate.base as u64
    }

    pub fn percent(&self) -> Estimate {
        self.rate.per_100()
    }

    /// Whether the lists have every chance. A run that lacks the column `punishes` has only counts.
    pub fn is_listed(&self) -> bool {
        self.found.count() + self.missed.count() == self.of()
    }

    fn list(&mut self, game: usize, chances: impl Iterator<Item = (i32, bool)>) {
        for (ply, is_found) in chances {
            if is_found { &mut self.found } else { &mut self.missed }.add(game, ply);
        }
    }

    fn add(&mut self, game: usize, chances: impl Iterator<Item = (i32, bool)> + Clone) {
        let found = chances.clone().filter(|&(_, is_found)| is_found);
        self.rate.add(found.count() as f64, chances.clone().count() as f64);
        self.list(game, chances);
    }
}

#[derive(Debug, Clone)]
pub struct Chances {
    pub games: u64,
    pub games_left_out: u64,
    pub tactics: Taken,
    /// The commonest first.
    pub by_motif: Vec<(Kind, Taken)>,
    pub blunders: Taken,
}

impl Chances {
    pub(super) fn of(games: &[OwnGame]) -> Chances {
        let mut all = Chances {
            games: 0,
            games_left_out: 0,
            tactics: Taken::new("tactics", "All tactics".to_owned()),
            by_motif: Vec::new(),
            blunders: Taken::new("opponent_blunders", "Opponents' blunders".to_owned()),
        };
        let mut by_motif = BTreeMap::new();
        for (index, game) in games.iter().enumerate() {
            let Some(mut tactics) = game.chances.clone() else {
                all.games_left_out += 1;
                continue;
            };
            all.games += 1;
            all.tactics.add(index, tactics.iter().map(|&(ply, _, found)| (ply, found)));
            let [punished, blunders] = game.played.blunders_punished.map(f64::from);
            all.blunders.rate.add(punished, blunders);
            all.blunders.list(
                index,
                game.moves.iter().filter_map(|played| Some((played.ply, played.punishes?))),
            );
            tactics.sort_by_key(|&(_, kind, _)| kind);
            for same in tactics.chunk_by(|one, next| one.1 == next.1) {
                let kind = same[0].1;
                let taken = by_motif
                    .entry(kind)
                    .or_insert_with(|| Taken::new(kind.into(), heading(kind.into())));
                taken.add(index, same.iter().map(|&(ply, _, found)| (ply, found)));
            }
        }
        all.by_motif = by_motif.into_iter().collect();
        all.by_motif.sort_by_key(|(_, taken)| Reverse(taken.of()));
        all
    }

    pub fn rows(&self) -> impl Iterator<Item = &Taken> {
        [&self.blunders, &self.tactics]
            .into_iter()
            .chain(self.by_motif.iter().map(|(_, taken)| taken))
    }

    pub fn basis(&self) -> String {
        format!(
            "A chance is a tactic that was there to be played, or a blunder to punish. These are from \
             the {} that koga searched move by move.",
            count(self.games, "game"),
        )
    }
}
