//! Checking, mending and tidying a dataset, taking things out of it, and copying it.

pub mod compact;
pub mod damage;
mod listing;
mod local_paths;
mod mend;
pub mod player_removal;
pub mod removal;
pub mod snapshot;
pub mod verify;
