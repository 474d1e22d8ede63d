//! How far one search may go.

use std::num::{NonZeroU8, NonZeroU64};

use vampirc_uci::UciSearchControl;

/// A search ends at whichever limit it reaches first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Budget {
    pub nodes: NonZeroU64,
    pub depth: Option<NonZeroU8>,
}

impl From<NonZeroU64> for Budget {
    fn from(nodes: NonZeroU64) -> Budget {
        Budget { nodes, depth: None }
    }
}

impl From<Budget> for UciSearchControl {
    fn from(Budget { nodes, depth }: Budget) -> UciSearchControl {
        UciSearchControl { depth: depth.map(u8::from), ..UciSearchControl::nodes(nodes.get()) }
    }
}
