//! The small searches of moves that were not played. Each is stored as a probe of its position.

use std::num::NonZeroU8;

use shakmaty::uci::UciMove;
use shakmaty::{Color, Move, Position};

use super::pipeline::Defence;
use super::searches::Searches;
use crate::chess::{Ending, Eval, Evidence, Line, Margin, Probe, Score, same_move_in};
use crate::engine::{Answer, Budget, Fault};

/// The end of a longer line was searched too little to be worth its room.
const STORED_PLIES: usize = 12;
/// A score is in doubt when the best answer to its move scores further from it than this.
const MISJUDGED: Margin = Margin { cp: 150, share: 0.3 };

/// Makes the probes of one position of a game.
pub struct Prober<'a, 'b> {
    pub searches: &'a mut Searches<'b>,
    pub rules: &'b Defence,
    pub index: usize,
}

impl Prober<'_, '_> {
    pub fn evidence(&self) -> Evidence {
        let position = self.searches.replay.line.position(self.index);
        Evidence::new(position, &self.searches.evals[self.index].probes)
    }

    /// The position's own line.
    pub fn line(&self) -> Line {
        let position = self.searches.replay.line.position(self.index);
        Line::legal_prefix(position.clone(), &self.searches.evals[self.index].line)
    }

    /// The moves of the game up to the position, and then `path`.
    pub fn history(&self, path: &[Move]) -> Line {
        let mut history = self.searches.replay.line.prefix(self.index);
        path.iter().for_each(|&m| history.push(m));
        history
    }

    pub fn has_compared(&self, path: &[Move], depth: u8) -> bool {
        self.searches.compared[self.index].iter().any(|own| own.0 == path && own.1 >= depth)
    }

    /// How many moves are compared where a missed one would not undo a combination.
    pub fn few(&self) -> u8 {
        (self.rules.moves - self.rules.moves / 3).max(2)
    }

    /// The lines of the position's own sound moves. They only suggest what to try, and are not stored.
    pub async fn sound_first_moves(&mut self, depth: u8) -> Result<Vec<Line>, Fault> {
        if let Some(known) = &self.searches.first_moves[self.index] {
            return Ok(known.clone());
        }
        let (answers, start) =
            (self.candidates(&[], depth, self.few()).await?, self.line().prefix(0));
        let (side, margin) = (start.start().turn(), self.rules.margin());
        let score = |answer: &Answer| answer.eval.seen_by(side, side);
        let sound = answers.iter().filter(|own| margin.allows(score(own), score(&answers[0])));
        let line = |answer: &Answer| {
            let mut line = start.clone();
            answer.line.iter().for_each(|&m| line.push(m));
            line
        };
        Ok(self.searches.first_moves[self.index].insert(sound.map(line).collect()).clone())
    }

    /// The best few moves after `path`. An engine without `MultiPV` gives none.
    async fn candidates(
        &mut self,
        path: &[Move],
        depth: u8,
        count: u8,
    ) -> Result<Vec<Answer>, Fault> {
        let limits = (self.budget(depth), count);
        self.searches.candidates(self.index, &self.history(path), limits).await
    }

    /// Stores the best few moves after `path`. Returns false if the engine cannot compare moves.
    pub async fn compare(&mut self, path: &[Move], depth: u8, count: u8) -> Result<bool, Fault> {
        let answers = self.candidates(path, depth, count).await?;
        let Some(best) = answers.first() else { return Ok(false) };
        self.searches.compared[self.index].push((path.to_vec(), depth));
        if self.is_misjudged(path, best) {
            self.store(self.uci(path), best);
        }
        answers.iter().for_each(|answer| self.store_first_move(path, answer));
        Ok(true)
    }

    /// Stores the engine's move after `path`, where a line has run out.
    pub async fn go_on(&mut self, path: &[Move]) -> Result<(), Fault> {
        let nodes = self.searches.pipeline.line_nodes().into();
        let answer = self.searches.search_ahead(self.index, &self.history(path), nodes).await?;
        self.store_first_move(path, &answer);
        Ok(())
    }

    /// The score of `m` after `path`, for the side that makes it. It is searched to `depth`, which
    /// includes that move, unless it has been tried before.
    pub async fn score_of(
        &mut self,
        path: &[Move],
        m: Move,
        depth: u8,
    ) -> Result<Option<Score>, Fault> {
        if self.evidence().of(path, m).is_none() {
            let whole = [path, &[m]].concat();
            self.search(self.uci(&whole), &self.history(&whole), depth).await?;
        }
        Ok(self.evidence().of(path, m).map(|trial| trial.score))
    }

    /// Stores what the opponent's move `m` would do after a pass, if both are possible.
    pub async fn try_threat(&mut self, m: Move, depth: u8) -> Result<(), Fault> {
        let position = self.searches.replay.line.position(self.index);
        let Ok(passed) = position.clone().swap_turn() else { return Ok(()) };
        let Some(m) = same_move_in(&passed, m) else { return Ok(()) };
        let mut history = Line::at(passed);
        history.push(m);
        self.search([vec![UciMove::Null], self.uci(&[m])].concat(), &history, depth).await
    }

    /// Gives the probes along `line` its moves, where they go on. The line comes from a deeper search
    /// than theirs, and was counted in their place, but is about to be replaced by the fair line.
    pub fn keep_line(&mut self, line: &Line) {
        let (moves, window) = (self.uci(line.moves()), self.searches.pipeline.lines.window());
        for probe in &mut self.searches.evals[self.index].probes {
            if let Some(rest) = moves.strip_prefix(&probe.path[..])
                && !rest.is_empty()
                && !window.outruns(line)
            {
                probe.line = rest[..rest.len().min(STORED_PLIES)].to_vec();
            }
        }
    }

    async fn search(&mut self, path: Vec<UciMove>, history: &Line, depth: u8) -> Result<(), Fault> {
        if let Some(ending) = Ending::at(history, history.len()) {
            self.keep(Probe { path, eval: ending.eval(), line: Vec::new(), depth: None, nodes: 0 });
        } else {
            let budget = self.budget(depth.saturating_sub(1));
            let answer = self.searches.search_ahead(self.index, history, budget).await?;
            self.store(path, &answer);
        }
        Ok(())
    }

    /// Whether `best`, the best answer to `path`, contradicts the score that is stored for `path`.
    /// One defence that is scored too well makes all the others seem unsound, so a defence's score
    /// gives way sooner than that of a first move, which had a deeper search.
    fn is_misjudged(&self, path: &[Move], best: &Answer) -> bool {
        let (path, score) = (self.uci(path), |eval: Eval| eval.seen_by(Color::White, Color::White));
        let stored = self.searches.evals[self.index].probes.iter().find(|own| own.path == path);
        let margin = if path.len() > 1 { self.rules.margin() } else { MISJUDGED };
        stored.is_some_and(|stored| disagree(score(stored.eval), score(best.eval), margin))
    }

    /// Stores a search after `path` as a probe of the move that it chose.
    fn store_first_move(&mut self, path: &[Move], answer: &Answer) {
        let turn = self.searches.replay.line.position(self.index).turn();
        let mover = if path.len().is_multiple_of(2) { turn } else { !turn };
        let (first, rest) = answer.line.split_at(1);
        let eval = after_a_move(answer.eval, mover);
        let depth = answer.depth.map(|depth| depth.saturating_sub(1));
        let answer = Answer { eval, line: rest.to_vec(), depth, ..answer.clone() };
        self.store(self.uci(&[path, first].concat()), &answer);
    }

    fn store(&mut self, path: Vec<UciMove>, answer: &Answer) {
        let line = self.uci(&answer.line[..answer.line.len().min(STORED_PLIES)]);
        self.keep(Probe {
            path,
            eval: answer.eval,
            line,
            depth: answer.depth,
            nodes: answer.nodes,
        });
    }

    fn keep(&mut self, probe: Probe) {
        let probes = &mut self.searches.evals[self.index].probes;
        probes.retain(|own| own.path != probe.path);
        probes.push(probe);
    }

    fn budget(&self, depth: u8) -> Budget {
        let depth = NonZeroU8::new(depth).unwrap_or(NonZeroU8::MIN);
        let nodes = self.searches.pipeline.probe_nodes(self.rules, depth);
        Budget { nodes, depth: Some(self.searches.reach.depth(self.index, depth)) }
    }

    pub fn uci(&self, moves: &[Move]) -> Vec<UciMove> {
        moves.iter().map(|m| m.to_uci(self.searches.castling)).collect()
    }
}

impl Searches<'_> {
    /// Whether the best defence to the line of position `index` scores far from the position itself,
    /// or another first move far above it. A probe that finds no mate is too small to speak against one.
    pub fn is_contradicted(&self, index: usize) -> bool {
        let (own, position) = (&self.evals[index], self.replay.line.position(index));
        let first = own.line.first().and_then(|first| first.to_move(position).ok());
        let (Some(eval @ Eval::Cp(_)), Some(first)) = (own.eval, first) else { return false };
        let (evidence, turn) = (Evidence::new(position, &own.probes), position.turn());
        let (defence, rival) = (evidence.after(&[first]).next(), evidence.after(&[]).next());
        defence.is_some_and(|best| disagree(eval.seen_by(!turn, turn), best.score, MISJUDGED))
            || rival.is_some_and(|best| !MISJUDGED.allows(eval.seen_by(turn, turn), best.score))
    }
}

fn disagree(one: Score, other: Score, margin: Margin) -> bool {
    let is_decided = |score: Score| score.is_won() || score.is_lost();
    if is_decided(one) && is_decided(other) {
        return one.is_won() != other.is_won();
    }
    !margin.allows(one, other) || !margin.allows(other, one)
}

/// The score one move later, when `mover` has made the move that it rests on.
fn after_a_move(eval: Eval, mover: Color) -> Eval {
    let own = mover.fold_wb(1, -1);
    match eval {
        Eval::Mate(moves) if moves == own => Eval::Checkmate,
        Eval::Mate(moves) if moves.signum() == own => Eval::Mate(moves - own),
        _ => eval,
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::analysis::Pipeline;
    use crate::chess::Replay;
    use crate::chess::testing::{START, game, line, uci};
    use crate::engine::Engine;
    use crate::engine::testing::stockfish;

    #[tokio::test]
    async fn a_defence_that_was_scored_too_well_gives_way_to_the_search_after_it() {
        let (game, pipeline) = (game(START, "d4"), Pipeline::load("fast").unwrap());
        let (replay, mut busy) = (Replay::of(&game).unwrap(), Duration::ZERO);
        let mut engine = Engine::start(&stockfish(), 16).await.unwrap();
        let castling = game.variant.castling_mode();
        let searches = Searches::start(&mut engine, &pipeline, &replay, castling, &[], &mut busy);
        let mut searches = searches.await.unwrap();
        let (defence, rules) = (line(START, "e4 e5"), pipeline.probing().unwrap());
        let mut prober = Prober { searches: &mut searches, rules, index: 0 };
        let (path, eval) = (uci(&defence), Eval::Cp(-90));
        prober.keep(Probe { path, eval, line: Vec::new(), depth: None, nodes: 1 });

        assert!(prober.compare(defence.moves(), 8, 2).await.unwrap());
        let score = prober.evidence().of(&defence.moves()[..1], defence.moves()[1]).unwrap().score;
        assert!(score.is_at_most(0), "{score}");
    }
}
