//! Other players' games that are like the player's own.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use shakmaty::Color;

use super::TimePressure;
use super::played::{Counting, Played};
use super::topic::Occasions;
use crate::chess::{Game, PlayerName};
use crate::filter::GameFilter;
use crate::report::Index;
use crate::store::{Aliases, GameRows, SideRow};
use crate::tabs::TabRules;

/// The width of a band of ratings.
const BAND: i32 = 100;
/// So that a few busy members do not stand for everyone, a peer gives no more games than this.
const GAMES_A_PEER: u32 = 10;
/// These bound the work in a large dataset. A class gets so many peers' games for each of the
/// player's own in it, and a few more, from among its latest games.
const GAMES_FOR_EACH_OWN: u32 = 5;
const SPARE_GAMES: u32 = 50;
const LOOKED_AT_A_ROUND: u32 = 64;
const MOST_ROUNDS: usize = 200;

/// Games are compared only within a class. Each site has its own scale of ratings, and each
/// analysis its own rate of cards. A side with no rating is in no class.
pub fn class_of(side: &SideRow) -> Option<String> {
    let (site, speed) =
        (side.game_id.site().unwrap_or_default(), side.speed.map_or("", Into::into));
    Some(format!("{} {speed} {site} {}", side.analysis, side.elo?.div_euclid(BAND)))
}

/// A side of a game that can stand for the peers, as the index keeps it.
pub struct PeerSide {
    pub color: Color,
    pub class: String,
    /// The key of the full name.
    pub player: PlayerName,
    pub figures: PeerFigures,
}

#[derive(Serialize, Deserialize)]
pub struct PeerFigures {
    without_time_trouble: Occasions,
    /// `None` where no move was made in time trouble.
    with_time_trouble: Option<Occasions>,
}

impl PeerSide {
    pub fn both(game: &Game, rows: &GameRows, rules: &TabRules) -> impl Iterator<Item = PeerSide> {
        let judged = rows.sides.iter().filter(|side| rows.cover(game) && side.left_out.is_none());
        judged.filter_map(move |side| {
            let (class, name) = (class_of(side)?, side.player.as_deref()?);
            let played =
                |time_pressure| Played::of(game, &[side], rows, Counting { rules, time_pressure });
            let calm = played(TimePressure::Excluded)?;
            let all =
                (calm.time_trouble_moves > 0).then(|| played(TimePressure::Included)).flatten();
            let figures = PeerFigures {
                without_time_trouble: Occasions::of(&calm),
                with_time_trouble: all.as_ref().map(Occasions::of),
            };
            Some(PeerSide {
                color: side.color,
                class,
                player: PlayerName::on(game.site(), name).key(),
                figures,
            })
        })
    }
}

/// A game of another player.
pub struct Peer {
    /// A key for the player, which all of that player's names share.
    pub person: String,
    pub class: String,
    pub game: Occasions,
}

/// Judged games of other players, in the classes of the games `own`. `player` has the player's names.
/// The classes choose in turn, so that none uses up the games that a peer may give.
pub fn peers(
    index: &Index,
    own: &[&Played],
    player: &GameFilter,
    time_pressure: TimePressure,
) -> Result<Vec<Peer>> {
    // For each class, how many more games it may get, and the side before which it looks next.
    let mut classes = BTreeMap::new();
    for class in own.iter().filter_map(|game| class_of(&game.side)) {
        classes.entry(class).or_insert((SPARE_GAMES, i64::MAX)).0 += GAMES_FOR_EACH_OWN;
    }
    let main_names = Aliases::read(&index.dataset)?.main_names();
    let (mut peers, mut taken) = (Vec::new(), HashMap::<PlayerName, u32>::new());
    for _ in 0..MOST_ROUNDS {
        classes.retain(|_, (room, _)| *room > 0);
        for (class, (room, before)) in &mut classes {
            let found = index.peers(class, *before, LOOKED_AT_A_ROUND)?;
            let is_last = found.len() < LOOKED_AT_A_ROUND as usize;
            for (side, name, figures) in found {
                *before = side;
                let person = main_names.key_of(&name);
                let games = taken.entry(person.clone()).or_default();
                if *room == 0
                    || *games == GAMES_A_PEER
                    || player.has_player(name.site(), Some(name.name()))
                {
                    continue;
                }
                (*room, *games) = (*room - 1, *games + 1);
                let all =
                    figures.with_time_trouble.filter(|_| time_pressure == TimePressure::Included);
                let game = all.unwrap_or(figures.without_time_trouble);
                peers.push(Peer { person: person.to_string(), class: class.clone(), game });
            }
            if is_last {
                *room = 0;
            }
        }
    }
    Ok(peers)
}
