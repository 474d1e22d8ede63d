//! Which games of a batch a file holds, as its footer says it. `status` counts by these, and so
//! reads no rows.

use std::ops::{AddAssign, Range};

use serde::{Deserialize, Serialize};

use super::games::{GameKey, StoredGame};
use crate::chess::{GameId, Speed, Variant};
use crate::filter::{GameFacts, GameFilter};
use crate::store::disk::row::row;

row! {
    /// The columns of `games` from which a set is made.
    pub struct CountedGame {
        pub game_id: GameId,
        pub game_number: i64,
        pub plies: i32,
        pub speed: Option<Speed>,
        pub rated: Option<bool>,
        pub variant: Variant,
    }
}

impl CountedGame {
    pub fn key(&self) -> GameKey {
        GameKey { game_id: self.game_id.clone(), game_number: self.game_number, plies: self.plies }
    }
}

impl From<&StoredGame> for CountedGame {
    fn from(stored: &StoredGame) -> CountedGame {
        let (GameKey { game_id, game_number, plies }, game) = (stored.key(), &stored.game);
        let (speed, rated, variant) = (game.speed, game.rated, game.variant);
        CountedGame { game_id, game_number, plies, speed, rated, variant }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Size {
    pub games: u64,
    pub positions: u64,
}

impl Size {
    pub fn add(&mut self, plies: i32) {
        self.games += 1;
        self.positions += u64::from(plies.unsigned_abs()) + 1;
    }
}

impl AddAssign for Size {
    fn add_assign(&mut self, other: Size) {
        self.games += other.games;
        self.positions += other.positions;
    }
}

/// A game's speed, whether it is rated, and its variant: all that `--judged` goes by.
type Kind = (Option<Speed>, Option<bool>, Variant);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct GameSet {
    /// The games' numbers in rising order: how many are left out, and how many then follow.
    runs: Vec<(i64, i64)>,
    kinds: Vec<(Kind, Size)>,
}

impl GameSet {
    /// The games must come in the order of their numbers.
    pub fn of<'a>(games: impl IntoIterator<Item = &'a CountedGame>) -> GameSet {
        let mut kinds: Vec<(Kind, Size)> = Vec::new();
        let runs = runs_of(games.into_iter().map(|game| {
            let kind = (game.speed, game.rated, game.variant);
            let place = kinds.iter().position(|(own, _)| *own == kind).unwrap_or_else(|| {
                kinds.push((kind, Size::default()));
                kinds.len() - 1
            });
            kinds[place].1.add(game.plies);
            game.game_number..game.game_number + 1
        }));
        GameSet { runs, kinds }
    }

    /// Whether `size` can tell which games the filter admits.
    pub fn can_answer(filter: &GameFilter) -> bool {
        GameFilter { judged_by: None, speeds: Vec::new(), rated: None, ..filter.clone() }
            .admits_all()
    }

    /// The size of the games that the filter admits.
    pub fn size(&self, filter: &GameFilter) -> Size {
        let mut total = Size::default();
        for &((speed, rated, variant), size) in &self.kinds {
            if filter.admits(GameFacts { speed, rated, variant, ..GameFacts::default() }) {
                total += size;
            }
        }
        total
    }

    pub fn games(&self) -> u64 {
        self.runs.iter().map(|(_, length)| length.unsigned_abs()).sum()
    }

    /// No range is empty.
    pub fn numbers(&self) -> impl Iterator<Item = Range<i64>> {
        self.runs.iter().scan(0, |end, (gap, length)| {
            *end += gap + length;
            Some(*end - length..*end)
        })
    }

    /// The games that are not in `other`. `None` if the two overlap only in part, since the size
    /// of what they share is then unknown.
    pub fn without(&self, other: &GameSet) -> Option<GameSet> {
        let (mut left, mut holes) = (Vec::new(), other.numbers().peekable());
        for Range { mut start, end } in self.numbers() {
            while let Some(hole) = holes.peek().filter(|hole| hole.start < end).cloned() {
                left.push(start..hole.start);
                start = start.max(hole.end);
                if hole.end > end {
                    break;
                }
                holes.next();
            }
            left.push(start..end);
        }
        let mut left = GameSet { runs: runs_of(left.into_iter()), kinds: self.kinds.clone() };
        match self.games() - left.games() {
            0 => {}
            shared if shared == self.games() => left.kinds.clear(),
            shared if shared == other.games() => {
                for (kind, gone) in &other.kinds {
                    let (_, size) = left.kinds.iter_mut().find(|(own, _)| own == kind)?;
                    size.games = size.games.checked_sub(gone.games)?;
                    size.positions = size.positions.checked_sub(gone.positions)?;
                }
            }
            _ => return None,
        }
        Some(left)
    }
}

fn runs_of(numbers: impl Iterator<Item = Range<i64>>) -> Vec<(i64, i64)> {
    let (mut runs, mut last_end) = (Vec::<(i64, i64)>::new(), 0);
    for Range { start, end } in numbers.filter(|range| !range.is_empty()) {
        match runs.last_mut() {
            Some((_, length)) if start == last_end => *length += end - start,
            _ => runs.push((start - last_end, end - start)),
        }
        last_end = end;
    }
    runs
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::btree_set;
    use proptest::prelude::*;

    use super::*;
    use crate::chess::testing::seeded;

    /// Game N has N² plies, and is rated if N is even.
    fn set_of(numbers: &BTreeSet<i64>) -> GameSet {
        let game = |&n: &i64| CountedGame {
            game_id: "a".into(),
            game_number: n,
            plies: n.pow(2) as i32,
            speed: None,
            rated: Some(n % 2 == 0),
            variant: Variant::Standard,
        };
        GameSet::of(&Vec::from_iter(numbers.iter().map(game)))
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn a_difference_is_exact_or_unknown(
            all in btree_set(0..12_i64, 0..12),
            other in btree_set(0..12_i64, 0..12),
        ) {
            for other in [&other & &all, &other | &all, &other - &all, other] {
                let is_known = all.is_subset(&other) || other.is_subset(&all) || all.is_disjoint(&other);
                let left = set_of(&all).without(&set_of(&other));
                prop_assert_eq!(left.is_some(), is_known);
                let Some(left) = left else { continue };
                prop_assert!(left.numbers().flatten().eq(&all - &other));
                let mut rated = Size::default();
                all.difference(&other).filter(|&n| n % 2 == 0).for_each(|n| rated.add(n.pow(2) as i32));
                let filter = GameFilter { rated: Some(true), ..GameFilter::default() };
                prop_assert_eq!(left.size(&filter), rated);
            }
        }
    }
}
