//! A release's archive, and the engine in it.
//!
//! The archive is a tar file, gzipped from Stockfish 19 on. It holds a folder `stockfish` with the
//! source, the wiki and one program whose name starts with `stockfish`. Only that program is taken
//! out, so no path in the archive is ever used to write a file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Component, Path};

use flate2::bufread::MultiGzDecoder;

use super::InstallError;
use crate::sha256::Sha256;

/// The most bytes of an archive, packed or unpacked. Official ones have 50 to 120 MB.
pub(super) const MAX_BYTES: u64 = 1 << 30;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const NOT_AN_ARCHIVE: &str = "it is damaged, or is another kind of file; give the archive as it was \
    downloaded, or name an engine that is already unpacked with --engine or KOGA_ENGINE";

pub struct Archive {
    /// What messages call it.
    pub name: String,
    pub sha256: Sha256,
    file: File,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Archive, InstallError> {
        let name = path.display().to_string();
        let metadata = path.metadata().map_err(InstallError::file("read", path))?;
        if !metadata.is_file() || metadata.len() > MAX_BYTES {
            let problem = "is not a file of at most 1 GB, as an archive of Stockfish is".into();
            return Err(InstallError::BadArchive { name, problem });
        }
        Archive::new(name, File::open(path).map_err(InstallError::file("read", path))?)
    }

    pub(super) fn new(name: String, mut file: File) -> Result<Archive, InstallError> {
        let sha256 = file.rewind().and_then(|()| Sha256::of(&file));
        Ok(Archive { sha256: sha256.map_err(InstallError::file("read", &name))?, name, file })
    }

    /// Fails unless the archive has the digest `expected`. The error says that it came from `source`.
    pub fn check(&self, expected: &Sha256, source: &'static str) -> Result<(), InstallError> {
        if self.sha256 == *expected {
            return Ok(());
        }
        Err(InstallError::WrongDigest {
            name: self.name.clone(),
            actual: self.sha256.clone(),
            expected: expected.clone(),
            source_of_digest: source,
        })
    }

    pub(super) fn copy_engine(&self, out: &mut impl Write) -> Result<(), InstallError> {
        let problem = match self.tar().and_then(|tar| copy_engine(tar, out)) {
            Ok(engines) if engines.len() == 1 => return Ok(()),
            Ok(engines) if engines.is_empty() => "holds no engine; an official archive has a \
                program such as stockfish/stockfish-linux-x86-64-universal"
                .to_owned(),
            Ok(engines) => format!("holds more than one engine: {}", engines.join(", ")),
            Err(cause) => format!("cannot be unpacked as a .tar or .tar.gz file: {cause}"),
        };
        Err(InstallError::BadArchive { name: self.name.clone(), problem })
    }

    fn tar(&self) -> io::Result<Box<dyn Read + '_>> {
        let mut bytes = BufReader::new(&self.file);
        bytes.rewind()?;
        let is_gzipped = bytes.fill_buf()?.starts_with(&GZIP_MAGIC);
        Ok(if is_gzipped { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) })
    }
}

/// Copies the first engine of a tar file to `out`, and returns the paths of all its engines.
fn copy_engine(tar: impl Read, out: &mut impl Write) -> io::Result<Vec<String>> {
    let mut tar = tar::Archive::new(tar.take(MAX_BYTES));
    let mut engines = Vec::new();
    for entry in tar.entries()? {
        // The tar crate's own errors quote the raw bytes of the header that it could not read.
        let mut entry = entry.map_err(|error| match error.kind() {
            io::ErrorKind::Other => io::Error::other(NOT_AN_ARCHIVE),
            _ => error,
        })?;
        let path = entry.path()?.into_owned();
        if path.components().any(|part| matches!(part, Component::ParentDir | Component::RootDir)) {
            return Err(io::Error::other(format!("{} leads out of the archive", path.display())));
        }
        if entry.raw_file_position().saturating_add(entry.size()) >= MAX_BYTES {
            return Err(io::Error::other("it holds more than 1 GB"));
        }
        if entry.header().entry_type().is_file() && is_engine(&path) {
            engines.push(path.display().to_string());
            if engines.len() > 1 {
                return Ok(engines);
            } else if io::copy(&mut entry, out)? < entry.size() {
                return Err(io::Error::other("it ends in the middle of the engine"));
            }
        }
    }
    // gzip's own checksum is at the very end.
    io::copy(&mut tar.into_inner(), &mut io::sink())?;
    Ok(engines)
}

/// Whether a file's name starts with `stockfish`, and it is at most one folder deep.
fn is_engine(path: &Path) -> bool {
    let depth = path.components().filter(|part| *part != Component::CurDir).count();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    depth <= 2 && name.starts_with("stockfish")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::testing::seeded;

    fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
        let mut tar = tar::Builder::new(Vec::new());
        for &(path, bytes) in files {
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            tar.append_data(&mut header, path, bytes).unwrap();
        }
        tar.into_inner().unwrap()
    }

    #[test]
    fn the_engine_is_told_from_the_source_and_the_wiki() {
        for (path, expected) in [
            ("stockfish/stockfish-ubuntu-x86-64-avx2", true),
            ("./stockfish/stockfish-macos-universal", true),
            ("stockfish", true),
            ("stockfish/src/stockfish", false),
            ("stockfish/wiki/stockfish-faq.md", false),
            ("stockfish/README.md", false),
        ] {
            assert_eq!(is_engine(Path::new(path)), expected, "{path}");
        }
    }

    #[test]
    fn an_entry_past_the_limit_is_refused_from_its_header() {
        let mut header = tar::Header::new_gnu();
        header.set_path("stockfish/stockfish").unwrap();
        header.set_size(MAX_BYTES);
        header.set_cksum();
        let error = copy_engine(&header.as_bytes()[..], &mut io::sink()).unwrap_err();
        assert_eq!(error.to_string(), "it holds more than 1 GB");
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn an_archive_cut_anywhere_never_gives_part_of_an_engine(cut in 0usize..6000) {
            let engine = [7; 3000];
            let whole = tar(&[("stockfish/AUTHORS", b"many"), ("stockfish/stockfish-x", &engine)]);
            let mut out = Vec::new();
            let found = copy_engine(&whole[..cut.min(whole.len())], &mut out);
            if cut >= whole.len() || found.is_ok_and(|engines| !engines.is_empty()) {
                prop_assert_eq!(out, engine);
            }
        }
    }
}
