//! A line along which the side that moves first wins something: the reply that a move allows, or the
//! best move that it misses.

use shakmaty::{Chess, Move, Position, Role};

use super::material_won::MaterialWon;
use crate::chess::{Line, Score, material_won};
use crate::tabs::{Facts, TabRules, lasting_gain};
use crate::tactics::{Motif, move_gain};

/// A card quotes no more plies of a line than this, unless they are a short mate.
pub(super) const QUOTED_PLIES: usize = 4;

/// A point of material is seldom worth more than this to an engine.
const CP_PER_POINT: i32 = 150;

#[derive(Debug, Clone, Copy)]
pub(super) struct WinningLine<'a> {
    /// Never empty.
    pub line: &'a Line,
    pub motifs: &'a [Motif],
    /// The opponent's move before the line, if what that took counts against the gain.
    pub against: Option<Move>,
    /// For a line that was missed, the position after the move that was played.
    pub played_instead: Option<&'a Chess>,
    /// The moves to a forced mate, if the score shows one.
    pub mate_in: Option<u32>,
    /// Whether the score says that the side to move wins the game.
    pub is_winning: bool,
    /// The plies over which material is counted. Later moves of the line have not been tested.
    pub counted: usize,
    /// How far the played move made the score fall.
    fall_cp: i32,
}

impl<'a> WinningLine<'a> {
    pub fn reply(facts: &'a Facts, rules: &TabRules) -> Option<WinningLine<'a>> {
        let mate_in = if let Score::Mated(moves) = facts.after { Some(moves) } else { None };
        let line = WinningLine::new((&facts.reply, &facts.reply_motifs), mate_in, facts, rules)?;
        let is_winning = facts.after.is_at_most(-rules.still_winning_cp);
        Some(WinningLine { against: Some(facts.played.moves()[0]), is_winning, ..line })
    }

    pub fn best(facts: &'a Facts, rules: &TabRules) -> Option<WinningLine<'a>> {
        let mate_in = if let Score::Mating(moves) = facts.before { Some(moves) } else { None };
        let line = WinningLine::new((&facts.best, &facts.best_motifs), mate_in, facts, rules)?;
        let is_winning = facts.before.is_at_least(rules.still_winning_cp);
        Some(WinningLine { played_instead: Some(facts.played.position(1)), is_winning, ..line })
    }

    fn new(
        (line, motifs): (&'a Line, &'a [Motif]),
        mate_in: Option<u32>,
        facts: &Facts,
        rules: &TabRules,
    ) -> Option<Self> {
        let counted = line.read_on(rules.window_plies, rules.read_on_plies);
        let fall_cp = facts.before.clamped_cp() - facts.after.clamped_cp();
        (!line.is_empty()).then_some(WinningLine {
            line,
            motifs,
            against: None,
            played_instead: None,
            mate_in,
            is_winning: false,
            counted,
            fall_cp,
        })
    }

    /// The same line, as an account of a gain that owes nothing to what the played move took.
    pub fn without_the_played_move(self) -> Self {
        WinningLine { against: None, ..self }
    }

    pub fn first(&self) -> Move {
        self.line.moves()[0]
    }

    /// The position after `plies` moves, with the turn given back to the side that has just moved.
    /// There is none after a check.
    pub fn with_a_free_move(&self, plies: usize) -> Option<Chess> {
        self.line.position(plies).clone().swap_turn().ok()
    }

    /// The points that are won by the end of the count.
    pub fn total(&self) -> i32 {
        lasting_gain(self.line, self.line.start().turn(), self.counted)
            - self.against.map_or(0, material_won)
    }

    /// What is won once the exchange at `ply` is over, or later if nothing is won yet. It is never
    /// more than is left at the end of the count. It is `None` where the line does not show it, or
    /// blurs it by a sacrifice that the winner need not make.
    pub fn won_from(&self, ply: usize) -> Option<MaterialWon> {
        let moves = self.line.moves();
        let ends = (ply.clamp(1, self.counted)..=self.counted).filter(|&end| self.is_settled(end));
        let mut gains = ends
            .map(|end| (end, MaterialWon::by(self.against, &moves[..end])))
            .filter(|(_, won)| won.points > 0)
            .peekable();
        let first_end = gains.peek()?.0;
        let (end, won) = gains.find(|(_, won)| won.points <= self.total())?;
        let is_sacrifice =
            |i: usize| i.is_multiple_of(2) && move_gain(self.line.position(i), moves[i]) < 0;
        (!(first_end..end).any(is_sacrifice)).then_some(won)
    }

    /// The first `start` moves, then `capture`, then the captures on its square for as long as they
    /// pay; and what all that wins.
    pub fn exchange(&self, start: usize, capture: Move) -> (Line, MaterialWon) {
        let mut captures = self.line.prefix(start);
        let mut next = Some(capture);
        while let Some(m) = next {
            captures.push(m);
            let end = captures.end();
            let on_the_square = end.capture_moves().into_iter().filter(|m| m.to() == capture.to());
            let gains = on_the_square.map(|m| (move_gain(end, m), m)).filter(|&(gain, _)| gain > 0);
            let is_in_line = |m: Move| self.line.moves().get(captures.len()) == Some(&m);
            next = gains.max_by_key(|&(gain, m)| (gain, is_in_line(m))).map(|(_, m)| m);
        }
        let won = MaterialWon::by(self.against, captures.moves());
        (captures, won)
    }

    /// What the capture at `ply` wins. Where the line takes something else in place of the plain
    /// recapture, and that comes to the same, this names the plain exchange that a reader expects.
    pub fn won_by_capture_at(&self, ply: usize) -> Option<MaterialWon> {
        let won = self.won_from(ply)?;
        let (captures, plain) = self.exchange(ply - 1, self.line.moves()[ply - 1]);
        let is_detour =
            plain.points == won.points && !self.line.moves().starts_with(captures.moves());
        Some(if is_detour { plain.over(ply) } else { won })
    }

    /// Whether a gain is what the line is about: half of all that it wins or more, or a piece.
    pub fn is_about(&self, points: i32) -> bool {
        2 * points >= self.total() || points >= 3
    }

    /// `won` in words, with "at least" where the line or the score shows that there is more to it.
    pub fn amount(&self, won: &MaterialWon) -> String {
        let is_more =
            self.total() >= won.points + 2 || self.fall_cp >= CP_PER_POINT * (won.points + 1);
        format!("{}{won}", if is_more { "at least " } else { "" })
    }

    /// Whether no capture is pending after `plies` moves.
    pub fn is_settled(&self, plies: usize) -> bool {
        let (moves, line) = (self.line.moves(), self.line);
        let Some(next) = moves.get(plies).filter(|_| plies < self.counted) else { return true };
        let (is_check, gives_check) =
            (line.position(plies).is_check(), line.position(plies + 1).is_check());
        if plies % 2 == 1 {
            !next.is_capture() && !gives_check
        } else {
            let takes_back = moves[plies - 1].is_capture() && next.is_capture();
            !(is_check || takes_back && move_gain(line.position(plies), *next) >= 0)
        }
    }

    /// The first `plies` moves. A single move needs no number.
    pub fn quote(&self, plies: usize) -> String {
        match plies {
            0 | 1 if self.first().is_en_passant() => format!("{} en passant", self.line.san(0)),
            0 | 1 => self.line.san(0).to_string(),
            _ => self.line.notation(plies),
        }
    }

    /// Such as " after 24...Kd7 25.Nxa8": the moves from the second to ply `plies`, if they are few.
    pub fn sequel(&self, plies: usize) -> String {
        if (2..=QUOTED_PLIES).contains(&plies) {
            format!(" after {}", self.rest(plies))
        } else {
            String::new()
        }
    }

    /// Such as ", with Bxa6 to come": the winner's most profitable capture up to ply `plies`, if
    /// that comes after the `quoted` ones.
    pub fn later_capture(&self, quoted: usize, plies: usize) -> String {
        let moves = self.line.moves();
        let gain = |&i: &usize| {
            let taken_back = moves[..i].last().filter(|m| m.to() == moves[i].to());
            move_gain(self.line.position(i), moves[i]) - taken_back.copied().map_or(0, material_won)
        };
        let decisive = (0..plies).step_by(2).rev().max_by_key(gain);
        // A piece that gives itself up is taken on a square that the reader has no reason to look at.
        let has_just_come = |i: usize| i > quoted && moves[i - 1].to() == moves[i].to();
        decisive.filter(|i| *i >= quoted && gain(i) > 0 && !has_just_come(*i)).map_or(
            String::new(),
            |i| {
                let takes_queen = |m: &Move| m.capture() == Some(Role::Queen);
                let is_queen = takes_queen(&moves[i])
                    && !moves[..self.counted].iter().skip(1).step_by(2).any(takes_queen);
                let which = if is_queen { ", taking the queen" } else { "" };
                // The piece may first have to get to the square from which it takes.
                let arrives = i
                    .checked_sub(2)
                    .filter(|&j| j >= quoted && Some(moves[j].to()) == moves[i].from());
                let first = arrives.map_or(String::new(), |j| format!("{} and ", self.line.san(j)));
                format!(", with {first}{} to come{which}", self.line.san(i))
            },
        )
    }

    /// The moves from the second to ply `plies`.
    pub fn rest(&self, plies: usize) -> String {
        let mut rest = Line::at(self.line.position(1).clone());
        self.line.moves()[1..plies].iter().for_each(|&m| rest.push(m));
        rest.notation(plies)
    }
}
