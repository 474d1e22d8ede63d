//! Where the installed engine is kept, and how a new one takes its place.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use tempfile::TempPath;

use super::{Archive, InstallError};

const FILE_NAME: &str = "stockfish";

/// The installed engine's path, whether or not there is one: `koga/stockfish` in `XDG_DATA_HOME`,
/// which is `~/.local/share` unless it is set.
pub fn installed_path() -> Result<PathBuf, InstallError> {
    Ok(data_folder()?.join(FILE_NAME))
}

fn data_folder() -> Result<PathBuf, InstallError> {
    let folders = etcetera::choose_base_strategy().map_err(|_| InstallError::NoHome)?;
    Ok(folders.data_dir().join("koga"))
}

fn create_data_folder() -> Result<PathBuf, InstallError> {
    let folder = data_folder()?;
    fs::create_dir_all(&folder).map_err(InstallError::file("create", &folder))?;
    Ok(folder)
}

/// A file to download into. It has no name, so nothing is left of it however koga ends.
pub(super) fn unnamed_file() -> Result<File, InstallError> {
    let folder = create_data_folder()?;
    tempfile::tempfile_in(&folder).map_err(InstallError::file("write in", folder))
}

/// An engine that is unpacked under a temporary name. Dropping it deletes the file.
pub struct Candidate(TempPath);

impl Candidate {
    pub fn unpack(archive: &Archive) -> Result<Candidate, InstallError> {
        let folder = create_data_folder()?;
        // Some releases pack the engine without its execute permission, so the archive's is not used.
        let mut file = tempfile::Builder::new()
            .prefix("stockfish-on-trial-")
            .permissions(Permissions::from_mode(0o755))
            .tempfile_in(&folder)
            .map_err(InstallError::file("write in", &folder))?;
        archive.copy_engine(&mut file)?;
        file.as_file().sync_all().map_err(InstallError::file("write in", folder))?;
        // This closes the file. Linux does not run a program that is open for writing.
        Ok(Candidate(file.into_temp_path()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Replaces the installed engine in one step, and returns its path. A running process of the
    /// old engine is not disturbed.
    pub fn install(self) -> Result<PathBuf, InstallError> {
        let path = self.0.with_file_name(FILE_NAME);
        self.0
            .persist(&path)
            .map_err(|failed| InstallError::file("replace", &path)(failed.error))?;
        Ok(path)
    }
}
