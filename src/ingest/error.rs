//! Why an input cannot be read, or not to its end.

use std::io;

use thiserror::Error;

use super::limits;

/// The error of a reader that was stopped as a decompression bomb.
#[derive(Debug, Error)]
#[error("it unpacks to far more than a file of games can")]
pub struct Bomb;

#[derive(Debug, Error)]
pub enum InputError {
    #[error("{file}: cannot be read: {cause}")]
    Unreadable { file: String, cause: io::Error },
    #[error("{file}: this folder has no game files (PGN, JSON or Parquet, packed or not)")]
    EmptyFolder { file: String },
    #[error("{file}: this is not PGN; it looks like {looks_like}")]
    NotPgn { file: String, looks_like: &'static str },
    #[error("{file}: this is {what}")]
    NotGames { file: String, what: &'static str },
    #[error("{file}: this holds no games, only a site's message: {message}")]
    SiteError { file: String, message: String },
    #[error("{file}: this is {format}, which koga does not read; {advice}")]
    Unsupported { file: String, format: &'static str, advice: &'static str },
    #[error(
        "{file}:{line}: UTF-16 and other text were joined here, as PowerShell's >> does, and the \
         rest was not read; import the files that were joined one by one"
    )]
    MixedUtf16 { file: String, line: u64 },
    #[error("{file}:{line}: the file is truncated here; import it again when it is complete")]
    CutShort { file: String, line: u64 },
    #[error("{file}:{line}: cannot be read past this line ({cause}); get a fresh copy")]
    Damaged { file: String, line: u64, cause: io::Error },
    #[error(
        "{file}:{line}: more than {} MiB with no game in it; the rest was not read",
        limits::GAP_BYTES >> 20
    )]
    NoMoreGames { file: String, line: u64 },
    #[error("{file}: the file is truncated; import it again when it is complete")]
    Incomplete { file: String },
    #[error("{file}: cannot be read to its end ({cause}); get a fresh copy")]
    Corrupt { file: String, cause: io::Error },
    #[error("{file}: more than {} containers inside one another", limits::CONTAINERS)]
    TooDeep { file: String },
    #[error(
        "{file}: {Bomb}, as a decompression bomb does, and the rest was not read; if you trust \
         it, unpack it first"
    )]
    Bomb { file: String },
    /// The errors of several files in one archive.
    #[error("{}", list(errors, *more))]
    Several { errors: Vec<InputError>, more: u64 },
}

impl InputError {
    /// The error for a read that failed at `line`.
    pub(super) fn at(file: &str, line: u64, cause: io::Error) -> InputError {
        match InputError::without_line(file, cause) {
            InputError::Incomplete { file } => InputError::CutShort { file, line },
            InputError::Corrupt { file, cause } => InputError::Damaged { file, line, cause },
            other => other,
        }
    }

    /// The error for a read that failed in a file that has no lines.
    pub(super) fn without_line(file: &str, cause: io::Error) -> InputError {
        let file = file.to_owned();
        if cause.get_ref().is_some_and(|inner| inner.is::<Bomb>()) {
            InputError::Bomb { file }
        } else if cause.kind() == io::ErrorKind::UnexpectedEof {
            InputError::Incomplete { file }
        } else {
            InputError::Corrupt { file, cause }
        }
    }

    /// Whether the file is undamaged, but holds something other than games.
    pub(super) fn is_not_games(&self) -> bool {
        matches!(self, InputError::NotPgn { .. } | InputError::NotGames { .. })
    }

    /// Whether the bytes that were read of a file may be wrong, because it or an archive around it
    /// is damaged. A checksum comes after the bytes that it covers.
    #[cfg(feature = "cli")]
    pub fn spoils(&self, part: &str) -> bool {
        match self {
            InputError::Damaged { file, .. } | InputError::Corrupt { file, .. } => part
                .strip_prefix(file.as_str())
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
            InputError::Several { errors, more } => {
                *more > 0 || errors.iter().any(|error| error.spoils(part))
            }
            _ => false,
        }
    }

    pub(super) fn is_cut(&self) -> bool {
        matches!(self, InputError::CutShort { .. } | InputError::Incomplete { .. })
    }
}

fn list(errors: &[InputError], more: u64) -> String {
    let rest = (more > 0).then(|| format!("and {more} more"));
    errors.iter().map(InputError::to_string).chain(rest).collect::<Vec<_>>().join(". ")
}
