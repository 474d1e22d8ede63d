//! Whether a game's tags say that it was played by correspondence.

use crate::chess::Game;

/// Words for it in an Event, a Site or ChessBase's EventType, and servers that play nothing else.
const WORDS: [&str; 16] = [
    "corr",
    "corres",
    "corresp",
    "correspondence",
    "correspondance",
    "correspondencia",
    "fernschach",
    "postal",
    "email",
    "iccf",
    "iecg",
    "iecc",
    "ficgs",
    "gameknot",
    "redhotpawn",
    "schemingmind",
];

pub fn is_correspondence(game: &Game) -> bool {
    let has_word = |name| {
        let mut words = game.tag(name).unwrap_or_default().split(|c: char| !c.is_alphanumeric());
        words.any(|word| WORDS.iter().any(|known| known.eq_ignore_ascii_case(word)))
    };
    let is = |name, values: &[&str]| {
        game.tag(name).is_some_and(|own| values.iter().any(|value| value.eq_ignore_ascii_case(own)))
    };
    let is_chesscom_daily = is("Site", &["chess.com"])
        && is("Event", &["Let's Play!", "Let's Play", "Online Chess", "Daily Chess"]);
    // The standard's modes for electronic mail and paper mail.
    is("Mode", &["EM", "PM"])
        || is_chesscom_daily
        || game.link.as_ref().is_some_and(|link| link.contains("chess.com/game/daily/"))
        || ["Event", "Site", "EventType", "Mode"].into_iter().any(has_word)
}
