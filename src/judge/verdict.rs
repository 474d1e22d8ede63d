//! The verdict on each move of a game.

use shakmaty::uci::UciMove;
use shakmaty::{ByColor, Color, Position};

use super::proof::{Attack, Side};
use super::{Card, Rules, Tried, trials};
use crate::chess::{
    BOOK_PLIES, Ending, Eval, Game, GameEvals, Line, Phase, PositionEval, Replay, ReplayError,
    Score, Source, is_book, move_of_uci,
};
use crate::marks::{self, Accuracy, Mark, STANDARD_START, own_moves};
use crate::tabs::{self, Decision, Facts, Scope, Situation, Trace};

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
    /// The indexes of the moves that are the engine's own, although it left no line to say so.
    own_moves: Vec<usize>,
    /// The index from which the game's moves are an electronic board's signal for the result.
    signal: Option<usize>,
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
        let mut judge = Judge {
            game,
            rules,
            positions,
            evals: (0..=replay.line.len()).map(eval).collect(),
            phases: Phase::along(&replay.line).collect(),
            scope: tabs::scope(game.rated, game.speed, game.variant, &rules.tabs),
            replay,
            own_moves: Vec::new(),
            signal: None,
        };
        let is_blunder = |&index: &usize| {
            judge.verdict(index + 1, &mut Trace::off()).mark == Some(Mark::Blunder)
        };
        judge.signal = game.possible_signals(judge.line()).into_iter().filter(is_blunder).min();
        if let Some(index) = judge.signal {
            judge.evals[index + 1..].fill(None);
        }
        Ok(judge)
    }

    /// Like `new`, for evals whose source is known.
    pub fn of(
        game: &'a Game,
        evals: &'a GameEvals,
        rules: &'a Rules,
    ) -> Result<Judge<'a>, ReplayError> {
        let mut judge = Judge::new(game, &evals.positions, rules)?;
        if evals.source == Source::Lichess {
            judge.own_moves = own_moves(judge.line(), &evals.positions);
        }
        Ok(judge)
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

    /// The engine's line before move `ply`, which starts with its choice of move.
    pub fn best_line(&self, ply: usize) -> &'a [UciMove] {
        if self.own_moves.contains(&(ply - 1)) {
            &self.game.moves[ply - 1..ply]
        } else {
            self.engine_line(ply - 1)
        }
    }

    pub fn is_engine_move(&self, ply: usize) -> bool {
        let (position, played) = (self.line().position(ply - 1), self.line().moves()[ply - 1]);
        self.best_line(ply).first().is_some_and(|&uci| move_of_uci(uci, position) == Some(played))
    }

    /// The moves that are as good as the engine's choice for move `ply`, as far as they were sought.
    pub fn other_moves(&self, ply: usize) -> &'a [UciMove] {
        self.positions.get(ply - 1).map_or(&[], |position| &position.other_moves)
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
            best: self.best_line(ply),
            is_signal: self.signal.is_some_and(|signal| index >= signal),
            // With no trusted move to set against it, a loss in the reply may have been forced.
            reply: if is_disputed { &[] } else { self.engine_line(ply) },
        };
        let decision = tabs::decide(&situation, &self.rules.tabs, trace);
        let before = seen(self.marked_eval(index), index);
        let seconds_left = self.game.seconds_left(ply);
        let mark = self.mark(&situation, before).filter(|_| !situation.is_signal);
        let has_cards = decision.blunders_tab || decision.tactic.is_some();
        let attacks =
            decision.facts.as_deref().filter(|_| has_cards).map(|own| self.attacks(ply, own));
        let cards = attacks.map(|attacks| Card::all(&decision, &attacks, seconds_left, trace));
        Verdict {
            ply,
            mover,
            before,
            after: situation.after,
            mark,
            phase: self.phases[index],
            seconds_left,
            cards: cards.unwrap_or_default(),
            decision,
        }
    }

    /// What the engine tried around a move that the rules took for a drop.
    pub fn tried(&self, verdict: &Verdict) -> Vec<Tried> {
        let facts = verdict.decision.facts.as_deref();
        facts.map(|facts| trials::tried(&self.attacks(verdict.ply, facts))).unwrap_or_default()
    }

    /// The reply to move `ply`, and the best move in its place.
    pub(super) fn attacks<'b>(&'b self, ply: usize, facts: &'b Facts) -> [Attack<'b>; 2] {
        [(Side::Allowed, ply), (Side::Missed, ply - 1)]
            .map(|(side, index)| Attack::new(side, facts, self.positions.get(index), self.rules))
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
    fn a_fall_that_lichess_left_unjudged_is_its_engines_own_move() {
        let (game, rules) = (game(START, "a3 h6 Ra2 g6 h3"), Rules::default());
        let cps = [None, Some(20), Some(20), Some(-150), Some(600), Some(600)];
        let mut positions =
            cps.map(|cp| PositionEval { eval: cp.map(Eval::Cp), ..Default::default() });
        let third_mark = |source: Source, positions: &[PositionEval]| {
            let evals = GameEvals {
                analysis: "".into(),
                source,
                engine: None,
                positions: positions.to_vec(),
            };
            Judge::of(&game, &evals, &rules).unwrap().verdict(3, &mut Trace::off()).mark
        };
        // A dump has no judgements at all.
        assert_eq!(third_mark(Source::Lichess, &positions), Some(Mark::Blunder));
        positions[3].line = vec!["b8c6".parse().unwrap()];
        assert_eq!(third_mark(Source::Lichess, &positions), Some(Mark::Best));
        assert_eq!(third_mark(Source::Pgn, &positions), Some(Mark::Blunder));
    }

    #[test]
    fn a_boards_signal_for_the_result_is_no_move_of_the_players() {
        use crate::chess::GameResult::{BlackWon, Draw, WhiteWon};
        let evals = |last| {
            [600, 600, 600, last]
                .map(|cp| PositionEval { eval: Some(Eval::Cp(cp)), ..Default::default() })
        };
        let judged = |result, rated, last| {
            let played = game("8/8/8/7k/8/p2K4/5PP1/8 w - - 0 50", "Kc3 Kg5 Kd4");
            let (game, evals, rules) =
                (Game { result: Some(result), rated, ..played }, evals(last), Rules::default());
            let judge = Judge::new(&game, &evals, &rules).unwrap();
            (judge.verdict(3, &mut Trace::off()).mark, judge.accuracy().white.acpl)
        };
        for result in [WhiteWon, Draw] {
            assert_eq!(judged(result, None, -600), (None, Some(0.0)));
        }
        let blunder = (Some(Mark::Blunder), Some(600.0));
        assert_eq!(
            [judged(BlackWon, None, -600), judged(WhiteWon, Some(true), -600)],
            [blunder; 2]
        );
        assert_eq!(judged(WhiteWon, None, 600).0, Some(Mark::Best));
    }

    #[test]
    fn a_draw_on_the_board_overrules_the_engine() {
        let found = marks("1k6/8/1K6/8/8/8/8/2Q5 b - - 0 1", "Ka8 Qc7", &[Some(900), Some(900)]);
        assert_eq!(found[1], Some(Mark::Blunder));
    }
}
