//! Compares an input's unpacked size with its packed size, to stop a decompression bomb.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::ingest::error::Bomb;
use crate::ingest::limits;

/// The counts for one input, shared by all the containers nested in it.
#[derive(Debug, Clone, Default)]
pub struct Meter(Arc<MeterCounts>);

#[derive(Debug, Default)]
struct MeterCounts {
    packed: AtomicU64,
    unpacked: AtomicU64,
    items: AtomicU64,
}

impl Meter {
    /// The bytes taken from the input as it is on disk.
    pub fn packed(&self) -> u64 {
        self.0.packed.load(Relaxed)
    }

    pub fn add_packed(&self, bytes: u64) {
        self.0.packed.fetch_add(bytes, Relaxed);
    }

    pub fn add_unpacked(&self, bytes: usize) -> Result<(), Bomb> {
        add(&self.0.unpacked, bytes as u64, limits::most_unpacked_bytes(self.packed()))
    }

    /// Counts a game, a file in an archive, or a member of a compressed file.
    pub fn add_item(&self) -> Result<(), Bomb> {
        add(&self.0.items, 1, self.packed().saturating_add(limits::UNPACK_FREE_GAMES))
    }

    /// Wraps `source` so that its bytes count as the packed input.
    pub fn input<R: Read>(&self, source: R) -> impl Read + use<R> {
        let meter = self.clone();
        Counted(source, move |bytes| {
            meter.add_packed(bytes as u64);
            Ok(())
        })
    }

    /// Wraps `decoder` so that it fails once its output passes the limit.
    pub fn output<R: Read>(&self, decoder: R) -> impl Read + use<R> {
        let meter = self.clone();
        Counted(decoder, move |bytes| meter.add_unpacked(bytes))
    }
}

fn add(count: &AtomicU64, more: u64, most: u64) -> Result<(), Bomb> {
    if count.fetch_add(more, Relaxed) + more > most { Err(Bomb) } else { Ok(()) }
}

struct Counted<R, F>(R, F);

impl<R: Read, F: Fn(usize) -> Result<(), Bomb>> Read for Counted<R, F> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let n = self.0.read(into)?;
        self.1(n).map_err(io::Error::other)?;
        Ok(n)
    }
}
