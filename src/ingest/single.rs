//! A text that must hold exactly one whole game.

use std::io::Cursor;

use super::{Parsed, Records};
use crate::chess::Flag;

/// The error names the place and the cause, and calls the text `name`.
pub fn single_game(name: &str, bytes: Vec<u8>) -> Result<Parsed, String> {
    let mut records = Records::from_reader(name, Cursor::new(bytes)).map_err(|e| e.to_string())?;
    let mut next = || records.next().transpose().map_err(|error| error.to_string());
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
