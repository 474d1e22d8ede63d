//! A random sample that is the same every time, whatever order its items come in.

use std::collections::BTreeMap;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::chess::{GameId, Source};
use crate::filter::GameFilter;
use crate::store::{Dataset, GameIds, GamesTable, Run};

/// Keeps the items whose ids have the smallest hashes, so every item has the same chance.
pub(super) struct Sample<T> {
    size: usize,
    seed: u64,
    kept: BTreeMap<u64, T>,
    pub offered: u64,
}

impl<T> Sample<T> {
    pub fn new(size: usize, seed: u64) -> Sample<T> {
        Sample { size, seed, kept: BTreeMap::new(), offered: 0 }
    }

    pub fn offer(&mut self, id: &str, item: T) {
        self.offered += 1;
        self.kept.insert(xxh3_64_with_seed(id.as_bytes(), self.seed), item);
        if self.kept.len() > self.size {
            self.kept.pop_last();
        }
    }

    /// In a random order.
    pub fn into_items(self) -> Vec<T> {
        self.kept.into_values().collect()
    }
}

/// Some of the chosen games that a run judges from koga's own scores.
pub fn sample_of_analysed(
    dataset: &Dataset,
    run: &Run,
    choice: &GameFilter,
    size: usize,
) -> Result<Vec<GameId>> {
    let mut sample = Sample::new(size, 0);
    for batch in run.batches()? {
        let mut analysed = GameIds::new();
        for side in run.sides(batch)? {
            let side = side?;
            if side.eval_source == Source::Koga && side.left_out.is_none() {
                analysed.insert(side.game_id);
            }
        }
        for game in GamesTable(dataset).headers(batch)? {
            let game = game?;
            if analysed.contains(&game.game_id) && choice.admits(&game) {
                sample.offer(game.game_id.as_str(), game.game_id.clone());
            }
        }
    }
    Ok(sample.into_items())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_is_drawn_about_equally_often() {
        let mut drawn = [0; 10];
        for seed in 0..2000 {
            let mut sample = Sample::new(3, seed);
            (0..10).for_each(|item| sample.offer(&format!("game-{item}"), item));
            sample.into_items().into_iter().for_each(|item| drawn[item] += 1);
        }
        assert!(drawn.iter().all(|times| (520..680).contains(times)), "{drawn:?}");
    }
}
