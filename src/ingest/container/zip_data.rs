//! The packed bytes of one file in a zip archive. Their size may be stated only after them.

use std::io::{self, BufRead, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use memchr::memmem;

use super::PeekReader;

/// The start of the record that follows a file of unstated size.
pub const DESCRIPTOR: &[u8; 4] = b"PK\x07\x08";
/// Its signature, the checksum, and the low half of the packed size.
const DESCRIPTOR_BYTES: usize = 12;

/// The part of the archive that the stream is in.
#[derive(Debug, Clone, Copy)]
pub enum ZipPart {
    InSized { left: u64, checksum: u32 },
    InUnsized { read: u64 },
    After { checksum: u32 },
}

pub struct ZipStream {
    pub source: PeekReader,
    pub place: ZipPart,
}

/// Reads to the end of the current file. The archive and that file's decoder each hold one.
#[derive(Clone)]
pub struct EntryData(Arc<Mutex<ZipStream>>);

impl EntryData {
    pub fn new(source: PeekReader) -> EntryData {
        EntryData(Arc::new(Mutex::new(ZipStream { source, place: ZipPart::After { checksum: 0 } })))
    }

    pub fn archive(&self) -> MutexGuard<'_, ZipStream> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Skips the rest of the file, and returns the checksum that the archive states for it.
    pub fn finish(&mut self) -> io::Result<u32> {
        loop {
            if let ZipPart::After { checksum } = self.archive().place {
                return Ok(checksum);
            }
            io::copy(self, &mut io::sink())?;
        }
    }
}

impl Read for EntryData {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let ZipStream { source, place } = &mut *self.archive();
        let most = match *place {
            ZipPart::After { .. } => return Ok(0),
            ZipPart::InSized { left: 0, checksum } => {
                *place = ZipPart::After { checksum };
                return Ok(0);
            }
            ZipPart::InSized { left, .. } => left,
            ZipPart::InUnsized { read } => match before_descriptor(source, read, into.len()) {
                0 => return leave_unsized(source).map(|after| *place = after).map(|()| 0),
                n => n as u64,
            },
        };
        let n = source.take(most).read(into)?;
        match place {
            _ if n == 0 && !into.is_empty() => return Err(io::ErrorKind::UnexpectedEof.into()),
            ZipPart::InSized { left, .. } => *left -= n as u64,
            ZipPart::InUnsized { read } => *read += n as u64,
            ZipPart::After { .. } => {}
        }
        Ok(n)
    }
}

/// The number of bytes that are certainly data. A signature starts the descriptor only if the size
/// after it equals the number of bytes read so far.
fn before_descriptor(source: &mut PeekReader, read: u64, wanted: usize) -> usize {
    let near = source.peek(DESCRIPTOR_BYTES);
    let near = &near[..near.len().min(wanted + DESCRIPTOR_BYTES)];
    let states_size = |&at: &usize| {
        let size = (read + at as u64).to_le_bytes();
        near.get(at + 8..at + DESCRIPTOR_BYTES) == Some(&size[..4])
    };
    let undecided = near.len().saturating_sub(DESCRIPTOR_BYTES - 1).max(1);
    memmem::find_iter(near, DESCRIPTOR).find(states_size).unwrap_or(undecided)
}

fn leave_unsized(source: &mut PeekReader) -> io::Result<ZipPart> {
    let mut descriptor = [0; DESCRIPTOR_BYTES + 4];
    source.read_exact(&mut descriptor)?;
    // The descriptor is longer when its sizes have 64 bits.
    if !matches!(source.peek(4), [b'P', b'K', 1, 2, ..] | [b'P', b'K', 3, 4, ..]) {
        let rest = source.peek(8).len().min(8);
        source.consume(rest);
    }
    Ok(ZipPart::After { checksum: number(&descriptor[4..8]) as u32 })
}

/// Reads a little-endian number, the only kind that zip has.
pub fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
