//! Which moves deserve more search. Pure.
//!
//! It goes by scores, material and the pipeline alone. It must know no rule and no motif, since
//! those are no part of an analysis's name.

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Position, Role};

use super::Pipeline;
use super::pipeline::{Lines, Recheck};
use crate::chess::{
    Eval, Line, Material, PositionEval, Replay, Score, count_pieces, exchange_gain, has_one_move,
    material_won, move_gain, plain_gain, shown_gain, winning_captures,
};
use crate::marks::STANDARD_START;

/// An endgame has at most this many knights, bishops, rooks and queens.
const ENDGAME_PIECES: usize = 6;
const PAWN_CP: i32 = 100;
/// A move that costs this many centipawns may lose material although its line shows none.
const STEEP_DROP_CP: i32 = 200;
/// A game is undecided while neither side leads by this many centipawns.
const UNDECIDED_CP: i32 = 300;

/// How much material a line may win.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stake {
    /// A single pawn before the endgame, which gives no card as things stand.
    Pawn,
    More,
}

/// A played move, with what the searches so far say on both sides of it.
pub struct Played<'a> {
    position: &'a Chess,
    /// The opponent's move before this one.
    previous: Option<Move>,
    played: Move,
    /// The mover's score before the move, by the engine and as marks see it. The two differ only
    /// at the standard start.
    before: [Score; 2],
    after: Score,
    best: &'a [UciMove],
    reply: &'a [UciMove],
}

impl<'a> Played<'a> {
    /// Move `ply`, from 1. `None` while either side of it has no score.
    pub fn at(replay: &'a Replay, evals: &'a [PositionEval], ply: usize) -> Option<Played<'a>> {
        let position = replay.line.position(ply - 1);
        let mover = position.turn();
        let own = evals[ply - 1].eval?;
        let marked = if ply == 1 && replay.standard_start { STANDARD_START } else { own };
        Some(Played {
            position,
            previous: ply.checked_sub(2).map(|index| replay.line.moves()[index]),
            played: replay.line.moves()[ply - 1],
            before: [own, marked].map(|eval: Eval| eval.seen_by(mover, mover)),
            after: evals[ply].eval?.seen_by(mover, !mover),
            best: &evals[ply - 1].line,
            reply: &evals[ply].line,
        })
    }

    /// Whether the move costs enough for a rule to read its lines.
    pub fn is_drop(&self, lines: &Lines) -> bool {
        self.before.iter().any(|before| before.falls_by(self.after, lines.drop_cp))
    }

    /// Whether the scores alone make the move a suspect.
    pub fn looks_like_an_error(&self, recheck: &Recheck) -> bool {
        self.is_error(recheck.win_drop, recheck.mates)
    }

    /// Whether the move loses this much win% or, if `mates` count, loses or allows one.
    pub fn is_error(&self, win_drop: f64, mates: bool) -> bool {
        self.before.iter().any(|&before| {
            win_lost(before, self.after) >= win_drop
                || (mates && changes_a_mate(before, self.after))
        })
    }

    /// Whether the move is a drop by a player who had a choice, and was not yet lost.
    pub fn is_open_drop(&self, lines: &Lines, hopeless_cp: i32) -> bool {
        self.is_drop(lines) && !self.before[0].is_at_most(hopeless_cp) && !self.is_only_move()
    }

    /// Whether the move takes more than a recapture would, and is a drop all the same. The engine has
    /// then seen only the start of what the opponent gets for it.
    pub fn takes_a_bait(&self, lines: &Lines) -> bool {
        let takes_back =
            self.previous.is_some_and(|m| m.is_capture() && m.to() == self.played.to());
        self.played.is_capture()
            && !takes_back
            && move_gain(self.position, self.played) > 0
            && self.is_drop(lines)
    }

    /// Whether neither side is near a win before the move.
    pub fn is_undecided(&self) -> bool {
        matches!(self.before[0], Score::Cp(cp) if cp.saturating_abs() < UNDECIDED_CP)
    }

    pub fn is_only_move(&self) -> bool {
        has_one_move(self.position)
    }

    /// The win% that the move loses, as marks see it. It is below zero where the mover gains.
    pub fn win_drop(&self) -> f64 {
        win_lost(self.before[1], self.after)
    }

    pub fn is_engine_move(&self) -> bool {
        self.best.first().is_some_and(|uci| uci.to_move(self.position).ok() == Some(self.played))
    }

    /// Whether the move is a drop that changes a mate, or in whose lines material changes hands. A
    /// pawn that is simply taken counts only in the endgame.
    pub fn could_be_a_card(&self, pipeline: &Pipeline, hopeless_cp: i32) -> bool {
        let least = pipeline.recheck.as_ref().map_or(1, |recheck| recheck.material_points);
        self.material(&pipeline.lines, hopeless_cp).is_some_and(|material| {
            let counts = |points: Option<i32>, line: &Line, index: usize| {
                points >= Some(least)
                    && (self.stake(points) == Some(Stake::More) || !takes_a_loose_pawn(line, index))
            };
            changes_a_mate(self.before[0], self.after)
                || material.lost >= Some(least) && self.stake(material.lost) == Some(Stake::More)
                || counts(material.reply_gain, &self.sequel(), 1)
                || counts(material.missed, &self.best_line(), 0)
        })
    }

    /// What the reply may win, by its line or by the board.
    pub fn stake_in_the_reply(&self, pipeline: &Pipeline) -> Option<Stake> {
        let hopeless_cp = pipeline.probing()?.hopeless_cp;
        let material = self.material(&pipeline.lines, hopeless_cp)?;
        let on_the_board = most_to_take(self.sequel().position(1)) - material_won(self.played);
        let is_steep = self.before[0].falls_by(self.after, STEEP_DROP_CP);
        let points = material.lost.max(material.reply_gain).max(Some(on_the_board));
        let is_card = points > Some(0) && self.could_be_a_card(pipeline, hopeless_cp);
        let stake =
            if is_card { Some(Stake::More) } else { self.worth_testing(self.stake(points)) };
        stake.max(is_steep.then_some(Stake::Pawn))
    }

    /// What the best move may win, by its line or by the board, or else must be shown to save.
    pub fn stake_in_the_best_line(&self, pipeline: &Pipeline) -> Option<Stake> {
        let chance = self.chance(pipeline).map(|_| Stake::More);
        let hopeless_cp = pipeline.probing()?.hopeless_cp;
        let Some(material) = self.material(&pipeline.lines, hopeless_cp) else { return chance };
        let on_the_board = most_to_take(self.position) - material_won(self.played);
        let is_card = self.could_be_a_card(pipeline, hopeless_cp);
        let missed = self.stake(material.missed.max(Some(on_the_board)));
        let is_the_card = is_card && material.missed > Some(0);
        let stake = if is_the_card { Some(Stake::More) } else { self.worth_testing(missed) };
        stake.max(chance).max(is_card.then_some(Stake::Pawn))
    }

    /// The points that the best line wins beyond a recapture and a plain capture, whatever was
    /// played. A forced mate is left out, since no search can make its line truer.
    pub fn chance(&self, pipeline: &Pipeline) -> Option<i32> {
        let recheck = pipeline.recheck.as_ref().filter(|recheck| recheck.chances)?;
        let score = self.before[0];
        if score.is_won() || score.is_at_most(recheck.hopeless_cp) || self.is_only_move() {
            return None;
        }
        let (best, window) = (self.best_line(), pipeline.lines.window);
        let recapture =
            self.previous.map_or(0, |m| exchange_gain(self.position, m.to()).min(material_won(m)));
        let plain = plain_gain(self.position, *best.moves().first()?).max(recapture);
        let gain = shown_gain(&best, self.position.turn(), window);
        (gain > plain).then_some(gain - recapture)
    }

    /// The material in the move's lines, if it is a drop that a card could be about.
    fn material(&self, lines: &Lines, hopeless_cp: i32) -> Option<Material> {
        (self.is_open_drop(lines, hopeless_cp) && !self.is_engine_move()).then(|| {
            Material::count(
                self.previous,
                &self.best_line(),
                (&self.sequel(), true),
                lines.window(),
            )
        })
    }

    /// A pawn that gives no card may hide a second one, but not behind a drop of under a pawn.
    fn worth_testing(&self, stake: Option<Stake>) -> Option<Stake> {
        stake.filter(|&stake| stake == Stake::More || self.before[0].falls_by(self.after, PAWN_CP))
    }

    fn stake(&self, points: Option<i32>) -> Option<Stake> {
        match points? {
            ..=0 => None,
            1 if count_pieces(self.position.board()) > ENDGAME_PIECES => Some(Stake::Pawn),
            _ => Some(Stake::More),
        }
    }

    /// Whether the score falls by less than `cp` and `share` of its size on the smaller side.
    pub fn falls_by_less_than(&self, cp: i32, share: f64) -> bool {
        let size =
            |score: Score| if let Score::Cp(cp) = score { cp.saturating_abs() } else { i32::MAX };
        let size = f64::from(size(self.before[0]).min(size(self.after)));
        !self.before[0].falls_by(self.after, (f64::from(cp) + share * size) as i32)
    }

    pub fn best_line_is_short(&self, lines: &Lines) -> bool {
        self.best.len() < lines.window
    }

    /// Whether the reply line runs out before a quiet move or the limit ends its reading.
    pub fn reply_line_is_short(&self, lines: &Lines) -> bool {
        let sequel = self.sequel();
        self.reply.len() < lines.window + lines.read_on
            && sequel.read_on(1 + lines.window, lines.read_on) == sequel.len()
    }

    fn best_line(&self) -> Line {
        Line::legal_prefix(self.position.clone(), self.best)
    }

    /// The played move and the reply line.
    fn sequel(&self) -> Line {
        let mut line = Line::at(self.position.clone());
        line.push(self.played);
        line.extend(self.reply);
        line
    }
}

fn most_to_take(position: &Chess) -> i32 {
    winning_captures(position).first().map_or(0, |&(_, gain)| gain)
}

/// Whether the move at `index` takes a pawn that needs no tactic to be won, and gives no check.
fn takes_a_loose_pawn(line: &Line, index: usize) -> bool {
    line.moves().get(index).is_some_and(|&m| {
        m.capture() == Some(Role::Pawn)
            && plain_gain(line.position(index), m) > 0
            && !line.position(index + 1).is_check()
    })
}

/// The rules measure win% with a ceiling of ten pawns and marks without one. This is the larger.
fn win_lost(before: Score, after: Score) -> f64 {
    let with_ceiling = before.win_percent() - after.win_percent();
    match (before, after) {
        (Score::Cp(before), Score::Cp(after)) => {
            with_ceiling.max(Score::win_curve(before) - Score::win_curve(after))
        }
        _ => with_ceiling,
    }
}

/// Whether a forced mate is lost or allowed: the only fall that is greater than any number.
fn changes_a_mate(before: Score, after: Score) -> bool {
    !matches!((before, after), (Score::Cp(_), Score::Cp(_))) && before.falls_by(after, i32::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{START, game, line, uci};
    use Eval::{Cp, Mate};

    /// White can take a pawn on d5 or lose the one on e4.
    const TENSION: &str = "4k3/7p/8/3p4/4P3/8/7P/4K3 w - - 0 1";
    const QUIET: &str = "Kd2 Kd7 Ke3 Kd6";

    /// Asks `question` about the first move of `sequel`, the rest of which is the reply line.
    fn ask(
        fen: &str,
        (before, best): (Eval, &str),
        (after, sequel): (Eval, &str),
        question: impl Fn(&Played, &Recheck, &Lines) -> bool,
    ) -> bool {
        let pipeline = Pipeline::load("standard").unwrap();
        let replay = Replay::of(&game(fen, sequel)).unwrap();
        let evals = [(before, uci(&line(fen, best))), (after, uci(&replay.line)[1..].to_vec())]
            .map(|(eval, line)| PositionEval { eval: Some(eval), line, ..Default::default() });
        let played = Played::at(&replay, &evals, 1).unwrap();
        question(&played, pipeline.recheck.as_ref().unwrap(), &pipeline.lines)
    }

    fn error(fen: &str, played: &str, before: Eval, after: Eval) -> bool {
        ask(fen, (before, ""), (after, played), |m, recheck, _| m.looks_like_an_error(recheck))
    }

    fn card(fen: &str, best: (Eval, &str), sequel: (Eval, &str)) -> bool {
        let pipeline = Pipeline::load("standard").unwrap();
        ask(fen, best, sequel, |m, recheck, _| m.could_be_a_card(&pipeline, recheck.hopeless_cp))
    }

    #[test]
    fn ten_points_of_win_chance_make_a_suspect_for_either_side() {
        let black = TENSION.replace(" w ", " b ");
        assert!(error(TENSION, "h3", Cp(0), Cp(-111)) && !error(TENSION, "h3", Cp(0), Cp(-110)));
        assert!(error(&black, "h6", Cp(0), Cp(111)) && !error(&black, "h6", Cp(0), Cp(110)));
    }

    #[test]
    fn a_drop_counts_as_marks_see_it_too() {
        assert!(error(TENSION, "h3", Cp(3000), Cp(560)));
        assert!(!error(TENSION, "h3", Cp(1000), Cp(560)));
        assert!(error(START, "h3", Cp(-20), Cp(-100)));
        assert!(!error(TENSION, "h3", Cp(-20), Cp(-100)));
    }

    #[test]
    fn a_mate_lost_or_allowed_is_a_suspect_and_a_slower_one_is_not() {
        assert!(error(TENSION, "h3", Mate(5), Cp(2000)));
        assert!(error(TENSION, "h3", Cp(-2000), Mate(-5)));
        assert!(!error(TENSION, "h3", Mate(2), Mate(9)));
        assert!(!error(TENSION, "h3", Mate(-9), Mate(-2)));
    }

    #[test]
    fn a_would_be_card_needs_half_a_pawn_and_material() {
        let (wins, quiet, loses) = ("exd5 Kd7 Kd2 Kd6", "h3 h6 Kd2 Kd7 Ke3", "h3 dxe4 Kd2 Kd7 Ke3");
        assert!(card(TENSION, (Cp(50), wins), (Cp(0), quiet)));
        assert!(!card(TENSION, (Cp(49), wins), (Cp(0), quiet)));
        assert!(card(TENSION, (Cp(50), QUIET), (Cp(0), loses)));
        assert!(!card(TENSION, (Cp(50), QUIET), (Cp(0), quiet)));
        // The loss comes just after the window.
        assert!(card(TENSION, (Cp(50), QUIET), (Cp(0), "h3 h6 Kd2 Kd7 Kc2 dxe4 Kc3")));
        // The reply only wins back what the move took.
        assert!(!card(TENSION, (Cp(50), QUIET), (Cp(0), "exd5 Kd7 d6 Kxd6 Kd2")));
    }

    #[test]
    fn the_engines_move_and_a_hopeless_position_give_no_card() {
        let loses = "h3 dxe4 Kd2 Kd7 Ke3";
        assert!(!card(TENSION, (Cp(50), "h3 h6"), (Cp(0), loses)));
        assert!(card(TENSION, (Cp(-699), QUIET), (Cp(-800), loses)));
        assert!(!card(TENSION, (Cp(-700), QUIET), (Cp(-800), loses)));
    }

    #[test]
    fn a_reply_is_short_until_a_quiet_move_ends_its_reading() {
        let short = |sequel| {
            ask(TENSION, (Cp(0), ""), (Cp(0), sequel), |m, _, lines| m.reply_line_is_short(lines))
        };
        assert!(short("h3 h6 Kd2"));
        assert!(short("h3 h6 Kd2 Kd7 Kd3 dxe4+ Kxe4"));
        assert!(!short("h3 h6 Kd2 Kd7 Kd3 dxe4+ Kxe4 Kd6"));
    }
}
