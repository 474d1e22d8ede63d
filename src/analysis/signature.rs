//! A hash of how an engine really searches.
//!
//! An engine's name says little: a wrapper script or another network changes every eval under the
//! same name. So the engine searches a few fixed positions, and its answers are hashed. Builds of
//! one source for different processors give the same answers.

use std::num::NonZeroU64;

use shakmaty::CastlingMode;
use xxhash_rust::xxh3::xxh3_64;

use crate::chess::{Line, Variant, start_position};
use crate::engine::{Answer, Engine, Fault};

/// An opening, a sharp middlegame, an ending, and an ending that tablebases have. Changing these or
/// `NODES` gives every analysis a new name.
const POSITIONS: [&str; 4] = [
    "r1bqk2r/pppp1ppp/2n2n2/2b1p3/2B1P3/2P2N2/PP1P1PPP/RNBQK2R w KQkq - 1 5",
    "r4rk1/1bq1bppp/p1nppn2/1p4P1/3NPP2/P1N1B3/1PP1B2P/R2Q1RK1 b - - 0 14",
    "8/1p3pk1/p3r1p1/3R3p/P6P/1P4P1/5PK1/8 w - - 0 35",
    "8/8/3k4/8/2r5/8/4K3/6Q1 w - - 0 60",
];
/// Few enough for an engine that searches 1,000 nodes a second.
const NODES: NonZeroU64 = NonZeroU64::new(500).expect("not zero");

/// Returns the hash as 16 hexadecimal digits, with the answers that it was made from.
pub(super) async fn signature(engine: &mut Engine) -> Result<(String, Vec<Answer>), Fault> {
    engine.new_game(CastlingMode::Standard).await?;
    let (mut text, mut answers) = (String::new(), Vec::new());
    for fen in POSITIONS {
        let line = Line::at(start_position(fen, Variant::Standard).expect("a legal position"));
        let answer = engine.search(&line, 0, NODES.into()).await?;
        let moves = answer.line.iter().map(|m| m.to_uci(CastlingMode::Standard).to_string());
        text += &format!("{} {} {}\n", answer.eval, answer.nodes, moves.collect::<String>());
        answers.push(answer);
    }
    Ok((format!("{:016x}", xxh3_64(text.as_bytes())), answers))
}
