//! A run's index: an SQLite database from which a player, a game or a page of cards is read without
//! a scan. It is made from the Parquet files alone, and brought up to date whenever it is opened.

mod batches;
mod blob;
mod cards;
mod database;
mod details;
mod games;
mod lists;
mod memory;
mod players;
mod update;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use rusqlite::Connection;
use xxhash_rust::xxh3::xxh3_64;

use self::batches::IndexedBatches;
use self::update::{RunReplaced, Update};
use crate::stages::note;
use crate::store::{Dataset, IndexFiles, Run, StoreError};

pub use self::cards::{CardOrder, ListedCard, SortKey};
pub use self::games::Wanted;
pub use self::memory::IndexMemory;

/// Changes with the tables, and with anything that is stored in them.
const LAYOUT: u32 = 4;

/// How much of the index a reader needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IndexParts {
    /// The games' ids, the players and the cards.
    Lists,
    /// Also each game with its moves, and the peers' figures. They take most of the time and room.
    All,
}

type Database = Arc<Mutex<Connection>>;

pub struct Index {
    pub dataset: Dataset,
    pub run: Run,
    /// Why the index is a temporary one, if it is.
    pub why_temporary: Option<String>,
    path: PathBuf,
    database: Database,
    batches: IndexedBatches,
    memory: Arc<IndexMemory>,
}

impl Index {
    pub fn open(dataset: &Dataset, run: &Run, parts: IndexParts) -> Result<Index> {
        Index::open_with(dataset, run, parts, &Arc::default())
    }

    /// For a process that opens the index again and again.
    pub fn open_with(
        dataset: &Dataset,
        run: &Run,
        parts: IndexParts,
        memory: &Arc<IndexMemory>,
    ) -> Result<Index> {
        match Index::up_to_date(Update { dataset, run, parts, memory }, memory) {
            Err(error) => {
                Index::open_with(dataset, &error.downcast::<RunReplaced>()?.0, parts, memory)
            }
            Ok(index) => {
                // An unused one would keep a player who is removed later.
                lock(&memory.temporary).take_if(|_| index.why_temporary.is_none());
                Ok(index)
            }
        }
    }

    fn up_to_date(update: Update, memory: &Arc<IndexMemory>) -> Result<Index> {
        let Update { dataset, run, .. } = update;
        let made_by = (env!("CARGO_PKG_VERSION"), LAYOUT, dataset.format(), &run.settings);
        let key = xxh3_64(format!("{made_by:?}").as_bytes());
        let path = IndexFiles(dataset).file(&run.name, key);
        let index = |database, batches, why_temporary| Index {
            dataset: dataset.clone(),
            run: run.clone(),
            path: path.clone(),
            memory: memory.clone(),
            why_temporary,
            database,
            batches,
        };
        let why_not = match update_in_dataset(update, key)? {
            Ok((connection, batches)) => {
                return Ok(index(Arc::new(connection.into()), batches, None));
            }
            Err(why_not) => why_not,
        };
        let stored = database::open_to_read(&path).ok();
        let batches = stored.as_ref().and_then(|stored| IndexedBatches::read(stored).ok());
        if let Some(batches) = batches.as_ref()
            && update.has_nothing_to_change(batches)?
            && let Some(stored) = stored
        {
            return Ok(index(Arc::new(stored.into()), batches.clone(), None));
        }
        let database = {
            let mut kept = lock(&memory.temporary);
            let database = match kept.take().filter(|(own, _)| *own == path) {
                Some((_, database)) => database,
                None => {
                    if run.stamps()?.len() >= update::MANY_BATCHES {
                        note(&format!(
                            "The index is a temporary one, because {why_not}. `koga index`, run by \
                             the dataset's owner, makes one that lasts."
                        ));
                    }
                    Arc::new(database::temporary(stored.filter(|_| batches.is_some()))?.into())
                }
            };
            kept.insert((path.clone(), database)).1.clone()
        };
        let batches = update.apply(&mut lock(&database))?;
        Ok(index(database, batches, Some(why_not)))
    }

    /// An index that turns out to be damaged is deleted, so that the next reader makes a new one.
    fn read<T>(&self, query: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        query(&lock(&self.database)).map_err(|error| {
            if !database::is_damage(&error) {
                return error;
            }
            lock(&self.memory.temporary).take();
            let advice = match IndexFiles(&self.dataset).discard(&self.run.name) {
                Ok(()) => "it has been deleted, and is made again by the next command or request",
                Err(_) => "delete it, and it is made again",
            };
            anyhow::anyhow!("{} is damaged ({error}); {advice}", self.path.display())
        })
    }
}

/// The inner error says why the dataset's own index cannot be written.
fn update_in_dataset(
    update: Update,
    key: u64,
) -> Result<Result<(Connection, IndexedBatches), String>> {
    let (files, run) = (IndexFiles(update.dataset), &update.run.name);
    if let Some(objection) = files.objection()? {
        return Ok(Err(objection.to_owned()));
    }
    let path = files.file(run, key);
    let unwritable = |cause: &dyn std::fmt::Display| format!("it cannot be written ({cause})");
    let mut may_start_again = true;
    loop {
        match if path.exists() { Ok(()) } else { files.make_room(run, key) } {
            Err(error @ StoreError::Moved(_)) => return Err(error.into()),
            Err(error) => return Ok(Err(unwritable(&error))),
            Ok(()) => {}
        }
        let updated = database::open_to_write(&path)
            .and_then(|mut connection| Ok((update.apply(&mut connection)?, connection)));
        match updated {
            Ok((batches, connection)) => return Ok(Ok((connection, batches))),
            Err(error) if may_start_again && database::is_damage(&error) => {
                may_start_again = false;
                if let Err(error) = files.discard(run) {
                    return Ok(Err(unwritable(&error)));
                }
            }
            Err(error) if error.is::<rusqlite::Error>() => return Ok(Err(unwritable(&error))),
            Err(error) => return Err(error),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
