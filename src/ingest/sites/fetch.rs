//! A fetch from either site.

use super::event::Listener;
use super::{Client, Cursor, FetchError, Site, chesscom, lichess};

/// Passes `listener` every game that is new since `cursor`. `handle` comes from `Account::handle`.
pub fn fetch_new_games(
    client: &mut Client,
    handle: &str,
    cursor: Cursor,
    listener: Listener,
) -> Result<(), FetchError> {
    match client.site() {
        Site::Lichess => lichess::fetch(client, handle, cursor, listener),
        Site::Chesscom => chesscom::fetch(client, handle, cursor, listener),
    }
}
