//! Whether a game's tags say that it was played by correspondence.

use crate::chess::Game;

/// How words for it start, in a tag or in ChessBase's EventType.
const STEMS: [&str; 6] =
    ["corresp", "corrispond", "korrespond", "fernschach", "fernturnier", "schemingmind"];
/// Whole words for it, and federations and servers that play nothing else.
const WORDS: [&str; 10] = [
    "corr",
    "corres",
    "postal",
    "email",
    "iccf",
    "iecg",
    "iecc",
    "ficgs",
    "gameknot",
    "redhotpawn",
];

pub fn is_correspondence(game: &Game) -> bool {
    let tag = |name| game.tag(name).unwrap_or_default().to_lowercase();
    let control = game.time_control.as_deref().unwrap_or_default().to_lowercase();
    let says_so = |text: &String| {
        let text = text.replace("e-mail", "email");
        let mut words = text.split(|c: char| !c.is_alphanumeric());
        words.any(|word| WORDS.contains(&word) || STEMS.iter().any(|stem| word.starts_with(stem)))
    };
    let texts @ [event, site, _, mode] = &["Event", "Site", "EventType", "Mode"].map(tag);
    let is_chesscom_daily = site.contains("chess.com")
        && ["let's play", "online chess", "daily chess"].iter().any(|name| event.contains(name));
    // These are the standard's modes for electronic mail and paper mail.
    matches!(mode.as_str(), "em" | "pm")
        || control == "daily"
        || is_chesscom_daily
        || game.link.as_ref().is_some_and(|link| link.contains("chess.com/game/daily/"))
        || texts.iter().chain([&control]).any(says_so)
}
