//! The server: a dataset's pages, and the review tables, at which pasted games are reviewed.

mod api;
mod app;
mod client_stream;
mod connections;
mod dataset_pages;
mod guard;
mod guesses;
mod members;
mod monitoring;
mod problem;
mod reviewer;
mod server;
mod table_pages;
mod tables;
mod threads;
mod token;
mod upload;

pub use members::{MemberStep, MemberWork, USUAL_GAMES};
pub use server::{Reviews, Server, Settings};
pub use token::Token;
