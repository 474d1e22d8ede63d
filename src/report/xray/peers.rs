//! Other players' games that are like the player's own.

use std::collections::HashMap;

use anyhow::Result;
use compact_str::CompactString;
use shakmaty::Color;

use super::played::{Counting, Played};
use crate::chess::{GameId, PlayerName, Site, Speed};
use crate::filter::GameFilter;
use crate::store::{Aliases, Batch, Dataset, GameIds, GamesTable, MainNames, Run, SideKey};

/// The width of a band of ratings.
const BAND: i32 = 100;
/// So that a few busy members do not stand for everyone, a peer gives no more games than this.
const GAMES_A_PEER: u32 = 10;
/// These bound the work in a large dataset. A class gets so many peers' games for each of the
/// player's own in it, and a few more, from at most so many batches.
const GAMES_FOR_EACH_OWN: u32 = 5;
const SPARE_GAMES: u32 = 50;
const MOST_BATCHES: usize = 16;

/// Games are compared only within a class. Each site has its own scale of ratings, and each
/// analysis its own rate of cards.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Class {
    analysis: CompactString,
    speed: Option<Speed>,
    site: Option<CompactString>,
    band: i32,
}

impl Class {
    /// `None` for a side with no rating.
    pub fn of(side: &SideKey) -> Option<Class> {
        Some(Class {
            band: side.elo?.div_euclid(BAND),
            analysis: side.analysis.clone(),
            speed: side.speed,
            site: side.game_id.site().map(CompactString::from),
        })
    }
}

/// A game of another player.
pub struct Peer {
    /// The same for all of that player's names.
    pub person: String,
    pub game: Played,
}

/// Chooses the peers' games, the latest batch first.
struct Choice<'a> {
    player: &'a GameFilter,
    main_names: MainNames,
    /// How many more games each class may get.
    room: HashMap<Class, u32>,
    taken: HashMap<PlayerName, u32>,
}

/// Judged games of other players, in the classes of the games `own`. `player` has the player's names.
pub fn peers(
    (dataset, run): (&Dataset, &Run),
    own: &[Played],
    player: &GameFilter,
    counting: Counting,
) -> Result<Vec<Peer>> {
    let mut room = HashMap::new();
    for class in own.iter().filter_map(|game| Class::of(&game.side.key())) {
        *room.entry(class).or_insert(SPARE_GAMES) += GAMES_FOR_EACH_OWN;
    }
    let main_names = Aliases::read(dataset)?.main_names();
    let mut choice = Choice { player, main_names, room, taken: HashMap::new() };
    let (mut peers, mut batches_used) = (Vec::new(), 0);
    for batch in run.batches()?.into_iter().rev() {
        if batches_used == MOST_BATCHES || choice.room.values().all(|&room| room == 0) {
            break;
        }
        let chosen = choice.in_batch((dataset, run), batch)?;
        if chosen.is_empty() {
            continue;
        }
        batches_used += 1;
        let ids: GameIds = chosen.keys().map(|(id, _)| id.clone()).collect();
        let mut rows = run.rows_of_games(batch, &ids)?;
        for stored in GamesTable(dataset).read_some(batch, ids)? {
            let game = stored?.game;
            let rows = rows.of(&game.id)?;
            for side in rows.sides.iter().filter(|_| rows.cover(&game)) {
                if let Some(person) = chosen.get(&(game.id.clone(), side.color))
                    && let Some(game) = Played::of(&game, &[side], &rows, counting)
                {
                    peers.push(Peer { person: person.to_string(), game });
                }
            }
        }
    }
    Ok(peers)
}

impl Choice<'_> {
    /// The chosen sides, each with its player.
    fn in_batch(
        &mut self,
        (dataset, run): (&Dataset, &Run),
        batch: Batch,
    ) -> Result<HashMap<(GameId, Color), PlayerName>> {
        let (mut chosen, sites) = (HashMap::new(), GamesTable(dataset).sites(batch)?);
        for side in run.side_keys(batch)? {
            let side = side?;
            if let Some(person) = self.take(&side, sites.get(&side.game_id).copied()) {
                chosen.insert((side.game_id, side.color), person);
            }
        }
        Ok(chosen)
    }

    fn take(&mut self, side: &SideKey, site: Option<Site>) -> Option<PlayerName> {
        let room = self.room.get_mut(&Class::of(side)?).filter(|room| **room > 0)?;
        let name = side.player.as_deref()?;
        if side.left_out.is_some() || self.player.has_player(site, Some(name)) {
            return None;
        }
        let person = self.main_names.key_of(&PlayerName::on(site, name));
        let taken = self.taken.entry(person.clone()).or_default();
        (*taken < GAMES_A_PEER).then(|| {
            (*room, *taken) = (*room - 1, *taken + 1);
            person
        })
    }
}
