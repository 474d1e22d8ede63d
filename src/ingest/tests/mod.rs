//! Tests from bytes to games.

mod describing;
mod notation;
mod properties;
mod reading;
mod streams;
