//! How the processes that ask one site keep to one request at a time.

use chrono::{DateTime, Utc};

use super::FetchError;

/// The right to make one request and read its answer. It ends when it is dropped.
pub type Turn = Box<dyn Send>;

/// What all who ask a site share.
pub trait Turns {
    /// Waits until nobody else has a request open.
    fn take(&self) -> Result<Turn, FetchError>;
    /// The end of the wait that the last 429 called for, whoever got it.
    fn paused_until(&self) -> Option<DateTime<Utc>>;
    /// The caller has the turn.
    fn pause_until(&self, end: DateTime<Utc>) -> Result<(), FetchError>;
}
