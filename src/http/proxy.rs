//! The proxy that the environment names, by the conventions of curl.
//!
//! ureq makes the connection, but its `Proxy::try_from_env` is not used. It sends requests for
//! loopback to the proxy, with their tokens in plain text. It connects directly where a setting is
//! mistyped or names a SOCKS proxy, and it puts `ALL_PROXY` before `HTTPS_PROXY`. Nor can a host be
//! added to the exemptions that it has read.

use std::env;

use thiserror::Error;
use ureq::{Proxy, ProxyProtocol};

use super::Address;

const LOOPBACK: &str = "localhost,127.0.0.1,[::1]";

/// A setting can hold a password, so only its name is shown.
#[derive(Debug, Error)]
#[error(
    "{name} {problem}, so nothing was requested; set {first_choice} to an HTTP proxy, such as \
     http://HOST:PORT, or unset {name} to connect directly"
)]
pub struct ProxyError {
    name: String,
    problem: &'static str,
    first_choice: &'static str,
}

/// The proxy for requests to `address`, and to wherever it redirects.
pub(super) fn proxy_for(address: &Address) -> Result<Option<Proxy>, ProxyError> {
    proxy_among(address, |name| Some(env::var_os(name)?.to_string_lossy().into_owned()))
}

fn proxy_among(
    address: &Address,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Option<Proxy>, ProxyError> {
    let setting = |name: &str| {
        [name.to_owned(), name.to_lowercase()].into_iter().find_map(|name| {
            let value = variable(&name)?.trim().to_owned();
            (!value.is_empty()).then_some((name, value))
        })
    };
    let mut names = ["HTTPS_PROXY", "ALL_PROXY", "HTTP_PROXY"];
    if address.origin().starts_with("http:") {
        names.reverse();
    }
    let mut exempt = setting("NO_PROXY").unwrap_or_default().1;
    let chosen = names.into_iter().find_map(setting).filter(|_| exempt != "*");
    let Some((name, value)) = chosen else { return Ok(None) };
    exempt += &format!(",{LOOPBACK}");
    if address.is_loopback() {
        exempt += &format!(",{}", address.host());
    }
    let problem = match Proxy::new(&value).and_then(|proxy| exempting(&proxy, &exempt)) {
        Ok(proxy) if is_http(&proxy) => return Ok(Some(proxy)),
        Ok(_) => "names a SOCKS proxy, which koga cannot use",
        Err(_) => "is not the address of a proxy",
    };
    Err(ProxyError { name, problem, first_choice: names[0] })
}

fn is_http(proxy: &Proxy) -> bool {
    matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https)
}

/// The same proxy, but not for the `hosts` or for any name under them.
fn exempting(proxy: &Proxy, hosts: &str) -> Result<Proxy, ureq::Error> {
    let mut builder = Proxy::builder(proxy.protocol()).host(proxy.host()).port(proxy.port());
    if let Some(name) = proxy.username() {
        builder = builder.username(name);
    }
    if let Some(password) = proxy.password() {
        builder = builder.password(password);
    }
    for host in hosts.split([',', ' ']).filter(|host| !host.is_empty()) {
        let host = host.trim_start_matches("*.").trim_start_matches('.');
        builder = builder.no_proxy(host).no_proxy(&format!(".{host}"));
    }
    builder.build()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The host of the proxy that a request to `url` would go through, or the error.
    fn route(url: &str, settings: &str) -> Result<Option<String>, String> {
        let variable = |name: &str| {
            settings.split(';').find_map(|own| Some(own.strip_prefix(&format!("{name}="))?.into()))
        };
        let proxy = proxy_among(&url.parse().unwrap(), variable).map_err(|e| e.to_string())?;
        let proxy = proxy.filter(|proxy| !proxy.is_no_proxy(&url.parse().unwrap()));
        Ok(proxy.map(|proxy| proxy.host().to_owned()))
    }

    #[test]
    fn the_setting_for_the_scheme_comes_first_and_exemptions_cover_subdomains() {
        let all = "ALL_PROXY=http://all:1;https_proxy=secure:2;HTTP_PROXY=http://plain:3";
        for (url, settings, proxy) in [
            ("https://api.a.test", all, Some("secure")),
            ("http://api.a.test", all, Some("plain")),
            ("https://api.a.test", "HTTPS_PROXY=;ALL_PROXY=http://all:1", Some("all")),
            ("https://localhost:8", all, None),
            ("http://127.0.0.2:8", all, None),
            ("http://[::1]:8", all, None),
            ("https://a.test", "HTTPS_PROXY=p:1;ALL_PROXY=socks5://s:1", Some("p")),
            ("https://a.test", "ALL_PROXY=socks5://s:1;NO_PROXY=*", None),
            ("https://api.a.test", "HTTPS_PROXY=p:1;NO_PROXY=b.test, a.test", None),
            ("https://a.test", "HTTPS_PROXY=p:1;no_proxy=.a.test", None),
            ("https://a.test", "HTTPS_PROXY=p:1;NO_PROXY=*", None),
            ("https://extra.test", "HTTPS_PROXY=p:1;NO_PROXY=a.test", Some("p")),
        ] {
            assert_eq!(route(url, settings), Ok(proxy.map(Into::into)), "{url} {settings}");
        }
    }

    #[test]
    fn a_setting_that_cannot_be_used_is_an_error_that_hides_its_password() {
        for (settings, problem) in [
            ("ALL_PROXY=socks5h://ann:secret@s:1080", "ALL_PROXY names a SOCKS proxy"),
            ("https_proxy=ftp://ann:secret@p;HTTP_PROXY=p:1", "https_proxy is not the address"),
            ("HTTPS_PROXY=my secret proxy", "HTTPS_PROXY is not the address"),
        ] {
            let error = route("https://a.test", settings).unwrap_err();
            assert!(error.starts_with(problem) && !error.contains("secret"), "{error}");
        }
    }

    #[test]
    fn a_proxy_keeps_its_user_and_password() {
        let given = Proxy::new("http://ann:p%40ss@p:3128").unwrap();
        let kept = exempting(&given, "a.test").unwrap();
        assert_eq!((kept.username(), kept.password()), (given.username(), given.password()));
        assert_eq!(kept.port(), 3128);
    }
}
