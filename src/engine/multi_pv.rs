//! A search for the several best moves of a position.

use std::time::Duration;

use shakmaty::Chess;
use shakmaty::uci::UciMove;

use super::answer::Transcript;
use super::output::Info;
use super::{Answer, Fault};

/// The best moves of a position, each with its score and line. The engine's first choice is first.
#[derive(Debug, Clone)]
pub struct Candidates {
    pub answers: Vec<Answer>,
    pub nodes: u64,
    pub elapsed: Duration,
}

/// An engine reports all its lines together, again and again. Scores can be compared only within
/// a report of a finished iteration, so the last of those is kept.
#[derive(Debug)]
pub(super) struct Reports {
    node_limit: u64,
    nodes: u64,
    current: Vec<Info>,
    finished: Vec<Info>,
}

impl Reports {
    pub fn new(node_limit: u64) -> Reports {
        Reports { node_limit, nodes: 0, current: Vec::new(), finished: Vec::new() }
    }

    pub fn hear(&mut self, info: Info) {
        self.nodes = self.nodes.max(info.nodes.unwrap_or(0));
        if info.score.is_none() || info.pv.is_empty() {
            return;
        }
        if info.multipv.unwrap_or(1) <= 1 {
            if self.is_current_finished() {
                std::mem::swap(&mut self.finished, &mut self.current);
            }
            self.current.clear();
        }
        self.current.push(info);
    }

    fn is_current_finished(&self) -> bool {
        let is_whole = |info: &Info| {
            !info.bound && info.depth == self.current[0].depth && info.nodes < Some(self.node_limit)
        };
        self.current.len() >= self.finished.len().max(1) && self.current.iter().all(is_whole)
    }

    pub fn conclude(
        self,
        position: &Chess,
        best_move: Option<UciMove>,
        elapsed: Duration,
    ) -> Result<Candidates, Fault> {
        let is_current = self.is_current_finished() || self.finished.is_empty();
        let report = if is_current { self.current } else { self.finished };
        if report.is_empty() {
            return Err(Fault::Nonsense("a move without a score".to_owned()));
        }
        let answers = report.into_iter().map(|info| {
            let mut transcript = Transcript::default();
            transcript.hear(Info { multipv: None, ..info });
            transcript.conclude(position, best_move, elapsed)
        });
        Ok(Candidates { answers: answers.collect::<Result<_, _>>()?, nodes: self.nodes, elapsed })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::output::Output;

    const FIRST: &str = "depth 1 multipv 1 score cp 30 nodes 40 pv e2e4
        depth 1 multipv 2 score cp 20 nodes 40 pv d2d4";

    fn scores(later: &str) -> Vec<String> {
        let mut reports = Reports::new(100);
        for line in FIRST.lines().chain(later.lines()) {
            let Output::Info(info) = Output::read(&format!("info {line}")) else { panic!() };
            reports.hear(info);
        }
        let found = reports.conclude(&Chess::new(), "e2e4".parse().ok(), Duration::ZERO).unwrap();
        found.answers.iter().map(|answer| answer.eval.to_string()).collect()
    }

    #[test]
    fn only_a_finished_iteration_replaces_an_earlier_one() {
        let finished = "depth 2 multipv 1 score cp 5 nodes 90 pv d2d4
            depth 2 multipv 2 score cp 4 nodes 90 pv e2e4";
        assert_eq!(scores(finished), ["+0.05", "+0.04"]);
        for unfinished in [
            finished.replace("nodes 90", "nodes 100"),
            finished.replace("cp 4", "cp 4 upperbound"),
            finished.replace("depth 2 multipv 2", "depth 1 multipv 2"),
            finished.lines().next().unwrap().to_owned(),
        ] {
            assert_eq!(scores(&unfinished), ["+0.30", "+0.20"], "{unfinished}");
        }
    }
}
