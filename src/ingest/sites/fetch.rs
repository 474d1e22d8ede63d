//! A fetch from either site. `handle` comes from `Account::handle`.

use super::{Cursor, FetchError, NewestGames, Requests, Site, chesscom, lichess};

/// Passes the listener every game that is new since `cursor`.
pub fn fetch_new_games(
    requests: &Requests,
    handle: &str,
    cursor: Cursor,
) -> Result<(), FetchError> {
    match requests.client.site() {
        Site::Lichess => lichess::fetch(requests, handle, cursor),
        Site::Chesscom => chesscom::fetch(requests, handle, cursor),
    }
}

/// The `limit` newest finished games. No cursor is involved, so a later fetch misses none.
pub fn fetch_newest_games(
    requests: &Requests,
    handle: &str,
    limit: usize,
) -> Result<NewestGames, FetchError> {
    match requests.client.site() {
        Site::Lichess => lichess::newest(requests, handle, limit),
        Site::Chesscom => chesscom::newest(requests, handle, limit),
    }
}
