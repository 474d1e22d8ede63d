//! A line as its first mover sees it: the moves made, and the material kept.

use shakmaty::{Color, Move, Position};

use super::{LineStep, MotifOutcome, exchange_gain};
use crate::chess::{Line, material_won};
use crate::tactics::Setting;

/// Motifs are looked for on this many of the mover's moves. Later moves of an engine's line were
/// searched too little to be trusted.
const SET_UP_MOVES: usize = 3;
/// The most plies of checks and captures that are read through before material is counted.
const FORCING_PLIES: usize = 12;

/// A line, with the questions about it that all the families of motifs share.
#[derive(Debug)]
pub struct Reading<'a> {
    pub line: &'a Line,
    pub setting: Setting,
    pub mover: Color,
    /// On how many of the mover's moves a motif may be set up.
    setup_moves: usize,
    /// The side that has given mate at the line's end.
    winner: Option<Color>,
}

impl<'a> Reading<'a> {
    pub fn new(line: &'a Line, setting: Setting) -> Self {
        let end = line.end();
        let winner = (end.is_check() && end.is_checkmate()).then(|| !end.turn());
        Reading { line, setting, mover: line.start().turn(), setup_moves: SET_UP_MOVES, winner }
    }

    /// Looks for motifs on every move, for a line whose later moves are as sound as its first.
    pub fn with_every_move(self) -> Self {
        Reading { setup_moves: usize::MAX, ..self }
    }

    /// The mover's move at `index` of the line, if there is one.
    #[inline]
    pub fn step(&self, index: usize) -> Option<LineStep<'a>> {
        let played = *self.line.moves().get(index).filter(|_| index.is_multiple_of(2))?;
        let lands = played.castling_side().map_or(played.to(), |side| side.rook_to(self.mover));
        let (before, after) = (self.line.position(index), self.line.position(index + 1));
        Some(LineStep { index, played, before, after, lands })
    }

    /// The moves on which a motif may be set up.
    pub fn setup_moves(&self) -> impl Iterator<Item = LineStep<'a>> {
        (0..self.setup_moves).map_while(|n| self.step(2 * n))
    }

    /// The move that led to `step`.
    pub fn move_before(&self, step: &LineStep) -> Option<Move> {
        step.index.checked_sub(1).map_or(self.setting.previous, |i| Some(self.line.moves()[i]))
    }

    /// The opponent's answer to `step`.
    pub fn reply(&self, step: &LineStep) -> Option<Move> {
        self.line.moves().get(step.index + 1).copied()
    }

    /// Whether the line's last move is the mover's checkmate.
    pub fn ends_in_mate(&self) -> bool {
        self.winner == Some(self.mover)
    }

    /// The number of moves in which the mover mates, from the engine's score or else from the line.
    pub fn mate_in(&self) -> Option<u32> {
        let shown = self.ends_in_mate().then(|| self.line.len().div_ceil(2) as u32);
        let from_score = self.setting.mate_in.filter(|&moves| moves > 0 && !self.line.is_empty());
        if shown == Some(1) { shown } else { from_score.or(shown) }
    }

    /// The ply at which the mover mates, which may lie past the line's end.
    pub fn mating_ply(&self) -> Option<usize> {
        self.mate_in().map(|moves| (moves as usize).saturating_mul(2) - 1)
    }

    /// Whether the line stops before it can show what it wins.
    pub fn is_short(&self) -> bool {
        self.line.len() < self.setting.window && !self.line.end().is_game_over()
    }

    /// The mover's net gain in points over the first `plies` moves.
    pub fn gain(&self, plies: usize) -> i32 {
        self.line.gain(self.mover, plies)
    }

    /// The gain from the line's start that the mover still has when the checks and captures after
    /// `plies` moves are over, and again a move later.
    pub fn lasting_gain(&self, plies: usize) -> i32 {
        let quiet = self.line.read_on(plies, FORCING_PLIES);
        let later = self.line.read_on(quiet + 2, FORCING_PLIES);
        match self.winner {
            Some(winner) if winner != self.mover => 0,
            Some(_) if later == self.line.len() => self.gain(plies),
            _ if later == quiet => self.settled_gain(quiet),
            _ => self.settled_gain(quiet).min(self.settled_gain(later)),
        }
    }

    /// The outcome of the capture that `step` makes, with its gain capped at `points`. A recapture
    /// counts only for what it wins beyond the piece just lost.
    pub fn capture_outcome(&self, step: &LineStep, points: i32) -> MotifOutcome {
        let Some(role) = step.played.capture() else { return MotifOutcome::NOTHING };
        let had = self.gain(step.index);
        let owed = if step.index == 0 { self.taken_back(step) } else { (-had).max(0) };
        let gain = points.min(self.lasting_gain(step.ply()) - had) - owed;
        MotifOutcome::wins(step.ply(), role, gain)
    }

    /// The points that the opponent has just taken on the square where `step` lands.
    pub fn taken_back(&self, step: &LineStep) -> i32 {
        self.move_before(step).filter(|m| m.to() == step.lands).map_or(0, material_won)
    }

    /// The gain after `plies` moves. If the line ends there, the captures that are pending on the
    /// board are counted by static exchange.
    fn settled_gain(&self, plies: usize) -> i32 {
        let position = self.line.position(plies);
        let pending = if plies < self.line.len() {
            0
        } else if position.turn() == self.mover {
            let capture = self.line.moves().last().filter(|m| m.is_capture());
            capture.map_or(0, |m| exchange_gain(position, m.to()))
        } else {
            -position
                .them()
                .into_iter()
                .map(|piece| exchange_gain(position, piece))
                .fold(0, i32::max)
        };
        self.gain(plies) + pending
    }
}
