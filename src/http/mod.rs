//! What koga's HTTP clients share: a server's address, and how requests are made.

mod address;
mod agent;
mod proxy;

pub use address::Address;
pub use agent::{agent_config, header};
pub use proxy::ProxyError;
