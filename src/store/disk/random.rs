//! Random bytes, for a key or a salt.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::store::error::{At, Result};

pub fn random_bytes<const N: usize>() -> Result<[u8; N]> {
    let (source, mut bytes) = (Path::new("/dev/urandom"), [0; N]);
    File::open(source).and_then(|mut file| file.read_exact(&mut bytes)).at(source)?;
    Ok(bytes)
}
