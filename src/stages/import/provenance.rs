//! The record that an import leaves of its inputs and settings.

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use chrono::Utc;
use serde_json::json;

use super::ImportSettings;
use crate::ingest::{Input, InputError, Records};
use crate::sha256::{Hasher, Sha256};
use crate::stages::Stop;
use crate::store::{ImportRecord, InputRecord};

/// Under `--limit`, hashing a larger file would take far longer than the import.
const LARGEST_HASHED_UNDER_LIMIT: u64 = 1 << 30;

impl ImportSettings {
    pub fn record(&self, inputs: Vec<InputRecord>) -> ImportRecord {
        let mut filter = json!(self.filter);
        if let Some(conditions) = filter.as_object_mut() {
            conditions.retain(|_, value| !value.is_null());
        }
        ImportRecord {
            koga_version: env!("CARGO_PKG_VERSION").to_owned(),
            time: Utc::now(),
            inputs,
            filter,
            limit: self.limit,
            keep_legal_prefix: self.keep_legal_prefix,
        }
    }
}

/// The last part of a path, which tells nothing about the machine.
pub(super) fn bare_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// The hash of an input that is being imported.
pub(super) enum PendingHash {
    /// A thread reads the file a second time.
    OfFile(Receiver<Sha256>),
    /// The bytes are hashed as they pass.
    OfPipe(Arc<Mutex<Hasher>>),
    None,
}

/// Opens an input, on any thread.
pub(super) type Opener = Box<dyn FnOnce() -> Result<Records, InputError> + Send>;

impl PendingHash {
    pub fn start(input: &Input, settings: &ImportSettings) -> (PendingHash, Opener) {
        let (own, is_large) = (input.clone(), input.size() > Some(LARGEST_HASHED_UNDER_LIMIT));
        if input.is_in_memory() || (is_large && settings.limit.is_some()) {
            (PendingHash::None, Box::new(move || own.open()))
        } else if input.is_file() {
            let ((sender, hash), copy) = (mpsc::channel(), input.clone());
            // The import itself reports a file that cannot be read.
            thread::spawn(move || sender.send(Sha256::of(copy.reader().ok()?).ok()?).ok());
            (PendingHash::OfFile(hash), Box::new(move || own.open()))
        } else {
            let hasher = Arc::<Mutex<Hasher>>::default();
            let shared = Arc::clone(&hasher);
            let open = move || Records::from_reader(own.name(), Hashed(own.reader()?, shared));
            (PendingHash::OfPipe(hasher), Box::new(open))
        }
    }

    pub fn finish(self, input: &Input, read_to_end: bool, stop: &Stop) -> InputRecord {
        let hash = match self {
            PendingHash::OfFile(hash) => loop {
                match hash.recv_timeout(Stop::POLL) {
                    Err(RecvTimeoutError::Timeout) if !stop.is_requested() => {}
                    received => break received.ok(),
                }
            },
            PendingHash::OfPipe(hasher) if read_to_end => {
                Some(hasher.lock().unwrap_or_else(PoisonError::into_inner).digest())
            }
            PendingHash::OfPipe(_) | PendingHash::None => None,
        };
        InputRecord {
            name: bare_name(input.name().as_ref()),
            bytes: input.size(),
            sha256: hash.map(|hash| hash.to_string()),
            read_to_end,
        }
    }
}

struct Hashed<R>(R, Arc<Mutex<Hasher>>);

impl<R: Read> Read for Hashed<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(into)?;
        self.1.lock().unwrap_or_else(PoisonError::into_inner).write_all(&into[..length])?;
        Ok(length)
    }
}
