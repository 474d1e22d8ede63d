//! The things in which a player is compared with others.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::played::Played;
use super::{Habit, Slice};
use crate::chess::{GameId, Phase};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Topic {
    /// Moves marked Mistake or Blunder.
    Errors(Phase),
    TimeTrouble,
    Habit(Habit),
}

const PHASES: [Phase; 3] = [Phase::Opening, Phase::Middlegame, Phase::Endgame];

/// All that a comparison needs of one player's moves in a game.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Occasions {
    pub game_id: GameId,
    pub has_won: Option<bool>,
    pub time_control: Option<CompactString>,
    has_lines: bool,
    /// The moves that the choice of time pressure counts, by phase.
    counted_moves: [u32; 3],
    clocked_moves: u32,
    /// Only the topics that occurred.
    times: Vec<(Topic, u32)>,
}

impl Occasions {
    pub(super) fn of(game: &Played) -> Occasions {
        let errors =
            PHASES.map(|phase| (Topic::Errors(phase), game.counts(Slice::Phase(phase)).errors));
        let habits = game.habits.iter().map(|(habit, &cards)| (Topic::Habit(habit.clone()), cards));
        let times = errors.into_iter().chain([(Topic::TimeTrouble, game.time_trouble_moves)]);
        Occasions {
            game_id: game.side.game_id.clone(),
            has_won: game.has_won,
            time_control: game.time_control.clone(),
            has_lines: game.side.has_lines(),
            counted_moves: PHASES.map(|phase| game.counts(Slice::Phase(phase)).moves),
            clocked_moves: game.clocked_moves,
            times: times.chain(habits).filter(|&(_, times)| times > 0).collect(),
        }
    }
}

impl Topic {
    /// Each topic that occurs in one of the games.
    pub(super) fn all_in<'a>(games: impl Iterator<Item = &'a Occasions>) -> Vec<Topic> {
        let mut all = Vec::new();
        for (topic, _) in games.flat_map(|game| &game.times) {
            if !all.contains(topic) {
                all.push(topic.clone());
            }
        }
        all
    }

    /// How often it happened in a game, and in how many moves. `None` if the game cannot tell.
    pub(super) fn count(&self, game: &Occasions) -> Option<(u32, u32)> {
        let moves = match *self {
            Topic::Errors(phase) => game.counted_moves[phase as usize],
            Topic::TimeTrouble => game.clocked_moves,
            Topic::Habit(_) if game.has_lines => game.counted_moves.iter().sum(),
            Topic::Habit(_) => 0,
        };
        let times =
            game.times.iter().find(|(topic, _)| topic == self).map_or(0, |&(_, times)| times);
        (moves > 0).then_some((times, moves))
    }

    /// For programs, such as `endgame`, `hung_piece` or `missed_fork`.
    pub(super) fn name(&self) -> String {
        match self {
            Topic::Errors(phase) => phase.to_string(),
            Topic::TimeTrouble => "time_trouble".to_owned(),
            Topic::Habit(habit) => habit.name(),
        }
    }

    /// What follows "You" in a comparison.
    pub(super) fn deed(&self) -> String {
        match self {
            Topic::Errors(phase) => format!("make mistakes in the {phase}"),
            Topic::TimeTrouble => "get short of time".to_owned(),
            Topic::Habit(habit) => habit.deed(),
        }
    }

    pub fn title(&self) -> String {
        match self {
            Topic::Errors(phase) => format!("Mistakes in the {phase}"),
            Topic::TimeTrouble => "Moves in time trouble".to_owned(),
            Topic::Habit(habit) => habit.title(),
        }
    }
}
