//! Short ways to read a text.

use std::io::Cursor;

use crate::chess::{Game, Replay};
use crate::ingest::{Parsed, Records, Reject};

pub fn records(bytes: impl AsRef<[u8]>) -> Records {
    Records::from_reader("t.pgn", Cursor::new(bytes.as_ref().to_vec())).unwrap()
}

pub fn parse(text: impl AsRef<[u8]>) -> Result<Parsed, Box<Reject>> {
    let all: Vec<_> = records(text).map(|record| record.unwrap().parse()).collect();
    assert_eq!(all.len(), 1, "{all:?}");
    all.into_iter().next().unwrap()
}

pub fn game(text: impl AsRef<[u8]>) -> Game {
    parse(text).unwrap().game
}

/// Each game's moves and flags, each reject's kind and line, and any error, with ` | ` between.
pub fn outline(bytes: impl AsRef<[u8]>) -> String {
    let parts = records(bytes).map(|record| match record.map(|record| record.parse()) {
        Ok(Ok(Parsed { game, .. })) => {
            let line = Replay::of(&game).unwrap().line;
            let moves = (0..line.len()).map(|i| line.san(i).to_string());
            moves.chain(game.flags.iter().map(|f| format!("<{f}>"))).collect::<Vec<_>>().join(" ")
        }
        Ok(Err(reject)) => format!("{}@{}", reject.kind, reject.line),
        Err(error) => error.to_string(),
    });
    parts.collect::<Vec<_>>().join(" | ")
}

#[track_caller]
pub fn check(cases: &[(&str, &str)]) {
    let wrong = cases.iter().map(|&(text, right)| (text, outline(text), right));
    let wrong: Vec<_> = wrong.filter(|(_, got, right)| got != right).collect();
    assert!(wrong.is_empty(), "(text, read as, right): {wrong:#?}");
}
