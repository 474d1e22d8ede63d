//! Rates with their intervals. The moves of one game are not independent, so the games are the sample.

use statrs::function::beta::{beta_reg, inv_beta_reg};

/// The chance that an interval misses the true figure.
const MISS: f64 = 0.05;

/// One sum over another, such as blunders over moves, to which each game adds a part of both.
#[derive(Debug, Clone, Copy, Default)]
pub struct Rate {
    pub games: u64,
    pub amount: f64,
    pub base: f64,
    amount_squares: f64,
    base_squares: f64,
    products: f64,
}

/// A figure and its 95% interval. No game gives no figure, and one game no interval.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Estimate {
    pub value: Option<f64>,
    pub interval: Option<[f64; 2]>,
}

impl Rate {
    /// Adds a game, unless it has no part in the base.
    pub fn add(&mut self, amount: f64, base: f64) {
        if base > 0.0 {
            self.games += 1;
            self.amount += amount;
            self.base += base;
            self.amount_squares += amount * amount;
            self.base_squares += base * base;
            self.products += amount * base;
        }
    }

    /// For a count of moves out of all moves. A few games can agree by chance, so the interval is
    /// never narrower than if the moves were independent.
    pub fn per_100(&self) -> Estimate {
        self.share(|moves| moves.min(self.base))
    }

    /// For the mean of scores that lie between 0 and 1, in percent.
    pub fn percent(&self) -> Estimate {
        self.share(|moves| if moves.is_finite() { moves } else { self.base })
    }

    /// For a ratio that has no bounds.
    pub fn ratio(&self) -> Estimate {
        let interval = self.value().zip(self.spread()).map(|(value, (variance, t))| {
            [-1.0, 1.0].map(|sign| value + sign * t * variance.sqrt())
        });
        Estimate { value: self.value(), interval }
    }

    /// Wilson's interval, for the number of independent moves that would vary as these games do.
    /// `bounded` corrects that number, which is infinite or NaN where all the games agree.
    fn share(&self, bounded: impl Fn(f64) -> f64) -> Estimate {
        let interval = self.value().zip(self.spread()).map(|(share, (variance, t))| {
            let variety = share * (1.0 - share);
            let moves = bounded(if variety > 0.0 { variety / variance } else { f64::INFINITY });
            let pull = t * t / moves;
            let margin = (pull * variety.max(0.0) + pull * pull / 4.0).sqrt();
            let bound =
                |margin: f64| ((share + pull / 2.0 + margin) / (1.0 + pull)).clamp(0.0, 1.0);
            [100.0 * bound(-margin).min(share), 100.0 * bound(margin).max(share)]
        });
        Estimate { value: self.value().map(|share| 100.0 * share), interval }
    }

    fn value(&self) -> Option<f64> {
        (self.games > 0).then(|| self.amount / self.base)
    }

    /// The variance of the value between samples of games, and Student's t for so many games.
    fn spread(&self) -> Option<(f64, f64)> {
        let (value, games) = (self.value().filter(|_| self.games > 1)?, self.games as f64);
        let residuals =
            self.amount_squares - 2.0 * value * self.products + value * value * self.base_squares;
        let variance = games / (games - 1.0) * residuals.max(0.0) / (self.base * self.base);
        // Past a thousand games t hardly changes.
        let freedom = (games - 1.0).min(1000.0);
        let beta = inv_beta_reg(freedom / 2.0, 0.5, MISS);
        Some((variance, (freedom * (1.0 - beta) / beta).sqrt()))
    }
}

pub fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// The chance that Student's t is at least so far from zero, either way.
pub fn two_tails(t_squared: f64, freedom: f64) -> f64 {
    beta_reg(freedom / 2.0, 0.5, freedom / (freedom + t_squared))
}

impl Estimate {
    /// Such as `7.3`, or a dash where there is no figure.
    pub fn figure(&self, decimals: usize) -> String {
        self.value.map_or("-".to_owned(), |value| format!("{value:.decimals$}"))
    }

    /// Such as `6.2–8.5`.
    pub fn range(&self, decimals: usize) -> String {
        match (self.value, self.interval) {
            (_, Some([low, high])) => format!("{low:.decimals$}–{high:.decimals$}"),
            (Some(_), None) => "one game".to_owned(),
            (None, None) => String::new(),
        }
    }

    /// Such as `7.3 (6.2–8.5)`.
    pub fn text(&self, decimals: usize) -> String {
        let both = || format!("{} ({})", self.figure(decimals), self.range(decimals));
        if self.value.is_some() { both() } else { self.figure(decimals) }
    }
}

#[cfg(test)]
pub(super) mod testing {
    use xxhash_rust::xxh3::xxh3_64;

    /// Seeded random games.
    pub struct Dice(pub u64);

    impl Dice {
        fn share(&mut self) -> f64 {
            self.0 += 1;
            (xxh3_64(&self.0.to_le_bytes()) >> 11) as f64 / (1_u64 << 53) as f64
        }

        /// A game's errors and moves. Some games are far wilder than others.
        pub fn game(&mut self, mean_chance: f64) -> (f64, f64) {
            let chance = -mean_chance * (1.0 - self.share()).ln();
            let moves = 15 + (40.0 * self.share()) as u32;
            ((0..moves).filter(|_| self.share() < chance).count() as f64, f64::from(moves))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::testing::Dice;
    use super::*;

    fn rate(games: impl IntoIterator<Item = (f64, f64)>) -> Rate {
        let mut rate = Rate::default();
        games.into_iter().for_each(|(amount, base)| rate.add(amount, base));
        rate
    }

    #[test]
    fn about_95_intervals_in_100_hold_the_true_rate() {
        let mut dice = Dice(0);
        for (games, least, most) in [(2, 940, 1000), (8, 920, 990), (40, 920, 975)] {
            let holds = |_: &u32| {
                let found = rate((0..games).map(|_| dice.game(0.06))).per_100().interval;
                found.is_some_and(|[low, high]| (low..=high).contains(&6.0))
            };
            let held = (0..1000).filter(holds).count();
            assert!((least..=most).contains(&held), "{games} games: {held}");
        }
    }

    #[test]
    fn games_of_one_length_give_students_interval() {
        let five = rate([1.0, 2.0, 3.0, 4.0, 5.0].map(|amount| (amount, 1.0)));
        assert_eq!(five.ratio().text(3), "3.000 (1.037–4.963)");
    }

    #[test]
    fn games_that_agree_still_leave_doubt() {
        assert_eq!(rate([]).per_100().text(1), "-");
        assert_eq!(rate([(1.0, 20.0), (0.0, 0.0)]).per_100().text(1), "5.0 (one game)");
        assert_eq!(rate([(0.0, 20.0); 10]).per_100().text(1), "0.0 (0.0–2.5)");
        assert_eq!(rate([(1.0, 20.0); 10]).per_100().text(1), "5.0 (2.5–9.7)");
        assert_eq!(rate([(20.0, 20.0); 10]).percent().text(1), "100.0 (97.5–100.0)");
    }
}
