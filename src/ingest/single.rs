//! A text that must hold exactly one whole game.

use std::io::Cursor;

use super::Parsed;
use super::encoding::CHUNK_BYTES;
use super::formats::TextGames;
use super::names::NameHint;
use super::text::TextWindow;
use crate::chess::Flag;

/// The error names the place and the cause, and calls the text `name`.
pub fn single_game(name: &str, bytes: Vec<u8>) -> Result<Parsed, String> {
    let text = TextWindow::new(name.into(), Cursor::new(bytes), CHUNK_BYTES);
    let mut games = TextGames::open(text, NameHint::Games).map_err(|error| error.to_string())?;
    let mut next = || games.read().map_err(|error| error.to_string());
    let first = next()?.ok_or_else(|| format!("{name}: the text holds no game"))?;
    let parsed = first.parse().map_err(|reject| reject.to_string())?;
    if let Some(second) = next()? {
        let line = second.line();
        return Err(format!("{name}:{line}: a second game starts here; give one at a time"));
    }
    if parsed.game.flags.contains(&Flag::CutShort) {
        let (plies, cause) = (parsed.game.moves.len(), "a null move or an unclosed variation");
        return Err(format!("{name}: the moves stop after ply {plies}, at {cause}"));
    }
    Ok(parsed)
}
