//! The rows of one game, and the searches that fill them.

use std::num::NonZeroU64;
use std::time::Duration;

use shakmaty::CastlingMode;

use super::Pipeline;
use super::suspect::Played;
use crate::chess::{Ending, Eval, Line, PositionEval, Replay};
use crate::engine::{Answer, Engine, Fault};

/// One try at a game.
pub struct Searches<'a> {
    pub pipeline: &'a Pipeline,
    pub replay: &'a Replay,
    pub evals: Vec<PositionEval>,
    engine: &'a mut Engine,
    castling: CastlingMode,
    busy: &'a mut Duration,
}

impl<'a> Searches<'a> {
    /// Empties the engine's hash table. Each search's time is added to `busy` as it ends.
    pub async fn start(
        engine: &'a mut Engine,
        pipeline: &'a Pipeline,
        replay: &'a Replay,
        castling: CastlingMode,
        busy: &'a mut Duration,
    ) -> Result<Searches<'a>, Fault> {
        engine.new_game(castling).await?;
        let unsearched = PositionEval { depth: Some(0), nodes: Some(0), ..Default::default() };
        let evals = vec![unsearched; replay.line.len() + 1];
        Ok(Searches { engine, pipeline, replay, castling, busy, evals })
    }

    /// Asks about move `ply`. The answer is no where there is no such move, or it lacks a score.
    pub fn holds(&self, ply: usize, test: impl Fn(&Played) -> bool) -> bool {
        (1..self.evals.len()).contains(&ply)
            && Played::at(self.replay, &self.evals, ply).is_some_and(|played| test(&played))
    }

    /// Gives position `index` a new line, and returns the score that goes with it.
    pub async fn search(&mut self, index: usize, nodes: NonZeroU64) -> Result<Eval, Fault> {
        let game = &self.replay.line;
        if let Some(ending) = Ending::at(game, index) {
            return Ok(ending.eval());
        }
        let answer = self.engine.search(game, index, nodes).await?;
        self.evals[index].depth = answer.depth;
        self.evals[index].line.clear();
        self.append(index, &answer);
        Ok(answer.eval)
    }

    /// Makes the lines on both sides of a drop long enough for the rules to read.
    pub async fn complete_lines(&mut self, ply: usize) -> Result<(), Fault> {
        let lines = &self.pipeline.lines;
        if self.holds(ply, |m| m.is_drop(lines)) {
            while self.holds(ply, |m| m.reply_line_is_short(lines)) && self.extend(ply).await? {}
            while self.holds(ply, |m| m.best_line_is_short(lines)) && self.extend(ply - 1).await? {}
        }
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
        position.line.extend(answer.line.iter().map(|m| m.to_uci(self.castling)));
        // An engine need not count its nodes, and only a position that was passed over has none.
        position.nodes = Some(position.nodes.unwrap_or(0).saturating_add(answer.nodes).max(1));
        *self.busy += answer.elapsed;
    }
}
