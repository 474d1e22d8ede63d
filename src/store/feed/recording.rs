//! Writes the feed's notes, before and after a command changes a run's cards.

use rayon::prelude::*;

use super::Feed;
use super::contents::{ChangeKind, Contents, differences};
use super::history::History;
use super::state::State;
use crate::store::disk::reader::LoadedFile;
use crate::store::error::{Result, unless_damaged};
use crate::store::{Batch, Lock, Locks};

/// The most batches whose cards are in memory at one time.
const BATCHES_AT_ONCE: usize = 6;

/// How many cards a command has added, changed and removed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ChangeCounts {
    pub added: u64,
    pub changed: u64,
    pub removed: u64,
}

impl ChangeCounts {
    fn between(old: &Contents, new: &Contents) -> ChangeCounts {
        let mut counts = ChangeCounts::default();
        for (kind, _) in differences(old, new) {
            *match kind {
                ChangeKind::Added => &mut counts.added,
                ChangeKind::Changed => &mut counts.changed,
                ChangeKind::Removed => &mut counts.removed,
            } += 1;
        }
        counts
    }

    fn plus(self, other: ChangeCounts) -> ChangeCounts {
        ChangeCounts {
            added: self.added + other.added,
            changed: self.changed + other.changed,
            removed: self.removed + other.removed,
        }
    }
}

/// Held while a run's cards are changed. If it is dropped unfinished, the next one catches up.
pub struct Recording {
    feed: Feed,
    /// The batches that the command sees, as they were when it began.
    before: State,
    lock: Lock,
}

/// A run's cards at one moment, to count from. It holds no lock.
pub struct Baseline {
    feed: Feed,
    state: State,
}

impl Baseline {
    /// How the cards differ now, whichever commands have changed them.
    pub fn changes(self) -> Result<ChangeCounts> {
        Recording { before: self.state, ..self.feed.start_recording()? }.finish()
    }
}

impl Feed {
    pub fn baseline(self) -> Result<Baseline> {
        let Recording { feed, before, .. } = self.start_recording()?;
        Ok(Baseline { feed, state: before })
    }

    /// Notes the cards as they are, since a consumer may have read them so.
    pub fn start_recording(self) -> Result<Recording> {
        let was_still = !self.is_being_changed();
        let lock = Locks(&self.dataset).wait_to_share(&self.lock())?;
        let before = self.readable_state()?;
        if was_still || self.dataset.share().is_none() {
            self.note_whole_state(&before)?;
        }
        let mut unknown = Vec::new();
        for batch in before.batches() {
            let revision = before.revision(batch).unwrap_or_default();
            if !History::knows(&self.history_file(batch), revision)? {
                unknown.push(batch);
            }
        }
        self.record(&unknown, &before)?;
        Ok(Recording { feed: self, before, lock })
    }

    /// Leaves out a damaged file. No consumer can read it, and `classify` must get to replace it.
    fn readable_state(&self) -> Result<State> {
        let mut state = State::default();
        for batch in self.batches("cards")? {
            if let Some(revision) = unless_damaged(self.revision(batch))?.flatten() {
                state.insert(batch, revision);
            }
        }
        Ok(state)
    }

    /// `seen` is the state of the batches that this command sees, which for a shard are not all.
    fn note_whole_state(&self, seen: &State) -> Result<()> {
        if self.dataset.share().is_none() {
            return self.note_state(seen);
        }
        let mut whole = self.clone();
        whole.dataset.share = None;
        self.note_state(&whole.readable_state()?)
    }

    /// Adds some batches' files to their histories, and counts how they differ from `before`.
    fn record(&self, batches: &[Batch], before: &State) -> Result<ChangeCounts> {
        let record = |&batch: &Batch| {
            let history = self.history(batch)?;
            let old = history.at(before.revision(batch)).unwrap_or_default();
            let cards = unless_damaged(LoadedFile::checked(&self.cards_file(batch)))?.flatten();
            let mut new = Contents::new();
            if let Some(cards) = cards {
                new = history.contents_of(&cards)?;
                history.add(&self.dataset.root, &cards, &new)?;
            }
            Ok(ChangeCounts::between(&old, &new))
        };
        let mut total = ChangeCounts::default();
        for some in batches.chunks(BATCHES_AT_ONCE) {
            let counts = some.par_iter().map(record).collect::<Result<Vec<_>>>()?;
            total = counts.into_iter().fold(total, ChangeCounts::plus);
        }
        Ok(total)
    }
}

impl Recording {
    /// A shard's counts include what other shards have done meanwhile to a batch that they share.
    pub fn finish(self) -> Result<ChangeCounts> {
        let Recording { feed, before, lock } = self;
        let after = feed.readable_state()?;
        let gone = before.batches().filter(|&batch| after.revision(batch).is_none());
        let new = after.batches().filter(|&batch| after.revision(batch) != before.revision(batch));
        let counts = feed.record(&Vec::from_iter(gone.chain(new)), &before)?;
        drop(lock);
        // Of many shards, only the last has to read the footers of all the others' files.
        if feed.dataset.share().is_none() || !feed.is_being_changed() {
            feed.note_whole_state(&after)?;
        }
        Ok(counts)
    }
}
