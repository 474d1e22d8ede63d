//! Bytes to games.
