//! The proxy that the environment names, by the conventions of curl.

use std::env;

use ureq::{Proxy, ProxyProtocol};

use super::Address;

/// The proxy to use, and a warning for each setting that was passed over.
#[derive(Default)]
pub struct ProxyChoice {
    pub proxy: Option<Proxy>,
    pub warnings: Vec<String>,
}

impl ProxyChoice {
    pub fn for_address(address: &Address) -> ProxyChoice {
        ProxyChoice::among(address, |name| env::var(name).ok())
    }

    fn among(address: &Address, variable: impl Fn(&str) -> Option<String>) -> ProxyChoice {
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
        let exempt = setting("NO_PROXY").unwrap_or_default().1;
        let mut choice = ProxyChoice::default();
        // A value can hold a password, so only its name is shown.
        for (name, value) in names.into_iter().filter_map(setting) {
            let why = match Proxy::new(&value).and_then(|proxy| exempting(&proxy, &exempt)) {
                Ok(proxy) if is_http(&proxy) => {
                    choice.proxy = Some(proxy).filter(|_| !address.is_loopback());
                    break;
                }
                Ok(_) => "names a SOCKS proxy, which koga cannot use",
                Err(_) => "is not the address of a proxy",
            };
            let advice = "it is ignored. HTTPS_PROXY takes an address such as http://HOST:PORT";
            choice.warnings.push(format!("{name} {why}; {advice}"));
        }
        choice
    }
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

    /// The host of the proxy that a request to `url` would go through, and the warnings.
    fn route(url: &str, settings: &str) -> (Option<String>, Vec<String>) {
        let variable = |name: &str| {
            settings.split(';').find_map(|own| Some(own.strip_prefix(&format!("{name}="))?.into()))
        };
        let choice = ProxyChoice::among(&url.parse().unwrap(), variable);
        let proxy = choice.proxy.filter(|proxy| !proxy.is_no_proxy(&url.parse().unwrap()));
        (proxy.map(|proxy| proxy.host().to_owned()), choice.warnings)
    }

    #[test]
    fn the_setting_for_the_scheme_comes_first_and_exemptions_cover_subdomains() {
        let all = "ALL_PROXY=http://all:1;https_proxy=secure:2;HTTP_PROXY=http://plain:3";
        for (url, settings, proxy) in [
            ("https://api.a.test", all, Some("secure")),
            ("http://api.a.test", all, Some("plain")),
            ("https://api.a.test", "HTTPS_PROXY=;ALL_PROXY=http://all:1", Some("all")),
            ("https://localhost:8", all, None),
            ("https://api.a.test", "HTTPS_PROXY=p:1;NO_PROXY=b.test, a.test", None),
            ("https://a.test", "HTTPS_PROXY=p:1;no_proxy=.a.test", None),
            ("https://a.test", "HTTPS_PROXY=p:1;NO_PROXY=*", None),
            ("https://extra.test", "HTTPS_PROXY=p:1;NO_PROXY=a.test", Some("p")),
        ] {
            assert_eq!(route(url, settings), (proxy.map(Into::into), vec![]), "{url} {settings}");
        }
    }

    #[test]
    fn a_socks_proxy_is_named_but_not_its_password() {
        let (proxy, warnings) = route("https://a.test", "ALL_PROXY=socks5h://ann:secret@s:1080");
        assert_eq!((proxy, warnings.len()), (None, 1));
        assert!(warnings[0].starts_with("ALL_PROXY names a SOCKS proxy"), "{warnings:?}");
        assert!(!warnings[0].contains("secret"));
    }

    #[test]
    fn a_proxy_keeps_its_user_and_password() {
        let given = Proxy::new("http://ann:p%40ss@p:3128").unwrap();
        let kept = exempting(&given, "a.test").unwrap();
        assert_eq!((kept.username(), kept.password()), (given.username(), given.password()));
        assert_eq!(kept.port(), 3128);
    }
}
