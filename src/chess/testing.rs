//! Builders that keep tests short.

use proptest::test_runner::{Config, RngSeed};
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess};

use super::{Game, Line};

pub const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// Makes a property test try the same cases every time.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn position(fen: &str) -> Chess {
    fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap()
}

/// The line of `moves`: SAN with spaces between and no numbers.
pub fn line(fen: &str, moves: &str) -> Line {
    line_from(position(fen), moves)
}

pub fn line_from(start: Chess, moves: &str) -> Line {
    let mut line = Line::at(start);
    for word in moves.split_whitespace() {
        let m = word.parse::<SanPlus>().unwrap().san.to_move(line.end());
        line.push(m.unwrap_or_else(|error| panic!("{word} in `{moves}`: {error}")));
    }
    line
}

pub fn uci(line: &Line) -> Vec<UciMove> {
    line.moves().iter().map(|m| m.to_uci(CastlingMode::Standard)).collect()
}

/// A standard game that says nothing about itself.
pub fn game(fen: &str, moves: &str) -> Game {
    Game {
        id: "test".into(),
        start_fen: (fen != START).then(|| fen.to_owned()),
        moves: uci(&line(fen, moves)),
        ..Game::default()
    }
}
