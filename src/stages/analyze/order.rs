//! The order in which the backlog is worked off.

use std::collections::HashMap;

use chrono::NaiveTime;
use strum::{EnumIter, EnumString, IntoStaticStr};

use super::backlog::{Backlog, GameState};
use crate::chess::{PlayerName, Source};
use crate::store::{Aliases, EvalsTable, GameHeader, GameKey, StoreError};

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumIter, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Order {
    Imported,
    Newest,
    Oldest,
    /// Games without Lichess's evals, and then those with; the newest of each first.
    NoEvalsFirst,
    /// Every player's newest game, then everyone's second newest, and so on.
    Fair,
}

/// A waiting game's place: the lowest goes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    round: u32,
    time: i64,
    number: i64,
}

impl Priority {
    /// Games with no date go last.
    fn oldest(game: &GameHeader) -> Priority {
        Priority { round: 0, time: started(game).unwrap_or(i64::MAX), number: game.game_number }
    }

    /// Of two games that started together, the one imported later counts as the newer.
    fn newest(game: &GameHeader) -> Priority {
        Priority {
            round: 0,
            time: started(game).map_or(i64::MAX, |t| -t),
            number: -game.game_number,
        }
    }
}

fn started(game: &GameHeader) -> Option<i64> {
    Some(game.date?.and_time(game.time.unwrap_or(NaiveTime::MIN)).and_utc().timestamp())
}

/// Hands the numbers of the waiting games to `take`, some at a time, until it returns false.
/// Only the order of import does without a list of them all.
pub(super) fn each_part(
    backlog: &Backlog,
    order: Order,
    mut take: impl FnMut(&[i64]) -> Result<bool, StoreError>,
) -> Result<(), StoreError> {
    let mut priorities = Vec::new();
    if order == Order::Fair {
        priorities = fair(backlog)?;
    }
    for batch in backlog.dataset.batches()?.into_iter().filter(|_| order != Order::Fair) {
        let waiting = backlog.waiting(batch)?;
        match order {
            Order::Imported => {
                if !take(&waiting.iter().map(|game| game.game_number).collect::<Vec<_>>())? {
                    break;
                }
            }
            Order::Oldest => priorities.extend(waiting.iter().map(Priority::oldest)),
            Order::NoEvalsFirst if !waiting.is_empty() => {
                let keys: Vec<GameKey> = waiting.iter().map(GameHeader::key).collect();
                let evaluated =
                    EvalsTable(&backlog.dataset).analysed(Source::Lichess.into(), batch, &keys)?;
                priorities.extend(waiting.iter().map(|game| Priority {
                    round: u32::from(evaluated.contains(&game.game_id)),
                    ..Priority::newest(game)
                }));
            }
            _ => priorities.extend(waiting.iter().map(Priority::newest)),
        }
    }
    priorities.sort_unstable();
    let numbers: Vec<i64> = priorities.into_iter().map(|priority| priority.number.abs()).collect();
    take(&numbers).map(drop)
}

/// A game's round is its place among its player's games, newest first. Finished games count, so a
/// night takes up where the last one stopped.
fn fair(backlog: &Backlog) -> Result<Vec<Priority>, StoreError> {
    let aliases = Aliases::read(&backlog.dataset)?;
    let main_names = aliases.main_names();
    let members = backlog.choice.players.as_ref();
    let mut numbers: HashMap<PlayerName, usize> = HashMap::new();
    let mut games = Vec::new();
    for batch in backlog.dataset.batches()? {
        for (state, game) in backlog.chosen(batch)? {
            let players = [&game.white, &game.black].map(|name| {
                let name = name.as_deref().filter(|_| {
                    members.is_none_or(|set| set.contains(game.site, name.as_deref()))
                })?;
                let key = main_names.key_of(&PlayerName::on(game.site, name));
                let next = numbers.len();
                Some(*numbers.entry(key).or_insert(next))
            });
            games.push((Priority::newest(&game), players, state));
        }
    }
    games.sort_unstable_by_key(|(priority, ..)| *priority);

    let mut seen = vec![0; numbers.len()];
    let priorities = games.into_iter().filter_map(|(priority, players, state)| {
        let rounds = players.into_iter().flatten().map(|player| {
            seen[player] += 1;
            seen[player]
        });
        // With no list of members, an opponent who is met once must not put the game first.
        let round = if members.is_some() { rounds.min() } else { rounds.max() };
        (state == GameState::Waiting)
            .then_some(Priority { round: round.unwrap_or(u32::MAX), ..priority })
    });
    Ok(priorities.collect())
}
