//! Where an export goes: a file that appears whole or not at all, or standard output.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::overwrite::{check_holds_no_original_games, check_outside_datasets};
use super::whole_file::WholeFile;
use crate::words::printable;

pub enum Destination {
    File(BufWriter<WholeFile>, PathBuf),
    /// Standard output, a pipe or a device.
    Stream(BufWriter<Box<dyn Write + Send>>),
    /// Holds a line until it is whole, and can be made printable.
    Terminal(Vec<u8>),
}

impl Destination {
    pub fn open(path: Option<&Path>) -> Result<Destination> {
        let stream = |out: Box<dyn Write + Send>| Destination::Stream(BufWriter::new(out));
        let Some(path) = path.filter(|&path| path != "-") else {
            let is_terminal = io::stdout().is_terminal();
            return Ok(if is_terminal {
                Destination::Terminal(Vec::new())
            } else {
                stream(Box::new(io::stdout()))
            });
        };
        let place = || format!("cannot write {}", path.display());
        if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
            return Ok(stream(Box::new(File::create(path).with_context(place)?)));
        }
        check_outside_datasets(path)?;
        check_holds_no_original_games(path)?;
        // A link stays a link, and the file that it leads to is replaced.
        let path = &if path.is_symlink() {
            fs::canonicalize(path).with_context(place)?
        } else {
            path.to_owned()
        };
        let file = WholeFile::create(path).map_err(|error| io::Error::from(error.kind()));
        let file = file.with_context(place)?;
        Ok(Destination::File(BufWriter::new(file), path.to_owned()))
    }

    /// Returns the path, if it is a file.
    pub fn finish(mut self) -> Result<Option<PathBuf>> {
        self.flush()?;
        let Destination::File(file, path) = self else { return Ok(None) };
        let kept = file.into_parts().0.put_in_place();
        kept.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Some(path))
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Destination::File(out, _) => out.write(bytes),
            Destination::Stream(out) => out.write(bytes),
            Destination::Terminal(held) => {
                held.extend_from_slice(bytes);
                if bytes.ends_with(b"\n") {
                    self.flush()?;
                }
                Ok(bytes.len())
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Destination::File(out, _) => out.flush(),
            Destination::Stream(out) => out.flush(),
            Destination::Terminal(held) => {
                let text = String::from_utf8_lossy(held).replace("\r\n", "\n");
                held.clear();
                io::stdout().write_all(printable(&text).as_bytes())
            }
        }
    }
}
