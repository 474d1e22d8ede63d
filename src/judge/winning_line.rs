//! A line along which the side that moves first wins something: the reply that a move allows, or the
//! best move that it misses.

use shakmaty::{Chess, Move, Position};

use super::material_won::MaterialWon;
use crate::chess::{Line, Score, material_won};
use crate::tabs::{Facts, TabRules, lasting_gain};
use crate::tactics::Motif;

/// A card quotes no more plies of a line than this, unless they are a short mate.
pub(super) const QUOTED_PLIES: usize = 4;

#[derive(Debug, Clone, Copy)]
pub(super) struct WinningLine<'a> {
    /// Never empty.
    pub line: &'a Line,
    pub motifs: &'a [Motif],
    /// The opponent's move before the line, if what that took counts against the gain.
    pub against: Option<Move>,
    /// The moves to a forced mate, if the score shows one.
    pub mate_in: Option<u32>,
    /// The plies over which material is counted. Later moves of the line have not been tested.
    pub counted: usize,
}

impl<'a> WinningLine<'a> {
    pub fn reply(facts: &'a Facts, rules: &TabRules) -> Option<WinningLine<'a>> {
        let mate_in = if let Score::Mated(moves) = facts.after { Some(moves) } else { None };
        let line = WinningLine::new(&facts.reply, &facts.reply_motifs, mate_in, rules)?;
        Some(WinningLine { against: Some(facts.played.moves()[0]), ..line })
    }

    pub fn best(facts: &'a Facts, rules: &TabRules) -> Option<WinningLine<'a>> {
        let mate_in = if let Score::Mating(moves) = facts.before { Some(moves) } else { None };
        WinningLine::new(&facts.best, &facts.best_motifs, mate_in, rules)
    }

    fn new(
        line: &'a Line,
        motifs: &'a [Motif],
        mate_in: Option<u32>,
        rules: &TabRules,
    ) -> Option<Self> {
        let counted = line.read_on(rules.window_plies, rules.read_on_plies);
        (!line.is_empty()).then_some(WinningLine { line, motifs, against: None, mate_in, counted })
    }

    pub fn first(&self) -> Move {
        self.line.moves()[0]
    }

    /// The position after the first move, with the turn given back to the side that made it. There
    /// is none after a check.
    pub fn with_a_free_move(&self) -> Option<Chess> {
        self.line.position(1).clone().swap_turn().ok()
    }

    /// The points that are won by the end of the count.
    pub fn total(&self) -> i32 {
        lasting_gain(self.line, self.line.start().turn(), self.counted)
            - self.against.map_or(0, material_won)
    }

    /// What is won once the exchange at `ply` is over, or later if nothing is won yet. It is never
    /// more than is left at the end of the count, and `None` where the line does not show it.
    pub fn won_from(&self, ply: usize) -> Option<MaterialWon> {
        let moves = self.line.moves();
        let ends = (ply.clamp(1, self.counted)..=self.counted).filter(|&end| self.is_settled(end));
        let mut gains = ends.map(|end| MaterialWon::by(self.against, &moves[..end]));
        gains.find(|won| (1..=self.total()).contains(&won.points))
    }

    /// Whether no capture is pending after `plies` moves.
    fn is_settled(&self, plies: usize) -> bool {
        let (moves, line) = (self.line.moves(), self.line);
        let Some(next) = moves.get(plies).filter(|_| plies < self.counted) else { return true };
        let (is_check, gives_check) =
            (line.position(plies).is_check(), line.position(plies + 1).is_check());
        if plies % 2 == 1 {
            !next.is_capture() && !gives_check
        } else {
            !(is_check || moves[plies - 1].is_capture() && next.is_capture())
        }
    }

    /// The first `plies` moves. A single move needs no number.
    pub fn quote(&self, plies: usize) -> String {
        if plies <= 1 { self.line.san(0).to_string() } else { self.line.notation(plies) }
    }

    /// Such as " after 24...Kd7 25.Nxa8": the moves from the second to ply `plies`, if they are few.
    pub fn sequel(&self, plies: usize) -> String {
        if (2..=QUOTED_PLIES).contains(&plies) {
            format!(" after {}", self.rest(plies))
        } else {
            String::new()
        }
    }

    /// The moves from the second to ply `plies`.
    pub fn rest(&self, plies: usize) -> String {
        let mut rest = Line::at(self.line.position(1).clone());
        self.line.moves()[1..plies].iter().for_each(|&m| rest.push(m));
        rest.notation(plies)
    }
}
