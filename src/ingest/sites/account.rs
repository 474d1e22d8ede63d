//! A user of a site.

use std::fmt;

use super::FetchError;
use crate::chess::{PlayerName, Site};
use crate::http::Address;

/// Well above what either site allows.
const NAME_BYTES: usize = 64;

impl Site {
    /// Where the site's API is.
    pub fn address(self) -> Address {
        Address::https(match self {
            Site::Lichess => "lichess.org",
            Site::Chesscom => "api.chess.com",
        })
    }
}

/// A user name as it was given. The account may not exist.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Account {
    pub site: Site,
    pub user: String,
}

impl Account {
    /// Reads `lichess:NAME` or `chesscom:NAME`.
    pub fn parse(text: &str) -> Option<Account> {
        let name = PlayerName::from(text);
        Some(Account { site: name.site()?, user: name.name().to_owned() })
    }

    /// The name as the site's addresses have it. It is safe in a URL and as a file's name.
    pub fn handle(&self) -> Result<String, FetchError> {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
        if (1..=NAME_BYTES).contains(&self.user.len()) && self.user.bytes().all(is_plain) {
            Ok(self.user.to_ascii_lowercase())
        } else {
            Err(FetchError::BadName)
        }
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.site, self.user)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_name_is_a_handle() {
        let handle = |user: &str| Account { site: Site::Lichess, user: user.into() }.handle().ok();
        assert_eq!(handle("Ann_Lee-2").as_deref(), Some("ann_lee-2"));
        for name in ["", "..", "a/b", "a?max=1", "a#", "a%2F", "a b", "a\r\n", "é", &"a".repeat(65)]
        {
            assert_eq!(handle(name), None, "{name}");
        }
    }
}
