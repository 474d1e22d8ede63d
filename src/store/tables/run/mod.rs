//! A run is what `classify` writes: the moves, cards, chances and sides of the dataset's games,
//! under one set of rules.

pub mod batch;
pub mod folder;
pub mod inputs;
pub mod name;
pub mod nameless;
pub mod note;
pub mod pairs;
pub mod patch;
pub mod preference;
pub mod promotion;
pub mod rows;
mod stamps;
pub mod tally;
mod unclassified;
