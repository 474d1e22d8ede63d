//! The seal of a Parquet file: a checksum of all that follows the rows, which is the page index and
//! the footer.
//!
//! It is a value in that same footer, `START:HASH`, with 16 hexadecimal digits each. The hash is of
//! the bytes from `START` to the end of the file, with zeros in the place of its own digits.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use memchr::memmem;
use xxhash_rust::xxh3::xxh3_64;

pub const KEY: &str = "koga.seal";
/// In the footer, a byte for the value's type and one for its length follow the key.
const KEY_TO_VALUE: usize = 2;
const DIGITS: usize = 16;

/// The value to write as the footer's last, before its hash is known.
pub fn blank(start: u64) -> String {
    format!("{start:016x}:{:016x}", 0)
}

/// Fills in the hash of a finished file whose rows end at `start`.
pub fn fill_in(file: &File, start: u64) -> io::Result<()> {
    let mut end = vec![0; (file.metadata()?.len() - start) as usize];
    file.read_exact_at(&mut end, start)?;
    let (_, hash) = places(&end).ok_or_else(|| io::Error::other("the footer has no seal"))?;
    file.write_all_at(hash_of(&end).as_bytes(), start + hash.start as u64)
}

/// Where the sealed bytes begin, or `None` if the footer has no seal. An unreadable number gives 0,
/// with which the check then fails.
pub fn start(footer: &[u8]) -> Option<u64> {
    let digits = str::from_utf8(&footer[places(footer)?.0]).unwrap_or_default();
    Some(u64::from_str_radix(digits, 16).unwrap_or(0))
}

/// `end` is the file from its [`start`] on.
pub fn is_intact(mut end: Vec<u8>) -> bool {
    let Some((_, hash)) = places(&end) else { return false };
    let stated: Vec<u8> = end.splice(hash, [b'0'; DIGITS]).collect();
    stated == hash_of(&end).as_bytes()
}

/// Where the digits of the start and those of the hash are.
fn places(bytes: &[u8]) -> Option<(Range<usize>, Range<usize>)> {
    let start = memmem::rfind(bytes, KEY.as_bytes())? + KEY.len() + KEY_TO_VALUE;
    let hash = start + DIGITS + 1;
    (hash + DIGITS <= bytes.len()).then_some((start..start + DIGITS, hash..hash + DIGITS))
}

fn hash_of(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}
