//! The searches of one game that give every position a score of our own.

use std::num::{NonZeroU8, NonZeroU64};

use super::card_tests::test_cards;
use super::doubt::Doubts;
use super::fair_lines::make_lines_fair;
use super::pipeline::Recheck;
use super::searches::Searches;
use super::unseen_mates::{Scores, Sign};
use crate::chess::PositionEval;
use crate::engine::{Budget, Fault};

/// The searches that a position can get for its score, each deeper than the last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rung {
    First,
    /// A small search that may spare a deep recheck.
    Look,
    Recheck,
    Deepest,
    /// For the two sides of a would-be card whose drop may not be one. Large scores grow with the
    /// depth, so the position after the move gets a ply less, and both searches see as far.
    AfterCard,
    Card,
}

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
                && !test_cards(&mut self.searches).await?
            {
                return Ok(self.searches.evals);
            }
        }
    }

    /// Gives one more search to each position that its probes contradict, and to each move that
    /// could become a card by its fair lines and needs one. Returns whether there was any.
    async fn recheck_cards(&mut self) -> Result<bool, Fault> {
        let pipeline = self.searches.pipeline;
        let Some(recheck) = &pipeline.recheck else { return Ok(false) };
        let mut has_searched = false;
        for index in (0..self.rungs.len()).rev() {
            let rung = match self.rungs[index] {
                Rung::First => self.second_rung(),
                _ if pipeline.look().is_some() => Rung::Recheck,
                _ => Rung::AfterCard,
            };
            if self.rungs[index] < rung && self.searches.is_contradicted(index) {
                self.raise(index, rung).await?;
                has_searched = true;
            }
        }
        for ply in (1..self.rungs.len()).rev() {
            if !self.searches.holds(ply, |m| m.could_be_a_card(pipeline, recheck.hopeless_cp)) {
                has_searched |= self.recheck_chance(ply).await?;
                continue;
            }
            let has = self.rungs[ply - 1].min(self.rungs[ply]);
            let cards = pipeline.doubt.as_ref().and_then(|doubt| doubt.cards.as_ref());
            let is_doubtful = cards.is_some_and(|cards| {
                self.searches.holds(ply, |m| m.falls_by_less_than(cards.drop_cp, cards.share))
            });
            for (index, deepest) in [(ply, Rung::AfterCard), (ply - 1, Rung::Card)] {
                let wanted = match has {
                    Rung::First => self.second_rung(),
                    _ if has >= Rung::Recheck && is_doubtful => deepest,
                    _ => Rung::Recheck,
                };
                if wanted > self.rungs[index] {
                    self.raise(index, wanted).await?;
                    has_searched = true;
                } else if self.scores().has_a_cards_lead(index, pipeline.mates.as_ref()) {
                    has_searched |= self.seek_mate(index, Sign::Likely).await?.is_some();
                }
            }
        }
        Ok(has_searched)
    }

    /// Gives a tactic that was found the searches that a missed one gets, or the share of those
    /// found would be bent. Returns whether it lacked any.
    async fn recheck_chance(&mut self, ply: usize) -> Result<bool, Fault> {
        let pipeline = self.searches.pipeline;
        if !self.searches.holds(ply, |m| m.chance(pipeline).is_some()) {
            return Ok(false);
        }
        // The score after the move matters only to tell whether another move is as good.
        let last = if self.searches.holds(ply, |m| m.is_engine_move()) { ply - 1 } else { ply };
        let lacks = self.rungs[ply - 1].min(self.rungs[last]) < Rung::Recheck;
        self.raise(last, Rung::Recheck).await?;
        self.raise(ply - 1, Rung::Recheck).await?;
        Ok(lacks)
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

    /// Takes one step towards a mate that may have been overlooked on either side of move `ply`.
    /// Returns the latest position that has changed.
    async fn look_for_mates(&mut self, ply: usize) -> Result<Option<usize>, Fault> {
        let Some(rules) = &self.searches.pipeline.mates else { return Ok(None) };
        for index in [ply, ply - 1] {
            let is_proven = self.scores().is_proven_by_next(index);
            // Even a proven mate is searched for, since another move may mate sooner.
            let sign = if is_proven { Some(Sign::Lead) } else { self.scores().sign(index, rules) };
            let Some(sign) = sign else { continue };
            if let Some(latest) = self.seek_mate(index, sign).await? {
                return Ok(Some(latest));
            } else if is_proven {
                self.searches.inherit(index);
                self.pass_back(index);
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Makes the next search for a mate that `sign` justifies, if one is left. Most mates are found
    /// by the smallest. Returns the position that was searched.
    async fn seek_mate(&mut self, index: usize, sign: Sign) -> Result<Option<usize>, Fault> {
        let (pipeline, source) = (self.searches.pipeline, self.source_of(index));
        let steps = pipeline.mates.iter().flat_map(|mates| sign.steps(mates));
        let mut steps = steps.map(|times| pipeline.search.nodes.saturating_mul(times));
        let Some(nodes) = steps.find(|nodes| nodes.get() > self.mate_nodes[source]) else {
            return Ok(None);
        };
        self.search(source, nodes.into()).await?;
        // It stands in for a search for the score only if it went at least as far.
        let depth = self.searches.evals[source].depth;
        let is_met = |&rung: &Rung| {
            let budget = self.budget(source, rung);
            nodes >= budget.nodes || budget.depth.is_some_and(|own| depth >= Some(own.get().into()))
        };
        let met =
            [Rung::Card, Rung::AfterCard, Rung::Deepest, Rung::Recheck].into_iter().find(is_met);
        self.mate_nodes[source] = nodes.get();
        self.rungs[source] = self.rungs[source].max(met.unwrap_or(Rung::First));
        self.pass_back(source);
        Ok(Some(source))
    }

    fn scores(&self) -> Scores<'_> {
        Scores { replay: self.searches.replay, evals: &self.searches.evals }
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
            && (has > Rung::First || deepest.at_once)
        {
            Some(Rung::Deepest)
        } else {
            (distance < 1.0).then(|| self.second_rung())
        }
    }

    /// Whether move `ply` needs more than a look. Small searches see a trap only if the game goes on
    /// to spring it, so they cannot judge the last move, or a bait that is taken.
    fn may_hide_a_trap(&self, ply: usize) -> bool {
        let Searches { pipeline, replay, .. } = &self.searches;
        pipeline.look().is_some()
            && self.searches.holds(ply, |m| {
                m.is_undecided() && (ply == replay.line.len() || m.takes_a_bait(&pipeline.lines))
            })
    }

    /// The search that follows the first pass where a verdict is not yet plain.
    fn second_rung(&self) -> Rung {
        if self.searches.pipeline.look().is_some() { Rung::Look } else { Rung::Recheck }
    }

    /// Brings position `index` up to `rung`. Where its move is forced, the search is made after
    /// that move. Returns the position that stands for it.
    async fn raise(&mut self, index: usize, rung: Rung) -> Result<usize, Fault> {
        let source = self.source_of(index);
        if self.rungs[source] < rung {
            let recheck = self.searches.pipeline.recheck.as_ref();
            if rung == Rung::Recheck && recheck.is_some_and(|recheck| recheck.empty_hash) {
                self.searches.empty_hash().await?;
            }
            let nodes = self.search(source, self.budget(source, rung)).await?;
            // A search for a mate with fewer nodes than this would find nothing new.
            self.mate_nodes[source] = self.mate_nodes[source].max(nodes);
            self.rungs[source] = rung;
            self.pass_back(source);
        }
        Ok(source)
    }

    /// The first position from `index` on in which there is a choice of moves.
    fn source_of(&self, index: usize) -> usize {
        (index..).find(|&own| !self.searches.is_forced(own)).unwrap_or(index)
    }

    /// Gives position `index` a new score and line, and returns the nodes that it took.
    async fn search(&mut self, index: usize, budget: Budget) -> Result<u64, Fault> {
        let spent = self.searches.evals[index].nodes.unwrap_or(0);
        let eval = self.searches.search(index, budget).await?;
        let own = &mut self.searches.evals[index];
        (own.eval, own.rechecked) = (Some(eval), true);
        Ok(own.nodes.unwrap_or(0).saturating_sub(spent))
    }

    /// Gives what is known of position `index` to those before it that lead there by forced moves.
    fn pass_back(&mut self, index: usize) {
        for earlier in (0..index).rev() {
            if !self.searches.is_forced(earlier) {
                break;
            }
            self.searches.inherit(earlier);
            self.rungs[earlier] = self.rungs[index];
        }
    }

    fn budget(&self, index: usize, rung: Rung) -> Budget {
        let pipeline = self.searches.pipeline;
        let deeper = |nodes: NonZeroU64, plies: Option<NonZeroU8>| {
            let depth = self.first_depths[index]
                .zip(plies)
                .and_then(|(first, plies)| plies.checked_add(u8::try_from(first).ok()?));
            Budget { nodes, depth }
        };
        let first = pipeline.search.nodes;
        let cards = pipeline.doubt.as_ref().and_then(|doubt| doubt.cards.as_ref());
        let deepest = pipeline.doubt.as_ref().and_then(|doubt| doubt.deepest.as_ref());
        match (rung, cards, deepest, &pipeline.recheck) {
            (Rung::Look, ..) if let Some(look) = pipeline.look() => {
                deeper(first.saturating_mul(look.times), Some(look.plies))
            }
            (Rung::Card, Some(cards), ..) => {
                deeper(first.saturating_mul(cards.times), Some(cards.plies))
            }
            (Rung::AfterCard, Some(cards), ..) => {
                let plies = NonZeroU8::new(cards.plies.get() - 1).unwrap_or(cards.plies);
                deeper(first.saturating_mul(cards.times), Some(plies))
            }
            (Rung::Card | Rung::AfterCard | Rung::Deepest, _, Some(deepest), _) => {
                deeper(first.saturating_mul(deepest.times), deepest.plies)
            }
            (.., Some(recheck)) => deeper(pipeline.recheck_nodes(recheck), recheck.plies),
            _ => first.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::time::Duration;

    use proptest::prelude::*;
    use shakmaty::{Chess, Position};

    use super::*;
    use crate::analysis::Pipeline;
    use crate::analysis::suspect::Played;
    use crate::chess::testing::{START, game, line_from, seeded, uci};
    use crate::chess::{Ending, Eval, Game, Line, Replay, Variant};
    use crate::engine::Engine;
    use crate::engine::testing::stockfish;
    use crate::judge::{Judge, Rules, Verdict};
    use crate::marks::Mark;

    const KING_HUNT: &str = "d4 e6 Nf3 f5 Nc3 Nf6 Bg5 Be7 Bxf6 Bxf6 e4 fxe4 Nxe4 b6 Ne5 O-O Bd3 Bb7 \
        Qh5 Qe7 Qxh7+ Kxh7 Nxf6+ Kh6 Neg4+ Kg5 h4+ Kf4 g3+ Kf3 Be2+ Kg2 Rh2+ Kg1 Kd2#";

    /// Small errors on both sides, some of them near the threshold.
    const DRIFT: &str = "e4 e5 Nf3 f6 Bc4 a5 d4 h6 O-O Bd6 a3 Ne7 h3 b6 Kh1 Bb7";

    const BLUNDERS: &str = "e4 e5 Qh5 Nc6 Qxe5+ Nxe5";

    fn standard(nodes: u64) -> Pipeline {
        Pipeline::load("standard").unwrap().with_nodes(nodes).unwrap()
    }

    fn fast() -> Pipeline {
        Pipeline::load("fast").unwrap()
    }

    #[tokio::main(flavor = "current_thread")]
    async fn analyze(game: &Game, pipeline: &Pipeline) -> Vec<PositionEval> {
        let mut engine = Engine::start(&stockfish(), 16).await.unwrap();
        let (replay, mut busy) = (Replay::of(game).unwrap(), Duration::ZERO);
        let castling = game.variant.castling_mode();
        let searches =
            Searches::start(&mut engine, pipeline, &replay, castling, &[], &mut busy).await;
        Passes::new(searches.unwrap()).run(|_| {}).await.unwrap()
    }

    /// Checks all that an analysis promises about its rows, and counts the suspects.
    fn assert_settled(game: &Game, pipeline: &Pipeline, evals: &[PositionEval]) -> usize {
        let replay = Replay::of(game).unwrap();
        let ends_the_game = |index: usize| {
            let mut line = Line::legal_prefix(replay.line.start().clone(), &game.moves[..index]);
            line.extend(&evals[index].line);
            assert_eq!(line.len(), index + evals[index].line.len(), "an illegal line");
            Ending::at(&line, line.len()).is_some()
        };
        assert_eq!(evals.len(), game.moves.len() + 1);
        for (index, position) in evals.iter().enumerate() {
            assert!(ends_the_game(index) || !position.line.is_empty());
            assert!(position.rechecked || position.eval == position.first_pass);
        }
        let (lines, mut suspects) = (&pipeline.lines, 0);
        for ply in 1..evals.len() {
            let played = Played::at(&replay, evals, ply).unwrap();
            if played.is_drop(lines) {
                assert!(!played.best_line_is_short(lines) || ends_the_game(ply - 1), "ply {ply}");
                assert!(!played.reply_line_is_short(lines) || ends_the_game(ply), "ply {ply}");
            }
            if let Some(recheck) = &pipeline.recheck
                && (played.looks_like_an_error(recheck)
                    || played.could_be_a_card(pipeline, recheck.hopeless_cp))
            {
                assert!(evals[ply - 1].rechecked && evals[ply].rechecked, "ply {ply}");
                suspects += 1;
            }
            if played.chance(pipeline).is_some() {
                assert!(evals[ply - 1].rechecked, "ply {ply}");
                assert!(evals[ply].rechecked || played.is_engine_move(), "ply {ply}");
                assert!(!played.best_line_is_short(lines) || ends_the_game(ply - 1), "ply {ply}");
            }
        }
        if pipeline.defence.is_some() {
            assert_cards_have_all_they_read(game, pipeline, evals);
        }
        suspects
    }

    /// The default rules read only what the pipeline has searched for, rechecked and tested.
    fn assert_cards_have_all_they_read(game: &Game, pipeline: &Pipeline, evals: &[PositionEval]) {
        let rules = Rules::default();
        let judge = Judge::new(game, evals, &rules).unwrap();
        for verdict in judge.verdicts() {
            let ply = verdict.ply;
            assert!(!judge.is_unsearched(&verdict), "ply {ply}");
            for card in verdict.cards.iter().filter(|card| card.shown) {
                assert!(
                    evals[ply - 1].rechecked && evals[ply].rechecked || !pipeline.has_recheck()
                );
                let read = &evals[if card.punished { ply } else { ply - 1 }];
                assert!(card.points.is_none() || read.fair_line == Some(true), "{}", card.sentence);
            }
        }
    }

    #[test]
    fn the_built_in_pipelines_count_as_the_default_rules_do() {
        let rules = Rules::default().tabs;
        for name in ["standard", "fast", "lines", "review"] {
            let Pipeline { lines, recheck, defence, .. } = Pipeline::load(name).unwrap();
            let (recheck, defence) = (recheck.unwrap(), defence.unwrap());
            let read = (rules.small_drop_cp, rules.window_plies, rules.read_on_plies);
            assert_eq!((lines.drop_cp, lines.window, lines.read_on), read);
            assert_eq!([recheck.hopeless_cp, defence.hopeless_cp], [-rules.already_lost_cp; 2]);
            assert!(
                recheck.material_points <= rules.tactic_floor_points.min(rules.reply_floor_points)
            );
        }
    }

    #[test]
    fn suspects_and_only_their_neighbourhood_are_rechecked() {
        let (game, pipeline) = (game(START, KING_HUNT), standard(2_000).without_doubt());
        let evals = analyze(&game, &pipeline);
        assert!(assert_settled(&game, &pipeline, &evals) > 0);
        assert!(evals.iter().filter(|position| !position.rechecked).count() > 10);
        // The position before 10...Qe7 has had both searches.
        assert!(evals[19].rechecked && evals[19].nodes >= Some(12_000));
    }

    #[test]
    fn fast_climbs_only_where_it_must_and_leaves_no_error_on_the_first_rung() {
        let (game, pipeline) = (game(START, DRIFT), fast());
        let evals = analyze(&game, &pipeline);
        assert!(assert_settled(&game, &pipeline, &evals) > 0);
        let depths: BTreeSet<_> = evals.iter().map(|p| (p.rechecked, p.depth.unwrap())).collect();
        // A newer engine goes a ply further, for the same effort.
        let (asked, first) =
            (u16::from(pipeline.search.depth.unwrap().get()), depths.first().unwrap().1);
        assert!((asked..=asked + 1).contains(&first), "{depths:?}");
        for rung in [(false, first), (true, first + 2), (true, first + 5)] {
            assert!(depths.contains(&rung), "{depths:?}");
        }
        assert!(depths.iter().all(|&(rechecked, depth)| !rechecked || depth > first), "{depths:?}");
    }

    #[test]
    fn fast_sees_a_mate_in_five_that_its_first_pass_overlooks() {
        // The game stops before the mate, so the hash table knows nothing of it.
        let game = game(START, KING_HUNT.split(" h4+").next().unwrap());
        let evals = analyze(&game, &fast().with_nodes(3_000).unwrap());
        let last = evals.last().unwrap();
        assert!(matches!(last.eval, Some(Eval::Mate(1..))), "{last:?}");
        assert!(matches!(last.first_pass, Some(Eval::Cp(_))), "{last:?}");
    }

    #[tokio::test]
    async fn a_mate_after_the_played_move_proves_one_before_it() {
        let game = game("3r2k1/5ppp/8/8/8/8/4QPPP/4R1K1 w - - 0 25", "Qe8+");
        let mut engine = Engine::start(&stockfish(), 16).await.unwrap();
        let (replay, pipeline, mut busy) = (Replay::of(&game).unwrap(), fast(), Duration::ZERO);
        let castling = game.variant.castling_mode();
        let searches =
            Searches::start(&mut engine, &pipeline, &replay, castling, &[], &mut busy).await;
        let mut passes = Passes::new(searches.unwrap());
        // As if the search for a mate had come to nothing before the move.
        passes.mate_nodes[0] = u64::MAX;
        let line: Vec<_> = ["e2e8", "d8e8", "e1e8"].map(|uci| uci.parse().unwrap()).into();
        let evals = &mut passes.searches.evals;
        (evals[0].eval, evals[1].eval) = (Some(Eval::Cp(500)), Some(Eval::Mate(1)));
        evals[1].line = line[1..].to_vec();

        assert_eq!(passes.look_for_mates(1).await.unwrap(), Some(0));
        let proven = &passes.searches.evals[0];
        assert_eq!((proven.eval, &proven.line), (Some(Eval::Mate(2)), &line));
    }

    #[test]
    fn a_fork_that_is_found_gets_the_searches_of_one_that_is_missed() {
        for moves in ["Nc7+", "Kf1"] {
            let game = game("r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w - - 0 25", moves);
            let evals = analyze(&game, &standard(2_000));
            assert_eq!((evals[0].rechecked, evals[0].fair_line), (true, Some(true)), "{moves}");
        }
    }

    #[test]
    fn both_sides_of_every_error_and_card_get_five_times_the_nodes() {
        let rules = Rules::default();
        for (name, moves) in [("standard", DRIFT), ("standard", KING_HUNT), ("review", BLUNDERS)] {
            let game = game(START, moves);
            let evals = analyze(&game, &Pipeline::load(name).unwrap().with_nodes(2_000).unwrap());
            let judge = Judge::new(&game, &evals, &rules).unwrap();
            let is_error = |v: &Verdict| v.mark >= Some(Mark::Mistake) || !v.cards.is_empty();
            let errors: Vec<usize> = judge.verdicts().filter(is_error).map(|v| v.ply).collect();
            assert!(!errors.is_empty());
            for index in errors.into_iter().flat_map(|ply| [ply - 1, ply]) {
                let is_forced = judge.line().position(index).legal_moves().len() == 1;
                let is_mate = evals[index].eval.and_then(Eval::mate).is_some();
                assert!(evals[index].nodes >= Some(12_000) || is_forced || is_mate, "{index}");
            }
        }
    }

    #[test]
    fn a_forced_move_is_not_searched() {
        for (fen, moves, eval) in [
            ("7k/5ppp/8/8/8/r7/1R3PPP/6K1 b - - 0 1", "Ra1+ Rb1 Rxb1#", Eval::Mate(-1)),
            ("6k1/1r3ppp/R7/8/8/8/5PPP/7K w - - 0 1", "Ra8+ Rb8 Rxb8#", Eval::Mate(1)),
        ] {
            let game = game(fen, moves);
            let forced = &analyze(&game, &standard(1_000))[1];
            assert_eq!((forced.eval, forced.nodes), (Some(eval), Some(0)));
            assert_eq!(forced.line, game.moves[1..]);
        }
    }

    #[test]
    fn an_error_before_a_forced_move_is_rechecked_beyond_it() {
        let game = game("6rk/6pp/8/8/8/8/5PPP/1Q4K1 w - - 0 1", "Qxh7+ Kxh7");
        let pipeline = Pipeline { defence: None, ..fast() };
        let evals = analyze(&game, &pipeline);
        assert_eq!(assert_settled(&game, &pipeline, &evals), 1);
        assert!(evals[2].rechecked && evals[1].nodes == Some(0));
        assert_eq!((evals[1].eval, &evals[1].line[1..]), (evals[2].eval, &evals[2].line[..]));
    }

    #[test]
    fn short_lines_are_completed_without_the_recheck_too() {
        let (game, pipeline) = (game(START, KING_HUNT), standard(50).without_recheck());
        let evals = analyze(&game, &pipeline);
        assert_settled(&game, &pipeline, &evals);
        assert!(evals.iter().all(|position| !position.rechecked));
        let outgrew_its_search = |p: &PositionEval| p.line.len() > p.depth.unwrap() as usize + 2;
        assert!(evals.iter().any(outgrew_its_search));
    }

    #[test]
    fn a_sound_sacrifice_is_no_error() {
        let moves = "Nf3 Nf6 c4 g6 Nc3 Bg7 d4 O-O Bf4 d5 Qb3 dxc4 Qxc4 c6 e4 Nbd7 Rd1 Nb6 Qc5 Bg4 \
            Bg5 Na4 Qa3 Nxc3 bxc3 Nxe4 Bxe7 Qb6 Bc4 Nxc3 Bc5 Rfe8+ Kf1";
        let before = line_from(Chess::new(), moves);
        let fen = shakmaty::fen::Fen::from_position(before.end(), shakmaty::EnPassantMode::Legal);
        let (game, pipeline) = (game(&fen.to_string(), "Be6"), Pipeline::load("review").unwrap());
        // So small a first pass sees only a queen left to be taken.
        let pipeline = pipeline.with_nodes(20).unwrap();
        let is_error = |pipeline_used: &Pipeline| {
            let (replay, evals) = (Replay::of(&game).unwrap(), analyze(&game, pipeline_used));
            let played = Played::at(&replay, &evals, 1).unwrap();
            played.looks_like_an_error(pipeline.recheck.as_ref().unwrap())
        };
        assert!(is_error(&pipeline.clone().without_recheck()));
        assert!(!is_error(&pipeline));
    }

    #[test]
    fn finished_positions_are_not_searched() {
        let mate = analyze(&game(START, "f3 e5 g4 Qh4#"), &standard(1_000));
        assert_eq!((mate[4].eval, mate[4].nodes), (Some(Eval::Checkmate), Some(0)));
        let stalemate = analyze(&game("k7/8/1K6/8/8/8/8/2Q5 w - - 0 1", "Qc7"), &standard(1_000));
        assert_eq!((stalemate[1].eval, stalemate[1].nodes), (Some(Eval::Cp(0)), Some(0)));
        assert!(stalemate[0].rechecked && stalemate[1].rechecked && stalemate[1].line.is_empty());
    }

    #[test]
    fn the_engine_knows_the_games_history() {
        // A queen down, Black can repeat the first position for the third time with Kg8.
        let fen = "6k1/5pp1/8/8/8/8/5PPP/2Q3K1 w - - 0 1";
        let last = |moves| analyze(&game(fen, moves), &standard(2_000)).pop().unwrap().eval;
        assert!(matches!(last("Qd2 Kf8 Qc1"), Some(Eval::Cp(300..) | Eval::Mate(1..))));
        assert!(matches!(last("Qd2 Kf8 Qc1 Kg8 Qd2 Kf8 Qc1"), Some(Eval::Cp(-5..=5))));
    }

    #[test]
    fn castling_is_written_as_the_variant_writes_it() {
        // Castling checks the king and wins the rook.
        let standard_game = game("3k4/8/8/8/8/8/1r6/R3K3 w Q - 0 1", "O-O-O+");
        let chess960 = Game {
            variant: Variant::Chess960,
            start_fen: Some("3k4/8/8/8/8/8/1r6/R4K2 w Q - 0 1".to_owned()),
            moves: vec!["f1a1".parse().unwrap()],
            ..Game::default()
        };
        for game in [standard_game, chess960] {
            let evals = analyze(&game, &standard(10_000));
            assert_eq!(evals[0].line[0], game.moves[0]);
            assert!(matches!(evals[1].eval, Some(Eval::Cp(200..) | Eval::Mate(1..))));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(10) })]

        #[test]
        fn any_game_is_settled(
            choices in prop::collection::vec(any::<prop::sample::Index>(), 0..80),
            nodes in 1..300_u64,
            name in prop::sample::select(&["standard", "fast"]),
        ) {
            let mut line = Line::at(Chess::new());
            for choice in choices {
                let legal = line.end().legal_moves();
                if !legal.is_empty() {
                    line.push(*choice.get(&legal));
                }
            }
            let game = Game { moves: uci(&line), ..Game::default() };
            let pipeline = Pipeline::load(name).unwrap().with_nodes(nodes).unwrap();
            assert_settled(&game, &pipeline, &analyze(&game, &pipeline));
        }
    }
}
