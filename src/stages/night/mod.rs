//! What a night adds to the other stages: an inbox, and a record of what was done.

mod inbox;
mod logbook;

pub use inbox::import_inbox;
pub use logbook::Logbook;
