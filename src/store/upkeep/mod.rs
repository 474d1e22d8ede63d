//! Checking, mending and tidying a dataset, and taking things out of it.

pub mod compact;
pub mod damage;
pub mod removal;
pub mod verify;
