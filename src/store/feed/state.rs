//! Identifies a run's cards at one moment, by the revision of each batch's file of cards.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::store::Batch;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct State(BTreeMap<u32, String>);

/// The hash of a state. The default is that of the state with no files.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct StateId(u64);

impl State {
    pub fn id(&self) -> StateId {
        if self.0.is_empty() {
            return StateId::default();
        }
        let mut hash = Xxh3::new();
        for (batch, revision) in &self.0 {
            hash.update(format!("{batch} {revision}\n").as_bytes());
        }
        StateId(hash.digest())
    }

    pub fn batches(&self) -> impl Iterator<Item = Batch> {
        self.0.keys().copied().map(Batch)
    }

    /// `None` if the batch has no file.
    pub fn revision(&self, batch: Batch) -> Option<&str> {
        self.0.get(&batch.0).map(String::as_str)
    }

    pub fn insert(&mut self, batch: Batch, revision: String) {
        self.0.insert(batch.0, revision);
    }
}

impl fmt::Display for StateId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for StateId {
    type Err = ();

    fn from_str(text: &str) -> Result<StateId, ()> {
        parse_hash(text).map(StateId).ok_or(())
    }
}

/// Takes exactly 16 hexadecimal digits, so that a hash which was cut short is not read as another.
pub fn parse_hash(text: &str) -> Option<u64> {
    u64::from_str_radix(text, 16).ok().filter(|hash| format!("{hash:016x}") == text)
}
