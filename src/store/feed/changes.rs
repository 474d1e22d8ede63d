//! The changes that bring a consumer from its cursor to the present cards. Nothing is written.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use compact_str::CompactString;
use serde_json::{Value as Json, json};
use thiserror::Error;

use super::Feed;
use super::contents::{ChangeKind, Contents, differences};
use super::cursor::{FeedCursor, Place};
use super::state::{State, StateId};
use crate::store::disk::reader::LoadedFile;
use crate::store::tables::run::rows::CardAddress;
use crate::store::{Batch, CardRow, Row, StoreError};

/// The most cards that are decoded at one time.
const CARDS_AT_ONCE: usize = 4096;

type Result<T> = std::result::Result<T, FeedError>;

#[derive(Debug, Error)]
pub enum FeedError {
    #[error(
        "this run has no record of the cursor: the run was removed or restored from an older copy, \
         or the cursor is another run's. Start again: delete your cards, and ask with no cursor"
    )]
    StartAgain,
    #[error("another koga is changing the run's cards; ask again with the same cursor")]
    Busy,
    #[error(transparent)]
    Store(#[from] StoreError),
}

#[derive(Debug)]
pub struct CardChange {
    kind: ChangeKind,
    pub card_id: CompactString,
    pub batch: Batch,
    /// `None` for a card that was removed.
    pub card: Option<CardRow>,
    /// Where a consumer stands that has stored this change and all before it.
    pub cursor: FeedCursor,
}

impl CardChange {
    pub fn json(&self) -> Json {
        let (change, cursor) = (self.kind.to_string(), self.cursor.to_string());
        let mut json = json!({"change": change, "card_id": self.card_id, "cursor": cursor});
        json["card"] = self.card.as_ref().map_or(Json::Null, Row::json);
        json
    }
}

pub struct ChangePage {
    pub changes: Vec<CardChange>,
    /// Where a consumer stands that has stored the page.
    pub cursor: FeedCursor,
    pub has_more: bool,
}

/// Holds one batch at a time. It ends after an error, and the last cursor is then still good.
pub struct Changes {
    feed: Feed,
    now: State,
    now_id: StateId,
    /// The states that the cursor names.
    past: HashMap<StateId, State>,
    cursor: FeedCursor,
    /// The batches that are yet to be compared.
    batches: BTreeSet<Batch>,
    /// The file of the batch that was compared last, and its changes that are yet to be given.
    file: Option<LoadedFile>,
    waiting: VecDeque<(Place, ChangeKind, CompactString)>,
    decoded: HashMap<CompactString, CardRow>,
    /// What went wrong when looking past the change that was given last.
    error: Option<FeedError>,
}

impl Feed {
    pub fn changes(&self, since: &FeedCursor) -> Result<Changes> {
        let now = self.settled_state()?;
        let (now_id, mut past) = (now.id(), HashMap::new());
        for id in since.states() {
            let state = if id == now_id { Some(now.clone()) } else { self.noted_state(id)? };
            past.insert(id, state.ok_or(FeedError::StartAgain)?);
        }
        Ok(Changes {
            feed: self.clone(),
            batches: past.values().chain([&now]).flat_map(State::batches).collect(),
            now,
            now_id,
            past,
            cursor: since.clone(),
            file: None,
            waiting: VecDeque::new(),
            decoded: HashMap::new(),
            error: None,
        })
    }

    /// Up to `limit` changes. What fails after the first of them only ends the page early.
    pub fn page(&self, since: &FeedCursor, limit: usize) -> Result<ChangePage> {
        let source = self.changes(since)?;
        let (end, mut changes) = (source.end(), Vec::new());
        for change in source.take(limit) {
            match change {
                Err(_) if !changes.is_empty() => break,
                change => changes.push(change?),
            }
        }
        let cursor = changes.last().map_or_else(|| end.clone(), |last| last.cursor.clone());
        Ok(ChangePage { changes, has_more: cursor != end, cursor })
    }

    /// The present state, if it is noted or will be before it changes. One that a command is only
    /// passing through is never noted, so a consumer that read it would have to start again.
    fn settled_state(&self) -> Result<State> {
        let state = self.present_state()?;
        let is_settled = self.noted_state(state.id())?.is_some()
            || !self.is_being_changed() && self.present_state()? == state;
        if is_settled { Ok(state) } else { Err(FeedError::Busy) }
    }

    fn present_state(&self) -> Result<State> {
        // `sides` gets a batch after `cards` and loses it before, so a lost file of cards shows.
        let batches =
            BTreeSet::from_iter([self.batches("sides")?, self.batches("cards")?].concat());
        let mut state = State::default();
        for batch in batches {
            match self.revision(batch)? {
                Some(revision) => state.insert(batch, revision),
                None if self.is_being_changed() => return Err(FeedError::Busy),
                None => return Err(StoreError::Missing(self.cards_file(batch)).into()),
            }
        }
        Ok(state)
    }
}

impl Changes {
    /// The cursor of a consumer that has stored every change.
    fn end(&self) -> FeedCursor {
        FeedCursor::at(self.now_id)
    }

    /// Compares batches until one has a change. Returns whether one had.
    fn find_more(&mut self) -> Result<bool> {
        while self.waiting.is_empty() {
            let Some(batch) = self.batches.pop_first() else { return Ok(false) };
            self.compare(batch)?;
        }
        Ok(true)
    }

    fn compare(&mut self, batch: Batch) -> Result<()> {
        let revision = self.now.revision(batch);
        let mut outdated: HashSet<StateId> = self.cursor.states_in(batch).into_iter().collect();
        outdated.retain(|id| self.past.get(id).is_some_and(|old| old.revision(batch) != revision));
        if outdated.is_empty() {
            return Ok(());
        }
        self.file = LoadedFile::checked(&self.feed.cards_file(batch))?;
        if self.file.as_ref().map(|file| file.footer.revision.as_str()) != revision {
            return Err(FeedError::Busy);
        }
        let history = self.feed.history(batch)?;
        let new = self.file.as_ref().map_or(Ok(Contents::new()), |own| history.contents_of(own))?;
        let mut changes = Vec::new();
        for state in outdated {
            let old = history.at(self.past[&state].revision(batch)).ok_or(FeedError::StartAgain)?;
            for (kind, id) in differences(&old, &new) {
                let place = Place::of(batch, id);
                if self.cursor.state_at(place) == state {
                    changes.push((place, kind, id.clone()));
                }
            }
        }
        changes.sort_unstable_by_key(|change| change.0);
        self.waiting = changes.into();
        Ok(())
    }

    /// Decodes the card `first`, and those of the next changes.
    fn decode_from(&mut self, first: &CompactString) -> Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        let next = self.waiting.iter().take(CARDS_AT_ONCE - 1).map(|change| &change.2);
        let ids: HashSet<CompactString> = next.chain([first]).cloned().collect();
        let all = file.only_groups(0..file.metadata().num_row_groups());
        for card in all.filter(move |own: &CardAddress| ids.contains(&own.card_id())).rows()? {
            let card: CardRow = card?;
            self.decoded.insert(card.id(), card);
        }
        Ok(())
    }

    fn next_change(&mut self) -> Result<Option<CardChange>> {
        self.error.take().map_or_else(|| self.find_more(), Err)?;
        let Some((place, kind, card_id)) = self.waiting.pop_front() else { return Ok(None) };
        if kind != ChangeKind::Removed && !self.decoded.contains_key(&card_id) {
            self.decode_from(&card_id)?;
        }
        let card = self.decoded.remove(&card_id);
        self.cursor.advance(place, self.now_id);
        // The last change gets a cursor that no longer depends on the older states.
        match self.find_more() {
            Ok(true) => {}
            Ok(false) => self.cursor = self.end(),
            Err(error) => self.error = Some(error),
        }
        Ok(Some(CardChange { kind, card_id, batch: place.0, card, cursor: self.cursor.clone() }))
    }
}

impl Iterator for Changes {
    type Item = Result<CardChange>;

    fn next(&mut self) -> Option<Result<CardChange>> {
        let next = self.next_change();
        if next.is_err() {
            self.batches.clear();
            self.waiting.clear();
        }
        next.transpose()
    }
}
