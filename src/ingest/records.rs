//! A stream of bytes as a stream of records, in bounded memory.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use memchr::{memchr_iter, memchr2};

use super::container::{Counted, Stream, unpack};
use super::pgn::{Edge, Piece, first_piece, opens_tag};
use super::record::End;
use super::utf16::Narrower;
use super::{InputError, Record, limits};

const CHUNK_BYTES: usize = 256 << 10;
/// Enough of a line to tell whether it opens a tag, or of a file to tell what it is.
const GLANCE_BYTES: usize = 256;

/// The games of one input. An error is the last item; every whole game before it has been given.
pub struct Records {
    file: Arc<str>,
    stream: Stream,
    bytes_read: Arc<AtomicU64>,
    chunk_bytes: usize,
    narrower: Narrower,
    raw: Vec<u8>,
    /// Text, of which everything before `start` is used.
    text: Vec<u8>,
    start: usize,
    /// The line that `start` is on.
    line: u64,
    /// Bytes passed over since the last game.
    gap: usize,
    drained: bool,
    /// What ended the stream, if not its end.
    failure: Option<io::Error>,
    /// What the input looks like, while it has shown text but no game.
    looks_like: Option<&'static str>,
    any_game: bool,
    in_oversized_game: bool,
    finished: bool,
}

impl Records {
    /// The games in `source`, whatever its container and format. Errors and rejects call it `file`.
    pub fn from_reader(file: &str, source: impl Read + Send + 'static) -> Result<Self, InputError> {
        let bytes_read = Arc::new(AtomicU64::new(0));
        Ok(Records {
            file: file.into(),
            stream: unpack(file, Counted { inner: source, count: Arc::clone(&bytes_read) })?,
            bytes_read,
            chunk_bytes: CHUNK_BYTES,
            narrower: Narrower::default(),
            raw: Vec::new(),
            text: Vec::new(),
            start: 0,
            line: 1,
            gap: 0,
            drained: false,
            failure: None,
            looks_like: None,
            any_game: false,
            in_oversized_game: false,
            finished: false,
        })
    }

    #[cfg(test)]
    pub(super) fn in_chunks_of(self, chunk_bytes: usize) -> Records {
        Records { chunk_bytes, ..self }
    }

    /// The bytes taken so far from the file as it is on disk.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read.load(Ordering::Relaxed)
    }

    fn unread(&self) -> &[u8] {
        &self.text[self.start..]
    }

    /// Reads on. The unread text at least doubles, so a long game is not scanned many times.
    fn fill(&mut self) {
        self.text.drain(..self.start);
        self.start = 0;
        let wanted = self.chunk_bytes.max(self.text.len());
        self.raw.reserve(wanted);
        match self.stream.by_ref().take(wanted as u64).read_to_end(&mut self.raw) {
            Ok(n) => self.drained = n < wanted,
            Err(cause) => (self.drained, self.failure) = (true, Some(cause)),
        }
        self.narrower.convert(&mut self.raw, self.drained, &mut self.text);
    }

    fn glance(&mut self) -> &[u8] {
        while self.unread().len() < GLANCE_BYTES && !self.drained {
            self.fill();
        }
        &self.unread()[..self.unread().len().min(GLANCE_BYTES)]
    }

    fn advance(&mut self, n: usize) {
        self.line += line_ends(self.unread(), n);
        self.start += n;
    }

    fn pass_over(&mut self, n: usize) -> Result<(), InputError> {
        self.advance(n);
        self.gap += n;
        if self.gap > limits::GAP_BYTES {
            return Err(InputError::NoMoreGames { file: self.file.to_string(), line: self.line });
        }
        Ok(())
    }

    /// Goes to the next tag that starts a line and does not follow another tag.
    fn leave_oversized_game(&mut self) -> Result<(), InputError> {
        let (mut at_line_start, mut in_tags) = (true, true);
        loop {
            let near = self.glance();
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
            let line_end = memchr2(b'\n', b'\r', self.unread());
            at_line_start = line_end.is_some();
            // The last byte waits, in case it is half of a line end.
            let all_but_last = (self.unread().len() - 1).max(1);
            let n = line_end.map_or(all_but_last, |end| end + 1);
            if n == self.unread().len() && !self.drained {
                self.fill();
            }
            self.pass_over(n)?;
        }
    }

    fn read(&mut self) -> Result<Option<Record>, InputError> {
        if !self.any_game && is_json(self.glance()) {
            let (file, advice) = (self.file.to_string(), "get the games as PGN");
            return Err(InputError::Unsupported { file, format: "JSON", advice });
        }
        if std::mem::take(&mut self.in_oversized_game) {
            self.leave_oversized_game()?;
        }
        loop {
            let unread = self.unread();
            let (window, edge) = match unread.get(..limits::GAME_BYTES) {
                Some(window) => (window, Edge::Limit),
                None if !self.drained => (unread, Edge::More),
                None if unread.is_empty() => return self.end().map(|()| None),
                None => (unread, Edge::End),
            };
            match first_piece(window, edge) {
                None => self.fill(),
                Some(Piece::Blank(n)) => self.pass_over(n)?,
                Some(Piece::Prose(n)) => {
                    let looks_like = describe(&window[..n]);
                    self.looks_like.get_or_insert(looks_like);
                    self.pass_over(n)?;
                }
                Some(Piece::Oversized) => {
                    self.in_oversized_game = true;
                    return Ok(Some(self.record(limits::REJECT_BYTES, End::Oversized)));
                }
                Some(Piece::Game(n)) => {
                    let end = match edge {
                        Edge::End if n == window.len() && self.failure.is_some() => End::Broken,
                        Edge::End if n == window.len() => End::OfInput,
                        _ => End::BeforeMore,
                    };
                    let record = self.record(n, end);
                    self.advance(n);
                    return Ok(Some(record));
                }
            }
        }
    }

    fn record(&mut self, n: usize, end: End) -> Record {
        (self.any_game, self.gap) = (true, 0);
        Record::new(Arc::clone(&self.file), self.line, self.unread()[..n].into(), end)
    }

    fn end(&mut self) -> Result<(), InputError> {
        let (file, line) = (self.file.to_string(), self.line);
        match (self.failure.take(), self.looks_like) {
            (Some(cause), _) if cause.kind() == io::ErrorKind::UnexpectedEof => {
                Err(InputError::CutShort { file, line })
            }
            (Some(cause), _) => Err(InputError::Damaged { file, line, cause }),
            (None, Some(looks_like)) if !self.any_game => {
                Err(InputError::NotPgn { file, looks_like })
            }
            (None, _) => Ok(()),
        }
    }
}

impl Iterator for Records {
    type Item = Result<Record, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.finished {
            return None;
        }
        let item = self.read().transpose();
        self.finished = !matches!(item, Some(Ok(_)));
        item
    }
}

/// The lines that end in the first `n` bytes, whether with LF, CR LF or CR alone.
pub fn line_ends(text: &[u8], n: usize) -> u64 {
    let lone_returns = memchr_iter(b'\r', &text[..n]).filter(|at| text.get(at + 1) != Some(&b'\n'));
    (memchr_iter(b'\n', &text[..n]).count() + lone_returns.count()) as u64
}

fn is_json(start: &[u8]) -> bool {
    let mut marks = start.iter().filter(|byte| byte.is_ascii_graphic()).skip_while(|&&b| b == b'[');
    marks.next() == Some(&b'{')
        && marks.next() == Some(&b'"')
        && marks.skip_while(|&&byte| byte != b'"').nth(1) == Some(&b':')
}

fn describe(prose: &[u8]) -> &'static str {
    if prose.starts_with(b"<") {
        "a web page, such as the error page of a failed download"
    } else if prose.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
        "binary data"
    } else {
        "text with no tags and no moves"
    }
}
