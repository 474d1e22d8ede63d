//! How far a deeper search might move the verdict on a move. Pure.

use super::pipeline::Doubt;
use super::suspect::Played;
use crate::chess::{Ending, Eval, PositionEval, Replay, Score};
use crate::engine::Instability;

/// The part of the margin that is left when the game is decided, where win% hardly moves.
const DECIDED_MARGIN: f64 = 0.5;
/// A drop after the engine's own move is more often a fault of the search than of the player.
const OWN_MOVE_WEIGHT: f64 = 0.5;

/// What the searches of a game have found so far.
pub struct Doubts<'a> {
    pub rules: &'a Doubt,
    pub replay: &'a Replay,
    pub evals: &'a [PositionEval],
    pub instability: &'a [Instability],
}

impl Doubts<'_> {
    /// How many margins lie between the drop of move `ply` and `threshold`. Under 1 is doubt.
    pub fn distance(&self, ply: usize, threshold: f64) -> f64 {
        let Some(played) = self.played(ply).filter(|played| !played.is_only_move()) else {
            return f64::INFINITY;
        };
        let drop = played.win_drop() * if played.is_engine_move() { OWN_MOVE_WEIGHT } else { 1.0 };
        let margin = self.margin(ply - 1).hypot(self.margin(ply));
        if margin > 0.0 { (drop - threshold).abs() / margin } else { f64::INFINITY }
    }

    /// How far the score of position `index` may be off, in points of win%.
    fn margin(&self, index: usize) -> f64 {
        let is_known = (index == 0 && self.replay.standard_start)
            || Ending::at(&self.replay.line, index).is_some();
        let (Some(Eval::Cp(cp)), false) = (self.evals[index].eval, is_known) else { return 0.0 };
        let chance = Score::win_curve(cp) / 100.0;
        let openness = DECIDED_MARGIN + (1.0 - DECIDED_MARGIN) * 4.0 * chance * (1.0 - chance);
        let Instability { swing, changes } = self.instability[index];
        let parts = [
            self.rules.margin * openness,
            self.rules.swing * swing,
            self.rules.change * changes as f64,
            self.rules.disagreement * self.disagreement(index).max(self.disagreement(index + 1)),
        ];
        parts.iter().map(|part| part * part).sum::<f64>().sqrt()
    }

    /// The win% by which the scores around move `ply` cannot both be right: no move gains, and the
    /// engine's own move does not lose.
    fn disagreement(&self, ply: usize) -> f64 {
        self.played(ply).map_or(0.0, |played| match played.win_drop() {
            drop if played.is_engine_move() => drop.abs(),
            drop => (-drop).max(0.0),
        })
    }

    fn played(&self, ply: usize) -> Option<Played<'_>> {
        (1..self.evals.len()).contains(&ply).then(|| Played::at(self.replay, self.evals, ply))?
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Pipeline;
    use crate::chess::testing::game;

    const ROOKS: &str = "r3k3/7p/8/8/8/8/7P/R3K3 w - - 0 1";

    /// Whether 1.h3 is in doubt, given White's centipawns at the start, after it and after 1...h6.
    fn in_doubt(cps: [i32; 3], instability: Instability) -> bool {
        let replay = Replay::of(&game(ROOKS, "h3 h6")).unwrap();
        let evals = cps.map(|cp| PositionEval { eval: Some(Eval::Cp(cp)), ..Default::default() });
        let rules = &Pipeline::load("fast").unwrap().doubt.unwrap();
        let evidence =
            Doubts { rules, replay: &replay, evals: &evals, instability: &[instability; 3] };
        evidence.distance(1, 10.0) < 1.0
    }

    #[test]
    fn a_drop_near_the_threshold_is_in_doubt_on_either_side_of_it() {
        let doubted = [0, -70, -150, -400].map(|cp| in_doubt([0, cp, cp], Instability::default()));
        assert_eq!(doubted, [false, true, true, false]);
    }

    #[test]
    fn a_search_that_had_not_settled_widens_the_doubt() {
        assert!(!in_doubt([0, -20, -20], Instability::default()));
        assert!(in_doubt([0, -20, -20], Instability { swing: 15.0, changes: 0 }));
        assert!(in_doubt([0, -20, -20], Instability { swing: 0.0, changes: 6 }));
    }

    #[test]
    fn a_reply_that_gains_casts_doubt_on_the_score_before_it() {
        assert!(in_doubt([0, 0, -150], Instability::default()));
        assert!(!in_doubt([0, 0, 150], Instability::default()));
    }

    #[test]
    fn a_decided_game_leaves_less_doubt() {
        // Both drops are of 5 points.
        assert!(in_doubt([0, -55, -55], Instability::default()));
        assert!(!in_doubt([1000, 685, 685], Instability::default()));
    }
}
