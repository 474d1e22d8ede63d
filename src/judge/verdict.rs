//! The verdict on each move of a game.

use shakmaty::uci::UciMove;
use shakmaty::{ByColor, Color, Position};

use super::{Card, Rules};
use crate::chess::{
    BOOK_PLIES, Ending, Eval, Game, Line, Phase, PositionEval, Replay, ReplayError, Score, is_book,
};
use crate::marks::{self, Accuracy, Mark, STANDARD_START};
use crate::tabs::{self, Decision, Scope, Situation, Trace};

/// The built-in pipelines continue a drop's lines to this many plies, and no further.
const SEARCHED_WINDOW: usize = 4;

/// All that is said about one move. Scores are the mover's.
#[derive(Debug, Clone)]
pub struct Verdict {
    /// From 1.
    pub ply: usize,
    pub mover: Color,
    pub before: Option<Score>,
    pub after: Option<Score>,
    /// `None` where a missing eval leaves it unknown.
    pub mark: Option<Mark>,
    pub phase: Phase,
    pub seconds_left: Option<f64>,
    pub decision: Decision,
    pub cards: Vec<Card>,
}

/// A game with its evals, ready to be judged move by move.
pub struct Judge<'a> {
    game: &'a Game,
    rules: &'a Rules,
    positions: &'a [PositionEval],
    replay: Replay,
    /// The eval of each position: the board's own where it shows a result, else the engine's.
    evals: Vec<Option<Eval>>,
    phases: Vec<Phase>,
    scope: Scope,
}

impl<'a> Judge<'a> {
    pub fn new(
        game: &'a Game,
        positions: &'a [PositionEval],
        rules: &'a Rules,
    ) -> Result<Judge<'a>, ReplayError> {
        let replay = Replay::of(game)?;
        let eval = |ply: usize| match Ending::at(&replay.line, ply) {
            Some(ending) => Some(ending.eval()),
            // Only the board can say that a game is over.
            None => positions.get(ply)?.eval.filter(|&eval| eval != Eval::Checkmate),
        };
        Ok(Judge {
            game,
            rules,
            positions,
            evals: (0..=replay.line.len()).map(eval).collect(),
            phases: Phase::along(&replay.line).collect(),
            scope: tabs::scope(game.rated, game.speed, game.variant, &rules.tabs),
            replay,
        })
    }

    pub fn line(&self) -> &Line {
        &self.replay.line
    }

    pub fn scope(&self) -> Scope {
        self.scope
    }

    /// The eval after `ply` moves, as the rules see it.
    pub fn eval(&self, ply: usize) -> Option<Eval> {
        *self.evals.get(ply)?
    }

    /// The engine's line after `ply` moves.
    pub fn engine_line(&self, ply: usize) -> &'a [UciMove] {
        self.positions.get(ply).map_or(&[], |position| &position.line)
    }

    pub fn accuracy(&self) -> ByColor<Accuracy> {
        let evals: Vec<_> = (0..self.evals.len()).map(|ply| self.marked_eval(ply)).collect();
        marks::accuracy(self.line().start().turn(), &evals)
    }

    pub fn verdicts(&self) -> impl Iterator<Item = Verdict> {
        (1..=self.line().len()).map(|ply| self.verdict(ply, &mut Trace::off()))
    }

    /// The verdict on move `ply`, which must be one of the game's.
    pub fn verdict(&self, ply: usize, trace: &mut Trace) -> Verdict {
        let index = ply - 1;
        let mover = self.line().position(index).turn();
        let seen = |eval: Option<Eval>, ply: usize| {
            Some(eval?.seen_by(mover, self.line().position(ply).turn()))
        };
        let is_disputed = self.positions.get(index).is_some_and(PositionEval::is_disputed);
        let situation = Situation {
            game: self.line(),
            index,
            scope: self.scope,
            before: seen(self.eval(index), index),
            after: seen(self.eval(ply), ply),
            after_next: seen(self.eval(ply + 1), ply + 1),
            best: self.engine_line(index),
            // With no trusted move to set against it, a loss in the reply may have been forced.
            reply: if is_disputed { &[] } else { self.engine_line(ply) },
        };
        let decision = tabs::decide(&situation, &self.rules.tabs, trace);
        let before = seen(self.marked_eval(index), index);
        let seconds_left = self.game.seconds_left(ply);
        Verdict {
            ply,
            mover,
            before,
            after: situation.after,
            mark: self.mark(&situation, before),
            phase: self.phases[index],
            seconds_left,
            cards: Card::all(&decision, seconds_left, self.rules, trace),
            decision,
        }
    }

    /// Whether the rules wanted a line for the move that the analysis did not search for.
    pub(crate) fn is_unsearched(&self, verdict: &Verdict) -> bool {
        let is_short = |own: &PositionEval| {
            own.nodes.is_some()
                && own.eval.and_then(Eval::mate).is_none()
                && (SEARCHED_WINDOW..self.rules.tabs.window_plies).contains(&own.line.len())
        };
        let lacks_line = |ply: usize| {
            self.positions.get(ply).is_some_and(|own| own.is_passed_over() || is_short(own))
                && Ending::at(self.line(), ply).is_none()
        };
        verdict.decision.facts.is_some() && (lacks_line(verdict.ply - 1) || lacks_line(verdict.ply))
    }

    /// The eval after `ply` moves, as marks and accuracy see it.
    fn marked_eval(&self, ply: usize) -> Option<Eval> {
        if ply == 0 && self.replay.standard_start { Some(STANDARD_START) } else { self.eval(ply) }
    }

    fn mark(&self, situation: &Situation, before: Option<Score>) -> Option<Mark> {
        if situation.is_only_move() {
            return Some(Mark::Forced);
        }
        // Some named lines end in mate, and the mate is more than a known move.
        if situation.after == Some(Score::Mating(0)) {
            return Some(Mark::Best);
        }
        let grade = if situation.is_engine_move() {
            Some(Mark::Best)
        } else {
            before.zip(situation.after).map(|(before, after)| self.rules.marks.grade(before, after))
        };
        let ply = situation.index + 1;
        let in_book = ply <= BOOK_PLIES && is_book(self.line().position(ply));
        if in_book && grade.is_none_or(|grade| grade < Mark::Mistake) {
            Some(Mark::Book)
        } else {
            grade
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{START, game};

    /// The marks of a game with these centipawns after each move.
    fn marks(fen: &str, moves: &str, cps: &[Option<i32>]) -> Vec<Option<Mark>> {
        let (game, rules) = (game(fen, moves), Rules::default());
        let positions: Vec<_> = [&[None], cps]
            .concat()
            .iter()
            .map(|cp| PositionEval { eval: cp.map(Eval::Cp), ..PositionEval::default() })
            .collect();
        Judge::new(&game, &positions, &rules).unwrap().verdicts().map(|v| v.mark).collect()
    }

    #[test]
    fn book_hides_an_inaccuracy_but_not_a_mistake() {
        let found = marks(START, "f3 e5 g4 Qh4#", &[Some(-70), Some(-60), Some(-900), None]);
        assert_eq!(found, [Mark::Book, Mark::Book, Mark::Blunder, Mark::Best].map(Some));
        assert_eq!(marks(START, "f3", &[Some(-100)]), [Some(Mark::Mistake)]);
    }

    #[test]
    fn forced_and_mating_moves_need_no_eval() {
        let found = marks("7k/5ppp/8/8/8/r7/1R3PPP/6K1 b - - 0 1", "Ra1+ Rb1 Rxb1#", &[]);
        assert_eq!(found, [None, Some(Mark::Forced), Some(Mark::Best)]);
    }

    #[test]
    fn a_draw_on_the_board_overrules_the_engine() {
        let found = marks("1k6/8/1K6/8/8/8/8/2Q5 b - - 0 1", "Ka8 Qc7", &[Some(900), Some(900)]);
        assert_eq!(found[1], Some(Mark::Blunder));
    }
}
