//! The members of a gzip or bzip2 file, one after another. Zeros may pad them, as `gzip -d` allows.

use std::io::{self, BufRead, Read};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;

use super::{Meter, PeekReader};
use crate::ingest::limits;

/// The decoder of one member.
pub trait Decoder: Read {
    fn open(source: PeekReader) -> Self;
    fn close(self) -> PeekReader;
}

impl Decoder for GzDecoder<PeekReader> {
    fn open(source: PeekReader) -> Self {
        GzDecoder::new(source)
    }

    fn close(self) -> PeekReader {
        self.into_inner()
    }
}

impl Decoder for BzDecoder<PeekReader> {
    fn open(source: PeekReader) -> Self {
        BzDecoder::new(source)
    }

    fn close(self) -> PeekReader {
        self.into_inner()
    }
}

pub struct Members<D> {
    /// `None` after the last member, or a failure.
    current: Option<D>,
    /// Counts the members, because a decompression bomb can consist of empty ones.
    meter: Meter,
}

impl<D: Decoder> Members<D> {
    pub fn new(first: D, meter: &Meter) -> Members<D> {
        Members { current: Some(first), meter: meter.clone() }
    }
}

impl<D: Decoder> Read for Members<D> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.current {
            let n = member.read(into)?;
            if n > 0 || into.is_empty() {
                return Ok(n);
            }
            self.meter.add_item().map_err(io::Error::other)?;
            if let Some(mut source) = self.current.take().map(D::close)
                && skip_zeros(&mut source)?
            {
                self.current = Some(D::open(source));
            }
        }
        Ok(0)
    }
}

/// Skips the padding, and returns whether any data follows. Zeros beyond the longest possible
/// padding are not skipped, so they cause an error.
fn skip_zeros(source: &mut PeekReader) -> io::Result<bool> {
    let mut skipped = 0;
    loop {
        let near = source.fill_buf()?;
        let zeros = near.iter().take_while(|&&byte| byte == 0).count();
        if zeros == 0 || skipped > limits::GAP_BYTES {
            return Ok(!near.is_empty());
        }
        source.consume(zeros);
        skipped += zeros;
    }
}
