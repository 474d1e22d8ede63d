//! Encrypts the ids of removed games' cards in the feed's notes.
//!
//! A consumer that has such a card needs its id in order to delete it, but a published copy of the
//! dataset must not reveal the id. So the key is in a file of its own, which snapshots leave out.

use std::path::Path;

use aws_lc_rs::aead::{AES_256_GCM_SIV, Aad, LessSafeKey, Nonce, UnboundKey};
use compact_str::CompactString;

use crate::store::disk::file;
use crate::store::disk::random::random_bytes;
use crate::store::disk::root::Root;
use crate::store::error::{Result, damaged};

/// A sealed id starts with this, as no card's id does.
const MARK: char = '~';

pub fn is_sealed(id: &str) -> bool {
    id.starts_with(MARK)
}

pub struct Seal(LessSafeKey);

impl Seal {
    /// `None` if the key is lost or damaged.
    pub fn read(path: &Path) -> Result<Option<Seal>> {
        let key = file::read(path)?.and_then(|key| UnboundKey::new(&AES_256_GCM_SIV, &key).ok());
        Ok(key.map(|key| Seal(LessSafeKey::new(key))))
    }

    pub fn read_or_make(root: &Root, path: &Path) -> Result<Seal> {
        if Seal::read(path)?.is_none() {
            root.write(path, &random_bytes::<32>()?)?;
        }
        Seal::read(path)?.ok_or_else(|| damaged(path, "it is not a key"))
    }

    pub fn seal(&self, id: &str) -> CompactString {
        let mut bytes = id.as_bytes().to_vec();
        let sealed = self.0.seal_in_place_append_tag(nonce(), Aad::empty(), &mut bytes);
        sealed.expect("only gigabytes are too much to encrypt");
        let digits = bytes.iter().map(|byte| format!("{byte:02x}"));
        [MARK.to_string()].into_iter().chain(digits).collect()
    }

    /// `None` for an id that is not sealed, or not with this key.
    pub fn open(&self, sealed: &str) -> Option<CompactString> {
        let digits = sealed.strip_prefix(MARK)?;
        let byte = |at: usize| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
        let mut bytes = (0..digits.len()).step_by(2).map(byte).collect::<Option<Vec<u8>>>()?;
        CompactString::from_utf8(self.0.open_in_place(nonce(), Aad::empty(), &mut bytes).ok()?).ok()
    }
}

/// Under one nonce this cipher shows only which ids are equal, and the notes need to know that.
fn nonce() -> Nonce {
    Nonce::assume_unique_for_key([0; 12])
}
