//! The list of players, which is kept between requests because making it reads every game's header.

use std::sync::{Arc, Mutex, PoisonError};

use crate::report::PlayerList;
use crate::store::{Aliases, Dataset, GamesTable, StoreError};

/// All that the list is made from.
#[derive(PartialEq)]
struct Revision {
    games: Vec<String>,
    aliases: Aliases,
}

#[derive(Default)]
pub(super) struct PlayerCache(Mutex<Option<(Revision, Arc<PlayerList>)>>);

impl PlayerCache {
    /// The list is made again when the games or the aliases have changed. Requests that come
    /// meanwhile wait for it.
    pub fn of(&self, dataset: &Dataset) -> Result<Arc<PlayerList>, StoreError> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // The revision is read first, so a change during the scan leads to another scan.
        let games = dataset.batches()?.into_iter().map(|batch| GamesTable(dataset).revision(batch));
        let revision =
            Revision { games: games.collect::<Result<_, _>>()?, aliases: Aliases::read(dataset)? };
        let list = match kept.take().filter(|(own, _)| *own == revision) {
            Some((_, list)) => list,
            None => Arc::new(PlayerList::of(dataset)?),
        };
        *kept = Some((revision, list.clone()));
        Ok(list)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn the_list_is_made_once_for_an_unchanged_dataset() {
        let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
        let cache = PlayerCache::default();
        let [first, second] =
            [(); 2].map(|()| cache.of(&Dataset::open(&fixture).unwrap()).unwrap());
        assert!(first.total > 0 && Arc::ptr_eq(&first, &second));
    }
}
