//! The settings of every request that koga makes.

use std::sync::Arc;
use std::time::Duration;

use ureq::config::ConfigBuilder;
use ureq::http::Response;
use ureq::tls::TlsConfig;
use ureq::typestate::AgentScope;
use ureq::{Agent, Body, Proxy};

use super::Address;

/// How long a connection may stay silent.
const SILENCE: Duration = Duration::from_secs(60);

/// Settings for requests to `address`. They name koga, and `contact`, which is printable ASCII, in
/// the User-Agent. No redirect is followed, and no status is an error, unless the caller says so.
pub fn agent_config(address: &Address, contact: Option<&str>) -> ConfigBuilder<AgentScope> {
    let contact = contact.map(|contact| format!("; contact: {contact}")).unwrap_or_default();
    let version = env!("CARGO_PKG_VERSION");
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but is small to build")]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    Agent::config_builder()
        .user_agent(format!("koga/{version} (batch chess analysis{contact})"))
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(ring).build())
        .proxy(Proxy::try_from_env().filter(|_| !address.is_loopback()))
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_resolve(Some(SILENCE))
        .timeout_connect(Some(SILENCE))
        .timeout_per_write(Some(SILENCE))
        .timeout_per_read(Some(SILENCE))
}

/// A header of an answer, if it is there and is ASCII.
pub fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}
