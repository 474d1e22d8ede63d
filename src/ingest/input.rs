//! The files, folders and standard input that a command names.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use bytes::Bytes;

use super::container::{Content, Meter, Packed, PeekReader};
use super::names::{NameHint, hint, is_hidden, is_unreadable_collection};
use super::{InputError, Records};

/// One stream of games.
#[derive(Debug, Clone)]
pub struct Input {
    name: String,
    place: InputLocation,
    size: Option<u64>,
}

#[derive(Debug, Clone, PartialEq)]
enum InputLocation {
    Stdin,
    File(PathBuf),
    Memory(Bytes),
}

impl Input {
    pub fn in_memory(name: String, bytes: Vec<u8>) -> Input {
        Input { name, size: Some(bytes.len() as u64), place: InputLocation::Memory(bytes.into()) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The bytes on disk. A pipe has no size.
    pub fn size(&self) -> Option<u64> {
        self.size
    }

    /// Whether reading it again gives the same bytes. A pipe does not.
    pub(crate) fn is_file(&self) -> bool {
        matches!(self.place, InputLocation::File(_)) && self.size.is_some()
    }

    /// Whether it came from a site, and not from a file or a pipe.
    pub fn is_in_memory(&self) -> bool {
        matches!(self.place, InputLocation::Memory(_))
    }

    pub fn open(&self) -> Result<Records, InputError> {
        match &self.place {
            InputLocation::File(path) => {
                Records::from_file(&self.name, File::open(path).map_err(unreadable(path))?)
            }
            InputLocation::Stdin | InputLocation::Memory(_) => {
                Records::from_reader(&self.name, self.reader()?)
            }
        }
    }

    /// The input's bytes after decompression.
    pub(super) fn unpacked(&self) -> Result<PeekReader, InputError> {
        let meter = Meter::default();
        let source = PeekReader::new(meter.input(self.reader()?));
        let packed = Packed { file: self.name.clone(), source, depth: 0 };
        let (format, advice) = match packed.unpack(&meter)? {
            Content::Plain(source) => return Ok(source),
            Content::Zip(_) => ("a zip archive", "unpack it first"),
            Content::Tar(_) => ("a tar archive", "unpack it first"),
            Content::Parquet(_) => ("Parquet", "write it as CSV"),
        };
        Err(InputError::Unsupported { file: self.name.clone(), format, advice })
    }

    /// The bytes as they are, packed or not.
    pub fn reader(&self) -> Result<Box<dyn Read + Send>, InputError> {
        Ok(match &self.place {
            InputLocation::Stdin => Box::new(io::stdin()),
            InputLocation::File(path) => Box::new(File::open(path).map_err(unreadable(path))?),
            InputLocation::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
        })
    }
}

/// The inputs that `paths` name, each once. `-` is standard input. A folder gives the game files
/// at any depth under it, sorted by name, without the hidden ones.
pub fn inputs(paths: &[PathBuf]) -> Result<Vec<Input>, InputError> {
    inputs_and_skipped(paths).map(|(inputs, _)| inputs)
}

/// The inputs that `paths` name, and the files in folders that may hold games in a form that koga
/// does not read.
pub fn inputs_and_skipped(paths: &[PathBuf]) -> Result<(Vec<Input>, Vec<PathBuf>), InputError> {
    let mut walk = Walk::default();
    for path in paths {
        if path.as_os_str() == "-" {
            if walk.found.iter().all(|input| input.place != InputLocation::Stdin) {
                walk.found.push(Input {
                    name: "<stdin>".into(),
                    place: InputLocation::Stdin,
                    size: None,
                });
            }
        } else if !walk.add(path)? {
            return Err(InputError::EmptyFolder { file: path.display().to_string() });
        }
    }
    Ok((walk.found, walk.skipped))
}

#[derive(Default)]
struct Walk {
    found: Vec<Input>,
    skipped: Vec<PathBuf>,
    /// Canonical paths, so that a symbolic link can neither add a file twice nor cause a loop.
    seen: HashSet<PathBuf>,
}

impl Walk {
    /// Returns false for a new folder with no game file under it.
    fn add(&mut self, path: &Path) -> Result<bool, InputError> {
        let metadata = fs::metadata(path).map_err(unreadable(path))?;
        // A shell's `<(…)` has no real path.
        if !self.seen.insert(path.canonicalize().unwrap_or_else(|_| path.to_owned())) {
            return Ok(true);
        }
        if !metadata.is_dir() {
            let size = metadata.is_file().then_some(metadata.len());
            let name = path.display().to_string();
            self.found.push(Input { name, place: InputLocation::File(path.to_owned()), size });
            return Ok(true);
        }
        let mut entries: Vec<PathBuf> = fs::read_dir(path)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
            .map_err(unreadable(path))?;
        entries.sort();
        let mut any = false;
        for entry in entries {
            let name = entry.file_name().unwrap_or_default().to_string_lossy();
            if !is_hidden(&name) && (entry.is_dir() || holds_games(&entry, &name)) {
                any |= self.add(&entry)?;
            } else if !is_hidden(&name) && is_unreadable_collection(&name) {
                self.skipped.push(entry.clone());
            }
        }
        Ok(any)
    }
}

/// A file with no extension, or one that other data has too, such as `.json`, is opened to find out.
fn holds_games(path: &Path, name: &str) -> bool {
    let hint = hint(name);
    let look = |file| match Records::from_file(name, file) {
        Ok(records) => records.has_games(hint),
        Err(error) => !error.is_not_games(),
    };
    match hint {
        NameHint::Games => true,
        NameHint::Nothing if name.contains('.') && !name.to_lowercase().ends_with(".txt") => false,
        // One that cannot be opened is kept, so that it is reported.
        NameHint::Perhaps | NameHint::Nothing => {
            path.is_file() && File::open(path).map_or(true, look)
        }
    }
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> InputError {
    move |cause| InputError::Unreadable { file: path.display().to_string(), cause }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_gives_its_game_files_in_order_and_once() {
        let dir = tempfile::tempdir().unwrap();
        for name in ["z.pgn", "a/b.PGN.zst", "a/.c.pgn", ".git/d.pgn", "notes.txt", "p.csv.zst"] {
            let path = dir.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "1. e4 *").unwrap();
        }
        std::os::unix::fs::symlink(dir.path(), dir.path().join("loop")).unwrap();
        let named = ["", "z.pgn", "notes.txt"].map(|name| dir.path().join(name));
        let found = inputs(&named).unwrap();
        let names: Vec<_> =
            found.iter().map(|i| Path::new(i.name()).strip_prefix(dir.path()).unwrap()).collect();
        assert_eq!(names, ["a/b.PGN.zst", "z.pgn", "notes.txt"].map(Path::new));
        assert_eq!(found[1].size(), Some(7));
        let mut records = found[1].open().unwrap();
        assert_eq!((records.by_ref().count(), records.bytes_read()), (1, 7));
    }

    #[test]
    fn a_missing_file_and_an_empty_folder_are_named() {
        let dir = tempfile::tempdir().unwrap();
        let missing = inputs(&[dir.path().join("gone.pgn")]).unwrap_err();
        assert!(missing.to_string().contains("gone.pgn: cannot be read"), "{missing}");
        assert!(matches!(inputs(&[dir.path().into()]), Err(InputError::EmptyFolder { .. })));
    }
}
