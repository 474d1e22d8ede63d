//! Makes a limit on depth mean the same effort on every engine. Pure.
//!
//! Stockfish 17 reaches a depth in about half the nodes of 15.1, and any engine does so sooner in an
//! ending than in a middlegame. So a pipeline's depth stands for the nodes that it usually takes on
//! 15.1, and is raised where the game's first pass gets further with those nodes.

use std::num::NonZeroU8;

use super::pipeline::BRANCHING;
use crate::chess::Eval;
use crate::engine::{Answer, Budget};

/// The median nodes of Stockfish 15.1 for a first pass to depth 8, on Lichess games.
const MEDIAN_NODES_AT_DEPTH_8: f64 = 1_700.0;
/// How many searches of nearby positions decide. A single search says little.
const NEIGHBOURS: usize = 9;
const MOST_EXTRA_PLIES: f64 = 3.0;

/// How far the engine gets with its nodes in the positions of one game.
#[derive(Debug, Default)]
pub struct Reach {
    /// Each position so far, with the plies by which its first search went deeper than usual.
    extra_plies: Vec<(usize, f64)>,
}

impl Reach {
    /// Learns from the first search of position `index`.
    pub fn record(&mut self, index: usize, budget: Budget, answer: &Answer) {
        // Once a mate is found, further plies cost almost nothing.
        let (Eval::Cp(_), Some(depth), 1..) = (answer.eval, answer.depth, answer.nodes) else {
            return;
        };
        // A search that runs out of nodes is on average halfway through its next ply.
        let unfinished = if answer.nodes >= budget.nodes.get() { 0.5 } else { 0.0 };
        let usual = 8.0 + (answer.nodes as f64 / MEDIAN_NODES_AT_DEPTH_8).log(BRANCHING);
        self.extra_plies.push((index, f64::from(depth) + unfinished - usual));
    }

    /// The depth to ask for at position `index`. It is never less than the pipeline's `depth`, since
    /// the limit on nodes already bounds an engine that needs more of them.
    pub fn depth(&self, index: usize, depth: NonZeroU8) -> NonZeroU8 {
        let mut nearest = self.extra_plies.clone();
        nearest.sort_by_key(|&(other, _)| other.abs_diff(index));
        nearest.truncate(NEIGHBOURS);
        nearest.sort_by(|one, other| one.1.total_cmp(&other.1));
        let median = nearest.get(nearest.len() / 2).map_or(0.0, |&(_, plies)| plies);
        depth.saturating_add(median.round().clamp(0.0, MOST_EXTRA_PLIES) as u8)
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroU64;

    use super::*;

    /// The depth for 8 at position `index`, after searches to depth 8 that took these nodes.
    fn depth(index: usize, eval: Eval, searches: &[u64]) -> u8 {
        let mut reach = Reach::default();
        for (index, &nodes) in searches.iter().enumerate() {
            let (line, elapsed, instability) = Default::default();
            let answer = Answer { eval, line, depth: Some(8), nodes, elapsed, instability };
            reach.record(index, NonZeroU64::MAX.into(), &answer);
        }
        reach.depth(index, NonZeroU8::new(8).unwrap()).get()
    }

    #[test]
    fn an_engine_that_needs_fewer_nodes_goes_deeper_and_none_less_deep() {
        let depths = [50_000, 1_700, 900, 500, 5].map(|nodes| depth(0, Eval::Cp(0), &[nodes; 3]));
        assert_eq!(depths, [8, 8, 9, 10, 11]);
    }

    #[test]
    fn the_nearest_positions_decide_and_no_single_one() {
        let searches = [[1_700; 10], [900; 10]].concat();
        assert_eq!([0, 19].map(|index| depth(index, Eval::Cp(0), &searches)), [8, 9]);
        assert_eq!(depth(0, Eval::Cp(0), &[5, 1_700, 1_700]), 8);
    }

    #[test]
    fn a_mate_or_an_engine_that_counts_no_nodes_teaches_nothing() {
        assert_eq!([depth(0, Eval::Mate(2), &[5]), depth(0, Eval::Cp(0), &[0])], [8, 8]);
    }
}
