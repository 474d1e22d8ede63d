//! Why a user's games could not be fetched, or not all of them.

use strum::IntoStaticStr;
use thiserror::Error;

/// A variant's name, in snake_case, is the user's `result` in JSON. No message quotes an answer.
#[derive(Debug, Clone, PartialEq, Eq, Error, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum FetchError {
    #[error("this is not a user name, which has only letters, digits, _ and -")]
    BadName,
    #[error("the site has no such user, or the account is closed")]
    UnknownUser,
    #[error("{0}; the next fetch goes on from there")]
    Broken(String),
    #[error("the site says that there were too many requests (HTTP 429); fetch again later")]
    RateLimited,
    #[error("the site refuses the request (HTTP {status}); {advice}")]
    Refused { status: u16, advice: &'static str },
    #[error("no answer from {origin}: {cause}")]
    Unreachable { origin: String, cause: String },
    #[error("{0}")]
    BadAnswer(String),
    #[error("not requested, because the requests for the users before failed; fetch again later")]
    Skipped,
    #[error("--max-time ran out; the next fetch goes on from here")]
    OutOfTime,
    #[error(
        "this player was removed from the dataset; `koga remove player NAME --undo` lifts that"
    )]
    Removed,
    #[error("koga cannot take turns at the site: {0}")]
    NoTurn(String),
}

impl FetchError {
    /// Whether the next request to the site would most likely fail in the same way.
    pub fn affects_whole_site(&self) -> bool {
        matches!(
            self,
            FetchError::RateLimited | FetchError::Refused { .. } | FetchError::Unreachable { .. }
        )
    }

    pub(super) fn status(what: &str, status: u16) -> FetchError {
        FetchError::BadAnswer(format!(
            "the site answers HTTP {status} for {what}; fetch again later"
        ))
    }
}
