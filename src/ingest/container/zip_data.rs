//! The packed bytes of one file in a zip archive, which may say its size only after them.

use std::io::{self, BufRead, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use memchr::memmem;

use super::Source;

/// The start of the record that follows a file of unstated size.
pub const DESCRIPTOR: &[u8; 4] = b"PK\x07\x08";
/// Its signature, the checksum, and the low half of the packed size.
const DESCRIPTOR_BYTES: usize = 12;

/// Where in the archive its stream stands.
#[derive(Debug, Clone, Copy)]
pub enum Place {
    InSized { left: u64, checksum: u32 },
    InUnsized { read: u64 },
    After { checksum: u32 },
}

pub struct Archive {
    pub source: Source,
    pub place: Place,
}

/// Reads to the end of the current file. The archive and that file's decoder each hold one.
#[derive(Clone)]
pub struct Data(Arc<Mutex<Archive>>);

impl Data {
    pub fn new(source: Source) -> Data {
        Data(Arc::new(Mutex::new(Archive { source, place: Place::After { checksum: 0 } })))
    }

    pub fn archive(&self) -> MutexGuard<'_, Archive> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Passes over what is left of the file, and gives the checksum that the archive has for it.
    pub fn finish(&mut self) -> io::Result<u32> {
        loop {
            if let Place::After { checksum } = self.archive().place {
                return Ok(checksum);
            }
            io::copy(self, &mut io::sink())?;
        }
    }
}

impl Read for Data {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let Archive { source, place } = &mut *self.archive();
        let most = match *place {
            Place::After { .. } => return Ok(0),
            Place::InSized { left: 0, checksum } => {
                *place = Place::After { checksum };
                return Ok(0);
            }
            Place::InSized { left, .. } => left,
            Place::InUnsized { read } => match before_descriptor(source, read, into.len()) {
                0 => return leave_unsized(source).map(|after| *place = after).map(|()| 0),
                n => n as u64,
            },
        };
        let n = source.take(most).read(into)?;
        match place {
            _ if n == 0 && !into.is_empty() => return Err(io::ErrorKind::UnexpectedEof.into()),
            Place::InSized { left, .. } => *left -= n as u64,
            Place::InUnsized { read } => *read += n as u64,
            Place::After { .. } => {}
        }
        Ok(n)
    }
}

/// How many bytes are surely data. The descriptor is the signature that states the size so far.
fn before_descriptor(source: &mut Source, read: u64, wanted: usize) -> usize {
    let near = source.peek(DESCRIPTOR_BYTES);
    let near = &near[..near.len().min(wanted + DESCRIPTOR_BYTES)];
    let states_size = |&at: &usize| {
        let size = (read + at as u64).to_le_bytes();
        near.get(at + 8..at + DESCRIPTOR_BYTES) == Some(&size[..4])
    };
    let undecided = near.len().saturating_sub(DESCRIPTOR_BYTES - 1).max(1);
    memmem::find_iter(near, DESCRIPTOR).find(states_size).unwrap_or(undecided)
}

fn leave_unsized(source: &mut Source) -> io::Result<Place> {
    let mut descriptor = [0; DESCRIPTOR_BYTES + 4];
    source.read_exact(&mut descriptor)?;
    // Sizes of 64 bits make it longer.
    if !matches!(source.peek(4), [b'P', b'K', 1, 2, ..] | [b'P', b'K', 3, 4, ..]) {
        let rest = source.peek(8).len().min(8);
        source.consume(rest);
    }
    Ok(Place::After { checksum: number(&descriptor[4..8]) as u32 })
}

/// Little-endian, as all of zip's are.
pub fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
