//! One of the player's games, with what the report asks of its moves.

use chrono::{NaiveDate, NaiveTime};
use shakmaty::Color;
use shakmaty::uci::UciMove;

use super::Slice;
use super::played::{Counting, Played, game_accuracy, is_big_mistake};
use crate::chess::{Game, GameResult, Opening, Phase};
use crate::marks::Mark;
use crate::store::{GameRows, MoveRow, SideRow};
use crate::tactics::Kind;

/// From these chances to win, in percent, a position is winning or losing. Between them it is undecided.
pub const WINNING: f64 = 80.0;
pub const LOSING: f64 = 20.0;
/// A game with fewer moves in undecided positions has no accuracy for the trend.
const FEWEST_UNDECIDED: usize = 5;

pub fn is_undecided(win: f64) -> bool {
    LOSING < win && win < WINNING
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Won,
    Drawn,
    Lost,
}

/// A move of the player that has a score before it and after it.
#[derive(Debug, Clone)]
pub struct OwnMove {
    pub ply: i32,
    pub color: Color,
    pub win_before: f64,
    pub win_after: f64,
    pub mark: Option<Mark>,
    pub best_move: Option<UciMove>,
    pub phase: Phase,
    pub clock: Option<f64>,
    pub in_time_trouble: bool,
    /// Whether it is a big mistake that the choice of time pressure counts.
    pub is_big_mistake: bool,
    /// As the column of `moves`.
    pub punishes: Option<bool>,
}

impl OwnMove {
    pub fn cost(&self) -> f64 {
        self.win_before - self.win_after
    }

    pub fn slices(&self, date: Option<NaiveDate>) -> [Slice; 4] {
        Slice::of_move(self.phase, (self.clock, self.in_time_trouble), date)
    }
}

#[derive(Debug, Clone)]
pub struct OwnGame {
    /// Without its tags and clocks.
    pub game: Game,
    pub played: Played,
    /// The player's moves. If both names are the player's, the moves of both sides are here.
    pub moves: Vec<OwnMove>,
    /// `None` for a game that is not finished.
    pub outcome: Option<Outcome>,
    pub is_lost_on_time: bool,
    pub opening: Opening,
    /// The player's chance to win after the opening's last move.
    pub win_after_opening: Option<f64>,
    /// The game's accuracy, from the moves that count and are made in undecided positions.
    pub undecided_accuracy: Option<f64>,
    /// Each tactic that was there: its ply, its motif, and whether it was found. `None` where the
    /// evals cannot show a tactic that was found.
    pub chances: Option<Vec<(i32, Kind, bool)>>,
}

impl OwnGame {
    /// Returns `None` for no side.
    pub fn of(
        mut game: Game,
        sides: &[&SideRow],
        rows: &GameRows,
        counting: Counting,
    ) -> Option<OwnGame> {
        let played = Played::of(&game, sides, rows, counting)?;
        let is_own = |color: Color| sides.iter().any(|side| side.color == color);
        let own_move = |row: &MoveRow| {
            Some(OwnMove {
                ply: row.ply,
                color: row.color,
                win_before: row.win_before?,
                win_after: row.win_after?,
                mark: row.mark,
                best_move: row.best_move,
                phase: row.phase,
                clock: row.clock,
                in_time_trouble: counting.in_trouble(row),
                is_big_mistake: counting.counts(row) && is_big_mistake(row),
                punishes: row.punishes,
            })
        };
        let side = &played.side;
        let outcome = match played.has_won {
            Some(has_won) => Some(if has_won { Outcome::Won } else { Outcome::Lost }),
            None => (game.result == Some(GameResult::Draw)).then_some(Outcome::Drawn),
        };
        let is_on_time = game.tag("Termination").is_some_and(|why| {
            let why = why.to_lowercase();
            why == "time forfeit" || why.ends_with(" on time")
        });
        let in_opening = rows.moves.iter().take_while(|row| row.phase == Phase::Opening);
        let win_after_opening = in_opening.last().and_then(|row| {
            row.win_after.map(|win| if row.color == side.color { win } else { 100.0 - win })
        });
        let is_open =
            |row: &MoveRow| counting.counts(row) && row.win_before.is_some_and(is_undecided);
        let undecided = rows.moves.iter().filter(|row| row.color == side.color && is_open(row));
        let has_enough = undecided.count() >= FEWEST_UNDECIDED;
        let chances = rows.chances.iter().filter(|row| is_own(row.color));
        let opening = Opening::of(&game);
        (game.tags, game.clocks) = Default::default();
        Some(OwnGame {
            moves: rows.moves.iter().filter(|row| is_own(row.color)).filter_map(own_move).collect(),
            is_lost_on_time: is_on_time && outcome == Some(Outcome::Lost),
            undecided_accuracy: game_accuracy(side, &rows.moves, is_open).filter(|_| has_enough),
            chances: side
                .opponent_blunders
                .map(|_| chances.map(|row| (row.ply, row.motif, row.found)).collect()),
            outcome,
            opening,
            win_after_opening,
            game,
            played,
        })
    }

    pub fn side(&self) -> &SideRow {
        &self.played.side
    }

    /// The moves of the side that `outcome` is about.
    pub fn moves_of_side(&self) -> impl Iterator<Item = &OwnMove> + Clone {
        self.moves.iter().filter(|played| played.color == self.side().color)
    }

    pub fn start(&self) -> (Option<NaiveDate>, Option<NaiveTime>) {
        (self.game.date, self.game.time)
    }
}
