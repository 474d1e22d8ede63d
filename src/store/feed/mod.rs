//! The feed behind `koga changes`. It tells a *consumer*, a program that keeps its own copy of a
//! run's cards, what has changed since it last asked. docs/operator.md describes its use.
//!
//! A *state* is the revision of each of a run's files of cards. The consumer holds a *cursor*,
//! which names the state that it last saw. Before a command changes cards, it writes a note of the
//! state and of what each file holds. The changes are the difference between such a note and the
//! table as it is now, so a command that is killed leaves nothing to repair.
//!
//! A note describes one revision of a file, and so never goes out of date. If one is lost, the
//! consumer has to start again, but never gets wrong cards.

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
