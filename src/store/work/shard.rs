//! Divides the games among shards, which are processes that work on one dataset side by side. A
//! game's shard follows from its number alone, so it never changes.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::Display;

use crate::store::Batch;

const MAX_SHARDS: u32 = 1_000_000;
/// The blocks of `analyze` double in size with the games, until they are this large.
const LARGEST_BLOCK: i64 = 256;

/// One of several processes that divide a dataset among them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    /// The first shard is number 1.
    pub index: u32,
    pub count: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, Serialize, Deserialize)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum ShardedStage {
    Analyze,
    Classify,
}

impl ShardedStage {
    /// Games are dealt out in blocks, and the first batch game by game. After that, small blocks
    /// keep the hours of `analyze` even, and whole batches spare `classify` from sharing files.
    fn block_of(self, number: i64) -> i64 {
        if number < Batch::GAMES {
            return number;
        }
        if self == ShardedStage::Classify {
            return Batch::GAMES - 1 + number / Batch::GAMES;
        }
        let blocks_a_doubling = Batch::GAMES / 2;
        let doublings = (number / blocks_a_doubling).min(LARGEST_BLOCK).ilog2();
        blocks_a_doubling * i64::from(doublings) + (number >> doublings)
    }
}

/// A shard's games in one stage.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Share {
    pub stage: ShardedStage,
    pub shard: Shard,
}

impl Share {
    /// The index of the shard that has this game.
    pub fn owner(self, number: i64) -> u32 {
        (self.stage.block_of(number) % i64::from(self.shard.count)) as u32 + 1
    }

    /// The shards that have any of these games, of which there must be at least one.
    pub fn owners(self, numbers: Range<i64>) -> impl Iterator<Item = u32> {
        let [first, last] = [numbers.start, numbers.end - 1].map(|n| self.stage.block_of(n));
        let count = self.shard.count;
        (first..=last).take(count as usize).map(move |block| (block % i64::from(count)) as u32 + 1)
    }

    pub fn has(self, number: i64) -> bool {
        self.owner(number) == self.shard.index
    }

    pub fn has_any(self, numbers: Range<i64>) -> bool {
        let [first, last] = [numbers.start, numbers.end - 1].map(|n| self.stage.block_of(n));
        let wait = (i64::from(self.shard.index) - 1 - first).rem_euclid(self.shard.count.into());
        !numbers.is_empty() && first + wait <= last
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let numbers =
            text.split_once('/').and_then(|(i, n)| Some((i.parse().ok()?, n.parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) && count <= MAX_SHARDS => {
                Ok(Shard { index, count })
            }
            _ => {
                Err(format!("give I/N, such as 3/16, with I from 1 to N, and N up to {MAX_SHARDS}"))
            }
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::chess::testing::seeded;

    fn share(stage: ShardedStage, index: u32, count: u32) -> Share {
        Share { stage, shard: Shard { index, count } }
    }

    /// The least and the most games that a shard gets. `step` must divide every later block.
    fn extremes(stage: ShardedStage, games: i64, count: u32) -> (i64, i64) {
        let (any, mut sizes, mut number) = (share(stage, 1, count), vec![0; count as usize], 0);
        while number < games {
            let step = if number < 1 << 20 { 1 } else { LARGEST_BLOCK.min(games - number) };
            sizes[any.owner(number) as usize - 1] += step;
            number += step;
        }
        (*sizes.iter().min().unwrap(), *sizes.iter().max().unwrap())
    }

    #[test]
    fn shares_are_even_for_a_dozen_games_and_for_ninety_million() {
        assert_eq!(extremes(ShardedStage::Analyze, 12, 5), (2, 3));
        assert_eq!(extremes(ShardedStage::Classify, 12, 5), (2, 3));
        for (stage, games, count, spread) in [
            (ShardedStage::Analyze, 20_000, 100, 1.03),
            (ShardedStage::Analyze, 1_000_000, 100, 1.03),
            (ShardedStage::Analyze, 90_000_000, 10_000, 1.06),
            (ShardedStage::Classify, 90_000_000, 100, 1.01),
        ] {
            let (least, most) = extremes(stage, games, count);
            assert!(most as f64 <= least as f64 * spread, "{games}/{count}: {least} to {most}");
        }
    }

    /// A shard that is run again by a later koga must get the same games.
    #[test]
    fn the_owners_are_stable() {
        let owners = |stage| [0, 8_191, 8_194, 89_999_999].map(|n| share(stage, 1, 1_000).owner(n));
        assert_eq!(owners(ShardedStage::Analyze), [1, 192, 194, 331]);
        assert_eq!(owners(ShardedStage::Classify), [1, 192, 193, 178]);
    }

    #[test]
    fn only_a_sound_fraction_is_a_shard() {
        assert_eq!("3/16".parse(), Ok(Shard { index: 3, count: 16 }));
        for text in ["0/4", "5/4", "1/0", "3", "-1/4", "1/2/3", "1/1000001"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_range_has_a_game_of_the_share_just_when_one_of_its_games_is(
            stage in prop::sample::select(&[ShardedStage::Analyze, ShardedStage::Classify]),
            (power, before, length) in (10..24_u32, 0..1_000_i64, 0..2_000_i64),
            (pick, count) in (any::<u32>(), 1..40_u32),
        ) {
            let own = share(stage, pick % count + 1, count);
            let numbers = (1 << power) - before..(1 << power) - before + length;
            if !numbers.is_empty() {
                let owners = BTreeSet::from_iter(numbers.clone().map(|n| own.owner(n)));
                prop_assert_eq!(BTreeSet::from_iter(own.owners(numbers.clone())), owners);
            }
            prop_assert_eq!(own.has_any(numbers.clone()), numbers.into_iter().any(|n| own.has(n)));
        }
    }
}
