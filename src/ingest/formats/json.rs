//! The games of a JSON text: objects one after another, in a list, or under a key `games`.

use std::sync::Arc;

use memchr::memchr;

use super::json_object::{JsonObject, transcribe};
use super::json_split::{Span, span};
use super::pgn_builder::unreadable;
use crate::ingest::reject::{GameFault, RejectKind};
use crate::ingest::text::TextWindow;
use crate::ingest::{InputError, Record, limits};

/// Whether a text starts with an object's first key, alone or in a list.
pub fn is_json(start: &[u8]) -> bool {
    let mut marks = start.iter().filter(|byte| byte.is_ascii_graphic()).skip_while(|&&b| b == b'[');
    marks.next() == Some(&b'{')
        && marks.next() == Some(&b'"')
        && marks.skip_while(|&&byte| byte != b'"').nth(1) == Some(&b':')
}

/// A list with no games in it.
pub fn is_empty_json(start: &[u8]) -> bool {
    start.iter().filter(|byte| byte.is_ascii_graphic()).eq(b"[]")
}

pub struct JsonGames {
    text: TextWindow,
    /// The lists that are open around the unread text.
    lists: usize,
    /// How many of them are outside the open `games`, if there is one.
    outside_games: Option<usize>,
    any_game: bool,
    /// Whether the unread text starts with the rest of a game that was rejected.
    in_rejected_game: bool,
    /// Whether the text ended inside an object.
    cut: bool,
}

impl JsonGames {
    pub fn new(text: TextWindow) -> JsonGames {
        JsonGames {
            text,
            lists: 0,
            outside_games: None,
            any_game: false,
            in_rejected_game: false,
            cut: false,
        }
    }

    pub fn read(&mut self) -> Result<Option<Record>, InputError> {
        if std::mem::take(&mut self.in_rejected_game) {
            self.leave_line()?;
        }
        loop {
            let near = self.text.glance();
            let is_filler = |byte: &&u8| **byte <= b' ' || **byte == b',';
            let filler = near.iter().take_while(is_filler).count();
            match near.first() {
                None => return self.end().map(|()| None),
                // The last byte stays unread, because it may be the CR of a CR LF.
                Some(_) if filler > 0 => self.text.skip((filler - 1).max(1))?,
                Some(b'[') if !near.get(1).is_some_and(u8::is_ascii_alphabetic) => {
                    self.lists += 1;
                    self.text.skip(1)?;
                }
                Some(b']') => self.close_list()?,
                Some(b'{') => {
                    if let Some(record) = self.object()? {
                        return Ok(Some(record));
                    }
                }
                Some(_) => {
                    let n = memchr(b'\n', near).unwrap_or(near.len());
                    self.in_rejected_game = true;
                    let fault =
                        unreadable("the text from here to the next JSON object is not JSON");
                    return Ok(Some(self.refuse(n, fault)));
                }
            }
        }
    }

    /// Reads until the extent of the object is known. Returns `None` if the size limit or the end
    /// of the text comes first.
    fn span(&mut self, inside: bool) -> Option<Span> {
        loop {
            let unread = self.text.unread();
            let found = span(&unread[..unread.len().min(limits::GAME_BYTES)], inside);
            if found.is_some() || unread.len() >= limits::GAME_BYTES || self.text.is_drained() {
                return found;
            }
            self.text.fill();
        }
    }

    fn object(&mut self) -> Result<Option<Record>, InputError> {
        let (n, record) = match self.span(false) {
            Some(Span::OpensGames(n)) => {
                self.outside_games = Some(self.lists);
                self.lists += 1;
                return self.text.skip(n).map(|()| None);
            }
            Some(Span::Whole(n)) => (n, self.game(n)?),
            Some(Span::Broken(n)) => (n, self.refuse(n, truncated())),
            None if self.text.unread().len() >= limits::GAME_BYTES => {
                let record = self.refuse(limits::GAME_BYTES, GameFault::too_large());
                self.in_rejected_game = true;
                return self.text.skip(limits::GAME_BYTES).map(|()| Some(record));
            }
            None => {
                self.cut = true;
                let n = self.text.unread().len();
                (n, self.refuse(n, truncated()))
            }
        };
        self.text.take_game(n);
        self.any_game = true;
        Ok(Some(record))
    }

    /// The record of the whole object in the next `n` bytes.
    fn game(&self, n: usize) -> Result<Record, InputError> {
        let (file, line) = (&self.text.file, self.text.line());
        let fault = match transcribe(&self.text.unread()[..n]) {
            Ok(JsonObject::Game(pgn)) => {
                return Ok(Record::transcribed(Arc::clone(file), line, pgn));
            }
            Ok(JsonObject::Other { message }) if !self.any_game => {
                let file = file.to_string();
                return Err(match message {
                    Some(message) => InputError::SiteError { file, message },
                    None => InputError::NotGames { file, what: NOT_A_GAME },
                });
            }
            Ok(JsonObject::Other { .. }) => unreadable(format!("this is {NOT_A_GAME}")),
            Err(fault) => fault,
        };
        Ok(self.refuse(n, fault))
    }

    fn refuse(&self, n: usize, fault: GameFault) -> Record {
        let bytes = &self.text.unread()[..n];
        Record::refused(Arc::clone(&self.text.file), self.text.line(), bytes, fault)
    }

    /// After the `]` of `games`, the rest of the enclosing object is skipped too.
    fn close_list(&mut self) -> Result<(), InputError> {
        self.text.skip(1)?;
        self.lists = self.lists.saturating_sub(1);
        if self.outside_games.take_if(|outside| *outside == self.lists).is_none() {
            return Ok(());
        }
        match self.span(true) {
            Some(Span::Whole(n) | Span::Broken(n) | Span::OpensGames(n)) => self.text.skip(n),
            None => {
                self.cut = self.text.is_drained();
                self.text.skip(self.text.unread().len().min(limits::GAME_BYTES))?;
                self.leave_line()
            }
        }
    }

    /// Goes to the next line that opens an object.
    fn leave_line(&mut self) -> Result<(), InputError> {
        while !self.text.glance().is_empty() {
            let line_end = memchr(b'\n', self.text.unread());
            let all_but_last = (self.text.unread().len() - 1).max(1);
            self.text.skip(line_end.map_or(all_but_last, |end| end + 1))?;
            if line_end.is_some() && self.text.glance().trim_ascii_start().starts_with(b"{") {
                break;
            }
        }
        Ok(())
    }

    fn end(&mut self) -> Result<(), InputError> {
        self.text.end()?;
        if self.cut || self.lists > 0 {
            let (file, line) = (self.text.file.to_string(), self.text.line());
            return Err(InputError::CutShort { file, line });
        }
        Ok(())
    }
}

const NOT_A_GAME: &str = "JSON, but not a game from Lichess or chess.com";

fn truncated() -> GameFault {
    GameFault::new(
        RejectKind::Truncated,
        0,
        "the game breaks off before its end; it looks truncated",
    )
}
