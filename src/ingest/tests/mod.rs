//! Tests from bytes to games.

mod containers;
mod describing;
mod json;
mod notation;
mod parquet;
mod properties;
mod reading;
mod streams;
mod time_controls;
