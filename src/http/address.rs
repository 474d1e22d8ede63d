//! The address of a server's API.

use std::net::IpAddr;
use std::str::FromStr;

use ureq::http::Uri;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Address {
    /// Scheme, host and port.
    origin: String,
    /// Empty, or a path with no slash at its end.
    prefix: String,
    is_loopback: bool,
}

impl Address {
    /// The root of `host`, over HTTPS.
    pub fn https(host: &str) -> Address {
        Address { origin: format!("https://{host}"), prefix: String::new(), is_loopback: false }
    }

    /// Whether nobody on the way can read what is sent here.
    pub fn is_private(&self) -> bool {
        self.is_loopback || self.origin.starts_with("https:")
    }

    pub fn is_loopback(&self) -> bool {
        self.is_loopback
    }

    pub fn origin(&self) -> &str {
        &self.origin
    }

    pub fn host(&self) -> &str {
        let authority = self.origin.rsplit('/').next().unwrap_or_default();
        let with_port = authority.rsplit_once(':').filter(|_| !authority.ends_with(']'));
        with_port.map_or(authority, |(host, _)| host)
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{}{path}", self.origin, self.prefix)
    }

    /// Where a redirect leads, unless that is another scheme, host or port.
    pub fn follow(&self, location: &str) -> Option<String> {
        let path = location.strip_prefix(&self.origin).unwrap_or(location);
        (path.starts_with('/') && !path.starts_with("//")).then(|| format!("{}{path}", self.origin))
    }
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Address, Self::Err> {
        const FORM: &str = "give an address such as https://HOST or http://HOST:PORT/PATH";
        let uri: Uri = text.parse().map_err(|_| FORM)?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) =
            (uri.scheme_str(), uri.authority())
        else {
            return Err(FORM);
        };
        let host = authority.host();
        let port = authority.port().map(|port| format!(":{port}")).unwrap_or_default();
        if host.is_empty()
            || authority.as_str() != [host, &port].concat()
            || text.contains(['?', '#'])
        {
            return Err(FORM);
        }
        let ip = host.trim_matches(['[', ']']).parse::<IpAddr>();
        Ok(Address {
            origin: format!("{scheme}://{authority}").to_ascii_lowercase(),
            prefix: uri.path().trim_end_matches('/').to_owned(),
            is_loopback: host.eq_ignore_ascii_case("localhost")
                || ip.is_ok_and(|ip| ip.is_loopback()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(text: &str) -> Address {
        text.parse().unwrap()
    }

    #[test]
    fn an_address_is_a_host_and_perhaps_a_path() {
        assert_eq!(address("http://127.0.0.1:81/m/").url("/api"), "http://127.0.0.1:81/m/api");
        assert_eq!(address("https://lichess.org/"), Address::https("lichess.org"));
        for text in
            ["", "host", "ftp://h", "http://u:p@h", "http://h:x", "http://h/?a", "http://h#a"]
        {
            assert!(text.parse::<Address>().is_err(), "{text}");
        }
    }

    #[test]
    fn plain_http_is_private_only_on_loopback() {
        for text in ["https://a.test", "http://localhost:1", "http://127.0.0.1", "http://[::1]:1"] {
            assert!(address(text).is_private(), "{text}");
        }
        for text in ["http://a.test", "http://localhost.a.test", "http://127.0.0.1.a.test"] {
            assert!(!address(text).is_private(), "{text}");
        }
    }

    #[test]
    fn a_redirect_stays_on_the_host() {
        let site = address("https://a.test");
        for location in ["/b", "https://a.test/b"] {
            assert_eq!(site.follow(location).as_deref(), Some("https://a.test/b"));
        }
        let others = ["//b.test/", "http://a.test/", "https://a.test.b.test/", "https://a.test:1/"];
        for location in others.into_iter().chain(["https://a.test@b.test/", ""]) {
            assert_eq!(site.follow(location), None, "{location}");
        }
    }
}
