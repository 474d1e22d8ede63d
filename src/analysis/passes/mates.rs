//! The searches for a mate that the scores so far may have overlooked.

use super::{Passes, Rung};
use crate::analysis::unseen_mates::{Scores, Sign};
use crate::engine::Fault;

impl Passes<'_> {
    /// Takes one step towards a mate that may have been overlooked on either side of move `ply`.
    /// Returns the latest position that has changed.
    pub(super) async fn look_for_mates(&mut self, ply: usize) -> Result<Option<usize>, Fault> {
        let Some(rules) = &self.searches.pipeline.mates else { return Ok(None) };
        for index in [ply, ply - 1] {
            let is_proven = self.scores().is_proven_by_next(index);
            // Even a proven mate is searched for, since another move may mate sooner.
            let sign = if is_proven { Some(Sign::Lead) } else { self.scores().sign(index, rules) };
            let Some(sign) = sign else { continue };
            if let Some(latest) = self.seek_mate(index, sign).await? {
                return Ok(Some(latest));
            } else if is_proven {
                self.searches.inherit(index);
                self.pass_back(index);
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Makes the next search for a mate that `sign` justifies, if one is left. Most mates are found
    /// by the smallest. Returns the position that was searched.
    pub(super) async fn seek_mate(
        &mut self,
        index: usize,
        sign: Sign,
    ) -> Result<Option<usize>, Fault> {
        let (pipeline, source) = (self.searches.pipeline, self.source_of(index));
        let steps = pipeline.mates.iter().flat_map(|mates| sign.steps(mates));
        let mut steps = steps.map(|times| pipeline.search.nodes.saturating_mul(times));
        let Some(nodes) = steps.find(|nodes| nodes.get() > self.mate_nodes[source]) else {
            return Ok(None);
        };
        self.search(source, nodes.into()).await?;
        // It stands in for a search for the score only if it went at least as far.
        let depth = self.searches.evals[source].depth;
        let is_met = |&rung: &Rung| {
            let budget = self.budget(source, rung);
            nodes >= budget.nodes || budget.depth.is_some_and(|own| depth >= Some(own.get().into()))
        };
        let met =
            [Rung::Card, Rung::AfterCard, Rung::Deepest, Rung::Recheck].into_iter().find(is_met);
        self.mate_nodes[source] = nodes.get();
        self.rungs[source] = self.rungs[source].max(met.unwrap_or(Rung::First));
        self.pass_back(source);
        Ok(Some(source))
    }

    pub(super) fn scores(&self) -> Scores<'_> {
        Scores { replay: self.searches.replay, evals: &self.searches.evals }
    }
}
