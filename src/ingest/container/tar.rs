//! A tar archive.
//!
//! The `tar` crate's files borrow their archive, and a stream of games must own its reader. So a
//! thread walks the archive, and passes each file on in chunks.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use super::packed::ArchivedFile;
use super::{Meter, Packed, PeekReader};
use crate::ingest::InputError;
use crate::ingest::reject::excerpt;

const CHUNK_BYTES: u64 = 64 << 10;

type Chunks = Receiver<io::Result<Vec<u8>>>;

pub struct Tar {
    file: String,
    files: Receiver<io::Result<(String, Chunks)>>,
    depth: usize,
}

impl Tar {
    pub(super) fn new(file: String, source: PeekReader, depth: usize, meter: &Meter) -> Tar {
        let (sender, files) = mpsc::sync_channel(0);
        let meter = meter.clone();
        thread::spawn(move || {
            if let Err(cause) = send_files(source, &sender, &meter) {
                // Nobody listens once the import has stopped.
                let _ = sender.send(Err(cause));
            }
        });
        Tar { file, files, depth }
    }

    /// The file before must have been dropped.
    pub fn next_file(&mut self) -> Result<Option<ArchivedFile>, InputError> {
        let next = self.files.recv().ok().transpose();
        let next = next.map_err(|cause| InputError::without_line(&self.file, cause))?;
        Ok(next.map(|(path, chunks)| {
            let source = PeekReader::new(ChunkReader { chunks, chunk: Cursor::default() });
            let file = format!("{}/{}", self.file, excerpt(&path));
            ArchivedFile { path, packed: Ok(Packed { file, source, depth: self.depth }) }
        }))
    }
}

fn send_files(
    source: PeekReader,
    files: &SyncSender<io::Result<(String, Chunks)>>,
    meter: &Meter,
) -> io::Result<()> {
    let mut archive = tar::Archive::new(source);
    // Reading past the end marker finds an appended archive, and checks the compression's checksum.
    archive.set_ignore_zeros(true);
    for entry in archive.entries()? {
        let entry = entry?;
        meter.add_item().map_err(io::Error::other)?;
        let kind = entry.header().entry_type();
        if !(kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse()) {
            continue;
        }
        let (sender, chunks) = mpsc::sync_channel(2);
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        if files.send(Ok((path, chunks))).is_err() {
            break;
        }
        let size = entry.size();
        if let Err(cause) = send_chunks(meter.output(entry), size, &sender) {
            let _ = sender.send(Err(io::Error::new(cause.kind(), cause.to_string())));
            return Err(cause);
        }
    }
    Ok(())
}

/// Reads all of a file, even if its reader has gone, so that a cut in it is noticed.
fn send_chunks(
    mut file: impl Read,
    mut left: u64,
    chunks: &SyncSender<io::Result<Vec<u8>>>,
) -> io::Result<()> {
    while left > 0 {
        let mut chunk = Vec::new();
        let read = file.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk);
        let _ = chunks.send(Ok(chunk));
        match read? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            length => left = left.saturating_sub(length as u64),
        }
    }
    Ok(())
}

struct ChunkReader {
    chunks: Chunks,
    chunk: Cursor<Vec<u8>>,
}

impl Read for ChunkReader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while self.chunk.position() == self.chunk.get_ref().len() as u64 {
            let Ok(chunk) = self.chunks.recv() else { return Ok(0) };
            self.chunk = Cursor::new(chunk?);
        }
        self.chunk.read(into)
    }
}
