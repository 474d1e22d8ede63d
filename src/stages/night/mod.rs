//! What a night adds to the other stages: an inbox, a list of members that outlasts their accounts, and a record of what was done.

pub mod accounts;
mod inbox;
mod logbook;

pub use inbox::import_inbox;
pub use logbook::Logbook;
