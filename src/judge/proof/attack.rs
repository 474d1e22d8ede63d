//! A line in which the side that moves first wins something, with the evidence about it.

use shakmaty::{Chess, Move, Position};

use super::{Cost, MaterialWon};
use crate::chess::{
    Evidence, Exchange, FairPlay, Line, PositionEval, Score, mate_by_checks, material_won,
    move_gain, plain_gain, standing_threat,
};
use crate::judge::Rules;
use crate::tabs::Facts;
use crate::tactics::{Motif, Target};

/// A threat of a longer mate than this goes unsaid beside a tactic.
const THREATENED_MATE: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The opponent's reply to the played move.
    Allowed,
    /// The best move, which was not played.
    Missed,
}

#[derive(Debug, Clone)]
pub struct Attack<'a> {
    pub side: Side,
    pub facts: &'a Facts,
    pub rules: &'a Rules,
    /// It is empty where the engine left no line.
    pub line: &'a Line,
    pub motifs: &'a [Motif],
    pub evidence: Evidence,
    /// Whether the engine has tried other moves along the line. If not, only the board proves things.
    pub is_tested: bool,
    /// The played move, if what that took counts against the gain.
    pub against: Option<Move>,
    /// The moves to a forced mate, if the score shows one.
    pub mate_in: Option<u32>,
}

impl<'a> Attack<'a> {
    /// `start` is the position in which the line starts, if anything is stored about it.
    pub fn new(
        side: Side,
        facts: &'a Facts,
        start: Option<&PositionEval>,
        rules: &'a Rules,
    ) -> Self {
        let (line, motifs, score) = match side {
            Side::Allowed => (&facts.reply, &facts.reply_motifs, facts.after.for_opponent()),
            Side::Missed => (&facts.best, &facts.best_motifs, facts.before),
        };
        let probes = start.map_or(&[][..], |start| &start.probes);
        // If the best move takes the same piece, that capture must not hide what this one loses.
        let (played, reply) = (facts.played.moves()[0], facts.reply.moves().first());
        let is_hidden = facts.is_the_same_capture()
            && reply.is_some_and(|reply| reply.to() != played.to())
            && rules.tabs.window().gain(line) <= material_won(played);
        Attack {
            evidence: Evidence::new(line.start(), probes),
            is_tested: start.is_some_and(|own| own.fair_line == Some(true)) && !probes.is_empty(),
            against: (side == Side::Allowed && !is_hidden).then_some(played),
            mate_in: if let Score::Mating(moves) = score { Some(moves) } else { None },
            side,
            facts,
            rules,
            line,
            motifs,
        }
    }

    pub fn play(&self) -> FairPlay {
        let margin = self.rules.cards.margin();
        FairPlay { window: self.rules.tabs.window(), attack: margin, defence: margin }
    }

    /// The plies over which material is counted. Later moves of the line have not been tested.
    pub fn counted(&self) -> usize {
        self.play().window.counted(self.line)
    }

    /// The points that `line`, which starts where the attack does, has won at the end of the count.
    pub fn total_of(&self, line: &Line) -> i32 {
        self.play().window.gain(line) - self.against.map_or(0, material_won)
    }

    pub fn total(&self) -> i32 {
        self.total_of(self.line)
    }

    /// What the played move took elsewhere than on the square where the line starts. It lessens the
    /// cost, and a cause need not account for it.
    pub fn taken_elsewhere(&self) -> i32 {
        let is_elsewhere =
            |m: &Move| self.line.moves().first().is_some_and(|own| own.to() != m.to());
        self.against.filter(is_elsewhere).map_or(0, material_won)
    }

    /// The points that are won by the end of the exchange that the move at `index` starts.
    pub fn gain_with(&self, index: usize, count: fn(&Chess, Move) -> i32) -> i32 {
        let earlier = self.line.gain(self.line.start().turn(), index);
        let own = count(self.line.position(index), self.line.moves()[index]);
        earlier + own - self.against.map_or(0, material_won) + self.taken_elsewhere()
    }

    /// What the line wins, once the captures around ply `from` are over. It is never more than is
    /// left at the end of the count, and always more than `anyway`.
    pub fn cost_from(&self, from: usize, anyway: i32) -> Option<Cost> {
        if let Some(moves) = self.mate_in {
            return Some(Cost::Mate(moves));
        }
        let (total, counted, moves) = (self.total(), self.counted(), self.line.moves());
        if total == 0 {
            return self.against.and_then(Move::capture).map(Cost::WonBack);
        }
        let ends = (from.max(1)..=counted).filter(|&end| end == counted || self.is_settled(end));
        let mut gains = ends.map(|end| MaterialWon::by(self.against, &moves[..end]));
        // What an untested line wins later may be given away for nothing.
        let least = if self.is_tested { (total + 1) / 2 } else { 0 };
        let is_most = |points: i32| points > anyway && (least..=total).contains(&points);
        gains.find(|won| is_most(won.points)).map(|won| Cost::Material(Box::new(won)))
    }

    /// Whether no capture is pending after `plies` moves.
    fn is_settled(&self, plies: usize) -> bool {
        let (line, next) = (self.line, self.line.moves()[plies]);
        if plies % 2 == 1 {
            return !next.is_capture() && !line.position(plies + 1).is_check();
        }
        let takes_back = line.moves()[plies - 1].is_capture() && next.is_capture();
        !(line.position(plies).is_check()
            || takes_back && move_gain(line.position(plies), next) >= 0)
    }

    /// The position after the move at `index`, as if the defender passed. There is none after a check.
    pub fn after_a_pass(&self, index: usize) -> Option<Chess> {
        self.line.position(index + 1).clone().swap_turn().ok()
    }

    /// The pieces that can be won after the move at `index`, each with what could be won there before
    /// it. A piece hung already even if a check kept it from being taken.
    pub fn threatened(&self, index: usize) -> impl Iterator<Item = (Target, i32)> {
        let (before, after) = (self.line.position(index), self.line.position(index + 1));
        let squares = after.us().into_iter().filter(|&square| standing_threat(after, square) > 0);
        squares.filter_map(|square| {
            let earlier = Exchange::after_check(before).best(before.turn(), square);
            Some((Target { square, role: after.board().role_at(square)? }, earlier))
        })
    }

    /// Whether the move at `index` threatens a short mate by checks.
    pub fn threatens_mate(&self, index: usize) -> bool {
        let mates = |own: &Chess| mate_by_checks(own, THREATENED_MATE).is_some();
        self.after_a_pass(index).is_some_and(|again| mates(&again))
    }

    /// The capture of the piece that moves at `index`, if the line has it or it seems to pay.
    pub fn capture_of(&self, index: usize) -> Option<Move> {
        let (position, square) = (self.line.position(index + 1), self.line.moves()[index].to());
        let in_line = self.line.moves().get(index + 1).copied().filter(|m| m.to() == square);
        let captures = position.capture_moves().into_iter().filter(|m| m.to() == square);
        let best = captures.max_by_key(|&m| plain_gain(position, m));
        in_line.or(best.filter(|&m| plain_gain(position, m) > 0))
    }
}
