//! Keeps other web sites out: a page elsewhere must neither read from this server nor write to it.
//! With a token, it keeps out everyone who lacks it.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::WWW_AUTHENTICATE;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::Token;
use super::api::failure;

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
         img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-cache"),
];

/// What the guard tells a handler of who is asking.
#[derive(Clone, Copy)]
pub(super) struct Caller {
    pub lacks_token: bool,
}

pub(super) struct Guard {
    is_loopback: bool,
    names: Vec<String>,
    token: Option<Token>,
}

impl Guard {
    pub fn new(bound: IpAddr, names: &[String], token: Option<Token>) -> Guard {
        let bare =
            |name: &String| name.parse::<Authority>().map_or(name.clone(), |own| own.host().into());
        let names = names.iter().map(bare).chain(["localhost".to_owned()]).collect();
        Guard { is_loopback: bound.is_loopback(), names, token }
    }

    /// Whether the server answers to this host. Another site can point its own name at this server
    /// (DNS rebinding), but not an IP address.
    fn knows(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host();
        let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
        !host.contains('@')
            && (address.is_ok_and(|address| address.is_loopback() || !self.is_loopback)
                || self.names.iter().any(|known| known.eq_ignore_ascii_case(name)))
    }

    fn check(&self, method: &Method, headers: &HeaderMap) -> Result<(), &'static str> {
        let header = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host = header("host").filter(|host| self.knows(host));
        let host = host.ok_or("This server does not answer to that name; see --allow-host.\n")?;
        let is_own = |origin: &str| {
            origin.split_once("://").is_some_and(|(_, own)| own.eq_ignore_ascii_case(host))
        };
        // A link on another site may lead here.
        let is_link = method == Method::GET && header("sec-fetch-dest") == Some("document");
        let is_foreign = header("origin").is_some_and(|origin| !is_own(origin))
            || !is_link && matches!(header("sec-fetch-site"), Some("cross-site" | "same-site"));
        if is_foreign { Err("Requests from other sites are refused.\n") } else { Ok(()) }
    }
}

pub(super) async fn guard(
    State(rules): State<Arc<Guard>>,
    mut request: Request,
    next: Next,
) -> Response {
    let lacks_token = rules.token.as_ref().is_some_and(|token| !token.is_in(request.headers()));
    request.extensions_mut().insert(Caller { lacks_token });
    let mut response = match rules.check(request.method(), request.headers()) {
        _ if lacks_token && request.uri().path() != "/health" => {
            let why = "send this server's token in the header `Authorization: Bearer TOKEN`";
            ([(WWW_AUTHENTICATE, "Bearer")], failure(StatusCode::UNAUTHORIZED, why)).into_response()
        }
        Ok(()) => next.run(request).await,
        Err(why) => (StatusCode::FORBIDDEN, why).into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_addresses_are_known_only_beyond_loopback() {
        let names = ["Club.example:443".to_owned()];
        let [local, open] =
            ["127.0.0.1", "0.0.0.0"].map(|ip| Guard::new(ip.parse().unwrap(), &names, None));
        let cases = [
            ("localhost:5642", true, true),
            ("[::1]:5642", true, true),
            ("club.example", true, true),
            ("192.0.2.7:5642", false, true),
            ("localhost.other.example", false, false),
            ("127.0.0.1.other.example", false, false),
            ("other.example@localhost", false, false),
            ("", false, false),
        ];
        for (host, on_loopback, beyond) in cases {
            assert_eq!((local.knows(host), open.knows(host)), (on_loopback, beyond), "{host}");
        }
    }
}
