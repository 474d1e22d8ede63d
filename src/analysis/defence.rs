//! Makes the lines that a card would count material along into fair ones.
//!
//! Once a game is decided, an engine gives pieces away for nothing, since its score hardly changes.
//! In a fair line the side that loses material plays the sound move that keeps the most.

use std::num::NonZeroU8;

use shakmaty::{Color, Move, Position};

use super::pipeline::Defence;
use super::searches::Searches;
use super::suspect::Played;
use crate::chess::{Ending, Eval, Line, Score, count_pieces};
use crate::engine::{Answer, Budget, Fault};
use crate::tabs::{Window, lasting_gain};
use crate::tactics::move_gain;

/// An endgame has at most this many knights, bishops, rooks and queens, as in the default rules.
const ENDGAME_PIECES: usize = 6;

/// Tests the lines around each move that could become a card, and finds the other good moves there.
/// Returns whether a line changed, after which the moves on both sides of it may need more search.
pub async fn test_defences(searches: &mut Searches<'_>) -> Result<bool, Fault> {
    let rules = searches.pipeline.defence.as_ref().filter(|rules| rules.moves > 1);
    let Some(rules) = rules else { return Ok(false) };
    let window = searches.pipeline.lines.window();
    let mut test = DefenceTest { searches, rules, window };
    let mut has_changed = false;
    for ply in (1..test.searches.evals.len()).rev() {
        // The reply line comes first: if it turns out to lose nothing, the best line may not matter.
        if let Some(depth) = test.needs(ply).reply_line {
            has_changed |= test.make_fair(ply, depth).await?;
        }
        if let Some(depth) = test.needs(ply).best_line {
            has_changed |= test.make_fair(ply - 1, depth).await?;
        }
    }
    // Only the moves that are still would-be cards in the end need their alternatives.
    for ply in (1..test.searches.evals.len()).rev().filter(|_| !has_changed) {
        if test.needs(ply).other_moves {
            test.find_other_moves(ply - 1).await?;
        }
    }
    Ok(has_changed)
}

/// What a card for a move would read. Each line has the depth at which it is to be tested.
#[derive(Debug, Default)]
struct Needs {
    reply_line: Option<NonZeroU8>,
    best_line: Option<NonZeroU8>,
    other_moves: bool,
}

struct DefenceTest<'a, 'b> {
    searches: &'a mut Searches<'b>,
    rules: &'b Defence,
    window: Window,
}

impl DefenceTest<'_, '_> {
    fn needs(&self, ply: usize) -> Needs {
        let Searches { replay, evals, pipeline, .. } = &*self.searches;
        let Some(played) = Played::at(replay, evals, ply) else { return Needs::default() };
        let is_endgame = count_pieces(replay.line.position(ply - 1).board()) <= ENDGAME_PIECES;
        // A single pawn makes a Blunders card only in the endgame.
        let depth_for = |points: Option<i32>| match points? {
            ..=0 => None,
            1 if !is_endgame => Some(self.rules.light_depth),
            _ => Some(self.rules.depth),
        };
        let chance = pipeline.recheck.as_ref().and_then(|recheck| played.chance(recheck));
        let for_chance = depth_for(chance.and_then(|tactic| tactic.points));
        let Some(material) = played.material_at_stake(&pipeline.lines, self.rules.hopeless_cp)
        else {
            return Needs { best_line: for_chance, ..Needs::default() };
        };
        let reply_line = depth_for(material.lost.max(material.reply_gain));
        // With only a loss at stake, the best line has just to show that it avoids that.
        let light = depth_for(material.lost).map(|_| self.rules.light_depth);
        let best_line = depth_for(material.missed).or(light);
        let other_moves = reply_line.or(best_line).is_some() || played.changes_a_mate();
        Needs { reply_line, best_line: best_line.or(for_chance), other_moves }
    }

    /// Goes along the line of position `index`, and mends it wherever a better defence is found.
    /// A line to a forced mate stays as it is, since the longest defence is the only sound one.
    async fn make_fair(&mut self, index: usize, depth: NonZeroU8) -> Result<bool, Fault> {
        let (game, own) = (&self.searches.replay.line, &self.searches.evals[index]);
        let is_mate = own.eval.and_then(Eval::mate).is_some();
        if own.fair_line.is_some() || own.line.is_empty() || is_mate {
            return Ok(false);
        }
        let mut line = Branch { history: game.prefix(index), start: index, window: self.window };
        line.history.extend(&own.line);
        let (mut has_changed, mut at) = (false, index + 1);
        while at < line.counted_end() {
            if line.could_keep_more(at) {
                let position = line.history.prefix(at);
                let answers =
                    self.searches.candidates(index, &position, self.limits(index, depth)).await?;
                if answers.is_empty() {
                    self.searches.evals[index].fair_line = Some(false);
                    return Ok(false);
                }
                if let Some(better) = self.better_defence(&line, at, &answers).await? {
                    (line, has_changed) = (better, true);
                }
            }
            at += 1;
        }
        let (castling, own) = (self.searches.castling, &mut self.searches.evals[index]);
        own.line = line.history.moves()[index..].iter().map(|m| m.to_uci(castling)).collect();
        own.fair_line = Some(true);
        Ok(has_changed)
    }

    /// The line with another move at `at`, if one of `answers` is sound and keeps more material.
    async fn better_defence(
        &mut self,
        line: &Branch,
        at: usize,
        answers: &[Answer],
    ) -> Result<Option<Branch>, Fault> {
        let side = line.history.position(at).turn();
        let score = |answer: &Answer| answer.eval.seen_by(side, side);
        let (rules, mut best): (_, Option<Branch>) = (self.rules, None);
        for answer in answers.iter().filter(|a| rules.is_sound(score(a), score(&answers[0]))) {
            let to_beat = best.as_ref().unwrap_or(line).loss(side);
            let mut other = line.with(at, &answer.line);
            if other.loss(side) < to_beat {
                self.complete(&mut other).await?;
                best = if other.loss(side) < to_beat { Some(other) } else { best };
            }
        }
        Ok(best)
    }

    /// Continues a line until it is long enough for its material to be counted.
    async fn complete(&mut self, line: &mut Branch) -> Result<(), Fault> {
        while line.is_short() {
            let nodes = self.searches.pipeline.line_nodes().into();
            let answer = self.searches.search_ahead(line.start, &line.history, nodes).await?;
            answer.line.iter().for_each(|&m| line.history.push(m));
        }
        Ok(())
    }

    /// Stores the moves of position `index` that are no drop from its best one.
    async fn find_other_moves(&mut self, index: usize) -> Result<(), Fault> {
        let (game, own) = (&self.searches.replay.line, &self.searches.evals[index]);
        let (Some(eval), Some(&best)) = (own.eval, own.line.first()) else { return Ok(()) };
        if std::mem::replace(&mut self.searches.has_other_moves[index], true) {
            return Ok(());
        }
        let side = game.position(index).turn();
        let answers = self
            .searches
            .candidates(index, &game.prefix(index), self.limits(index, self.rules.light_depth))
            .await?;
        let score = |answer: &Answer| answer.eval.seen_by(side, side);
        let drop_cp = self.searches.pipeline.lines.drop_cp;
        // The stored score comes from a deeper search, which may have seen what this one misses.
        let is_as_good = |answer: &&Answer| {
            let (own, top) = (score(answer), score(&answers[0]));
            self.rules.is_sound(own, eval.seen_by(side, side)) && !top.falls_by(own, drop_cp)
        };
        let castling = self.searches.castling;
        let moves = answers.iter().filter(is_as_good).map(|answer| answer.line[0].to_uci(castling));
        let played = game.moves()[index].to_uci(castling);
        let mut others = Vec::new();
        // Promotions that are taken at once are all given as the same move.
        for other in moves {
            if other != best && other != played && !others.contains(&other) {
                others.push(other);
            }
        }
        self.searches.evals[index].other_moves = others;
        Ok(())
    }

    fn limits(&self, index: usize, depth: NonZeroU8) -> (Budget, u8) {
        let nodes = self.searches.pipeline.defence_limit(self.rules);
        let depth = Some(self.searches.reach.depth(index, depth));
        (Budget { nodes, depth }, self.rules.moves)
    }
}

impl Defence {
    /// Whether a move that scores `own` is nearly as good as one that scores `best`.
    fn is_sound(&self, own: Score, best: Score) -> bool {
        match (own, best) {
            (Score::Cp(own), Score::Cp(best)) => {
                let share = self.sound_share * f64::from(best).abs();
                f64::from(best) - f64::from(own) <= f64::from(self.sound_cp) + share
            }
            (Score::Mated(own), Score::Mated(best)) => own >= best,
            (Score::Mating(own), Score::Mating(best)) => own <= best,
            _ => !best.falls_by(own, self.sound_cp + 1),
        }
    }
}

/// An engine's line, after the moves of the game that lead to it. Plies count from the game's start.
struct Branch {
    history: Line,
    /// Where the engine's line starts.
    start: usize,
    window: Window,
}

impl Branch {
    /// The same line up to `at`, and then `moves`.
    fn with(&self, at: usize, moves: &[Move]) -> Branch {
        let mut history = self.history.prefix(at);
        moves.iter().for_each(|&m| history.push(m));
        Branch { history, ..*self }
    }

    /// Where the count of material ends.
    fn counted_end(&self) -> usize {
        self.history.read_on(self.start + self.window.plies, self.window.read_on)
    }

    fn is_short(&self) -> bool {
        let end = self.history.len();
        self.counted_end() == end
            && end < self.start + self.window.plies + self.window.read_on
            && Ending::at(&self.history, end).is_none()
    }

    /// What `side` loses from ply `from` to the end of the count.
    fn loss_from(&self, side: Color, from: usize) -> i32 {
        lasting_gain(&self.history, !side, self.counted_end()) - self.history.gain(!side, from)
    }

    /// What `side` loses. Of two lines that lose as much, the better shows it within the window,
    /// which is all that the rules read of a best line.
    fn loss(&self, side: Color) -> (i32, i32) {
        let gain = |plies: usize| self.history.gain(!side, plies);
        let in_window = gain(self.start + self.window.plies) - gain(self.start);
        let loss = self.loss_from(side, self.start);
        (loss, (loss - in_window).abs())
    }

    /// Whether the move at `at` is worth a search. The first answer to the line's first move always
    /// is. A later move is if material is lost after it, or if it passes over a better capture.
    fn could_keep_more(&self, at: usize) -> bool {
        let (position, own) = (self.history.position(at), self.history.moves()[at]);
        let (side, moves) = (position.turn(), position.legal_moves());
        let is_defender = (at - self.start) % 2 == 1 || self.loss(side).0 > 0;
        let won = move_gain(position, own).max(0);
        is_defender
            && moves.len() > 1
            && Ending::at(&self.history, at).is_none()
            && (at == self.start + 1
                || self.loss_from(side, at + 1) > 0
                || moves.iter().any(|&m| move_gain(position, m) > won))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use shakmaty::CastlingMode;

    use super::*;
    use crate::analysis::Pipeline;
    use crate::chess::testing::{game, line_from, uci};
    use crate::chess::{PositionEval, Replay};
    use crate::engine::Engine;
    use crate::engine::testing::stockfish;

    /// Tests White's one move, with these centipawns and lines before and after it.
    #[tokio::main(flavor = "current_thread")]
    async fn tested(fen: &str, played: &str, given: [(i32, &str); 2]) -> Vec<PositionEval> {
        let (pipeline, replay) =
            (Pipeline::load("review").unwrap(), Replay::of(&game(fen, played)).unwrap());
        let (mut engine, mut busy) =
            (Engine::start(&stockfish(), 16).await.unwrap(), Duration::ZERO);
        let searches = Searches::start(
            &mut engine,
            &pipeline,
            &replay,
            CastlingMode::Standard,
            &[],
            &mut busy,
        );
        let mut searches = searches.await.unwrap();
        for (index, (cp, moves)) in given.into_iter().enumerate() {
            searches.evals[index].eval = Some(Eval::Cp(cp));
            searches.evals[index].line =
                uci(&line_from(replay.line.position(index).clone(), moves));
        }
        while test_defences(&mut searches).await.unwrap() {}
        searches.evals
    }

    fn captures(fen: &str, played: &str, position: &PositionEval) -> i32 {
        let mut line = Replay::of(&game(fen, played)).unwrap().line;
        line.extend(&position.line);
        line.gain(Color::Black, line.read_on(played.split_whitespace().count() + 4, 12))
    }

    const OPENING: &str = "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3";

    #[test]
    fn a_queen_that_the_line_gives_away_for_nothing_is_kept() {
        let evals =
            tested(OPENING, "Nd4", [(30, "Bb5 a6 Ba4 Nf6"), (-500, "exd4 Qg4 Nf6 a3 Nxg4 a4 a6")]);
        // The knight is lost, and some engines get a pawn for it.
        assert!((2..=3).contains(&captures(OPENING, "Nd4", &evals[1])));
        assert_eq!(evals[1].fair_line, Some(true));
        assert_eq!(evals[1].eval, Some(Eval::Cp(-500)));
    }

    #[test]
    fn the_best_line_wins_only_what_cannot_be_kept() {
        let evals =
            tested(OPENING, "h3", [(30, "Bc4 Qg5 Nxg5 a6 a3"), (-30, "Nf6 Nc3 Bc5 Bc4 d6")]);
        // The queen is kept; a pawn may change hands.
        assert!(captures(OPENING, "", &evals[0]).abs() <= 1);
    }

    #[test]
    fn other_moves_are_those_as_good_as_the_best() {
        // Either knight takes the queen.
        let fen = "r3k2r/ppp2ppp/8/3q4/8/2N1N3/PPP2PPP/R4RK1 w - - 0 1";
        let evals = tested(fen, "h3", [(400, "Ncxd5 Kf8 Rad1 c6"), (-300, "Qd7 Rad1 Qc6 Ncd5")]);
        let others: Vec<String> = evals[0].other_moves.iter().map(ToString::to_string).collect();
        assert_eq!(others, ["e3d5"]);
    }

    #[test]
    fn a_sound_move_is_near_the_best_and_not_mated_sooner() {
        use Score::{Cp, Mated};
        let rules =
            Defence { sound_cp: 50, ..Pipeline::load("standard").unwrap().defence.unwrap() };
        for (own, best, is_sound) in [
            (Cp(-50), Cp(0), true),
            (Cp(-51), Cp(0), false),
            (Cp(-600), Cp(-500), true),
            (Cp(-601), Cp(-500), false),
            (Mated(20), Cp(-2_000), false),
            (Mated(5), Mated(5), true),
            (Mated(4), Mated(5), false),
        ] {
            assert_eq!(rules.is_sound(own, best), is_sound, "{own} beside {best}");
        }
    }
}
