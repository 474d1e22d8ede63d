//! Which games of a batch a file holds, as its footer says it. `status` counts by these, and so
//! reads no rows.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::games::GameKey;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct GameSet {
    /// The games' numbers in rising order: how many are left out, and how many then follow.
    runs: Vec<(i64, i64)>,
    positions: u64,
}

impl GameSet {
    /// The games must come in the order of their numbers.
    pub fn of<'a>(games: impl IntoIterator<Item = &'a GameKey>) -> GameSet {
        let mut positions = 0;
        let runs = runs_of(games.into_iter().map(|game| {
            positions += u64::from(game.plies.unsigned_abs()) + 1;
            game.game_number..game.game_number + 1
        }));
        GameSet { runs, positions }
    }

    pub fn games(&self) -> u64 {
        self.runs.iter().map(|(_, length)| length.unsigned_abs()).sum()
    }

    pub fn positions(&self) -> u64 {
        self.positions
    }

    /// No range is empty.
    pub fn numbers(&self) -> impl Iterator<Item = Range<i64>> {
        self.runs.iter().scan(0, |end, (gap, length)| {
            *end += gap + length;
            Some(*end - length..*end)
        })
    }

    /// The games that are not in `other`. `None` if the two overlap only in part, since the
    /// positions that they share are then unknown.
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
        let left = GameSet { runs: runs_of(left.into_iter()), positions: 0 };
        let positions = match self.games() - left.games() {
            0 => self.positions,
            shared if shared == self.games() => 0,
            shared if shared == other.games() => self.positions.checked_sub(other.positions)?,
            _ => return None,
        };
        Some(GameSet { positions, ..left })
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

    fn set_of(numbers: &BTreeSet<i64>) -> GameSet {
        let key =
            |&n: &i64| GameKey { game_id: "a".into(), game_number: n, plies: n.pow(2) as i32 };
        GameSet::of(&Vec::from_iter(numbers.iter().map(key)))
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn a_difference_is_exact_or_unknown(
            all in btree_set(0..12_i64, 0..12),
            other in btree_set(0..12_i64, 0..12),
        ) {
            prop_assert!(set_of(&all).numbers().flatten().eq(all.iter().copied()));
            for other in [&other & &all, &other | &all, &other - &all, other] {
                let is_known = all.is_subset(&other) || other.is_subset(&all) || all.is_disjoint(&other);
                let expected = is_known.then(|| set_of(&(&all - &other)));
                prop_assert_eq!(set_of(&all).without(&set_of(&other)), expected);
            }
        }
    }
}
