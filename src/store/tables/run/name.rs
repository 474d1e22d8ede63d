//! The name of a run.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use crate::store::disk::file;
use crate::store::disk::root::Root;
use crate::store::error::Result;

/// A name that is safe as a folder's.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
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

    pub(in crate::store) fn all_in(root: &Root) -> Result<Vec<RunName>> {
        let names = file::names_in(&root.join("runs"))?;
        Ok(names.iter().filter_map(|name| name.parse().ok()).collect())
    }

    pub(in crate::store) fn folder_in(&self, root: &Root) -> PathBuf {
        root.join("runs").join(&self.0)
    }

    /// The lock that `classify` holds while it writes the run.
    pub fn lock(&self) -> String {
        format!("run-{self}")
    }

    pub fn is_default(&self) -> bool {
        self.0 == RunName::DEFAULT
    }
}

impl fmt::Display for RunName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
