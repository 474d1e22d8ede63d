//! The games of a text, which is PGN or JSON.

use memchr::memchr_iter;

use super::foreign;
use super::json::{JsonGames, is_empty_json, is_json};
use super::pgn::PgnGames;
use crate::ingest::names::NameHint;
use crate::ingest::pgn::opens_tag;
use crate::ingest::text::TextWindow;
use crate::ingest::{InputError, Record};

/// Enough of a file to tell its format.
const START_BYTES: usize = 2 << 10;

pub enum TextGames {
    Pgn(PgnGames),
    Json(JsonGames),
}

impl TextGames {
    /// Tells the format from the start of the text, and from what the file's name claims.
    pub fn open(mut text: TextWindow, hint: NameHint) -> Result<TextGames, InputError> {
        let start = text.look(START_BYTES);
        let tag = memchr_iter(b'[', start).find(|&at| opens_tag(&start[at..]));
        // A comment, or the headers that `curl -i` prints, can stand before JSON.
        let mut line_ends = memchr_iter(b'\n', &start[..tag.unwrap_or(start.len())]);
        if is_json(start)
            || is_empty_json(start)
            || (hint != NameHint::Nothing && line_ends.any(|end| is_json(&start[end..])))
        {
            Ok(TextGames::Json(JsonGames::new(text)))
        } else if let Some(looks_like) = foreign::surely(start) {
            Err(InputError::NotPgn { file: text.file.to_string(), looks_like })
        } else if hint == NameHint::Games || tag.is_some() || text.has_failed() {
            Ok(TextGames::Pgn(PgnGames::new(text)))
        } else {
            Err(InputError::NotGames { file: text.file.to_string(), what: "not a file of games" })
        }
    }

    /// The next game, or `None` at the end of the text.
    pub fn read(&mut self) -> Result<Option<Record>, InputError> {
        match self {
            TextGames::Pgn(games) => games.read(),
            TextGames::Json(games) => games.read(),
        }
    }
}
