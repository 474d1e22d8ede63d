//! From all that an engine says in one search to one score and the line that goes with it.

use std::time::Duration;

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Position, Role};

use super::Fault;
use super::output::{Info, TurnScore};
use crate::chess::{Eval, Line, Score, Wdl};

/// UCI has no score for a tablebase win, so it comes as centipawns: about 8,750 from Stockfish 15.1,
/// and about 20,000 from later versions.
const TABLEBASE_CP: u32 = 8_700;
/// Lc0 gives a tablebase win as a mate in at least this many moves. Its ordinary scores reach 12,800.
pub(super) const TABLEBASE_MATE: u32 = 101;
/// How many of a search's last exact reports show whether it had settled.
const RECENT: usize = 4;

/// The result of one search.
#[derive(Debug, Clone)]
pub struct Answer {
    pub eval: Eval,
    /// Legal, and never empty. Its first move is the engine's choice.
    pub line: Vec<Move>,
    pub depth: Option<u16>,
    pub nodes: u64,
    /// The time from `go` to `bestmove`.
    pub elapsed: Duration,
    pub instability: Instability,
}

impl Answer {
    /// The answer of an engine that has tablebases, whose wins come as huge scores. Its count of
    /// lookups does not show them all, since it can take a win from its hash table.
    pub(super) fn with_tablebase_wins(self) -> Answer {
        match self.eval {
            Eval::Cp(cp) if cp.unsigned_abs() >= TABLEBASE_CP => {
                Answer { eval: Eval::Tablebase(Wdl::of_sign(cp)), ..self }
            }
            _ => self,
        }
    }

    /// The answer of Lc0, which has its own way to give a tablebase win.
    pub(super) fn with_lc0_tablebase_wins(self) -> Answer {
        match self.eval {
            Eval::Mate(moves) if moves.unsigned_abs() >= TABLEBASE_MATE => {
                Answer { eval: Eval::Tablebase(Wdl::of_sign(moves)), ..self }
            }
            _ => self,
        }
    }
}

/// How much a search was still changing its mind when it ended.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Instability {
    /// The range of its last scores, in points of win%.
    pub swing: f64,
    /// How often the best move changed among them.
    pub changes: usize,
}

/// What is worth keeping of a search's `info` lines.
#[derive(Debug, Default)]
pub struct Transcript {
    best: Option<Info>,
    nodes: u64,
    /// The win% and the move of the recent exact reports.
    history: Vec<(f64, UciMove)>,
}

impl Transcript {
    /// Under a node limit half of all searches end on a bound with a cut line, so the last exact
    /// score that has a line wins over anything said after it.
    pub fn hear(&mut self, info: Info) {
        self.nodes = self.nodes.max(info.nodes.unwrap_or(0));
        let worth = |info: &Info| (!info.pv.is_empty(), !info.bound);
        if info.score.is_some()
            && info.multipv.unwrap_or(1) <= 1
            && self.best.as_ref().is_none_or(|best| worth(&info) >= worth(best))
        {
            if let (Some(score), Some(&first), false) = (info.score, info.pv.first(), info.bound) {
                self.history.drain(..self.history.len().saturating_sub(RECENT - 1));
                self.history.push((win_percent(score), first));
            }
            self.best = Some(info);
        }
    }

    fn instability(&self) -> Instability {
        let scores = || self.history.iter().map(|&(win, _)| win);
        let range = scores().reduce(f64::max).zip(scores().reduce(f64::min));
        Instability {
            swing: range.map_or(0.0, |(most, least)| most - least),
            changes: self.history.windows(2).filter(|pair| pair[0].1 != pair[1].1).count(),
        }
    }

    /// Checks the search of `position`, which has a legal move. `best_move` must be legal, but it
    /// is used only for want of a line: it may come from an iteration that has no score yet.
    pub fn conclude(
        self,
        position: &Chess,
        best_move: Option<UciMove>,
        elapsed: Duration,
    ) -> Result<Answer, Fault> {
        let nonsense = |what: &str| Fault::Nonsense(what.to_owned());
        let illegal = |uci: UciMove| Fault::Nonsense(format!("the illegal move {uci}"));
        let best_move = best_move.ok_or_else(|| nonsense("no move where there is one"))?;
        best_move.to_move(position).map_err(|_| illegal(best_move))?;

        let instability = self.instability();
        let Some(Info { score: Some(score), depth, mut pv, .. }) = self.best else {
            return Err(nonsense("a move without a score"));
        };
        if pv.is_empty() {
            pv.push(best_move);
        }
        let line = Line::legal_prefix(position.clone(), &pv);
        if line.is_empty() {
            return Err(illegal(pv[0]));
        }
        let for_white = |n: i32| position.turn().fold_wb(n, n.saturating_neg());
        let eval = match score {
            TurnScore::Cp(cp) => Eval::Cp(for_white(cp)),
            TurnScore::Mate(0) => return Err(nonsense("`mate 0` where there is a move")),
            TurnScore::Mate(moves) => Eval::Mate(for_white(moves)),
        };
        Ok(Answer {
            eval,
            line: with_queens(line.moves().to_vec()),
            depth,
            nodes: self.nodes,
            elapsed,
            instability,
        })
    }
}

fn win_percent(score: TurnScore) -> f64 {
    match score {
        TurnScore::Cp(cp) => Score::Cp(cp).win_percent(),
        TurnScore::Mate(moves) if moves > 0 => Score::Mating(1).win_percent(),
        TurnScore::Mate(_) => Score::Mated(1).win_percent(),
    }
}

/// Where a new piece is taken at once, an engine promotes to any. A player would take a queen.
fn with_queens(mut line: Vec<Move>) -> Vec<Move> {
    for next in 1..line.len() {
        if let [
            Move::Normal { to, promotion: Some(new), .. },
            Move::Normal { to: square, capture: Some(taken), .. },
        ] = &mut line[next - 1..=next]
            && to == square
        {
            (*new, *taken) = (Role::Queen, Role::Queen);
        }
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{START, line};
    use crate::engine::output::Output;

    /// The answer to a search after 1.e4.
    fn answer(infos: &[&str], best_move: &str) -> Result<Answer, Fault> {
        let mut transcript = Transcript::default();
        for text in infos {
            let Output::Info(info) = Output::read(&format!("info {text}")) else { panic!() };
            transcript.hear(info);
        }
        transcript.conclude(line(START, "e4").end(), best_move.parse().ok(), Duration::ZERO)
    }

    #[test]
    fn score_and_line_come_from_the_last_exact_report() {
        let infos = [
            "depth 8 score cp -20 nodes 50 pv e7e6",
            "depth 9 score cp -30 nodes 90 pv e7e5 g1f3",
            "depth 9 multipv 2 score cp -70 nodes 95 pv a7a6",
            "depth 10 score cp 5 lowerbound nodes 120 pv c7c5",
            "depth 10 currmove h7h6",
        ];
        let answer = answer(&infos, "c7c5").unwrap();
        assert_eq!((answer.eval, answer.depth, answer.nodes), (Eval::Cp(30), Some(9), 120));
        assert_eq!(answer.line, line(START, "e4 e5 Nf3").moves()[1..]);
    }

    #[test]
    fn instability_is_read_from_the_last_four_exact_reports() {
        let infos = [
            "score cp 900 pv a7a6",
            "score cp 0 pv e7e6",
            "score cp 100 pv e7e5",
            "score cp -900 upperbound pv h7h6",
            "score cp 50 pv e7e5",
            "score cp 20 pv c7c5",
        ];
        let Instability { swing, changes } = answer(&infos, "c7c5").unwrap().instability;
        assert_eq!((format!("{swing:.1}").as_str(), changes), ("9.1", 2));
        assert_eq!(answer(&infos[..1], "a7a6").unwrap().instability, Instability::default());
    }

    #[test]
    fn a_bound_or_a_bare_score_serves_when_there_is_nothing_better() {
        for info in ["score mate 200 lowerbound pv c7c5", "score mate 200"] {
            let answer = answer(&[info], "c7c5").unwrap();
            assert_eq!(answer.eval, Eval::Mate(-200));
            assert_eq!(answer.line, line(START, "e4 c5").moves()[1..]);
        }
    }

    #[test]
    fn a_pawn_that_is_taken_as_it_promotes_becomes_a_queen() {
        let played =
            |moves| line("6r1/1P6/3B4/3K1k1p/5P2/8/8/8 w - - 0 65", moves).moves().to_vec();
        assert_eq!(with_queens(played("b8=R Rxb8 Bxb8")), played("b8=Q Rxb8 Bxb8"));
        assert_eq!(with_queens(played("b8=R h4")), played("b8=R h4"));
    }

    #[test]
    fn a_line_is_cut_at_its_first_illegal_move() {
        assert_eq!(answer(&["score cp 0 pv e7e5 e4e5 d7d6"], "e7e5").unwrap().line.len(), 1);
    }

    #[test]
    fn an_answer_that_does_not_fit_the_position_is_nonsense() {
        let cases = [
            ("score cp 0 pv e7e5", "d2d4"),
            ("score cp 0 pv d2d4", "e7e5"),
            ("score cp 0 pv e7e5", "(none)"),
            ("score mate 0 pv e7e5", "e7e5"),
            ("pv e7e5", "e7e5"),
        ];
        for (info, best_move) in cases {
            assert!(matches!(answer(&[info], best_move), Err(Fault::Nonsense(_))), "{info}");
        }
    }
}
