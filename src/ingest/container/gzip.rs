//! gzip's members one after another, with the padding of zeros that `gzip -d` also allows.

use std::io::{self, BufRead, Read};

use flate2::bufread::GzDecoder;

use super::Source;
use crate::ingest::limits;

/// `None` after the last member.
pub struct Gzip(Option<GzDecoder<Source>>);

impl Gzip {
    pub fn new(source: Source) -> Gzip {
        Gzip(Some(GzDecoder::new(source)))
    }
}

impl Read for Gzip {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let n = member.read(into)?;
            if n > 0 || into.is_empty() {
                return Ok(n);
            }
            let more = skip_zeros(member.get_mut())?;
            self.0 = self.0.take().filter(|_| more).map(|last| GzDecoder::new(last.into_inner()));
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
