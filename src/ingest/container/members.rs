//! The members of a gzip or bzip2 file, one after another. Zeros may pad them, as `gzip -d` allows.

use std::io::{self, BufRead, Read};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;

use super::{Meter, Source};
use crate::ingest::limits;

/// The decoder of one member.
pub trait Decoder: Read {
    fn open(source: Source) -> Self;
    fn close(self) -> Source;
}

impl Decoder for GzDecoder<Source> {
    fn open(source: Source) -> Self {
        GzDecoder::new(source)
    }

    fn close(self) -> Source {
        self.into_inner()
    }
}

impl Decoder for BzDecoder<Source> {
    fn open(source: Source) -> Self {
        BzDecoder::new(source)
    }

    fn close(self) -> Source {
        self.into_inner()
    }
}

pub struct Members<D> {
    /// `None` after the last member, or a failure.
    current: Option<D>,
    /// Counts the members, since a bomb can be made of empty ones.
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

/// Whether anything follows. More zeros than any padding are left, and so are an error.
fn skip_zeros(source: &mut Source) -> io::Result<bool> {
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
