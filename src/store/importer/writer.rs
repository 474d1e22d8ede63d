//! The `Importer`, which puts new games into the last batch, and merges each copy of a stored game
//! into the batch that holds it.

use std::collections::{BTreeMap, HashSet};
use std::mem;
use std::ops::{AddAssign, Range};

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::complete::Prefer;
use super::index::Index;
use super::merge::{Arrival, Merge, OpenBatch};
use super::parts::{Part, Parts};
use super::saver::Saver;
use super::size::{BATCH_BYTES, arrival_bytes};
use crate::chess::{Game, GameId};
use crate::store::error::Result;
use crate::store::former_ids::{former_id, garbled_copies};
use crate::store::tables::games::{pairing, possible_pairings};
use crate::store::{Batch, Dataset, GamesTable, check_present};

/// Copies of stored games wait until there are this many, so that a batch is opened once for many.
const WAITING_COPIES: usize = 4096;

/// Why a game that has the id of a stored game was not taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CopyRefusal {
    /// Its moves differ from the stored game's.
    OtherMoves,
    /// It is larger than the stored game, whose batch is full.
    NoRoom,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct ImportCounts {
    pub added: u64,
    /// Stored before, and given evals, lines, clocks or a result that they lacked, or a corrected
    /// result or rating.
    pub updated: u64,
    /// Stored before unfinished, and now longer.
    pub replaced: u64,
    /// Stored before, and left as they were.
    pub duplicates: u64,
}

impl ImportCounts {
    pub fn total(self) -> u64 {
        self.added + self.updated + self.replaced + self.duplicates
    }
}

impl AddAssign for ImportCounts {
    fn add_assign(&mut self, more: ImportCounts) {
        self.added += more.added;
        self.updated += more.updated;
        self.replaced += more.replaced;
        self.duplicates += more.duplicates;
    }
}

/// The caller must hold the dataset's import lock.
pub struct Importer {
    dataset: Dataset,
    ids: Index,
    /// Finds a stored game by its pairing, which stays the same when an unfinished game goes on.
    /// It has only the games from before the present input.
    pairings: Index,
    new_pairings: Index,
    next_number: i64,
    /// The number that this importer's first new game gets.
    first_number: i64,
    /// The number that the present input's first new game gets.
    input_start: i64,
    /// The numbers that other importers gave out while this one was suspended.
    others: Vec<Range<i64>>,
    /// The batch that new games go to.
    tail: OpenBatch,
    /// Writes the batch before `tail` in the background.
    saver: Saver,
    /// The part of the input that is being read, and those that its new games came from.
    part: Part,
    parts: Parts,
    prefer: Prefer,
    copies: Vec<(Part, Arrival)>,
    copies_bytes: usize,
    refused: Vec<(CopyRefusal, Arrival)>,
    counts: ImportCounts,
}

impl Importer {
    pub fn new(dataset: &Dataset) -> Result<Importer> {
        check_present(dataset)?;
        let (mut ids, mut pairings, mut next_number) = (Index::default(), Index::default(), 0);
        for batch in dataset.batches()? {
            // New games go to the last batch even if it has lost all its own. So a game that is
            // removed and imported again never moves to an earlier batch, which the feed relies on.
            next_number = batch.numbers().start;
            for key in GamesTable(dataset).import_keys(batch)? {
                let key = key?;
                ids.insert(hash(&key.game_id), batch);
                if let Some(pairing) = key.pairing {
                    pairings.insert(pairing.cast_unsigned(), batch);
                }
                next_number = key.game_number + 1;
            }
        }
        Ok(Importer {
            dataset: dataset.clone(),
            ids,
            pairings,
            new_pairings: Index::default(),
            next_number,
            first_number: next_number,
            input_start: next_number,
            others: Vec::new(),
            tail: OpenBatch::open(dataset, Batch::of_game(next_number))?,
            saver: Saver::default(),
            part: Part::default(),
            parts: Parts::default(),
            prefer: Prefer::Arrival,
            copies: Vec::new(),
            copies_bytes: 0,
            refused: Vec::new(),
            counts: ImportCounts::default(),
        })
    }

    /// Keeps stored results and ratings where an incoming copy differs, as in a merge of datasets.
    pub fn for_merging(dataset: &Dataset) -> Result<Importer> {
        Ok(Importer { prefer: Prefer::Stored, ..Importer::new(dataset)? })
    }

    /// Names the part of the input that the next games come from.
    pub fn set_part(&mut self, part: Part) {
        self.part = part;
    }

    /// Takes back the new games of the present input's damaged parts, and their copies of stored
    /// games that still wait. Returns how many new games there were.
    pub fn withdraw(&mut self, is_damaged: impl Fn(&str) -> bool) -> Result<u64> {
        self.copies.retain(|(part, _)| !is_damaged(part));
        let parts = self.parts.clone();
        self.withdraw_from(self.input_start, |number| parts.of(number).is_some_and(&is_damaged))
    }

    /// Takes back every new game, committed or not.
    pub fn withdraw_all(mut self) -> Result<u64> {
        self.withdraw_from(self.first_number, |_| true)
    }

    fn withdraw_from(&mut self, first: i64, is_chosen: impl Fn(i64) -> bool) -> Result<u64> {
        self.saver.finish()?;
        let is_own = |number| !self.others.iter().any(|others| others.contains(&number));
        let is_withdrawn = |number| number >= first && is_own(number) && is_chosen(number);
        let mut withdrawn = self.tail.withdraw(is_withdrawn);
        if withdrawn > 0 {
            self.tail.save(&self.dataset)?;
        }
        for batch in (Batch::of_game(first).0..self.tail.batch.0).map(Batch) {
            let mut full = OpenBatch::open(&self.dataset, batch)?;
            withdrawn += full.withdraw(is_withdrawn);
            full.save(&self.dataset)?;
        }
        self.counts.added = self.counts.added.saturating_sub(withdrawn);
        Ok(withdrawn)
    }

    pub fn add(&mut self, arrival: Arrival) -> Result<()> {
        if self.homes(&arrival.game).is_empty() {
            return self.append(self.part.clone(), arrival);
        }
        self.copies_bytes += arrival_bytes(&arrival.game, arrival.evals.as_ref());
        self.copies.push((self.part.clone(), arrival));
        let is_due = self.copies.len() >= WAITING_COPIES || self.copies_bytes >= BATCH_BYTES;
        if is_due { self.settle_copies() } else { Ok(()) }
    }

    /// The copies of stored games that were refused since the last call.
    pub fn take_refused(&mut self) -> Vec<(CopyRefusal, Arrival)> {
        mem::take(&mut self.refused)
    }

    /// Merges the input's copies of stored games that still wait. Returns the refused ones that
    /// `take_refused` has not given yet.
    pub fn end_input(&mut self) -> Result<Vec<(CopyRefusal, Arrival)>> {
        self.settle_copies()?;
        self.pairings.absorb(mem::take(&mut self.new_pairings));
        self.input_start = self.next_number;
        self.parts = Parts::default();
        Ok(self.take_refused())
    }

    /// Writes all that was added so far, and returns the counts since the last time.
    pub fn commit(&mut self) -> Result<ImportCounts> {
        self.settle_copies()?;
        self.saver.finish()?;
        self.tail.save(&self.dataset)?;
        Ok(mem::take(&mut self.counts))
    }

    /// Writes the new games, so that the caller can give up the import lock until `resume`.
    pub fn suspend(&mut self) -> Result<()> {
        self.saver.finish()?;
        self.tail.save(&self.dataset)
    }

    /// Takes in what others have imported since `suspend`. No game may have been removed.
    pub fn resume(&mut self) -> Result<()> {
        (self.ids, self.pairings) = Default::default();
        let Importer { ids, pairings, next_number, tail, .. } = Importer::new(&self.dataset)?;
        (self.ids, self.pairings) = (ids, pairings);
        if next_number > self.next_number {
            self.others.push(self.next_number..next_number);
            (self.next_number, self.tail) = (next_number, tail);
        } else {
            self.tail = OpenBatch::open(&self.dataset, self.tail.batch)?;
        }
        Ok(())
    }

    /// The batches that may hold a game with this id.
    pub(super) fn batches_of(&self, id: &GameId) -> impl Iterator<Item = Batch> {
        self.ids.batches(hash(id))
    }

    /// The batches that may hold the game or, failing that, a longer or shorter copy of it.
    fn homes(&self, game: &Game) -> Vec<Batch> {
        let by_id: Vec<Batch> = self.batches_of(&game.id).collect();
        if !by_id.is_empty() {
            return by_id;
        }
        let garbled = garbled_copies(game);
        let former = former_id(game).into_iter().chain(garbled.iter().map(|own| own.id.clone()));
        let former = former.flat_map(|id| self.ids.batches(hash(&id)));
        let pairings = [game].into_iter().chain(&garbled).flat_map(possible_pairings);
        let pairings = pairings.map(i64::cast_unsigned);
        former.chain(pairings.flat_map(|pairing| self.pairings.batches(pairing))).collect()
    }

    fn append(&mut self, part: Part, arrival: Arrival) -> Result<()> {
        if self.tail.bytes >= BATCH_BYTES {
            self.next_number = self.tail.batch.numbers().end;
        }
        let batch = Batch::of_game(self.next_number);
        if batch != self.tail.batch {
            let full = mem::replace(&mut self.tail, OpenBatch::open(&self.dataset, batch)?);
            self.saver.start(&self.dataset, full)?;
        }
        self.ids.insert(hash(&arrival.game.id), batch);
        if let Some(pairing) = pairing(&arrival.game) {
            self.new_pairings.insert(pairing.cast_unsigned(), batch);
        }
        self.parts.note(self.next_number, &part);
        self.tail.append(self.next_number, arrival);
        self.next_number += 1;
        self.counts.added += 1;
        Ok(())
    }

    fn settle_copies(&mut self) -> Result<()> {
        self.copies_bytes = 0;
        let mut by_batch: BTreeMap<Batch, Vec<usize>> = BTreeMap::new();
        for (i, (_, copy)) in self.copies.iter().enumerate() {
            self.homes(&copy.game)
                .into_iter()
                .for_each(|batch| by_batch.entry(batch).or_default().push(i));
        }
        let mut copies: Vec<_> = self.copies.drain(..).map(Some).collect();
        for (batch, wanted) in by_batch {
            let mut other = None;
            let open = if batch == self.tail.batch {
                &mut self.tail
            } else {
                self.saver.finish()?;
                other.insert(OpenBatch::open(&self.dataset, batch)?)
            };
            for i in wanted {
                let Some((part, copy)) = copies[i].take() else { continue };
                let id = hash(&copy.game.id);
                match open.merge(&self.dataset, copy, self.input_start, self.prefer)? {
                    Merge::Duplicate => self.counts.duplicates += 1,
                    Merge::Updated => self.counts.updated += 1,
                    Merge::Replaced => {
                        self.ids.insert(id, batch);
                        self.counts.replaced += 1;
                    }
                    Merge::Conflict(copy) => self.refused.push((CopyRefusal::OtherMoves, copy)),
                    Merge::NoRoom(copy) => self.refused.push((CopyRefusal::NoRoom, copy)),
                    Merge::Stranger(copy) => copies[i] = Some((part, copy)),
                }
            }
            other.map_or(Ok(()), |mut other| other.save(&self.dataset))?;
        }
        // The rest are new after all. If one came twice, the second is now a copy of the first.
        let mut appended = HashSet::new();
        for (part, stranger) in copies.into_iter().flatten() {
            if appended.insert(stranger.game.id.clone()) {
                self.append(part, stranger)?;
            } else {
                self.copies.push((part, stranger));
            }
        }
        if self.copies.is_empty() { Ok(()) } else { self.settle_copies() }
    }
}

fn hash(id: &GameId) -> u64 {
    xxh3_64(id.as_bytes())
}
