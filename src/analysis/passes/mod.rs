//! The searches of one game that give every position a score of our own.

mod cards;
mod mates;
mod rungs;

use self::rungs::Rung;
use super::card_probes::probe_cards;
use super::doubt::Doubts;
use super::fair_lines::make_lines_fair;
use super::pipeline::Recheck;
use super::searches::Searches;
use crate::chess::PositionEval;
use crate::engine::{Budget, Fault};

/// The order of the searches depends on nothing but the game and the pipeline.
pub struct Passes<'a> {
    searches: Searches<'a>,
    rungs: Vec<Rung>,
    /// The most nodes of any search for a mate in each position.
    mate_nodes: Vec<u64>,
    /// The depth that the first pass reached in each position.
    first_depths: Vec<Option<u16>>,
}

impl<'a> Passes<'a> {
    pub fn new(searches: Searches<'a>) -> Passes<'a> {
        Passes {
            rungs: vec![Rung::First; searches.evals.len()],
            mate_nodes: vec![0; searches.evals.len()],
            searches,
            first_depths: Vec::new(),
        }
    }

    /// Evaluates every position. `progress` is told how many the first pass has done, and then
    /// counts on through the moves as they are settled.
    pub async fn run(
        mut self,
        mut progress: impl FnMut(usize),
    ) -> Result<Vec<PositionEval>, Fault> {
        let search = &self.searches.pipeline.search;
        // Backwards, the hash table already knows where the game's own moves lead.
        for (done, index) in (0..self.rungs.len()).rev().enumerate() {
            if self.searches.is_forced(index) {
                self.searches.inherit(index);
            } else {
                let depth = search.depth.map(|depth| self.searches.reach.depth(index, depth));
                let budget = Budget { nodes: search.nodes, depth };
                self.searches.evals[index].eval = Some(self.searches.search(index, budget).await?);
            }
            self.searches.evals[index].first_pass = self.searches.evals[index].eval;
            progress(done + 1);
        }
        self.first_depths = self.searches.evals.iter().map(|position| position.depth).collect();
        let positions = self.rungs.len();
        loop {
            self.settle(|settled| progress(positions + settled)).await?;
            if !make_lines_fair(&mut self.searches).await?
                && !self.recheck_cards().await?
                && !probe_cards(&mut self.searches).await?
            {
                return Ok(self.searches.evals);
            }
        }
    }

    /// Goes through the moves from the last, until every drop has its lines and no move wants a
    /// deeper search. A new score changes the moves on either side too, and often clears them, so
    /// moves are taken one at a time.
    async fn settle(&mut self, mut progress: impl FnMut(usize)) -> Result<(), Fault> {
        let last = self.searches.replay.line.len();
        let mut ply = last;
        while ply > 0 {
            if let Some(latest) = self.look_for_mates(ply).await? {
                ply = last.min(latest + 2);
                continue;
            }
            let Some(rung) = self.wanted(ply).await? else {
                ply -= 1;
                progress(last - ply);
                continue;
            };
            let latest = self.raise(ply, rung).await?;
            self.raise(ply - 1, rung).await?;
            // The doubt about a move depends on the positions up to two away from it.
            ply = last.min(latest + 2);
        }
        Ok(())
    }

    /// The rung that move `ply` needs on both sides and lacks. With none, its lines are complete.
    async fn wanted(&mut self, ply: usize) -> Result<Option<Rung>, Fault> {
        let (pipeline, has) = (self.searches.pipeline, self.rungs[ply - 1].min(self.rungs[ply]));
        let Some(recheck) = &pipeline.recheck else {
            return self.searches.complete_lines(ply).await.map(|()| None);
        };
        let is_error = self.searches.holds(ply, |m| m.looks_like_an_error(recheck));
        let may_be_a_trap = self.may_hide_a_trap(ply);
        let wanted = match self.doubted(ply, recheck, has) {
            Some(Rung::Look) if has == Rung::First && !may_be_a_trap => Some(Rung::Look),
            doubted => doubted.max((is_error || may_be_a_trap).then_some(Rung::Recheck)),
        };
        // A deeper search replaces both lines, so they are completed only when they decide.
        if wanted > Some(has) {
            return Ok(wanted);
        }
        self.searches.complete_lines(ply).await?;
        if self.searches.holds(ply, |m| m.chance(pipeline).is_some()) {
            self.searches.complete_best_line(ply).await?;
        }
        Ok(None)
    }

    /// The next rung for a move whose drop lies too near that of an error to call.
    fn doubted(&self, ply: usize, recheck: &Recheck, has: Rung) -> Option<Rung> {
        let Searches { pipeline, replay, evals, instability, .. } = &self.searches;
        let rules = pipeline.doubt.as_ref()?;
        let doubts = Doubts { rules, replay, evals, instability };
        let overstated = match has {
            Rung::First => rules.overstated,
            _ => rules.deepest.as_ref().and_then(|deepest| deepest.overstated),
        };
        let distance_to = |drop: f64| doubts.distance(ply, drop + overstated.unwrap_or(0.0));
        let to_big_drop = rules.big_drop.map_or(f64::MAX, distance_to);
        let distance =
            distance_to(recheck.win_drop).min(to_big_drop / rules.big_drop_margins.unwrap_or(1.0));
        if let Some(deepest) = &rules.deepest
            && distance < deepest.share
            && has > Rung::First
        {
            Some(Rung::Deepest)
        } else {
            (distance < 1.0).then(|| self.second_rung())
        }
    }

    /// Small searches see a trap only if the game goes on to spring it. So the last move is rechecked
    /// if the pipeline has a look or limits the first pass by depth. With a look, so is a taken bait.
    fn may_hide_a_trap(&self, ply: usize) -> bool {
        let Searches { pipeline, replay, .. } = &self.searches;
        let (is_last, has_look) = (ply == replay.line.len(), pipeline.look().is_some());
        self.searches.holds(ply, |m| {
            m.is_undecided()
                && (is_last && (has_look || pipeline.search.depth.is_some())
                    || has_look && m.takes_a_bait(&pipeline.lines))
        })
    }
}

#[cfg(test)]
mod tests;
