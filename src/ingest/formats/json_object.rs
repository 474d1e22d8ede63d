//! Tells from a JSON object's keys which site's game it is.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::pgn_builder::unreadable;
use super::{chesscom, lichess};
use crate::ingest::reject::{GameFault, excerpt};

pub enum JsonObject {
    /// A game, converted to PGN.
    Game(String),
    /// Any other object. If it is a site's error, it has a message.
    Other { message: Option<String> },
}

pub fn transcribe(json: &[u8]) -> Result<JsonObject, GameFault> {
    let keys: Keys = parse(json)?;
    if keys.id.is_some() && keys.players.or(keys.moves).is_some() {
        parse::<lichess::LichessGame>(json)?.transcribe().map(JsonObject::Game)
    } else if keys.pgn.or(keys.time_class).is_some() {
        parse::<chesscom::ChesscomGame>(json)?.transcribe().map(JsonObject::Game)
    } else {
        let message = keys.error.or(keys.message);
        Ok(JsonObject::Other { message: message.and_then(|message| message.as_str().map(excerpt)) })
    }
}

fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, GameFault> {
    serde_json::from_slice(json).map_err(|error| {
        unreadable(format!("the game's JSON cannot be read: {}", excerpt(&error.to_string())))
    })
}

/// The keys that show which site a game is from, or why the site sent no game.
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
