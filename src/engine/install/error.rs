//! Why an engine was not installed.

use crate::sha256::Sha256;
use std::io;
use std::path::PathBuf;

use thiserror::Error;

const USE_AN_ARCHIVE: &str = "download an archive from stockfishchess.org/download by other means, \
    and give it in --archive";

#[derive(Debug, Error)]
pub enum InstallError {
    #[error("there is no home folder to keep the engine in; set HOME or XDG_DATA_HOME")]
    NoHome,
    #[error("cannot {action} {path}: {cause}")]
    File { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("cannot get {url}: {cause}; try again, or {USE_AN_ARCHIVE}")]
    Request { url: String, cause: String },
    #[error(
        "GitHub's limit on requests from this network is used up; try again {when}, or {USE_AN_ARCHIVE}"
    )]
    RateLimited { when: String },
    #[error("Stockfish has no release `{tag}`; give a version such as 17.1 in --release")]
    NoRelease { tag: String },
    #[error(
        "the release {tag} has no build for {platform}; try another --release, or install Stockfish \
         with the system's package manager"
    )]
    NoBuild { tag: String, platform: String },
    #[error("the download of {name} has {received} bytes, and should have {expected}; try again")]
    WrongSize { name: String, received: u64, expected: u64 },
    #[error(
        "{name} is damaged, or is another file: its SHA-256 is {actual}, and {source_of_digest} \
         gives {expected}"
    )]
    WrongDigest { name: String, actual: Sha256, expected: Sha256, source_of_digest: &'static str },
    #[error("{name} {problem}")]
    BadArchive { name: String, problem: String },
    #[error(
        "the engine in {name} does not run here, so it was not installed: {cause}. {}",
        way_out(.cause)
    )]
    DoesNotRun { name: String, cause: String },
    #[error("interrupted; no engine was installed")]
    Interrupted,
}

/// The loader names the version of glibc, or of the C++ library, that a program needs.
fn way_out(cause: &str) -> String {
    let why = match cause.contains("GLIBC") {
        true => "The official builds need a newer glibc than this system has. ",
        false => "",
    };
    format!(
        "{why}Install Stockfish with the system's package manager, or build it here by running \
         `make -j profile-build` in the src folder of its source, and name it in KOGA_ENGINE"
    )
}

impl InstallError {
    /// For `map_err`: a failure to do `action`, such as "read", to the file or folder at `path`.
    pub(super) fn file(
        action: &'static str,
        path: impl Into<PathBuf>,
    ) -> impl FnOnce(io::Error) -> InstallError {
        move |cause| InstallError::File { action, path: path.into(), cause }
    }
}
