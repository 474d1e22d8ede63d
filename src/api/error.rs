//! The library's one error.

/// Input that cannot be used. The message names the place and the cause.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

pub(super) fn error(message: impl ToString) -> Error {
    Error(message.to_string())
}
