//! The settings of every request that koga makes.

use std::time::Duration;

use ureq::config::ConfigBuilder;
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;
use ureq::{Agent, Body};

use super::proxy::proxy_for;
use super::{Address, ProxyError};

/// How long a connection may stay silent.
const SILENCE: Duration = Duration::from_secs(60);

/// Settings for requests to `address`. They name koga, and `contact`, which is printable ASCII, in
/// the User-Agent. No redirect is followed, and no status is an error, unless the caller says so.
pub fn agent_config(
    address: &Address,
    contact: Option<&str>,
) -> Result<ConfigBuilder<AgentScope>, ProxyError> {
    let contact = contact.map(|contact| format!("; contact: {contact}")).unwrap_or_default();
    let version = env!("CARGO_PKG_VERSION");
    Ok(Agent::config_builder()
        .user_agent(format!("koga/{version} (batch chess analysis{contact})"))
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .proxy(proxy_for(address)?)
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_resolve(Some(SILENCE))
        .timeout_connect(Some(SILENCE))
        .timeout_per_write(Some(SILENCE))
        .timeout_per_read(Some(SILENCE)))
}

/// A header of an answer, if it is there and is ASCII.
pub fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}
