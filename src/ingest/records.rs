//! A stream of bytes as a stream of records, in bounded memory.

use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::container::{Counted, Stream, unpack};
use super::formats::{JsonGames, PgnGames, is_json};
use super::text::{CHUNK_BYTES, Text};
use super::{InputError, Record};

/// The games of one input. An error is the last item; every whole game before it has been given.
pub struct Records {
    unopened: Option<(Arc<str>, Stream)>,
    games: Option<Games>,
    chunk_bytes: usize,
    bytes_read: Arc<AtomicU64>,
}

enum Games {
    Pgn(PgnGames),
    Json(JsonGames),
}

impl Records {
    /// The games in `source`, whatever its container and format. Errors and rejects call it `file`.
    pub fn from_reader(file: &str, source: impl Read + Send + 'static) -> Result<Self, InputError> {
        let bytes_read = Arc::new(AtomicU64::new(0));
        let stream = unpack(file, Counted { inner: source, count: Arc::clone(&bytes_read) })?;
        let unopened = Some((file.into(), stream));
        Ok(Records { unopened, games: None, bytes_read, chunk_bytes: CHUNK_BYTES })
    }

    #[cfg(test)]
    pub(super) fn in_chunks_of(self, chunk_bytes: usize) -> Records {
        Records { chunk_bytes, ..self }
    }

    /// The bytes taken so far from the file as it is on disk.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read.load(Ordering::Relaxed)
    }
}

impl Iterator for Records {
    type Item = Result<Record, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some((file, stream)) = self.unopened.take() {
            let mut text = Text::new(file, stream, self.chunk_bytes);
            self.games = Some(match is_json(text.glance()) {
                true => Games::Json(JsonGames::new(text)),
                false => Games::Pgn(PgnGames::new(text)),
            });
        }
        let item = match self.games.as_mut()? {
            Games::Pgn(games) => games.read(),
            Games::Json(games) => games.read(),
        };
        if !matches!(item, Ok(Some(_))) {
            self.games = None;
        }
        item.transpose()
    }
}
