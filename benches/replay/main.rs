//! The yardstick of `benches/stages.py`: reads a PGN file with pgn-reader and plays each game's main line
//! with shakmaty, on one thread. It keeps nothing, and prints how many games and plies it played.

use std::fs::File;
use std::ops::ControlFlow;

use anyhow::{Context, Result};
use pgn_reader::{Reader, SanPlus, Visitor};
use shakmaty::san::SanError;
use shakmaty::{Chess, Position};

#[derive(Default)]
struct Replay {
    plies: u64,
}

impl Visitor for Replay {
    type Tags = ();
    type Movetext = Chess;
    type Output = Result<(), SanError>;

    fn begin_tags(&mut self) -> ControlFlow<Self::Output> {
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<Self::Output, Chess> {
        ControlFlow::Continue(Chess::new())
    }

    fn san(&mut self, position: &mut Chess, written: SanPlus) -> ControlFlow<Self::Output> {
        match written.san.to_move(position) {
            Ok(m) => position.play_unchecked(m),
            Err(error) => return ControlFlow::Break(Err(error)),
        }
        self.plies += 1;
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, _: Chess) -> Self::Output {
        Ok(())
    }
}

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("usage: replay FILE.pgn")?;
    let mut reader = Reader::new(File::open(&path).with_context(|| path.clone())?);
    let (mut replay, mut games) = (Replay::default(), 0_u64);
    while let Some(played) = reader.read_game(&mut replay)? {
        games += 1;
        played.with_context(|| format!("{path}: game {games}"))?;
    }
    println!(r#"{{"games": {games}, "plies": {}}}"#, replay.plies);
    Ok(())
}
