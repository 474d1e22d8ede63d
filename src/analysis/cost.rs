//! Estimates of what a pipeline costs, from shares that were measured on Lichess games.

use std::num::NonZeroU8;

use super::Pipeline;
use super::pipeline::BRANCHING;
use super::unseen_mates::Sign;

/// The positions that are rechecked as suspects, and whose lines are continued.
const RECHECKED_SHARE: f64 = 0.3;
const CONTINUED_SHARE: f64 = 0.05;
/// Where doubt counts, the positions that are rechecked, and that get the deepest search.
const DOUBTED_SHARE: f64 = 0.35;
const DEEPEST_SHARE: f64 = 0.13;
/// Where a second look comes first, the positions that are still rechecked.
const CONFIRMED_SHARE: f64 = 0.22;
/// The positions that get the last search for a doubtful card.
const CARD_SHARE: f64 = 0.04;
/// Where Lichess's scores are kept, the positions that are searched at all, and that get a last try.
const DROP_SHARE: f64 = 0.4;
const LAST_TRY_SHARE: f64 = 0.03;
/// The positions that get each of the searches for a mate.
const MATE_SHARES: [f64; 4] = [0.09, 0.04, 0.005, 0.0005];
/// The probes, per position, and how many times a single line's nodes each takes.
const DEFENCE_SHARE: f64 = 1.4;
const DEFENCE_TIMES: f64 = 2.0;
/// Stockfish's nodes for a search to depth 8.
const NODES_AT_DEPTH_8: f64 = 3_000.0;

impl Pipeline {
    /// The nodes that a position costs in all passes.
    pub fn nodes_per_position(&self) -> f64 {
        let first = self.first_search();
        let further = |nodes: f64, plies: Option<NonZeroU8>| {
            plies.map_or(nodes, |plies| nodes.min(first * BRANCHING.powi(plies.get().into())))
        };
        let recheck = self.recheck.as_ref();
        let recheck = recheck.map_or(0.0, |r| further(self.recheck_nodes(r).get() as f64, r.plies));
        let last_try = self.lichess_scores.as_ref().map_or(0, |rules| rules.last_try_times.get());
        let doubted = self.look().map_or(DOUBTED_SHARE * recheck, |look| {
            let nodes = self.nodes() as f64 * look.times.get() as f64;
            DOUBTED_SHARE * further(nodes, Some(look.plies)) + CONFIRMED_SHARE * recheck
        });
        let deeper = match self.doubt.as_ref().map(|doubt| &doubt.deepest) {
            Some(None) => doubted,
            Some(Some(deepest)) => {
                let nodes = self.nodes() as f64 * deepest.times.get() as f64;
                doubted + DEEPEST_SHARE * further(nodes, deepest.plies)
            }
            None => (RECHECKED_SHARE + LAST_TRY_SHARE * last_try as f64) * recheck,
        };
        let cards = self.doubt.as_ref().and_then(|doubt| doubt.cards.as_ref()).map_or(0.0, |own| {
            CARD_SHARE * further(self.nodes() as f64 * own.times.get() as f64, Some(own.plies))
        });
        let lines = CONTINUED_SHARE * self.line_nodes().get() as f64;
        self.first_pass_nodes() + deeper + cards + self.mate_nodes() + lines + self.defence_nodes()
    }

    /// Orders analyses of one rank: the nodes per position if every suspect got the whole recheck.
    /// Datasets store this, so it leaves out the searches that earlier releases did not make.
    pub fn thoroughness(&self) -> u64 {
        Pipeline { mates: None, ..self.without_doubt() }.without_probes().nodes_per_position()
            as u64
    }

    /// The part of a game's nodes that the first pass takes.
    pub fn first_pass_share(&self) -> f64 {
        self.first_pass_nodes() / self.nodes_per_position()
    }

    fn first_pass_nodes(&self) -> f64 {
        self.first_search() * self.lichess_scores.as_ref().map_or(1.0, |_| DROP_SHARE)
    }

    fn first_search(&self) -> f64 {
        self.search.depth.map_or(f64::MAX, nodes_to_depth).min(self.nodes() as f64)
    }

    fn mate_nodes(&self) -> f64 {
        let Some(mates) = &self.mates else { return 0.0 };
        let searches = Sign::Strongest.steps(mates);
        let times = searches.zip(MATE_SHARES).map(|(times, share)| share * times.get() as f64);
        times.sum::<f64>() * self.nodes() as f64
    }

    fn defence_nodes(&self) -> f64 {
        self.probing().map_or(0.0, |defence| {
            let most = self.defence_limit(defence).get() as f64;
            DEFENCE_SHARE * most.min(DEFENCE_TIMES * nodes_to_depth(defence.depth))
        })
    }
}

fn nodes_to_depth(depth: NonZeroU8) -> f64 {
    NODES_AT_DEPTH_8 * BRANCHING.powi(i32::from(depth.get()) - 8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_defence_counts_towards_the_cost_unless_it_is_switched_off() {
        let fast = Pipeline::load("fast").unwrap();
        let without = fast.clone().without_probes();
        let share = 1.0 - without.nodes_per_position() / fast.nodes_per_position();
        assert!((0.2..0.35).contains(&share), "{share}");
    }
}
