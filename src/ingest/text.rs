//! A sliding window on a stream's text. It counts lines, and holds only the text that is still
//! unread.

use std::io::{self, Read};
use std::sync::Arc;

use memchr::memchr_iter;

use super::encoding::Utf8Reader;
use super::{InputError, limits};

/// Enough of a line to tell what kind of line it is.
const GLANCE_BYTES: usize = 256;

pub struct TextWindow {
    pub file: Arc<str>,
    stream: Utf8Reader<Box<dyn Read + Send>>,
    chunk_bytes: usize,
    /// UTF-8, of which everything before `start` is used.
    text: Vec<u8>,
    start: usize,
    line: u64,
    /// Bytes skipped since the last game.
    gap: usize,
    drained: bool,
    /// The error that ended the stream early, if any.
    failure: Option<io::Error>,
}

impl TextWindow {
    pub fn new(
        file: Arc<str>,
        stream: impl Read + Send + 'static,
        chunk_bytes: usize,
    ) -> TextWindow {
        TextWindow {
            file,
            stream: Utf8Reader::new(Box::new(stream), chunk_bytes),
            chunk_bytes,
            text: Vec::new(),
            start: 0,
            line: 1,
            gap: 0,
            drained: false,
            failure: None,
        }
    }

    pub fn unread(&self) -> &[u8] {
        &self.text[self.start..]
    }

    /// The line that the unread text starts on.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Whether the unread text is all that is left.
    pub fn is_drained(&self) -> bool {
        self.drained
    }

    /// Whether the stream stopped before its end.
    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Reads more. The unread text at least doubles, so a long game is not scanned many times.
    pub fn fill(&mut self) {
        self.text.drain(..self.start);
        self.start = 0;
        let wanted = self.chunk_bytes.max(self.text.len());
        self.text.reserve(wanted);
        match self.stream.by_ref().take(wanted as u64).read_to_end(&mut self.text) {
            Ok(n) => self.drained = n < wanted,
            Err(cause) => (self.drained, self.failure) = (true, Some(cause)),
        }
    }

    /// The next few bytes; none at the end.
    pub fn glance(&mut self) -> &[u8] {
        self.look(GLANCE_BYTES)
    }

    /// The next `n` bytes, or all that are left.
    pub fn look(&mut self, n: usize) -> &[u8] {
        while self.unread().len() < n && !self.drained {
            self.fill();
        }
        &self.unread()[..self.unread().len().min(n)]
    }

    /// Consumes `n` bytes that are a game.
    pub fn take_game(&mut self, n: usize) {
        self.advance(n);
        self.gap = 0;
    }

    /// Consumes `n` bytes that belong to no readable game.
    pub fn skip(&mut self, n: usize) -> Result<(), InputError> {
        self.advance(n);
        self.gap += n;
        if self.gap > limits::GAP_BYTES {
            return Err(InputError::NoMoreGames { file: self.file.to_string(), line: self.line });
        }
        Ok(())
    }

    fn advance(&mut self, n: usize) {
        self.line += line_ends(self.unread(), n);
        self.start += n;
    }

    /// Returns the error that ended the stream early, if any.
    pub fn end(&mut self) -> Result<(), InputError> {
        match self.failure.take() {
            Some(cause) => Err(InputError::at(&self.file, self.line, cause)),
            None => Ok(()),
        }
    }
}

/// The lines that end in the first `n` bytes, whether with LF, CR LF or CR alone.
pub fn line_ends(text: &[u8], n: usize) -> u64 {
    let lone_returns = memchr_iter(b'\r', &text[..n]).filter(|at| text.get(at + 1) != Some(&b'\n'));
    (memchr_iter(b'\n', &text[..n]).count() + lone_returns.count()) as u64
}
