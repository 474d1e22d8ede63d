//! A file that has no name until it is complete, so that even `kill -9` leaves nothing behind.

use std::fs::{self, File, Permissions};
use std::io::{self, Seek, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::fs::{AtFlags, CWD, linkat};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use tempfile::{Builder, TempPath};

pub struct WholeFile {
    file: File,
    path: PathBuf,
}

impl WholeFile {
    /// A file that is at `path` already stays as it is until `put_in_place`.
    pub fn create(path: &Path) -> io::Result<WholeFile> {
        Ok(WholeFile { file: tempfile::tempfile_in(folder_of(path))?, path: path.to_owned() })
    }

    /// Gives the file a temporary name, and renames it over its path. So that the temporary name
    /// cannot be left behind, the process ignores the signals that ask it to stop from here on.
    pub fn put_in_place(mut self) -> io::Result<()> {
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            signal_hook::flag::register(signal, Arc::default())?;
        }
        let named = self.link().or_else(|_| self.copy())?;
        if let Ok(old) = fs::metadata(&self.path) {
            fs::set_permissions(&named, old.permissions())?;
        }
        Ok(named.persist(&self.path)?)
    }

    /// Takes no time, but works only on Linux and only on most of its local file systems.
    fn link(&self) -> io::Result<TempPath> {
        let open_file = format!("/proc/self/fd/{}", self.file.as_raw_fd());
        let link = |name: &Path| Ok(linkat(CWD, &open_file, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
        Ok(Builder::new().make_in(folder_of(&self.path), link)?.into_temp_path())
    }

    fn copy(&mut self) -> io::Result<TempPath> {
        let usual = Permissions::from_mode(0o666);
        let permissions = fs::metadata(&self.path).map_or(usual, |old| old.permissions());
        let mut copy =
            Builder::new().permissions(permissions).tempfile_in(folder_of(&self.path))?;
        self.file.rewind()?;
        io::copy(&mut self.file, copy.as_file_mut())?;
        Ok(copy.into_temp_path())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|&folder| folder != "").unwrap_or(Path::new("."))
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_be_linked_is_copied_whole() {
        let folder = tempfile::tempdir().unwrap();
        let mut file = WholeFile::create(&folder.path().join("out")).unwrap();
        file.write_all(b"1. e4 *").unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
        assert_eq!(fs::read(file.copy().unwrap()).unwrap(), b"1. e4 *");
    }
}
