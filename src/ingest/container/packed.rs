//! A file that is yet to be unpacked, and the zstd decoder that inputs and zip archives share.

use std::io::{self, BufRead};

use super::{PeekReader, Stream};
use crate::ingest::{InputError, limits};

/// A file that may be in containers: an input, or a file in an archive.
pub struct Packed {
    pub file: String,
    pub source: PeekReader,
    /// The containers that are already open around it.
    pub depth: usize,
}

/// A file in an archive, which can be read until the next is asked for.
pub struct ArchivedFile {
    pub path: String,
    pub packed: Result<Packed, InputError>,
}

pub fn unzstd(source: impl BufRead + Send + 'static) -> io::Result<Stream> {
    let mut decoder = zstd::Decoder::with_buffer(source)?;
    decoder.window_log_max(limits::ZSTD_WINDOW_LOG)?;
    Ok(Box::new(decoder))
}
