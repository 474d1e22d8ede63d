//! Whose game a JSON object is, by its keys.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::transcript::unreadable;
use super::{chesscom, lichess};
use crate::ingest::reject::{Fault, excerpt};

pub enum Object {
    /// In PGN.
    Game(String),
    /// A site's error has a message.
    Other { message: Option<String> },
}

pub fn transcribe(json: &[u8]) -> Result<Object, Fault> {
    let keys: Keys = parse(json)?;
    if keys.id.is_some() && keys.players.or(keys.moves).is_some() {
        parse::<lichess::Game>(json)?.transcribe().map(Object::Game)
    } else if keys.pgn.or(keys.time_class).is_some() {
        parse::<chesscom::Game>(json)?.transcribe().map(Object::Game)
    } else {
        let message = keys.error.or(keys.message);
        Ok(Object::Other { message: message.and_then(|message| message.as_str().map(excerpt)) })
    }
}

fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, Fault> {
    serde_json::from_slice(json).map_err(|error| {
        unreadable(format!("the game's JSON cannot be read: {}", excerpt(&error.to_string())))
    })
}

/// The keys that tell whose game an object is, or why a site sent none.
#[derive(Deserialize)]
struct Keys {
    id: Option<IgnoredAny>,
    players: Option<IgnoredAny>,
    moves: Option<IgnoredAny>,
    pgn: Option<IgnoredAny>,
    time_class: Option<IgnoredAny>,
    error: Option<serde_json::Value>,
    message: Option<serde_json::Value>,
}
