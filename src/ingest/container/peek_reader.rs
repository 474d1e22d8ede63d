//! A reader whose next bytes can be inspected without consuming them.

use std::io::{self, BufRead, Read};
use std::ops::Range;

pub type Stream = Box<dyn Read + Send>;

const BUFFER_BYTES: usize = 32 << 10;

/// If the stream fails, all the bytes before the failure are returned first. Every later read then
/// returns the error.
pub struct PeekReader {
    stream: Stream,
    buffer: Box<[u8]>,
    unread: Range<usize>,
    ended: bool,
    failure: Option<io::Error>,
}

impl PeekReader {
    pub fn new(stream: impl Read + Send + 'static) -> PeekReader {
        let buffer = vec![0; BUFFER_BYTES].into();
        PeekReader { stream: Box::new(stream), buffer, unread: 0..0, ended: false, failure: None }
    }

    /// At least the next `few` bytes, or all that are left.
    pub fn peek(&mut self, few: usize) -> &[u8] {
        while self.unread.len() < few && !self.ended {
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
            match self.stream.read(&mut self.buffer[self.unread.end..]) {
                Ok(n) => (self.unread.end, self.ended) = (self.unread.end + n, n == 0),
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => (self.ended, self.failure) = (true, Some(cause)),
            }
        }
        &self.buffer[self.unread.clone()]
    }

    fn check(&mut self) -> io::Result<()> {
        let Some(failure) = &mut self.failure else { return Ok(()) };
        let echo = io::Error::new(failure.kind(), failure.to_string());
        Err(std::mem::replace(failure, echo))
    }
}

impl Read for PeekReader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() && !self.ended && into.len() >= BUFFER_BYTES {
            return self.stream.read(into);
        }
        let n = self.fill_buf()?.read(into)?;
        self.consume(n);
        Ok(n)
    }
}

impl BufRead for PeekReader {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.peek(1).is_empty() {
            self.check()?;
        }
        Ok(&self.buffer[self.unread.clone()])
    }

    fn consume(&mut self, n: usize) {
        self.unread.start += n;
    }
}
