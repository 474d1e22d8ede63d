//! What every test of the binary uses: a dataset, games for it, and engines with faults.

mod consumer;
mod disk;
mod duckdb;
mod engine;
mod games;
mod http;
mod output;
mod sandbox;
mod server;
mod sites;

pub use consumer::{Cards, Consumer};
pub use engine::{Fault, FaultyEngine, gated, is_alive, stockfish, wait_until};
pub use games::{NOT_LIGHT, QUICK, SAMPLE, SHORT_GAMES, game, game_from};
pub use http::{Reply, serve};
pub use output::Output;
pub use sandbox::{Sandbox, python};
pub use server::Server;
pub use sites::{DAY, Sites, chesscom_game, lichess_game};
