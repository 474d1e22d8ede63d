//! The games of a PGN text.

use std::collections::VecDeque;
use std::sync::Arc;

use memchr::{memchr_iter, memchr2, memmem};

use super::foreign;
use crate::ingest::encoding::starts_character;
use crate::ingest::pgn::{Edge, Piece, first_piece, opens_tag};
use crate::ingest::record::End;
use crate::ingest::text::TextWindow;
use crate::ingest::{InputError, Record, limits};

const WEB_PAGE: &str = "a web page, such as the error page of a failed download";
const BINARY: &str = "binary data";
const PROSE: &str = "text with no tags and no moves";
/// Enough of a file to show that it is not text.
const START_BYTES: usize = 512;
/// A file with this many unreadable games is taken for a file of games, and they are rejected.
const MAX_UNCERTAIN_GAMES: usize = 20;

pub struct PgnGames {
    text: TextWindow,
    /// What the input looks like, while it has shown text but no game.
    looks_like: Option<&'static str>,
    any_game: bool,
    uncertain: VecDeque<Record>,
    in_oversized_game: bool,
}

impl PgnGames {
    pub fn new(mut text: TextWindow) -> PgnGames {
        let looks_like = describe(text.look(START_BYTES));
        PgnGames {
            text,
            looks_like,
            any_game: false,
            uncertain: VecDeque::new(),
            in_oversized_game: false,
        }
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
            let length = window.len();
            match first_piece(window, edge) {
                None => self.text.fill(),
                Some(Piece::Blank(n)) => self.text.skip(n)?,
                Some(Piece::Prose(n)) => {
                    let line = &window[..n];
                    if hides_game(line) {
                        let (file, line) = (self.text.file.to_string(), self.text.line());
                        return Err(InputError::MixedUtf16 { file, line });
                    }
                    let kind = || describe(line).or_else(|| foreign::probably(line));
                    self.looks_like.get_or_insert_with(|| kind().unwrap_or(PROSE));
                    self.text.skip(n)?;
                }
                Some(Piece::Oversized) => {
                    self.in_oversized_game = true;
                    return Ok(Some(self.record(limits::REJECT_BYTES, End::Oversized)));
                }
                Some(Piece::Game(n)) => {
                    if self.may_be_chance(n) {
                        self.text.skip(n)?;
                        continue;
                    }
                    if let Some(earlier) = self.uncertain.pop_front() {
                        self.any_game = true;
                        return Ok(Some(earlier));
                    }
                    let end = match edge {
                        Edge::End if n == length && self.text.has_failed() => End::Broken,
                        Edge::End if n == length => End::OfInput,
                        _ => End::BeforeMore,
                    };
                    let record = self.record(n, end);
                    self.text.take_game(n);
                    return Ok(Some(record));
                }
            }
        }
    }

    /// Whether the next `n` bytes may look like a game by chance, as `h4 {` does in a web page's
    /// CSS. If they have a move 1 but cannot be read, they are kept, and rejected if real games
    /// follow.
    fn may_be_chance(&mut self, n: usize) -> bool {
        let game = &self.text.unread()[..n];
        let is_odd_file = matches!(self.looks_like, Some(WEB_PAGE | BINARY));
        if !is_odd_file
            || self.any_game
            || has_tag(game)
            || self.uncertain.len() == MAX_UNCERTAIN_GAMES
        {
            return false;
        }
        let (file, line) = (Arc::clone(&self.text.file), self.text.line());
        let record = Record::new(file, line, game.into(), End::BeforeMore);
        if record.parse().is_ok() {
            return !game.starts_with(b"1");
        }
        self.uncertain.extend(memmem::find(game, b"1.").map(|_| record));
        true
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
                let is_tag = opens_tag(near.trim_ascii_start());
                if is_tag && !in_tags {
                    return Ok(());
                }
                in_tags = is_tag;
            }
            let line_end = memchr2(b'\n', b'\r', text.unread());
            at_line_start = line_end.is_some();
            // The last byte stays unread, because it may be the CR of a CR LF.
            let all_but_last = (text.unread().len() - 1).max(1);
            let n = line_end.map_or(all_but_last, |end| end + 1);
            if n == text.unread().len() && !text.is_drained() {
                text.fill();
            }
            text.skip(n)?;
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

/// Random bytes sometimes contain `[a"`, but hardly ever a whole tag.
fn has_tag(game: &[u8]) -> bool {
    opens_tag(game) && game[1..].iter().take(3).all(|byte| byte.is_ascii_alphabetic())
}

/// Whether a line that seems to be prose is the start of a game, in UTF-16 among other text or the
/// other way round.
fn hides_game(line: &[u8]) -> bool {
    let starts_game = |mut bytes: Vec<u8>| {
        // This drops the zeros and the byte-order mark of UTF-16.
        bytes.retain(|byte| !matches!(byte, 0 | 0xfe | 0xff));
        let mut brackets = memchr_iter(b'[', &bytes);
        bytes.trim_ascii_start().starts_with(b"1. ") || brackets.any(|at| has_tag(&bytes[at..]))
    };
    let text = String::from_utf8_lossy(line);
    if line.contains(&0) {
        return starts_game(text.trim_start_matches(|c: char| !c.is_ascii()).into());
    }
    let wide = || text.encode_utf16().filter(|&unit| unit > 0xff);
    [u16::to_le_bytes, u16::to_be_bytes]
        .iter()
        .any(|order| starts_game(wide().flat_map(order).collect()))
}

fn describe(start: &[u8]) -> Option<&'static str> {
    // Old editors end a text with Ctrl-Z.
    let is_binary = |b: &u8| b.is_ascii_control() && !b.is_ascii_whitespace() && *b != 0x1a;
    let start = start.trim_ascii_start();
    if start.starts_with(b"<") {
        Some(WEB_PAGE)
    } else {
        let characters = start.iter().filter(|&&byte| starts_character(byte)).count();
        (start.iter().filter(|byte| is_binary(byte)).count() * 16 > characters).then_some(BINARY)
    }
}
