//! The searches of one game that keeps Lichess's scores, and needs only lines for its drops.

use std::num::NonZeroU64;

use shakmaty::Color;

use super::card_probes::probe_cards;
use super::fair_lines::make_lines_fair;
use super::pipeline::LichessScores;
use super::searches::Searches;
use crate::chess::{Ending, Eval, Line, MissingLine, PositionEval};
use crate::engine::Fault;
use crate::marks::own_moves;

/// The longest mate, in moves, that the default rules show.
const SHORT_MATE: u32 = 3;

pub struct LinePasses<'a> {
    /// Its rows hold Lichess's scores throughout.
    searches: Searches<'a>,
    rules: &'a LichessScores,
    given: &'a [PositionEval],
    /// For each position whose line is ours, our score and how many searches it has had.
    own: Vec<Option<(Eval, usize)>>,
}

impl<'a> LinePasses<'a> {
    /// `given` is what Lichess says about each position.
    pub fn new(
        mut searches: Searches<'a>,
        rules: &'a LichessScores,
        given: &'a [PositionEval],
    ) -> LinePasses<'a> {
        let game = &searches.replay.line;
        for (index, given) in given.iter().enumerate().take(searches.evals.len()) {
            let score = given.eval.filter(|&eval| eval != Eval::Checkmate);
            let score = searches.by_tablebases(index, score).or(score);
            let row = &mut searches.evals[index];
            row.eval = Ending::at(game, index).map(Ending::eval).or(score);
            let legal = Line::legal_prefix(game.position(index).clone(), &given.line).len();
            row.line = given.line[..legal].to_vec();
            row.missing_line = row.missing_line.filter(|_| legal == 0);
        }
        for index in own_moves(game, given) {
            searches.evals[index].line = vec![game.moves()[index].to_uci(searches.castling)];
            searches.evals[index].missing_line = None;
        }
        LinePasses { own: vec![None; searches.evals.len()], searches, rules, given }
    }

    /// `progress` is told how many positions the first pass has done or passed over.
    pub async fn run(
        mut self,
        mut progress: impl FnMut(usize),
    ) -> Result<Vec<PositionEval>, Fault> {
        let last = self.searches.replay.line.len();
        for (done, index) in (0..=last).rev().enumerate() {
            let is_wanted = self.needs_lines(index) || self.needs_lines(index + 1);
            let is_over = Ending::at(&self.searches.replay.line, index).is_some();
            if is_wanted && !is_over && self.searches.evals[index].line.is_empty() {
                self.search(index, self.searches.pipeline.search.nodes).await?;
            }
            progress(done + 1);
        }
        loop {
            // A new line for one move is a new line for the next too, which is then looked at again.
            let mut ply = last;
            while ply > 0 {
                ply = if self.settle_move(ply).await? { ply - 1 } else { last.min(ply + 1) };
            }
            if !make_lines_fair(&mut self.searches).await?
                && !probe_cards(&mut self.searches).await?
            {
                return Ok(self.finish());
            }
        }
    }

    fn needs_lines(&self, ply: usize) -> bool {
        let lines = &self.searches.pipeline.lines;
        self.searches.holds(ply, |m| m.is_open_drop(lines, self.rules.hopeless_cp))
    }

    /// Whether move `ply` stands with the lines it had.
    async fn settle_move(&mut self, ply: usize) -> Result<bool, Fault> {
        if !self.needs_lines(ply) {
            return Ok(true);
        }
        let pipeline = self.searches.pipeline;
        let Some(recheck) = &pipeline.recheck else {
            self.searches.complete_lines(ply).await?;
            return Ok(true);
        };
        let deeper = pipeline.recheck_nodes(recheck);
        for index in [ply, ply - 1] {
            let nodes = match self.own[index] {
                Some((_, 1)) => deeper,
                Some((_, 2)) => deeper.saturating_mul(self.rules.last_try_times),
                _ => continue,
            };
            if self.is_disputed(index) {
                self.search(index, nodes).await?;
                return Ok(false);
            }
        }
        if !self.searches.holds(ply, |m| m.looks_like_an_error(recheck)) {
            self.searches.complete_lines(ply).await?;
            if !self.searches.holds(ply, |m| m.could_be_a_card(pipeline, recheck.hopeless_cp)) {
                return Ok(true);
            }
        }
        let mut stands = true;
        for index in [ply, ply - 1] {
            if matches!(self.own[index], Some((_, 1))) {
                self.search(index, deeper).await?;
                stands = false;
            }
        }
        if stands {
            self.searches.complete_lines(ply).await?;
        }
        Ok(stands)
    }

    async fn search(&mut self, index: usize, nodes: NonZeroU64) -> Result<(), Fault> {
        let earlier = self.own[index].map_or(0, |(_, searches)| searches);
        self.own[index] = Some((self.searches.search(index, nodes.into()).await?, earlier + 1));
        self.searches.evals[index].rechecked = earlier > 0;
        Ok(())
    }

    /// Whether our line for position `index` cannot be the one behind Lichess's score.
    fn is_disputed(&self, index: usize) -> bool {
        let (Some((own, _)), Some(given)) = (self.own[index], self.searches.evals[index].eval)
        else {
            return false;
        };
        let error = self.rules.own_move_drop;
        !bears_out(own, given, self.rules.win_gap)
            || self.searches.holds(index + 1, |m| m.is_engine_move() && m.is_error(error, true))
    }

    fn finish(mut self) -> Vec<PositionEval> {
        for index in 0..self.own.len() {
            if self.is_disputed(index) {
                self.searches.evals[index].line.clear();
                self.searches.evals[index].other_moves.clear();
                self.searches.evals[index].probes.clear();
                self.searches.evals[index].fair_line = None;
                self.searches.evals[index].missing_line = Some(MissingLine::Disputed);
            }
        }
        let mut evals = self.searches.evals;
        for (row, given) in evals.iter_mut().zip(self.given) {
            if !matches!(row.eval, Some(Eval::Tablebase(_))) {
                row.eval = given.eval.or(row.eval);
            }
            row.first_pass = row.eval;
        }
        evals
    }
}

/// Whether a line that we score `own` may be shown beside the score `given`. A card names the first
/// move of a mate, so ours must mate too, and as soon if the mate is short.
fn bears_out(own: Eval, given: Eval, win_gap: f64) -> bool {
    let win = |eval: Eval| eval.seen_by(Color::White, Color::White).win_percent();
    match (own, given) {
        (Eval::Mate(own), Eval::Mate(given)) => {
            let is_as_soon = own.unsigned_abs() <= given.unsigned_abs();
            own.signum() == given.signum() && (is_as_soon || given.unsigned_abs() > SHORT_MATE)
        }
        (_, Eval::Mate(_)) => false,
        _ => (win(own) - win(given)).abs() <= win_gap,
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use proptest::prelude::*;
    use shakmaty::{CastlingMode, Chess, Position};

    use super::*;
    use crate::analysis::Pipeline;
    use crate::chess::testing::{START, game, line, seeded, uci};
    use crate::chess::{Game, Replay};
    use crate::engine::Engine;
    use crate::engine::testing::stockfish;
    use crate::judge::{Judge, Rules};
    use crate::marks::Mark;
    use Eval::{Cp, Mate};

    /// 3.Nxe5 gives a knight for a pawn.
    const KNIGHT: &str = "e4 e5 Nf3 Nc6 Nxe5 Nxe5 d4";
    const KNIGHT_SCORES: [i32; 7] = [20, 20, 20, 20, -400, -400, -400];

    fn given(scores: impl IntoIterator<Item = Eval>) -> Vec<PositionEval> {
        let evals = [None].into_iter().chain(scores.into_iter().map(Some));
        evals.map(|eval| PositionEval { eval, ..Default::default() }).collect()
    }

    #[tokio::main(flavor = "current_thread")]
    async fn analyze(game: &Game, given: &[PositionEval], nodes: u64) -> Vec<PositionEval> {
        let pipeline = Pipeline::load("lines").unwrap().with_nodes(nodes).unwrap();
        let mut engine = Engine::start(&stockfish(), 16).await.unwrap();
        let (replay, mut busy) = (Replay::of(game).unwrap(), Duration::ZERO);
        let searches = Searches::start(
            &mut engine,
            &pipeline,
            &replay,
            CastlingMode::Standard,
            &[],
            &mut busy,
        );
        let rules = pipeline.lichess_scores.as_ref().unwrap();
        LinePasses::new(searches.await.unwrap(), rules, given).run(|_| {}).await.unwrap()
    }

    fn sentences(game: &Game, evals: &[PositionEval]) -> Vec<String> {
        let rules = Rules::default();
        let judge = Judge::new(game, evals, &rules).unwrap();
        judge
            .verdicts()
            .flat_map(|verdict| verdict.cards)
            .map(|card| card.sentence.to_string())
            .collect()
    }

    #[test]
    fn only_the_two_sides_of_a_drop_are_searched() {
        let (game, given) = (game(START, KNIGHT), given(KNIGHT_SCORES.map(Cp)));
        let evals = analyze(&game, &given, 20_000);
        let searched: Vec<usize> = (0..8).filter(|&i| evals[i].nodes > Some(0)).collect();
        assert_eq!(searched, [4, 5]);
        assert!(evals[4].rechecked && evals[5].rechecked && evals[5].line.len() >= 4);
        assert!(sentences(&game, &given).is_empty());
        assert!(
            sentences(&game, &evals)[0]
                .starts_with("3.Nxe5 takes a guarded pawn, and loses a knight")
        );
    }

    #[test]
    fn a_line_that_lichess_gave_is_kept_and_continued() {
        let (game, mut given) = (game(START, KNIGHT), given(KNIGHT_SCORES.map(Cp)));
        given[4].line = uci(&line(START, "e4 e5 Nf3 Nc6 a3"))[4..].to_vec();
        let evals = analyze(&game, &given, 1_000);
        assert!(evals[4].line.starts_with(&given[4].line) && evals[4].line.len() >= 4);
    }

    #[test]
    fn no_move_is_named_for_a_mate_that_we_cannot_find() {
        let (game, mut given) = (game(START, KNIGHT), given(KNIGHT_SCORES.map(Cp)));
        given[4].eval = Some(Mate(2));
        let evals = analyze(&game, &given, 100);
        assert!(evals[4].is_disputed() && evals[4].nodes >= Some(100 + 500 + 2_500));
        assert_eq!(
            sentences(&game, &evals).last().unwrap(),
            "3.Nxe5 misses mate in 2 (winning to lost)"
        );
    }

    #[test]
    fn an_error_that_is_our_own_choice_keeps_its_mark_and_gets_no_card() {
        // The king must step aside and lose the rook, and either score is near enough to ours.
        let game = game("r3k3/2N2ppp/8/8/8/8/PP3PPP/4K3 b - - 0 1", "Kd7 Nxa8");
        let mut given = given([Cp(900), Cp(900)]);
        given[0].eval = Some(Cp(550));
        let evals = analyze(&game, &given, 2_000);
        assert!(evals[0].is_disputed() && !evals[1].is_disputed());
        let rules = Rules::default();
        let verdict = Judge::new(&game, &evals, &rules).unwrap().verdicts().next().unwrap();
        assert_eq!((verdict.mark, verdict.cards), (Some(Mark::Inaccuracy), vec![]));
    }

    #[test]
    fn our_score_must_bear_lichesss_out() {
        let cases = [
            (Cp(100), Cp(0), true),
            (Cp(-120), Cp(0), false),
            (Mate(3), Mate(3), true),
            (Mate(-2), Mate(-3), true),
            (Mate(4), Mate(3), false),
            (Mate(9), Mate(8), true),
            (Mate(-3), Mate(3), false),
            (Cp(5_000), Mate(20), false),
            (Mate(9), Cp(900), true),
            (Mate(9), Cp(200), false),
        ];
        for (own, given, expected) in cases {
            assert_eq!(bears_out(own, given, 10.0), expected, "{own} for {given}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(8) })]

        #[test]
        fn any_scores_are_kept_with_their_errors_and_no_drop_is_passed_over(
            plies in prop::collection::vec((any::<prop::sample::Index>(), -900..1000), 0..50),
        ) {
            let (mut line, mut scores) = (Line::at(Chess::new()), Vec::new());
            for (choice, cp) in plies {
                let legal = line.end().legal_moves();
                if !legal.is_empty() {
                    line.push(*choice.get(&legal));
                    scores.push(if cp > 900 { Mate(cp % 2 * 6 - 3) } else { Cp(cp) });
                }
            }
            let (game, given) = (Game { moves: uci(&line), ..Game::default() }, given(scores));
            let (evals, rules) = (analyze(&game, &given, 20), Rules::default());
            prop_assert!(evals.iter().map(|p| p.eval).eq(given.iter().map(|p| p.eval)));
            let [ours, bare] = [&evals, &given].map(|p| Judge::new(&game, p, &rules).unwrap());
            for (verdict, bare) in ours.verdicts().zip(bare.verdicts()) {
                prop_assert!(!ours.is_unsearched(&verdict));
                prop_assert!(bare.mark < Some(Mark::Inaccuracy) || verdict.mark == bare.mark);
            }
        }
    }
}
