//! koga's own bookkeeping under `work/`. No row of a table depends on it.

pub mod claim;
pub mod cursors;
pub mod drafts;
pub mod failures;
pub mod history;
pub mod indexes;
pub mod journal;
pub mod members;
pub mod night_backlog;
mod priority;
pub mod shard;
pub mod shard_plans;
pub mod site_turns;
