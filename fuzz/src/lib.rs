//! What must hold for any bytes. koga's readers are private, so they are included by path.
#![allow(dead_code, unused_imports, reason = "each module is included whole")]

mod checks;

#[path = "../../src/chess/mod.rs"]
mod chess;

#[path = "../../src/engine"]
mod engine {
    pub mod answer;
    mod error;
    pub mod output;

    use error::Fault;
}

#[path = "../../src/ingest"]
mod ingest {
    mod embedded;
    mod encoding;
    mod error;
    pub mod formats {
        mod foreign;
        pub mod pgn;
    }
    mod header;
    mod identity;
    mod limits;
    mod pgn;
    mod preview;
    pub mod record;
    pub mod reject;
    mod start;
    pub mod text;

    use error::InputError;
    use record::Record;
}

pub use checks::{repair, split, uci};
