//! The searches of one game on one engine, in an order that depends on nothing else.

use std::num::NonZeroU64;
use std::time::Duration;

use shakmaty::{CastlingMode, Move};

use super::Pipeline;
use super::pipeline::Recheck;
use super::suspect::Played;
use crate::chess::{Ending, Line, PositionEval, Replay};
use crate::engine::{Answer, Engine, Fault};

/// One try at a game.
pub struct Passes<'a> {
    engine: &'a mut Engine,
    pipeline: &'a Pipeline,
    replay: &'a Replay,
    castling: CastlingMode,
    busy: &'a mut Duration,
    evals: Vec<PositionEval>,
}

impl<'a> Passes<'a> {
    /// Each search's time is added to `busy` as it ends.
    pub fn new(
        engine: &'a mut Engine,
        pipeline: &'a Pipeline,
        replay: &'a Replay,
        castling: CastlingMode,
        busy: &'a mut Duration,
    ) -> Passes<'a> {
        let unsearched = PositionEval { depth: Some(0), nodes: Some(0), ..Default::default() };
        let evals = vec![unsearched; replay.line.len() + 1];
        Passes { engine, pipeline, replay, castling, busy, evals }
    }

    /// Evaluates every position. `progress` is told how many the first pass has done.
    pub async fn run(
        mut self,
        mut progress: impl FnMut(usize),
    ) -> Result<Vec<PositionEval>, Fault> {
        self.engine.new_game(self.castling).await?;
        // Backwards, the hash table already knows where the game's own moves lead.
        for (done, index) in (0..self.evals.len()).rev().enumerate() {
            self.evaluate(index, self.pipeline.search.nodes).await?;
            self.evals[index].first_pass = self.evals[index].eval;
            progress(done + 1);
        }
        self.settle().await?;
        Ok(self.evals)
    }

    /// Goes through the moves from the last, until every drop has its lines and every suspect is
    /// rechecked on both sides. A recheck changes the moves on either side too, and often clears
    /// them, so suspects are taken one at a time.
    async fn settle(&mut self) -> Result<(), Fault> {
        let last = self.replay.line.len();
        let mut ply = last;
        while ply > 0 {
            ply = if self.settle_move(ply).await? { ply - 1 } else { last.min(ply + 1) };
        }
        Ok(())
    }

    /// Whether move `ply` stands with the scores it had.
    async fn settle_move(&mut self, ply: usize) -> Result<bool, Fault> {
        let Pipeline { recheck, lines, .. } = self.pipeline;
        let is_checked = self.evals[ply - 1].rechecked && self.evals[ply].rechecked;
        let Some(recheck) = recheck.as_ref().filter(|_| !is_checked) else {
            self.complete_lines(ply).await?;
            return Ok(true);
        };
        // A recheck replaces both lines, so they are completed only when they decide.
        if !self.holds(ply, |m| m.looks_like_an_error(recheck)) {
            self.complete_lines(ply).await?;
            if !self.holds(ply, |m| m.could_be_a_card(recheck, lines)) {
                return Ok(true);
            }
        }
        self.recheck(ply, recheck).await?;
        Ok(false)
    }

    async fn recheck(&mut self, ply: usize, recheck: &Recheck) -> Result<(), Fault> {
        for index in [ply, ply - 1] {
            if !self.evals[index].rechecked {
                self.evaluate(index, self.pipeline.recheck_nodes(recheck)).await?;
                self.evals[index].rechecked = true;
            }
        }
        Ok(())
    }

    async fn complete_lines(&mut self, ply: usize) -> Result<(), Fault> {
        let lines = &self.pipeline.lines;
        if self.holds(ply, |m| m.is_drop(lines)) {
            while self.holds(ply, |m| m.reply_line_is_short(lines)) && self.extend(ply).await? {}
            while self.holds(ply, |m| m.best_line_is_short(lines)) && self.extend(ply - 1).await? {}
        }
        Ok(())
    }

    fn holds(&self, ply: usize, test: impl Fn(&Played) -> bool) -> bool {
        Played::at(self.replay, &self.evals, ply).is_some_and(|played| test(&played))
    }

    /// Gives position `index` a new score and line.
    async fn evaluate(&mut self, index: usize, nodes: NonZeroU64) -> Result<(), Fault> {
        let game = &self.replay.line;
        if let Some(ending) = Ending::at(game, index) {
            self.evals[index].eval = Some(ending.eval());
            return Ok(());
        }
        let answer = self.engine.search(game, index, nodes).await?;
        self.evals[index].eval = Some(answer.eval);
        self.evals[index].depth = answer.depth;
        self.evals[index].line.clear();
        self.append(index, &answer);
        Ok(())
    }

    /// Continues the line of position `index` by a search from its end, and keeps the score.
    /// Returns false when the line ends the game.
    async fn extend(&mut self, index: usize) -> Result<bool, Fault> {
        let game = &self.replay.line;
        let mut history = Line::at(game.start().clone());
        game.moves()[..index].iter().for_each(|&m| history.push(m));
        history.extend(&self.evals[index].line);
        if Ending::at(&history, history.len()).is_some() {
            return Ok(false);
        }
        let nodes = self.pipeline.line_nodes();
        let answer = self.engine.search(&history, history.len(), nodes).await?;
        self.append(index, &answer);
        Ok(true)
    }

    /// Adds a search's line and its cost to position `index`.
    fn append(&mut self, index: usize, answer: &Answer) {
        let position = &mut self.evals[index];
        position.line.extend(answer.line.iter().map(|m: &Move| m.to_uci(self.castling)));
        position.nodes = Some(position.nodes.unwrap_or(0).saturating_add(answer.nodes));
        *self.busy += answer.elapsed;
    }
}
