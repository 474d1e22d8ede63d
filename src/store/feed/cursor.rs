//! The cursor that a consumer sends back, which says which version of the cards it already has.

use std::fmt;
use std::str::FromStr;

use xxhash_rust::xxh3::xxh3_64;

use super::state::{StateId, parse_hash};
use crate::store::Batch;

/// A card's place in the feed: its batch, and then the hash of its id. It depends on no other card.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place(pub Batch, u64);

impl Place {
    pub fn of(batch: Batch, card_id: &str) -> Place {
        Place(batch, xxh3_64(card_id.as_bytes()))
    }

    fn parse(text: &str) -> Option<Place> {
        let (batch, hash) = text.split_once('-')?;
        Some(Place(Batch(batch.parse().ok()?), parse_hash(hash)?))
    }
}

/// The state that a consumer has each card from. The default is that of one that has no cards.
///
/// Changes come in the order of their places. So a consumer that stopped midway has a newer state
/// up to some place, and an older one after it. If the cards change and it stops again at an earlier
/// place, it has a third.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FeedCursor {
    /// The state of the cards that lie after all of `stops`.
    rest: StateId,
    /// Each is the state of the cards up to and including a place. The earliest place comes first.
    stops: Vec<(Place, StateId)>,
}

impl FeedCursor {
    /// The cursor of a consumer that has all of one state.
    pub(super) fn at(state: StateId) -> FeedCursor {
        FeedCursor { rest: state, stops: Vec::new() }
    }

    pub(super) fn states(&self) -> impl Iterator<Item = StateId> {
        self.stops.iter().map(|stop| stop.1).chain([self.rest])
    }

    /// The states that the consumer may have a card of this batch from.
    pub(super) fn states_in(&self, batch: Batch) -> Vec<StateId> {
        let within = self.stops.iter().filter(|(place, _)| place.0 == batch).map(|stop| stop.1);
        within.chain([self.state_at(Place(batch, u64::MAX))]).collect()
    }

    pub(super) fn state_at(&self, place: Place) -> StateId {
        self.stops.iter().find(|stop| place <= stop.0).map_or(self.rest, |stop| stop.1)
    }

    /// Notes that the consumer has `state` up to and including `place`.
    pub(super) fn advance(&mut self, place: Place, state: StateId) {
        self.stops.retain(|stop| stop.0 > place);
        self.stops.insert(0, (place, state));
    }
}

/// The oldest state comes first, so a cursor that was cut short never claims a change too many.
impl fmt::Display for FeedCursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.rest)?;
        let mut stops = self.stops.iter().rev();
        stops.try_for_each(|(Place(batch, hash), state)| {
            write!(f, ".{}-{hash:016x}_{state}", batch.0)
        })
    }
}

impl FromStr for FeedCursor {
    type Err = &'static str;

    /// An empty text is the cursor of a consumer that has nothing yet.
    fn from_str(text: &str) -> Result<FeedCursor, &'static str> {
        let stop = |text: &str| {
            let (place, state) = text.split_once('_')?;
            Some((Place::parse(place)?, state.parse().ok()?))
        };
        let cursor = || {
            let mut parts = text.split('.');
            let rest = parts.next()?.parse().ok()?;
            let stops: Vec<(Place, StateId)> = parts.rev().map(stop).collect::<Option<_>>()?;
            stops.is_sorted_by(|a, b| a.0 < b.0).then_some(FeedCursor { rest, stops })
        };
        if text.is_empty() {
            return Ok(FeedCursor::default());
        }
        cursor()
            .ok_or("this is not a cursor; give the whole `cursor` of the last change you stored")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::testing::seeded;

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn a_cursor_knows_the_state_of_every_place_and_survives_as_text(
            stops in prop::collection::vec((0..3u32, 0..4u64), 0..6),
        ) {
            let places: Vec<Place> = (0..12).map(|n| Place(Batch(n / 4), u64::from(n % 4))).collect();
            let (mut cursor, mut states) = (FeedCursor::default(), [StateId::default(); 12]);
            for (n, (batch, hash)) in stops.into_iter().enumerate() {
                let state = format!("{:016x}", n + 1).parse().unwrap();
                cursor.advance(Place(Batch(batch), hash), state);
                states[..=batch as usize * 4 + hash as usize].fill(state);
            }
            prop_assert_eq!(&cursor.to_string().parse::<FeedCursor>().unwrap(), &cursor);
            for (place, state) in places.into_iter().zip(states) {
                prop_assert_eq!(cursor.state_at(place), state);
                prop_assert!(cursor.states_in(place.0).contains(&state));
            }
        }
    }

    #[test]
    fn other_text_is_no_cursor() {
        let hash = "0123456789abcdef";
        let backwards = format!("{hash}.1-{hash}_{hash}.2-{hash}_{hash}");
        for text in ["17", "yesterday", &hash[1..], &format!("{hash}.1-{hash}"), &backwards] {
            assert!(text.parse::<FeedCursor>().is_err(), "{text}");
        }
    }
}
