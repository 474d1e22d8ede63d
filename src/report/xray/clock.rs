//! What does the clock do to me? The rate of mistakes by the time that was left.
//!
//! Only moves after the opening, in undecided positions and at one speed, are compared. Few moves
//! can be mistakes once a game is decided, and the moves with the most time are the opening's.

use std::collections::BTreeMap;

use super::own_game::{OwnGame, is_undecided};
use super::slice::ClockBand;
use super::{MoveList, Slice};
use crate::chess::{Phase, Speed};
use crate::marks::Mark;
use crate::report::rate::Rate;

/// With fewer moves in the last minute there is nothing to compare.
const FEWEST_MOVES: f64 = 30.0;

#[derive(Debug, Clone)]
pub struct ClockRow {
    pub band: Slice,
    /// Moves marked Mistake or Blunder.
    pub mistakes: MoveList,
    pub rate: Rate,
}

#[derive(Debug, Clone)]
pub struct ClockEffect {
    /// That of the most games with clocks.
    pub speed: Option<Speed>,
    /// From the most time to the least.
    pub rows: Vec<ClockRow>,
    /// In all games, whatever their speed.
    pub lost_on_time: MoveList,
    /// The rates with under a minute, and with more.
    short: Rate,
    ample: Rate,
}

impl ClockEffect {
    pub(super) fn of(games: &[OwnGame]) -> ClockEffect {
        let mut lost_on_time = MoveList::new("lost_on_time", "Games that you lost on time");
        let mut by_speed = BTreeMap::<Option<Speed>, Vec<_>>::new();
        for (index, game) in games.iter().enumerate() {
            if game.is_lost_on_time {
                lost_on_time.add_end(index, game.moves_of_side().last());
            }
            if game.moves.iter().any(|played| played.clock.is_some()) {
                by_speed.entry(game.game.speed).or_default().push((index, game));
            }
        }
        let (speed, games) =
            by_speed.into_iter().max_by_key(|group| group.1.len()).unwrap_or_default();
        let (mut rows, mut short, mut ample) = (BTreeMap::new(), Rate::default(), Rate::default());
        for (index, game) in games {
            let mut counts = BTreeMap::<ClockBand, [f64; 2]>::new();
            for played in &game.moves {
                if played.clock.is_none()
                    || played.phase == Phase::Opening
                    || !is_undecided(played.win_before)
                {
                    continue;
                }
                let band = ClockBand::of(played.clock, played.in_time_trouble);
                let row = rows.entry(band).or_insert_with(|| ClockRow::new(band));
                let [mistakes, moves] = counts.entry(band).or_default();
                *moves += 1.0;
                if played.mark >= Some(Mark::Mistake) {
                    *mistakes += 1.0;
                    row.mistakes.add(index, played.ply);
                }
            }
            for (rate, is_short) in [(&mut short, true), (&mut ample, false)] {
                let bands =
                    counts.iter().filter(|(band, _)| (**band >= ClockBand::LastMinute) == is_short);
                rate.add(
                    bands.clone().map(|(_, [mistakes, _])| mistakes).sum(),
                    bands.map(|(_, [_, moves])| moves).sum(),
                );
            }
            for (band, [mistakes, moves]) in counts {
                rows.entry(band).and_modify(|row| row.rate.add(mistakes, moves));
            }
        }
        ClockEffect { speed, rows: rows.into_values().collect(), lost_on_time, short, ample }
    }

    pub fn sentence(&self) -> String {
        let (short, ample) = (self.short.per_100(), self.ample.per_100());
        let rates = || {
            let [short, ample] = [short, ample].map(|rate| rate.figure(0));
            format!("{short} in 100 of your moves are mistakes, against {ample} with more time.")
        };
        match (short.interval, ample.interval) {
            _ if self.rows.is_empty() => {
                "No game has a clock in an undecided position after the opening.".to_owned()
            }
            _ if self.ample.base < FEWEST_MOVES => "There are too few moves to say.".to_owned(),
            _ if self.short.base < FEWEST_MOVES => {
                "You seldom get short of time while the game is still undecided.".to_owned()
            }
            (Some([least, _]), Some([_, most])) if least > most => {
                format!("It hurts. In the last minute, time trouble included, {}", rates())
            }
            _ => format!(
                "No clear difference. In the last minute, time trouble included, {}",
                rates()
            ),
        }
    }

    /// Which moves the rows count.
    pub fn basis(&self) -> String {
        let games = self.speed.map_or("games".to_owned(), |speed| format!("{speed} games"));
        format!(
            "Moves marked ? or ?? in your {games}, after the opening, while neither side was winning."
        )
    }
}

impl ClockRow {
    fn new(band: ClockBand) -> ClockRow {
        let title =
            format!("Mistakes by the clock: {}", Slice::ClockBand(band).label().to_lowercase());
        let mistakes = MoveList::new(format!("mistakes_{band}"), title);
        ClockRow { band: Slice::ClockBand(band), mistakes, rate: Rate::default() }
    }

    /// The mistakes in 100 moves, or a dash for too few moves.
    pub fn rate_text(&self) -> String {
        Some(self.rate)
            .filter(|rate| rate.base >= FEWEST_MOVES)
            .unwrap_or_default()
            .per_100()
            .figure(0)
    }

    pub fn moves(&self) -> u64 {
        self.rate.base as u64
    }
}
