//! Why an input cannot be read, or not to its end.

use std::io;

use thiserror::Error;

use super::limits;

#[derive(Debug, Error)]
pub enum InputError {
    #[error("{file}: cannot be read: {cause}")]
    Unreadable { file: String, cause: io::Error },
    #[error("{file}: this folder has no game files (.pgn or .zst)")]
    EmptyFolder { file: String },
    #[error("{file}: this is not PGN; it looks like {looks_like}")]
    NotPgn { file: String, looks_like: &'static str },
    #[error("{file}: this is {what}")]
    NotGames { file: String, what: &'static str },
    #[error("{file}: this holds no games, only a site's message: {message}")]
    SiteError { file: String, message: String },
    #[error("{file}: this is {format}, which koga does not read; {advice}")]
    Unsupported { file: String, format: &'static str, advice: &'static str },
    #[error("{file}:{line}: the file is truncated here; import it again when it is complete")]
    CutShort { file: String, line: u64 },
    #[error("{file}:{line}: cannot be read past this line ({cause}); get a fresh copy")]
    Damaged { file: String, line: u64, cause: io::Error },
    #[error(
        "{file}:{line}: more than {} MiB with no game in it; the rest was not read",
        limits::GAP_BYTES >> 20
    )]
    NoMoreGames { file: String, line: u64 },
}

impl InputError {
    /// What a failure to read on from `line` means.
    pub(super) fn at(file: &str, line: u64, cause: io::Error) -> InputError {
        let file = file.to_owned();
        match cause.kind() {
            io::ErrorKind::UnexpectedEof => InputError::CutShort { file, line },
            _ => InputError::Damaged { file, line, cause },
        }
    }
}
