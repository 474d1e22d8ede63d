//! Containers, known by their first bytes and never by a file's name.

use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{InputError, limits};

pub type Stream = Box<dyn Read + Send>;

/// The bytes inside whatever container `source` is.
pub fn unpack(file: &str, mut source: impl Read + Send + 'static) -> Result<Stream, InputError> {
    let unreadable = |cause| InputError::Unreadable { file: file.into(), cause };
    let unsupported =
        |format, advice| InputError::Unsupported { file: file.into(), format, advice };
    let mut magic = Vec::new();
    source.by_ref().take(4).read_to_end(&mut magic).map_err(unreadable)?;
    let whole = Cursor::new(magic.clone()).chain(source);
    match magic[..] {
        // pzstd, which writes Lichess's dumps, starts with a skippable frame.
        [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
            let mut decoder = zstd::Decoder::new(whole).map_err(unreadable)?;
            decoder.window_log_max(limits::ZSTD_WINDOW_LOG).map_err(unreadable)?;
            Ok(Box::new(decoder))
        }
        [0x1f, 0x8b, ..] => Err(unsupported("gzip", "pipe it through `gzip -dc` to `-`")),
        [b'B', b'Z', b'h', b'1'..=b'9'] => {
            Err(unsupported("bzip2", "pipe it through `bzip2 -dc` to `-`"))
        }
        [0xfd, b'7', b'z', b'X'] => Err(unsupported("xz", "pipe it through `xz -dc` to `-`")),
        [b'P', b'K', 3, 4] => Err(unsupported("a zip archive", "unpack it first")),
        [b'P', b'A', b'R', b'1'] => Err(unsupported("Parquet", "get the games as PGN")),
        _ => Ok(Box::new(whole)),
    }
}

/// Counts the bytes that pass, for a reader that decoders own.
pub struct Counted<R> {
    pub inner: R,
    pub count: Arc<AtomicU64>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let n = self.inner.read(buffer)?;
        self.count.fetch_add(n as u64, Ordering::Relaxed);
        Ok(n)
    }
}
