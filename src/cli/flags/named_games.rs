//! The stored games that a user names by their ids or links.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::chess::GameId;
use crate::cli::context::Usage;
use crate::cli::flags;
use crate::report::NotFound;
use crate::store::{Dataset, GamesTable};
use crate::words::count;

/// Each name must be that of exactly one game. Some links, such as a study's, do not hold the
/// game's id, and are looked for among the stored links.
pub fn find(dataset: &Dataset, names: &[String]) -> Result<BTreeSet<GameId>> {
    let ids = names.iter().map(|name| flags::game_id(name).map_err(Usage));
    let ids = ids.collect::<Result<Vec<_>, _>>()?;
    let mut found = vec![Vec::new(); names.len()];
    for batch in dataset.batches()?.into_iter().filter(|_| !names.is_empty()) {
        for game in GamesTable(dataset).links(batch)? {
            let game = game?;
            for ((name, id), found) in names.iter().zip(&ids).zip(&mut found) {
                if game.game_id == *id || game.link.as_ref() == Some(name) {
                    found.push(game.game_id.clone());
                }
            }
        }
    }
    let only = |(name, found): (&String, Vec<GameId>)| match &found[..] {
        [] => Err(NotFound::Game(name.as_str().into()).into()),
        [id] => Ok(id.clone()),
        _ => {
            let games = count(found.len() as u64, "game");
            Err(Usage(format!("{games} have the link {name}; give the id of one")).into())
        }
    };
    names.iter().zip(found).map(only).collect()
}
