//! An index in memory from a hash of a game to the batch that may hold it, by which import finds
//! duplicates. It takes about 10 bytes for each hash.

use std::collections::HashMap;

use crate::store::Batch;

/// Room for 8 billion games.
const BATCH_BITS: u32 = 20;

/// Hashes, each with a batch in which it occurs. A hit is checked against the batch itself.
///
/// A hash's top 16 bits choose a sorted list, and 44 more share an entry with the batch.
#[derive(Default)]
pub struct Index(HashMap<u16, Vec<u64>>);

fn split(hash: u64) -> (u16, u64) {
    ((hash >> 48) as u16, hash << BATCH_BITS)
}

impl Index {
    pub fn batches(&self, hash: u64) -> impl Iterator<Item = Batch> {
        let (list, least) = split(hash);
        let list = self.0.get(&list).map_or(&[][..], Vec::as_slice);
        let above = list[list.partition_point(|&entry| entry < least)..].iter();
        above
            .map(move |entry| entry - least)
            .take_while(|rest| rest >> BATCH_BITS == 0)
            .map(|rest| Batch(rest as u32))
    }

    pub fn insert(&mut self, hash: u64, batch: Batch) {
        let (list, least) = split(hash);
        self.enter(list, least | u64::from(batch.0));
    }

    pub fn absorb(&mut self, other: Index) {
        for (list, entries) in other.0 {
            entries.into_iter().for_each(|entry| self.enter(list, entry));
        }
    }

    fn enter(&mut self, list: u16, entry: u64) {
        let list = self.0.entry(list).or_default();
        if let Err(place) = list.binary_search(&entry) {
            // Doubling would leave up to half of the memory unused.
            if list.len() == list.capacity() {
                list.reserve_exact(list.len() / 8 + 1);
            }
            list.insert(place, entry);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_leads_to_its_own_batches_and_no_neighbours() {
        let (mut index, mut later) = (Index::default(), Index::default());
        for (hash, batch) in [(7, 3), (8, 0), (6, 11_000), (7, 3), (u64::MAX, 5), (7 | 1 << 48, 9)]
        {
            index.insert(hash, Batch(batch));
        }
        later.insert(7, Batch(1));
        index.absorb(later);
        let batches = |hash| index.batches(hash).map(|batch| batch.0).collect::<Vec<_>>();
        assert_eq!([7, 6, 8, 9, u64::MAX].map(batches), [&[1, 3][..], &[11_000], &[0], &[], &[5]]);
    }
}
