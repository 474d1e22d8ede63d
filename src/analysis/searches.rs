//! The rows of one game, and the searches that fill them.

use std::time::Duration;

use shakmaty::{CastlingMode, Color, Move, Position};

use super::Pipeline;
use super::reach::Reach;
use super::suspect::Played;
use crate::chess::{
    Ending, Eval, Line, MissingLine, PositionEval, Replay, Wdl, has_one_move, mating_side,
};
use crate::engine::{Answer, Budget, Engine, Fault, Instability};

/// One try at a game.
pub struct Searches<'a> {
    pub pipeline: &'a Pipeline,
    pub replay: &'a Replay,
    pub evals: Vec<PositionEval>,
    /// Of the search behind each position's line.
    pub instability: Vec<Instability>,
    /// For each position, the paths from it after which the best few moves have been compared, and
    /// to what depth.
    pub compared: Vec<Vec<(Vec<Move>, u8)>>,
    /// The lines of each position's sound moves, once they have been sought.
    pub first_moves: Vec<Option<Vec<Line>>>,
    /// The line that each position had before it was first made fair.
    pub engine_lines: Vec<Option<Line>>,
    pub reach: Reach,
    /// White's result in each position that the tablebases have. Empty without tablebases.
    table_results: &'a [Option<Wdl>],
    engine: &'a mut Engine,
    pub castling: CastlingMode,
    busy: &'a mut Duration,
}

impl<'a> Searches<'a> {
    /// Empties the engine's hash table. Each search's time is added to `busy` as it ends.
    pub async fn start(
        engine: &'a mut Engine,
        pipeline: &'a Pipeline,
        replay: &'a Replay,
        castling: CastlingMode,
        table_results: &'a [Option<Wdl>],
        busy: &'a mut Duration,
    ) -> Result<Searches<'a>, Fault> {
        engine.new_game(castling).await?;
        let unsearched = PositionEval {
            depth: Some(0),
            nodes: Some(0),
            missing_line: Some(MissingLine::NotSearched),
            ..Default::default()
        };
        let evals = vec![unsearched; replay.line.len() + 1];
        let instability = vec![Instability::default(); evals.len()];
        Ok(Searches {
            compared: vec![Vec::new(); evals.len()],
            first_moves: vec![None; evals.len()],
            engine_lines: vec![None; evals.len()],
            reach: Reach::default(),
            engine,
            pipeline,
            replay,
            castling,
            table_results,
            busy,
            evals,
            instability,
        })
    }

    pub async fn empty_hash(&mut self) -> Result<(), Fault> {
        self.engine.new_game(self.castling).await
    }

    /// Asks about move `ply`. The answer is no where there is no such move, or it lacks a score.
    pub fn holds(&self, ply: usize, test: impl Fn(&Played) -> bool) -> bool {
        (1..self.evals.len()).contains(&ply)
            && Played::at(self.replay, &self.evals, ply).is_some_and(|played| test(&played))
    }

    /// Gives position `index` a new line, and returns the score that goes with it.
    pub async fn search(&mut self, index: usize, budget: Budget) -> Result<Eval, Fault> {
        let game = &self.replay.line;
        if let Some(ending) = Ending::at(game, index) {
            return Ok(ending.eval());
        }
        let answer = self.engine.search(game, index, budget).await?;
        if self.evals[index].nodes == Some(0) {
            self.reach.record(index, budget, &answer);
        }
        self.instability[index] = answer.instability;
        self.evals[index].depth = answer.depth;
        self.evals[index].line.clear();
        self.forget_first_moves(index);
        self.append(index, &answer);
        Ok(self.by_tablebases(index, Some(answer.eval)).unwrap_or(answer.eval))
    }

    /// The score of position `index` if the tablebases have it: their result, unless `eval` is a
    /// mate for the same side, which says more.
    pub fn by_tablebases(&self, index: usize, eval: Option<Eval>) -> Option<Eval> {
        let result = (*self.table_results.get(index)?)?;
        let agrees = |side: Color| result.for_side(side) == Wdl::Win;
        eval.filter(|&eval| mating_side(eval).is_some_and(agrees)).or(Some(Eval::Tablebase(result)))
    }

    /// Whether the game went on from position `index` with its only legal move.
    pub fn is_forced(&self, index: usize) -> bool {
        let game = &self.replay.line;
        index < game.len()
            && has_one_move(game.position(index))
            && Ending::at(game, index).is_none()
    }

    /// Gives a position the played move, followed by the score and line of the next one. That is
    /// right where the move was forced, or where its player mates after it.
    pub fn inherit(&mut self, index: usize) {
        let (game, next) = (&self.replay.line, self.evals[index + 1].clone());
        let own = &mut self.evals[index];
        own.eval = next.eval.map(|eval| before_a_move(eval, game.position(index).turn()));
        own.line = [vec![game.moves()[index].to_uci(self.castling)], next.line].concat();
        own.depth = next.depth.map(|depth| depth.saturating_add(1));
        own.missing_line = None;
        own.rechecked |= next.rechecked;
        self.instability[index] = self.instability[index + 1];
        self.forget_first_moves(index);
    }

    /// Probes of a position's own moves must not overrule the deeper search that it has just had.
    fn forget_first_moves(&mut self, index: usize) {
        self.evals[index].fair_line = None;
        self.evals[index].probes.retain(|probe| probe.path.len() > 1);
        self.first_moves[index] = None;
        self.engine_lines[index] = None;
    }

    /// Makes the lines on both sides of a drop long enough for the rules to read.
    pub async fn complete_lines(&mut self, ply: usize) -> Result<(), Fault> {
        let lines = &self.pipeline.lines;
        if self.holds(ply, |m| m.is_drop(lines)) {
            while self.holds(ply, |m| m.reply_line_is_short(lines)) && self.extend(ply).await? {}
            self.complete_best_line(ply).await?;
        }
        Ok(())
    }

    pub async fn complete_best_line(&mut self, ply: usize) -> Result<(), Fault> {
        let lines = &self.pipeline.lines;
        while self.holds(ply, |m| m.best_line_is_short(lines)) && self.extend(ply - 1).await? {}
        Ok(())
    }

    /// Continues the line of position `index` by a search from its end, and keeps the score.
    /// Returns false when the line ends the game.
    async fn extend(&mut self, index: usize) -> Result<bool, Fault> {
        let mut history = self.replay.line.prefix(index);
        history.extend(&self.evals[index].line);
        if Ending::at(&history, history.len()).is_some() {
            return Ok(false);
        }
        let nodes = self.pipeline.line_nodes();
        let answer = self.engine.search(&history, history.len(), nodes.into()).await?;
        self.append(index, &answer);
        Ok(true)
    }

    /// The best `count` moves at the end of `history`, a line that leads on from position `index`.
    /// There are none if the engine gives only one line.
    pub async fn candidates(
        &mut self,
        index: usize,
        history: &Line,
        limits: (Budget, u8),
    ) -> Result<Vec<Answer>, Fault> {
        let found = self.engine.candidates(history, history.len(), limits).await?;
        let Some(found) = found else { return Ok(Vec::new()) };
        self.charge(index, found.nodes, found.elapsed);
        let nodes = found.nodes / found.answers.len().max(1) as u64;
        Ok(found.answers.into_iter().map(|answer| Answer { nodes, ..answer }).collect())
    }

    /// Searches the end of `history`, a line that leads on from position `index`.
    pub async fn search_ahead(
        &mut self,
        index: usize,
        history: &Line,
        budget: Budget,
    ) -> Result<Answer, Fault> {
        let answer = self.engine.search(history, history.len(), budget).await?;
        self.charge(index, answer.nodes, answer.elapsed);
        Ok(answer)
    }

    /// Adds a search's line and its cost to position `index`.
    fn append(&mut self, index: usize, answer: &Answer) {
        let position = &mut self.evals[index];
        position.line.extend(answer.line.iter().map(|m| m.to_uci(self.castling)));
        position.missing_line = None;
        self.charge(index, answer.nodes, answer.elapsed);
    }

    fn charge(&mut self, index: usize, nodes: u64, elapsed: Duration) {
        let total = &mut self.evals[index].nodes;
        // An engine need not count its nodes, and only a position that was not searched has none.
        *total = Some(total.unwrap_or(0).saturating_add(nodes).max(1));
        *self.busy += elapsed;
    }
}

/// The score one move earlier, when `mover` had no better one.
pub fn before_a_move(eval: Eval, mover: Color) -> Eval {
    let own = mover.fold_wb(1, -1);
    match eval {
        Eval::Checkmate => Eval::Mate(own),
        Eval::Mate(moves) if moves.signum() == own => Eval::Mate(moves.saturating_add(own)),
        _ => eval,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forced_move_adds_one_to_the_movers_own_mate_only() {
        let evals = [Eval::Checkmate, Eval::Mate(2), Eval::Mate(-2), Eval::Cp(7)];
        let before = |mover| evals.map(|eval| before_a_move(eval, mover).to_string());
        assert_eq!(before(Color::White), ["#1", "#3", "#-2", "+0.07"]);
        assert_eq!(before(Color::Black), ["#-1", "#2", "#-3", "+0.07"]);
    }
}
