//! A player's accuracy and average centipawn loss, by Lichess's formulas.

use shakmaty::{ByColor, Color};

use crate::chess::{Eval, Score};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Accuracy {
    /// From 0 to 100.
    pub percent: Option<f64>,
    pub acpl: Option<f64>,
}

/// Both players' figures, from the eval of the start and of the position after each move.
pub fn accuracy(first_mover: Color, evals: &[Option<Eval>]) -> ByColor<Accuracy> {
    // Lichess has no eval after a mating move, so that move does not count.
    let evals = evals.strip_suffix(&[Some(Eval::Checkmate)]).unwrap_or(evals);
    let white_cp = |eval: Eval| eval.seen_by(Color::White, Color::White).clamped_cp();
    let cps: Vec<Option<i32>> = evals.iter().map(|eval| eval.map(white_cp)).collect();
    let wins: Vec<Option<f64>> = cps.iter().map(|cp| cp.map(Score::win_curve)).collect();

    let mut blends = ByColor::<Blend>::default();
    weighed_moves(first_mover, &wins).for_each(|own| blends[own.mover].add(own));
    let blends = blends.map(|blend| blend.percent());
    let both_moved = blends.iter().all(Option::is_some);
    ByColor::new_with(|side| {
        let own = cps.windows(2).skip(usize::from(side != first_mover)).step_by(2);
        let losses = own.filter_map(|cps| Some((side.fold_wb(1, -1) * (cps[0]? - cps[1]?)).max(0)));
        let (sum, count) = losses.fold((0, 0), |(sum, count), loss| (sum + loss, count + 1));
        Accuracy {
            percent: blends[side].filter(|_| both_moved),
            acpl: (count > 0).then(|| f64::from(sum) / f64::from(count)),
        }
    })
}

/// One move's contribution to its player's accuracy.
#[derive(Debug, Clone, Copy)]
pub struct Weighed {
    pub ply: usize,
    pub mover: Color,
    accuracy: f64,
    weight: f64,
}

/// The moves that count, given White's win% at the start and after each move.
pub fn weighed_moves(first_mover: Color, wins: &[Option<f64>]) -> impl Iterator<Item = Weighed> {
    let window = (wins.len().saturating_sub(1) / 10).clamp(2, 8);
    (1..wins.len()).filter_map(move |ply| {
        let mover = first_mover ^ (ply % 2 == 0);
        let drop = mover.fold_wb(1.0, -1.0) * (wins[ply - 1]? - wins[ply]?);
        let weight = weight(&wins[(ply + 1).saturating_sub(window)..][..window])?;
        Some(Weighed { ply, mover, accuracy: move_accuracy(drop), weight })
    })
}

/// 100 for a move that lost no win%, falling to 0.
pub fn move_accuracy(drop: f64) -> f64 {
    if drop <= 0.0 {
        return 100.0;
    }
    let fitted = 103.166_810_071_164_9 * (-0.043_544_153_867_539_51 * drop).exp();
    (fitted - 3.166_924_740_191_411 + 1.0).clamp(0.0, 100.0)
}

/// Moves count for more where the game swings: the standard deviation of the win% around them.
fn weight(wins: &[Option<f64>]) -> Option<f64> {
    let count = wins.len() as f64;
    let mean = wins.iter().copied().sum::<Option<f64>>()? / count;
    let squares: f64 = wins.iter().flatten().map(|win| (win - mean).powi(2)).sum();
    Some((squares / count).sqrt().clamp(0.5, 12.0))
}

/// The accuracy of some moves: halfway between their weighted mean and their harmonic mean.
#[derive(Debug, Default)]
pub struct Blend {
    moves: f64,
    weighted: f64,
    weights: f64,
    inverses: f64,
}

impl Blend {
    pub fn add(&mut self, Weighed { accuracy, weight, .. }: Weighed) {
        self.moves += 1.0;
        self.weighted += accuracy * weight;
        self.weights += weight;
        self.inverses += 1.0 / accuracy.max(1.0);
    }

    pub fn percent(&self) -> Option<f64> {
        let blend = (self.weighted / self.weights + self.moves / self.inverses) / 2.0;
        (self.moves > 0.0).then(|| blend.min(100.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Color::{Black, White};

    fn figures(first_mover: Color, cps: &[i32]) -> ByColor<Accuracy> {
        let evals: Vec<_> = [&[15], cps].concat().iter().map(|&cp| Some(Eval::Cp(cp))).collect();
        accuracy(first_mover, &evals)
    }

    #[test]
    fn accuracy_matches_lichess() {
        let cases = [
            (White, vec![15, 15], 100.0, 100.0),
            (White, vec![-900, -900], 10.664057, 100.0),
            (White, vec![15, 900], 100.0, 12.303139),
            (White, vec![-900, 0], 10.664057, 11.458974),
            (White, [vec![15; 20], vec![-900]].concat(), 46.853403, 100.0),
            (White, [vec![15; 21], vec![900]].concat(), 100.0, 49.387960),
            (White, [-50, 15].repeat(50), 77.383049, 77.383049),
            (White, [-435, 15].repeat(50), 20.694584, 20.694584),
            (Black, vec![900, 0], 11.458974, 12.303139),
        ];
        for (first_mover, cps, white, black) in cases {
            let found = figures(first_mover, &cps);
            assert!((found.white.percent.unwrap() - white).abs() < 1e-5, "{cps:?}: {found:?}");
            assert!((found.black.percent.unwrap() - black).abs() < 1e-5, "{cps:?}: {found:?}");
        }
    }

    #[test]
    fn there_is_no_accuracy_until_both_have_moved() {
        assert_eq!(figures(White, &[]), ByColor::default());
        assert_eq!(figures(White, &[0]).map(|side| side.percent), ByColor::default());
    }

    #[test]
    fn acpl_clamps_evals_and_ignores_gains() {
        let found = figures(White, &[115, 3000, 500, 400]);
        assert_eq!(found.white.acpl, Some(250.0));
        assert_eq!(found.black.acpl, Some(442.5));
    }

    #[test]
    fn a_mating_move_and_a_gap_are_left_out() {
        let (level, lost) = (Some(Eval::Cp(15)), Some(Eval::Cp(-900)));
        let plain = accuracy(White, &[level, lost, lost]);
        assert_eq!(accuracy(White, &[level, lost, lost, Some(Eval::Checkmate)]), plain);
        assert_eq!(accuracy(White, &[level, lost, lost, None, level]), plain);
    }
}
