//! The probes of one position, read as moves on a board.

use std::cmp::Reverse;

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Position};

use super::{Line, Probe, Score};

/// How far a move may fall short of the best one, and still be *sound*.
#[derive(Debug, Clone, Copy)]
pub struct Margin {
    pub cp: i32,
    /// A share of the best move's score, since large scores are less exact.
    pub share: f64,
}

impl Margin {
    /// Whether a move that scores `own` is sound beside one that scores `best`.
    pub fn allows(self, own: Score, best: Score) -> bool {
        match (own, best) {
            (Score::Cp(own), Score::Cp(best)) => {
                let share = self.share * f64::from(best).abs();
                f64::from(best) - f64::from(own) <= f64::from(self.cp) + share
            }
            (Score::Mated(own), Score::Mated(best)) => own >= best,
            (Score::Mating(own), Score::Mating(best)) => own <= best,
            _ => !best.falls_by(own, self.cp.saturating_add(1)),
        }
    }
}

/// One move that the engine tried.
#[derive(Debug, Clone)]
pub struct Trial {
    /// The moves that lead to it, the move itself, and then the engine's line.
    pub line: Line,
    /// The move's place in `line`.
    pub index: usize,
    /// The score after the move, for the side that made it.
    pub score: Score,
}

impl Trial {
    pub fn tried(&self) -> Move {
        self.line.moves()[self.index]
    }

    /// `None` unless every move of `path` is legal.
    fn read(start: &Chess, path: &[UciMove], probe: &Probe) -> Option<Trial> {
        let mut line = Line::legal_prefix(start.clone(), path);
        let index = line.len().checked_sub(1).filter(|_| line.len() == path.len())?;
        let turn = line.end().turn();
        line.extend(&probe.line);
        Some(Trial { line, index, score: probe.eval.seen_by(!turn, turn) })
    }
}

/// All that the engine tried from one position.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// The best score first.
    trials: Vec<Trial>,
    /// The opponent's moves that were tried after a pass. Their lines start after the pass.
    threats: Vec<Trial>,
}

impl Evidence {
    pub fn new(position: &Chess, probes: &[Probe]) -> Evidence {
        let mut evidence = Evidence::default();
        for probe in probes {
            if let [UciMove::Null, path @ ..] = &probe.path[..] {
                let passed = position.clone().swap_turn().ok();
                evidence.threats.extend(passed.and_then(|start| Trial::read(&start, path, probe)));
            } else {
                evidence.trials.extend(Trial::read(position, &probe.path, probe));
            }
        }
        evidence.trials.sort_by_key(|trial| Reverse(trial.score.rank()));
        evidence
    }

    /// The moves that were tried after `path`, the best first.
    pub fn after<'a>(&'a self, path: &[Move]) -> impl Iterator<Item = &'a Trial> {
        let trials = self.trials.iter();
        trials.filter(|trial| trial.index == path.len() && trial.line.moves().starts_with(path))
    }

    /// The trial of `m` after `path`.
    pub fn of(&self, path: &[Move], m: Move) -> Option<&Trial> {
        self.after(path).find(|trial| trial.tried() == m)
    }

    /// The sound moves after `path`, the best first.
    pub fn sound_after<'a>(
        &'a self,
        path: &[Move],
        margin: Margin,
    ) -> impl Iterator<Item = &'a Trial> {
        let best = self.after(path).next().map(|trial| trial.score);
        self.after(path).filter(move |own| best.is_some_and(|best| margin.allows(own.score, best)))
    }

    /// Whether `m` was tried after `path`, and falls short of the best move that was.
    pub fn refutes(&self, path: &[Move], m: Move, margin: Margin) -> bool {
        self.of(path, m).is_some() && self.sound_after(path, margin).all(|own| own.tried() != m)
    }

    /// What the opponent's move `m` does if the side to move passes.
    pub fn threat(&self, m: Move) -> Option<&Trial> {
        self.threats.iter().find(|trial| trial.index == 0 && is_same_way(trial.tried(), m))
    }

    /// Whether any move was tried after `path`, or further on from there.
    pub(super) fn goes_beyond(&self, path: &[Move]) -> bool {
        let mut trials = self.trials.iter();
        trials.any(|trial| trial.index >= path.len() && trial.line.moves().starts_with(path))
    }
}

/// Whether two moves take one piece along the same way, whatever stands at its end.
pub fn is_same_way(one: Move, other: Move) -> bool {
    let way = |m: Move| (m.role(), m.from(), m.to(), m.promotion());
    way(one) == way(other)
}

/// The move that is legal in `position`, and goes the same way as `m`.
pub fn same_move_in(position: &Chess, m: Move) -> Option<Move> {
    position.legal_moves().into_iter().find(|&own| is_same_way(own, m))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sound_move_is_near_the_best_and_not_mated_sooner() {
        use Score::{Cp, Mated};
        for (own, best, is_sound) in [
            (Cp(-50), Cp(0), true),
            (Cp(-51), Cp(0), false),
            (Cp(-600), Cp(-500), true),
            (Cp(-601), Cp(-500), false),
            (Mated(20), Cp(-2_000), false),
            (Mated(5), Mated(5), true),
            (Mated(4), Mated(5), false),
        ] {
            assert_eq!(Margin { cp: 50, share: 0.1 }.allows(own, best), is_sound, "{own}, {best}");
        }
    }
}
