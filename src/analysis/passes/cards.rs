//! The rechecks that a move gets because it could become a card or a chance.

use super::{Passes, Rung};
use crate::engine::Fault;

impl Passes<'_> {
    /// Gives one more search to each position that its probes contradict, and to each move that
    /// could become a card by its fair lines and needs one. Returns whether there was any.
    pub(super) async fn recheck_cards(&mut self) -> Result<bool, Fault> {
        let pipeline = self.searches.pipeline;
        let Some(recheck) = &pipeline.recheck else { return Ok(false) };
        let mut has_searched = false;
        for index in (0..self.rungs.len()).rev() {
            let rung = match self.rungs[index] {
                Rung::First => self.second_rung(),
                _ if pipeline.look().is_some() => Rung::Recheck,
                _ => Rung::AfterCard,
            };
            if self.rungs[index] < rung && self.searches.is_contradicted(index) {
                self.raise(index, rung).await?;
                has_searched = true;
            }
        }
        for ply in (1..self.rungs.len()).rev() {
            if !self.searches.holds(ply, |m| m.could_be_a_card(pipeline, recheck.hopeless_cp)) {
                has_searched |= self.recheck_chance(ply).await?;
                continue;
            }
            let has = self.rungs[ply - 1].min(self.rungs[ply]);
            let cards = pipeline.doubt.as_ref().and_then(|doubt| doubt.cards.as_ref());
            let is_doubtful = cards.is_some_and(|cards| {
                self.searches.holds(ply, |m| m.falls_by_less_than(cards.drop_cp, cards.share))
            });
            for (index, deepest) in [(ply, Rung::AfterCard), (ply - 1, Rung::Card)] {
                let wanted = match has {
                    Rung::First => self.second_rung(),
                    _ if has >= Rung::Recheck && is_doubtful => deepest,
                    _ => Rung::Recheck,
                };
                if wanted > self.rungs[index] {
                    self.raise(index, wanted).await?;
                    has_searched = true;
                } else if let Some(mates) = &pipeline.mates
                    && let Some(sign) = self.scores().sign_at_a_card(index, mates)
                {
                    has_searched |= self.seek_mate(index, sign).await?.is_some();
                }
            }
        }
        Ok(has_searched)
    }

    /// Gives a tactic that was found the searches that a missed one gets, or the share of those
    /// found would be bent. Returns whether it lacked any.
    async fn recheck_chance(&mut self, ply: usize) -> Result<bool, Fault> {
        let pipeline = self.searches.pipeline;
        if !self.searches.holds(ply, |m| m.chance(pipeline).is_some()) {
            return Ok(false);
        }
        // The score after the move matters only to tell whether another move is as good.
        let last = if self.searches.holds(ply, |m| m.is_engine_move()) { ply - 1 } else { ply };
        let lacks = self.rungs[ply - 1].min(self.rungs[last]) < Rung::Recheck;
        self.raise(last, Rung::Recheck).await?;
        self.raise(ply - 1, Rung::Recheck).await?;
        Ok(lacks)
    }
}
