//! The games of a PGN text.

use std::sync::Arc;

use memchr::memchr2;

use crate::ingest::pgn::{Edge, Piece, first_piece, opens_tag};
use crate::ingest::record::End;
use crate::ingest::text::Text;
use crate::ingest::{InputError, Record, limits};

const WEB_PAGE: &str = "a web page, such as the error page of a failed download";

pub struct PgnGames {
    text: Text,
    /// What the input looks like, while it has shown text but no game.
    looks_like: Option<&'static str>,
    any_game: bool,
    in_oversized_game: bool,
}

impl PgnGames {
    pub fn new(text: Text) -> PgnGames {
        PgnGames { text, looks_like: None, any_game: false, in_oversized_game: false }
    }

    pub fn read(&mut self) -> Result<Option<Record>, InputError> {
        if std::mem::take(&mut self.in_oversized_game) {
            self.leave_oversized_game()?;
        }
        loop {
            let unread = self.text.unread();
            let (window, edge) = match unread.get(..limits::GAME_BYTES) {
                Some(window) => (window, Edge::Limit),
                None if !self.text.is_drained() => (unread, Edge::More),
                None if unread.is_empty() => return self.end().map(|()| None),
                None => (unread, Edge::End),
            };
            match first_piece(window, edge) {
                None => self.text.fill(),
                Some(Piece::Blank(n)) => self.text.pass_over(n)?,
                Some(Piece::Prose(n)) => {
                    self.looks_like.get_or_insert_with(|| describe(&window[..n]));
                    self.text.pass_over(n)?;
                }
                // In a page's styles, `h4 {` looks like a move.
                Some(Piece::Game(n))
                    if self.looks_like == Some(WEB_PAGE)
                        && !opens_tag(window)
                        && !window[0].is_ascii_digit()
                        && !self.any_game =>
                {
                    self.text.pass_over(n)?;
                }
                Some(Piece::Oversized) => {
                    self.in_oversized_game = true;
                    return Ok(Some(self.record(limits::REJECT_BYTES, End::Oversized)));
                }
                Some(Piece::Game(n)) => {
                    let end = match edge {
                        Edge::End if n == window.len() && self.text.has_failed() => End::Broken,
                        Edge::End if n == window.len() => End::OfInput,
                        _ => End::BeforeMore,
                    };
                    let record = self.record(n, end);
                    self.text.take_game(n);
                    return Ok(Some(record));
                }
            }
        }
    }

    /// Goes to the next tag that starts a line and does not follow another tag.
    fn leave_oversized_game(&mut self) -> Result<(), InputError> {
        let text = &mut self.text;
        let (mut at_line_start, mut in_tags) = (true, true);
        loop {
            let near = text.glance();
            if near.is_empty() {
                return Ok(());
            }
            if at_line_start && !matches!(near[0], b'\n' | b'\r') {
                let near = near.strip_prefix("\u{feff}".as_bytes()).unwrap_or(near);
                let is_tag = opens_tag(near.trim_ascii_start());
                if is_tag && !in_tags {
                    return Ok(());
                }
                in_tags = is_tag;
            }
            let line_end = memchr2(b'\n', b'\r', text.unread());
            at_line_start = line_end.is_some();
            // The last byte waits, in case it is half of a line end.
            let all_but_last = (text.unread().len() - 1).max(1);
            let n = line_end.map_or(all_but_last, |end| end + 1);
            if n == text.unread().len() && !text.is_drained() {
                text.fill();
            }
            text.pass_over(n)?;
        }
    }

    fn record(&mut self, n: usize, end: End) -> Record {
        self.any_game = true;
        let text = &self.text;
        Record::new(Arc::clone(&text.file), text.line(), text.unread()[..n].into(), end)
    }

    fn end(&mut self) -> Result<(), InputError> {
        self.text.end()?;
        match self.looks_like {
            Some(looks_like) if !self.any_game => {
                Err(InputError::NotPgn { file: self.text.file.to_string(), looks_like })
            }
            _ => Ok(()),
        }
    }
}

fn describe(prose: &[u8]) -> &'static str {
    if prose.starts_with(b"<") {
        WEB_PAGE
    } else if prose.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
        "binary data"
    } else {
        "text with no tags and no moves"
    }
}
