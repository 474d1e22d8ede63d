//! Adds games to a dataset, each of them once.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;

use compact_str::CompactString;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::error::Result;
use super::{Batch, Dataset, StoredGame};
use crate::chess::{Game, GameEvals};

/// Copies of stored games wait until there are this many, so that a batch is opened once for many.
const WAITING_COPIES: usize = 4096;

/// A game on its way in, with the evals that came with it.
#[derive(Debug, Clone)]
pub struct Arrival {
    pub game: Game,
    pub evals: Option<GameEvals>,
    /// Where the game starts in its input.
    pub line: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct ImportCounts {
    pub added: u64,
    /// Stored before, and given evals, lines or clocks that they lacked.
    pub updated: u64,
    /// Stored before, and left as they were.
    pub duplicates: u64,
}

/// The caller must hold the dataset's import lock.
pub struct Importer {
    dataset: Dataset,
    /// The hash of each stored game's id, and its batch. A hit is checked against the batch itself.
    index: BTreeSet<(u64, Batch)>,
    next_number: i64,
    /// The batch that new games go to.
    tail: OpenBatch,
    copies: Vec<Arrival>,
    conflicts: Vec<Arrival>,
    counts: ImportCounts,
}

impl Importer {
    pub fn new(dataset: &Dataset) -> Result<Importer> {
        let (mut index, mut next_number) = (BTreeSet::new(), 0);
        for batch in dataset.batches()? {
            let keys = dataset.game_keys(batch)?;
            index.extend(keys.iter().map(|key| (hash(&key.game_id), batch)));
            next_number = keys.last().map_or(next_number, |key| key.game_number + 1);
        }
        Ok(Importer {
            dataset: dataset.clone(),
            index,
            next_number,
            tail: OpenBatch::open(dataset, Batch::of_game(next_number))?,
            copies: Vec::new(),
            conflicts: Vec::new(),
            counts: ImportCounts::default(),
        })
    }

    pub fn add(&mut self, arrival: Arrival) -> Result<()> {
        if self.homes(&arrival.game).next().is_none() {
            return self.append(arrival);
        }
        self.copies.push(arrival);
        if self.copies.len() >= WAITING_COPIES { self.settle_copies() } else { Ok(()) }
    }

    /// Settles all that was added so far. Returns the games that have a stored game's id and
    /// other moves, which were not stored.
    pub fn take_conflicts(&mut self) -> Result<Vec<Arrival>> {
        self.settle_copies()?;
        Ok(mem::take(&mut self.conflicts))
    }

    pub fn commit(mut self) -> Result<ImportCounts> {
        self.settle_copies()?;
        self.tail.save(&self.dataset)?;
        Ok(self.counts)
    }

    /// The batches that may hold a copy of the game.
    fn homes(&self, game: &Game) -> impl Iterator<Item = Batch> {
        let hash = hash(&game.id);
        self.index.range((hash, Batch(0))..=(hash, Batch(u32::MAX))).map(|entry| entry.1)
    }

    fn append(&mut self, arrival: Arrival) -> Result<()> {
        let batch = Batch::of_game(self.next_number);
        if batch != self.tail.batch {
            self.tail.save(&self.dataset)?;
            self.tail = OpenBatch::open(&self.dataset, batch)?;
        }
        self.index.insert((hash(&arrival.game.id), batch));
        self.tail.append(self.next_number, arrival);
        self.next_number += 1;
        self.counts.added += 1;
        Ok(())
    }

    fn settle_copies(&mut self) -> Result<()> {
        let mut by_batch: BTreeMap<Batch, Vec<usize>> = BTreeMap::new();
        for (i, copy) in self.copies.iter().enumerate() {
            self.homes(&copy.game).for_each(|batch| by_batch.entry(batch).or_default().push(i));
        }
        let mut copies: Vec<Option<Arrival>> = self.copies.drain(..).map(Some).collect();
        for (batch, wanted) in by_batch {
            let mut other = None;
            let open = if batch == self.tail.batch {
                &mut self.tail
            } else {
                other.insert(OpenBatch::open(&self.dataset, batch)?)
            };
            for i in wanted {
                let Some(copy) = copies[i].take() else { continue };
                match open.merge(&self.dataset, copy)? {
                    Merge::Duplicate => self.counts.duplicates += 1,
                    Merge::Updated => self.counts.updated += 1,
                    Merge::Conflict(copy) => self.conflicts.push(copy),
                    Merge::Stranger(copy) => copies[i] = Some(copy),
                }
            }
            other.map_or(Ok(()), |mut other| other.save(&self.dataset))?;
        }
        // What is left only shares a hash with a stored game, and may be there twice itself.
        for stranger in copies.into_iter().flatten() {
            match self.tail.merge(&self.dataset, stranger)? {
                Merge::Stranger(stranger) => self.append(stranger)?,
                Merge::Conflict(copy) => self.conflicts.push(copy),
                Merge::Duplicate | Merge::Updated => self.counts.duplicates += 1,
            }
        }
        Ok(())
    }
}

fn hash(id: &str) -> u64 {
    xxh3_64(id.as_bytes())
}

enum Merge {
    Duplicate,
    Updated,
    Conflict(Arrival),
    /// The batch does not hold the game.
    Stranger(Arrival),
}

/// The embedded evals of one source in a batch, by game.
#[derive(Default)]
struct Embedded {
    evals: HashMap<CompactString, GameEvals>,
    /// Whether `evals` has those of the file too, and not only the new ones.
    loaded: bool,
    changed: bool,
}

/// A batch in memory.
struct OpenBatch {
    batch: Batch,
    games: Vec<StoredGame>,
    places: HashMap<CompactString, usize>,
    games_changed: bool,
    embedded: BTreeMap<CompactString, Embedded>,
}

impl OpenBatch {
    fn open(dataset: &Dataset, batch: Batch) -> Result<OpenBatch> {
        let games: Vec<StoredGame> = dataset.games(batch)?.collect::<Result<_>>()?;
        let places =
            games.iter().enumerate().map(|(i, stored)| (stored.game.id.clone(), i)).collect();
        Ok(OpenBatch { batch, games, places, games_changed: false, embedded: BTreeMap::new() })
    }

    fn append(&mut self, number: i64, Arrival { game, evals, .. }: Arrival) {
        if let Some(evals) = evals {
            let embedded = self.embedded.entry(evals.analysis.clone()).or_default();
            embedded.evals.insert(game.id.clone(), evals);
            embedded.changed = true;
        }
        self.places.insert(game.id.clone(), self.games.len());
        self.games.push(StoredGame { number, game });
        self.games_changed = true;
    }

    fn merge(&mut self, dataset: &Dataset, copy: Arrival) -> Result<Merge> {
        let Some(&place) = self.places.get(&copy.game.id) else { return Ok(Merge::Stranger(copy)) };
        let stored = &mut self.games[place].game;
        if (&stored.start_fen, &stored.moves) != (&copy.game.start_fen, &copy.game.moves) {
            return Ok(Merge::Conflict(copy));
        }
        let mut updated = stored.clocks.is_empty() && !copy.game.clocks.is_empty();
        if updated {
            stored.clocks = copy.game.clocks;
            self.games_changed = true;
        }
        if let Some(new) = copy.evals {
            let embedded = self.load(dataset, &new.analysis)?;
            let blank = || GameEvals { positions: Vec::new(), ..new.clone() };
            let old = embedded.evals.entry(copy.game.id).or_insert_with(blank);
            if fill_gaps(old, new) {
                (embedded.changed, updated) = (true, true);
            }
        }
        Ok(if updated { Merge::Updated } else { Merge::Duplicate })
    }

    fn load(&mut self, dataset: &Dataset, analysis: &CompactString) -> Result<&mut Embedded> {
        let embedded = self.embedded.entry(analysis.clone()).or_default();
        if !mem::replace(&mut embedded.loaded, true) {
            let keys: Vec<_> = self.games.iter().map(StoredGame::key).collect();
            let mut reader = dataset.evals(analysis, self.batch, &keys)?;
            for key in keys {
                if let Some(evals) = reader.of(&key)? {
                    embedded.evals.entry(key.game_id).or_insert(evals);
                }
            }
        }
        Ok(embedded)
    }

    /// Games go first. If their evals are then lost to a crash, importing again adds them.
    fn save(&mut self, dataset: &Dataset) -> Result<()> {
        if mem::take(&mut self.games_changed) {
            dataset.write_games(self.batch, &self.games)?;
        }
        for (analysis, mut embedded) in mem::take(&mut self.embedded) {
            if embedded.changed {
                dataset.rewrite_evals(&analysis, self.batch, |key, old| {
                    Ok(embedded.evals.remove(&key.game_id).or(old))
                })?;
            }
        }
        Ok(())
    }
}

/// Gives `old` the scores and lines that only `new` has. Returns whether there were any.
fn fill_gaps(old: &mut GameEvals, new: GameEvals) -> bool {
    old.positions.resize_with(new.positions.len(), Default::default);
    let mut filled = false;
    for (old, new) in old.positions.iter_mut().zip(new.positions) {
        if old.eval.is_none() && new.eval.is_some() {
            (old.eval, old.depth, filled) = (new.eval, new.depth, true);
        }
        if old.line.is_empty() && !new.line.is_empty() {
            (old.line, filled) = (new.line, true);
        }
    }
    filled
}
