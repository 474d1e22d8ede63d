//! Tests from bytes to games.

mod describing;
mod json;
mod notation;
mod properties;
mod reading;
mod streams;
