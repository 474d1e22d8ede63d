//! The feed: how a run's cards differ from what a consumer has. docs/operator.md describes its use.
//!
//! A *state* is the revision of each of a run's files of cards, and a cursor names states by their
//! hashes. Before a command changes cards, it notes the state and what each file holds. So whatever
//! stops the command, the past that a cursor names is on record, and the present is read from the
//! table itself. All that is noted is a fact about a revision and stays true. A note that is lost
//! makes a consumer start again, and cannot give it wrong cards.

pub mod changes;
mod comparison;
pub mod contents;
pub mod cursor;
mod folder;
mod history;
pub mod recording;
mod sealing;
mod state;

pub use folder::Feed;
