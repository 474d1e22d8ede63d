//! What should I work on? The player's habits, by the chance to win that they cost.

use std::collections::BTreeMap;

use super::Habit;
use crate::report::is_puzzle;
use crate::store::CardRow;
use crate::words::{count, number};

/// The report names so many habits.
pub const NAMED: usize = 3;
/// From so many fully analysed games on, another sample of as many games mostly shows two of the
/// same three habits. docs/figures.md has the measurement.
pub const SETTLED_GAMES: u64 = 200;

/// A habit, and the Blunders cards that show it.
#[derive(Debug, Clone)]
pub struct HabitCards {
    pub habit: Habit,
    pub cards: u64,
    /// The sums of the chances to win before and after the moves.
    wins: [f64; 2],
    pub example: CardRow,
}

impl HabitCards {
    /// The points of win chance that all its moves gave away.
    pub fn cost(&self) -> f64 {
        self.wins[0] - self.wins[1]
    }

    /// Such as `You allowed a fork 12 times in 90 games.`
    pub fn sentence(&self, all_games: u64) -> String {
        let times = match self.cards {
            1 => "once".to_owned(),
            2 => "twice".to_owned(),
            cards => format!("{} times", number(cards)),
        };
        format!("You {} {times} in {}.", self.habit.deed(), count(all_games, "game"))
    }

    pub fn cost_in_words(&self) -> String {
        let [before, after] = self.wins.map(|sum| sum / self.cards as f64);
        let start = if self.cards == 1 { "Your" } else { "Over all these moves, your average" };
        match before - after {
            ..1.0 => format!("{start} chance to win stayed at {after:.0}%."),
            _ => format!("{start} chance to win fell from {before:.0}% to {after:.0}%."),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Habits(BTreeMap<Habit, HabitCards>);

impl Habits {
    pub fn add<'a>(&mut self, cards: impl Iterator<Item = &'a CardRow>) {
        for card in cards {
            let habit = Habit::of(card);
            let tally = self.0.entry(habit.clone()).or_insert_with(|| HabitCards {
                habit: habit.clone(),
                cards: 0,
                wins: [0.0; 2],
                example: card.clone(),
            });
            tally.cards += 1;
            tally.wins = [tally.wins[0] + card.win_before, tally.wins[1] + card.win_after];
            if worth_as_example(card) > worth_as_example(&tally.example) {
                tally.example = card.clone();
            }
        }
    }

    /// The costliest first. Cards that prove no cause say little about what to practise, and come last.
    pub fn ranked(self) -> Vec<HabitCards> {
        let mut all = Vec::from_iter(self.0.into_values());
        all.sort_by(|a, b| {
            b.habit.has_cause().cmp(&a.habit.has_cause()).then(b.cost().total_cmp(&a.cost()))
        });
        all
    }
}

/// A good example makes a puzzle, is proved, is short, spoiled a fair position, and is recent.
fn worth_as_example(card: &CardRow) -> impl PartialOrd {
    let is_turn = card.win_before >= 40.0 && card.win_before - card.win_after >= 20.0;
    let is_proved = card.confirmed == Some(true);
    let is_short = card.motif_depth.is_none_or(|depth| depth == 1);
    (is_puzzle(card), is_proved, is_short, is_turn, !card.time_trouble, card.date, card.cost)
}
