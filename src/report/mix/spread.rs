//! The mean and quantiles of many differences, in little memory.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::json;

/// Differences are rounded to tenths.
#[derive(Debug, Default)]
pub struct Spread {
    tenths: BTreeMap<u64, u64>,
    sum: f64,
    count: u64,
}

impl Spread {
    pub fn add(&mut self, difference: f64) {
        *self.tenths.entry((difference.abs() * 10.0).round() as u64).or_default() += 1;
        self.sum += difference.abs();
        self.count += 1;
    }

    /// The mean, the median, and the 90th and 99th percentiles.
    pub fn figures(&self) -> [Option<f64>; 4] {
        let mean = (self.count > 0).then(|| self.sum / self.count as f64);
        [mean, self.percentile(50), self.percentile(90), self.percentile(99)]
    }

    /// The least difference that this many in 100 do not exceed.
    fn percentile(&self, percent: u64) -> Option<f64> {
        let mut seen = 0;
        self.tenths.iter().find_map(|(&tenths, count)| {
            seen += count;
            (seen * 100 >= self.count * percent).then(|| tenths as f64 / 10.0)
        })
    }
}

impl Serialize for Spread {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [mean, median, p90, p99] = self.figures();
        json!({"mean": mean, "median": median, "p90": p90, "p99": p99}).serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::testing::seeded;

    #[test]
    fn nothing_has_no_figures() {
        assert_eq!(Spread::default().figures(), [None; 4]);
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn the_figures_are_those_of_the_sorted_list(
            differences in prop::collection::vec(-2000..2000i32, 1..300),
        ) {
            let mut spread = Spread::default();
            differences.iter().for_each(|&d| spread.add(f64::from(d)));
            let mut sizes: Vec<f64> = differences.iter().map(|d| f64::from(d.abs())).collect();
            sizes.sort_by(f64::total_cmp);
            let mean = sizes.iter().sum::<f64>() / sizes.len() as f64;
            let at = |percent: usize| sizes[(sizes.len() * percent).div_ceil(100) - 1];
            prop_assert_eq!(spread.figures(), [mean, at(50), at(90), at(99)].map(Some));
        }
    }
}
