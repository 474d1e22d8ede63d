//! Searches until the lines that a card would count material along are fair ones.
//!
//! The fair line is worked out from the probes so far. The first move in it that has not been
//! questioned gets the next search, and so on until none is left. A move that only looks better
//! becomes part of the line, and so is questioned in its turn.

use shakmaty::{Move, Position};

use super::pipeline::Defence;
use super::probes::Prober;
use super::searches::Searches;
use super::suspect::{Played, Stake};
use crate::chess::{
    Ending, Eval, Evidence, FairPlay, Line, Margin, PIECE_FOR_A_PAWN, Window, exchange_gain,
    has_one_move, move_gain, plain_gain, winning_captures, winning_checks,
};
use crate::engine::Fault;

/// The searches that one line may get, besides those that only make it long enough.
const MOST_SEARCHES: usize = 20;
/// Moves are questioned up to this many plies past the window.
const PLIES_PAST_THE_WINDOW: usize = 3;
/// Another first move replaces the choice of a deeper search, so it is searched this much deeper.
pub const FIRST_MOVE_PLIES: u8 = 2;
/// A line that wins this many points wins a piece, and no quiet move need be sought that wins more.
const PIECE: i32 = 3;

/// Makes the lines fair around each move that could become a card. Returns whether a line changed,
/// after which the moves on both sides of it may need more search.
pub async fn make_lines_fair(searches: &mut Searches<'_>) -> Result<bool, Fault> {
    let Some(rules) = searches.pipeline.probing() else { return Ok(false) };
    let mut has_changed = false;
    for ply in (1..searches.evals.len()).rev() {
        // The reply line comes first: if it turns out to lose nothing, the best line may not matter.
        for index in [ply, ply - 1] {
            let Searches { replay, evals, pipeline, .. } = &*searches;
            let stake = Played::at(replay, evals, ply).and_then(|played| match index == ply {
                true => played.stake_in_the_reply(pipeline),
                false => played.stake_in_the_best_line(pipeline),
            });
            let depth = match stake {
                Some(Stake::Pawn) => rules.light_depth.get(),
                Some(Stake::More) => rules.depth.get(),
                None => continue,
            };
            has_changed |= make_fair(Prober { searches, rules, index }, depth).await?;
        }
    }
    Ok(has_changed)
}

/// A line to a forced mate stays as it is, since the longest defence is the only sound one.
async fn make_fair(prober: Prober<'_, '_>, depth: u8) -> Result<bool, Fault> {
    let own = &prober.searches.evals[prober.index];
    if own.fair_line.is_some() || own.line.is_empty() || own.eval.and_then(Eval::mate).is_some() {
        return Ok(false);
    }
    // A second round starts from the engine's line again. Starting from the fair one, it would
    // count other probes' lines than the first round did, and nothing would question those.
    let (line, play) = (prober.line(), fair_play(prober.searches, prober.rules));
    let engine_line = prober.searches.engine_lines[prober.index].get_or_insert(line).clone();
    let mut search = LineSearch { prober, play, engine_line, depth };
    let line = search.run().await?;
    search.prober.keep_line(&search.engine_line);
    let moves = line.as_ref().map(|line| search.prober.uci(line.moves()));
    let own = &mut search.prober.searches.evals[search.prober.index];
    own.fair_line = Some(line.is_some());
    Ok(moves.is_some_and(|moves| std::mem::replace(&mut own.line, moves) != own.line))
}

/// The side whose gain a card would name gets no allowance for the noise of a small search.
fn fair_play(searches: &Searches, rules: &Defence) -> FairPlay {
    let (lines, defence) = (&searches.pipeline.lines, rules.margin());
    let attack = Margin { cp: defence.cp.min(lines.drop_cp), ..defence };
    FairPlay { window: lines.window(), attack, defence }
}

/// A search that a line still needs, with the moves that lead to it.
enum Step {
    Compare(Vec<Move>),
    Try(Vec<Move>, Move),
    GoOn(Vec<Move>),
}

struct LineSearch<'a, 'b> {
    prober: Prober<'a, 'b>,
    play: FairPlay,
    engine_line: Line,
    depth: u8,
}

impl LineSearch<'_, '_> {
    /// `None` if the engine cannot compare moves.
    async fn run(&mut self) -> Result<Option<Line>, Fault> {
        let mut searches = 0;
        loop {
            let evidence = self.prober.evidence();
            let line = self.play.line(&evidence, &self.engine_line, 0);
            let may_question = searches < MOST_SEARCHES;
            let question = may_question.then(|| self.question(&evidence, &line)).flatten();
            let step = question.or_else(|| self.continuation(&evidence, &line));
            let rival = || {
                self.other_defence(&evidence, &line).or_else(|| self.other_check(&evidence, &line))
            };
            match step.or_else(|| rival().filter(|_| may_question)) {
                Some(Step::Compare(path)) => {
                    let is_crucial = path.len() == 1 && self.is_a_combination(&line);
                    let count =
                        if is_crucial { self.prober.rules.moves } else { self.prober.few() };
                    if !self.prober.compare(&path, self.depth_after(&path), count).await? {
                        return Ok(None);
                    }
                }
                Some(Step::Try(path, m)) => {
                    self.prober.score_of(&path, m, self.depth_after(&path)).await?;
                }
                Some(Step::GoOn(path)) => self.prober.go_on(&path).await?,
                None if may_question && self.try_another_first_move(&evidence, &line).await? => {}
                None => return Ok(Some(line)),
            }
            searches += 1;
        }
    }

    /// The search for the earliest move after the first that could do better.
    fn question(&self, evidence: &Evidence, line: &Line) -> Option<Step> {
        let window = self.play.window;
        let last = window.counted(line).min(window.plies + PLIES_PAST_THE_WINDOW);
        let history = self.prober.history(line.moves());
        let is_open = |index: &usize| Ending::at(&history, self.prober.index + index).is_none();
        (1..line.len().min(last + 1)).take_while(is_open).find_map(|index| {
            let (path, position) = (&line.moves()[..index], line.position(index));
            let (kept, captures) = (self.gain_from(line, index), winning_captures(position));
            let capture = captures.first().filter(|&&(_, gain)| gain > kept).map(|&(m, _)| m);
            let could_do_better =
                index == 1 || kept < 0 || capture.is_some() || cuts_a_trade(window, line, index);
            if !could_do_better || has_one_move(position) {
                return None;
            } else if !self.prober.has_compared(path, self.depth_after(path)) {
                return Some(Step::Compare(path.to_vec()));
            }
            // In a decided game the plain move need not be among the engine's best few.
            let escape = escape(line, index).filter(|_| kept < 0);
            let plain = [capture, recapture(line, index), escape].into_iter().flatten();
            let mut untried = plain.filter(|&m| evidence.of(path, m).is_none());
            untried.find(|&m| m != line.moves()[index]).map(|m| Step::Try(path.to_vec(), m))
        })
    }

    /// Each further pair of moves leaves less of the count to be seen, and gets a ply less.
    fn depth_after(&self, path: &[Move]) -> u8 {
        self.depth.saturating_sub(((path.len() - 1) / 2) as u8)
    }

    /// Whether `line` wins more than its first move plainly takes.
    fn is_a_combination(&self, line: &Line) -> bool {
        self.play.window.gain(line) > plain_gain(line.start(), line.moves()[0]).max(0)
    }

    /// The search for a sound defence to a combination that may lose less than its line says.
    fn other_defence(&self, evidence: &Evidence, line: &Line) -> Option<Step> {
        let is_light = self.depth != self.prober.rules.depth.get();
        if !self.is_a_combination(line) || is_light && self.play.window.gain(line) <= 1 {
            return None;
        }
        evidence.sound_after(&line.moves()[..1], self.play.defence).find_map(|defence| {
            let own = self.play.line(evidence, &defence.line, 2);
            let is_the_defenders =
                |step: &Step| matches!(step, Step::Compare(path) if path.len() == 3);
            let question = self.question(evidence, &own).filter(is_the_defenders);
            question.or_else(|| {
                let path = &own.moves()[..declined_recapture(self.play.window, &own)?];
                let is_new = !self.prober.has_compared(path, self.depth_after(path));
                is_new.then(|| Step::Compare(path.to_vec()))
            })
        })
    }

    /// The checks that win more by captures alone than `line`, which wins less than a piece. In a
    /// won game they need not be among the engine's best few moves.
    fn checks_that_win_more(&self, line: &Line) -> impl Iterator<Item = Move> {
        let gain = self.play.window.gain(line);
        (gain < PIECE).then(|| winning_checks(line.start(), gain.max(1) + 1)).into_iter().flatten()
    }

    /// The search for the line of a sound check that shows less than the board promises.
    fn other_check(&self, evidence: &Evidence, line: &Line) -> Option<Step> {
        self.checks_that_win_more(line).find_map(|check| {
            let own =
                evidence.sound_after(&[], self.play.attack).find(|own| own.tried() == check)?;
            self.question(evidence, &self.play.line(evidence, &own.line, 1))
        })
    }

    /// The search that makes `line` long enough for its material to be counted.
    fn continuation(&self, evidence: &Evidence, line: &Line) -> Option<Step> {
        let is_over = || {
            let history = self.prober.history(line.moves());
            Ending::at(&history, history.len()).is_some()
        };
        let is_new = evidence.after(line.moves()).next().is_none();
        (self.play.window.outruns(line) && is_new && !is_over())
            .then(|| Step::GoOn(line.moves().to_vec()))
    }

    /// What the side that moves at `index` wins from there to the end of the count.
    fn gain_from(&self, line: &Line, index: usize) -> i32 {
        let gain = self.play.window.gain(line) - line.gain(line.start().turn(), index);
        if index.is_multiple_of(2) { gain } else { -gain }
    }

    /// Tries a first move that may win more than `line`, or as much more plainly. The engine's own
    /// is tried too, for a score to compare with. Returns whether there was such a move.
    async fn try_another_first_move(
        &mut self,
        evidence: &Evidence,
        line: &Line,
    ) -> Result<bool, Fault> {
        let (game, ply) = (&self.prober.searches.replay.line, self.prober.index + 1);
        let (own, played) = (self.engine_line.moves()[0], game.moves().get(ply - 1).copied());
        // A player who found the engine's move keeps the credit. A played move that is a drop is
        // never tried, or it could turn into the best move.
        if played == Some(own) {
            return Ok(false);
        }
        let lines = &self.prober.searches.pipeline.lines;
        let barred = played.filter(|_| self.prober.searches.holds(ply, |m| m.is_drop(lines)));
        let is_untried = |&m: &Move| m != own && Some(m) != barred && evidence.of(&[], m).is_none();
        let (window, gain) = (self.play.window, self.play.window.gain(line));
        let is_rival = |&(_, own): &(Move, i32)| {
            own >= gain.min(PIECE_FOR_A_PAWN) && own > move_gain(line.start(), line.moves()[0])
        };
        let captures = winning_captures(line.start()).into_iter().take(2).filter(is_rival);
        let mut other = captures.map(|(m, _)| m).find(is_untried);
        other = other.or_else(|| self.checks_that_win_more(line).find(is_untried));
        let is_at_stake = gain < 0 || self.depth == self.prober.rules.depth.get();
        if other.is_none() && gain < PIECE && is_at_stake {
            let lines = self.prober.sound_first_moves(self.depth).await?;
            let better = lines.iter().filter(|own| window.gain(own) > gain);
            other = better.map(|own| own.moves()[0]).find(is_untried);
        }
        let Some(other) = other else { return Ok(false) };
        for m in [own, other] {
            self.prober.score_of(&[], m, self.depth.saturating_add(FIRST_MOVE_PLIES)).await?;
        }
        Ok(true)
    }
}

/// Whether the move at `index` leads into an exchange that the window ends too soon. The rules would
/// count a loss that is none, so a simpler move is sought.
fn cuts_a_trade(window: Window, line: &Line, index: usize) -> bool {
    let last = line.moves().get(index..window.plies).and_then(<[Move]>::last);
    last.is_some_and(|m| m.is_capture())
        && line.gain(line.start().turn(), window.plies) < window.gain(line).min(PIECE)
}

/// The index of the first turn after the defence at which the defender could take back, and does not.
fn declined_recapture(window: Window, line: &Line) -> Option<usize> {
    (3..line.len().min(window.counted(line) + 1)).step_by(2).find(|&index| {
        let last = line.moves()[index - 1];
        last.is_capture()
            && !line.moves()[index].is_capture()
            && exchange_gain(line.position(index), last.to()) > 0
    })
}

/// The capture of the piece that has just moved, if it seems to lose nothing.
fn recapture(line: &Line, index: usize) -> Option<Move> {
    let (position, last) = (line.position(index), line.moves()[index - 1]);
    let captures = position.capture_moves().into_iter().filter(|m| m.to() == last.to());
    let best = captures.max_by_key(|&m| plain_gain(position, m));
    best.filter(|&m| index == 1 && plain_gain(position, m) > 0)
}

/// A move that takes the piece that falls next to a square where it seems safe.
fn escape(line: &Line, index: usize) -> Option<Move> {
    let (position, own) = (line.position(index), line.moves()[index]);
    let capture = line.moves().get(index + 1).filter(|m| m.is_capture())?;
    let from = if capture.to() == own.to() { own.from() } else { Some(capture.to()) };
    let flights = position.legal_moves().into_iter().filter(|m| m.from() == from);
    let safe = flights.filter(|&m| move_gain(position, m) >= 0);
    safe.max_by_key(|&m| (move_gain(position, m), std::cmp::Reverse(m.to().distance(capture.to()))))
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

    const WINDOW: Window = Window { plies: 4, read_on: 12 };
    const SPANISH: &str = "r1bqkbnr/pppp1ppp/2n5/1B2p3/4P3/5N2/PPPP1PPP/RNBQK2R b KQkq - 3 3";

    /// The first move of the fair line after each round. A round starts with its change.
    async fn first_moves(
        fen: &str,
        engine_line: &str,
        rounds: &[fn(&mut Searches)],
    ) -> Vec<String> {
        let (game, pipeline) = (game(fen, "g3"), Pipeline::load("fast").unwrap());
        let (replay, mut busy) = (Replay::of(&game).unwrap(), Duration::ZERO);
        let mut engine = Engine::start(&stockfish(), 16).await.unwrap();
        let castling = game.variant.castling_mode();
        let searches = Searches::start(&mut engine, &pipeline, &replay, castling, &[], &mut busy);
        let (mut searches, rules) = (searches.await.unwrap(), pipeline.probing().unwrap());
        searches.evals[0].line = uci(&line(fen, engine_line));
        let mut firsts = Vec::new();
        for change in rounds {
            change(&mut searches);
            searches.evals[0].fair_line = None;
            let prober = Prober { searches: &mut searches, rules, index: 0 };
            make_fair(prober, rules.depth.get()).await.unwrap();
            firsts.push(searches.evals[0].line[0].to_string());
        }
        firsts
    }

    #[tokio::test]
    async fn a_second_round_starts_from_the_engines_line() {
        let refute_the_capture = |searches: &mut Searches| {
            let mut probes = searches.evals[0].probes.iter_mut();
            let capture = probes.find(|own| own.path == ["d1d5".parse().unwrap()]);
            capture.unwrap().eval = Eval::Cp(-900);
        };
        let fen = "r5k1/5ppp/8/3n4/8/7P/P4PP1/R2R2K1 w - - 0 1";
        let firsts = first_moves(fen, "Kh2 Nf6 g3 h6 Kg2", &[|_| {}, refute_the_capture]).await;
        assert_eq!(firsts, ["d1d5", "g1h2"]);
    }

    #[tokio::test]
    async fn a_check_that_wins_by_force_is_tried_although_the_engine_does_not_list_it() {
        let fen = "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w - - 0 25";
        let list_nothing = |searches: &mut Searches| searches.first_moves[0] = Some(Vec::new());
        assert_eq!(first_moves(fen, "Kf1 Kd7 Ke2 Kd6 Ne3", &[list_nothing]).await, ["d5c7"]);
    }

    #[test]
    fn a_trade_that_the_window_ends_too_soon_is_questioned() {
        let cut = |moves| [2, 3].map(|index| cuts_a_trade(WINDOW, &line(SPANISH, moves), index));
        assert_eq!(cut("Nf6 O-O d6 Bxc6+ bxc6 d4"), [true, true]);
        assert_eq!(cut("a6 Bxc6 dxc6 O-O f6"), [false, false]);
        // A piece that is not taken back is really lost.
        assert_eq!(cut("Nf6 O-O a6 Bxc6 h6 d4"), [false, false]);
    }

    #[test]
    fn a_defender_who_does_not_take_back_is_questioned() {
        let declined = |moves| declined_recapture(WINDOW, &line(START, moves));
        assert_eq!(declined("e4 d5 d3 Nc6 exd5 h6 a3"), Some(5));
        assert_eq!(declined("e4 d5 d3 Nc6 exd5 Qxd5 a3"), None);
        assert_eq!(declined("e4 e5 Nf3 h6 Nxe5 a6 a3"), None);
    }
}
