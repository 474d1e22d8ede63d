//! The deeper searches that a position can get for its score, and the budget of each.

use std::num::{NonZeroU8, NonZeroU64};

use super::Passes;
use crate::engine::{Budget, Fault};

/// The searches that a position can get for its score, each deeper than the last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rung {
    First,
    /// A small search that may spare a deep recheck.
    Look,
    Recheck,
    Deepest,
    /// For the two sides of a would-be card whose drop may not be one. Large scores grow with the
    /// depth, so the position after the move gets a ply less, and both searches see as far.
    AfterCard,
    Card,
}

impl Passes<'_> {
    /// The search that follows the first pass where a verdict is not yet plain.
    pub(super) fn second_rung(&self) -> Rung {
        if self.searches.pipeline.look().is_some() { Rung::Look } else { Rung::Recheck }
    }

    /// Brings position `index` up to `rung`. Where its move is forced, the search is made after
    /// that move. Returns the position that stands for it.
    pub(super) async fn raise(&mut self, index: usize, rung: Rung) -> Result<usize, Fault> {
        let source = self.source_of(index);
        if self.rungs[source] < rung {
            let recheck = self.searches.pipeline.recheck.as_ref();
            if rung == Rung::Recheck && recheck.is_some_and(|recheck| recheck.empty_hash) {
                self.searches.empty_hash().await?;
            }
            let nodes = self.search(source, self.budget(source, rung)).await?;
            // A search for a mate with fewer nodes than this would find nothing new.
            self.mate_nodes[source] = self.mate_nodes[source].max(nodes);
            self.rungs[source] = rung;
            self.pass_back(source);
        }
        Ok(source)
    }

    /// The first position from `index` on in which there is a choice of moves.
    pub(super) fn source_of(&self, index: usize) -> usize {
        (index..).find(|&own| !self.searches.is_forced(own)).unwrap_or(index)
    }

    /// Gives position `index` a new score and line, and returns the nodes that it took.
    pub(super) async fn search(&mut self, index: usize, budget: Budget) -> Result<u64, Fault> {
        let spent = self.searches.evals[index].nodes.unwrap_or(0);
        let eval = self.searches.search(index, budget).await?;
        let own = &mut self.searches.evals[index];
        (own.eval, own.rechecked) = (Some(eval), true);
        Ok(own.nodes.unwrap_or(0).saturating_sub(spent))
    }

    /// Gives what is known of position `index` to those before it that lead there by forced moves.
    pub(super) fn pass_back(&mut self, index: usize) {
        for earlier in (0..index).rev() {
            if !self.searches.is_forced(earlier) {
                break;
            }
            self.searches.inherit(earlier);
            self.rungs[earlier] = self.rungs[index];
        }
    }

    pub(super) fn budget(&self, index: usize, rung: Rung) -> Budget {
        let pipeline = self.searches.pipeline;
        let deeper = |nodes: NonZeroU64, plies: Option<NonZeroU8>| {
            let depth = self.first_depths[index]
                .zip(plies)
                .and_then(|(first, plies)| plies.checked_add(u8::try_from(first).ok()?));
            Budget { nodes, depth }
        };
        let first = pipeline.search.nodes;
        let cards = pipeline.doubt.as_ref().and_then(|doubt| doubt.cards.as_ref());
        let deepest = pipeline.doubt.as_ref().and_then(|doubt| doubt.deepest.as_ref());
        match (rung, cards, deepest, &pipeline.recheck) {
            (Rung::Look, ..) if let Some(look) = pipeline.look() => {
                deeper(first.saturating_mul(look.times), Some(look.plies))
            }
            (Rung::Card, Some(cards), ..) => {
                deeper(first.saturating_mul(cards.times), Some(cards.plies))
            }
            (Rung::AfterCard, Some(cards), ..) => {
                let plies = NonZeroU8::new(cards.plies.get() - 1).unwrap_or(cards.plies);
                deeper(first.saturating_mul(cards.times), Some(plies))
            }
            (Rung::Card | Rung::AfterCard | Rung::Deepest, _, Some(deepest), _) => {
                deeper(first.saturating_mul(deepest.times), deepest.plies)
            }
            (.., Some(recheck)) => deeper(pipeline.recheck_nodes(recheck), recheck.plies),
            _ => first.into(),
        }
    }
}
