//! The server: a dataset's pages, and the review tables, at which pasted games are reviewed.

mod api;
mod app;
mod client_stream;
mod connections;
mod dataset_pages;
mod guard;
mod guesses;
mod monitoring;
mod problem;
mod reviewer;
mod server;
mod table_pages;
mod tables;
mod threads;
mod upload;

pub use server::{Reviews, Server, Settings};
