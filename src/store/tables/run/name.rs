//! The name of a run.

use std::fmt;
use std::str::FromStr;

/// A name that is safe as a folder's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RunName(pub(in crate::store) String);

impl FromStr for RunName {
    type Err = &'static str;

    fn from_str(name: &str) -> std::result::Result<RunName, &'static str> {
        let is_plain = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        if name.starts_with(char::is_alphanumeric) && name.len() <= 64 && name.chars().all(is_plain)
        {
            Ok(RunName(name.to_owned()))
        } else {
            Err(
                "a run's name is up to 64 letters, digits, `-`, `_` and `.`, starting with a letter or digit",
            )
        }
    }
}

impl Default for RunName {
    fn default() -> RunName {
        RunName(RunName::DEFAULT.to_owned())
    }
}

impl RunName {
    pub const DEFAULT: &str = "default";

    pub fn is_default(&self) -> bool {
        self.0 == RunName::DEFAULT
    }
}

impl fmt::Display for RunName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
