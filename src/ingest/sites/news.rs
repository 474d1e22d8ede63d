//! What a fetch reports as it goes.

use std::time::Duration;

use super::Cursor;

#[derive(Debug)]
pub enum News {
    Parcel(Parcel),
    /// A month of chess.com's, as `YYYY/MM`, that holds no game.
    EmptyMonth(String),
    /// The site said 429, and gets no request for this long.
    Waiting(Duration),
}

/// Whole games as the site wrote them. It may hold none, and only move the cursor.
#[derive(Debug)]
pub struct Parcel {
    /// What rejects and errors call it.
    pub name: String,
    pub bytes: Vec<u8>,
    pub games: u64,
    /// True once this parcel and all before it are stored.
    pub cursor: Cursor,
}

pub(super) type Listener<'a> = &'a dyn Fn(News);
