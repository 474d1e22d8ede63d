use std::io::Cursor;
use std::time::Duration;

use shakmaty::{Chess, Position};

use crate::chess::{Flag, Replay};
use crate::engine::answer::Transcript;
use crate::engine::output::Output;
use crate::ingest::formats::pgn::PgnGames;
use crate::ingest::record::{Parsed, Record};
use crate::ingest::text::TextWindow;

fn records(bytes: &[u8], chunk_bytes: usize) -> (Vec<Record>, Option<String>) {
    let stream = Cursor::new(bytes.to_vec());
    let mut games = PgnGames::new(TextWindow::new("fuzz".into(), stream, chunk_bytes));
    let mut records = Vec::new();
    loop {
        match games.read() {
            Ok(Some(record)) => records.push(record),
            end => return (records, end.err().map(|error| error.to_string())),
        }
    }
}

/// A stream gives the same records wherever the buffer ends. The first byte sizes the buffer.
pub fn split(data: &[u8]) {
    let Some((&size, bytes)) = data.split_first() else { return };
    assert_eq!(records(bytes, usize::from(size) + 1), records(bytes, bytes.len() + 1));
}

/// Whatever is taken for a game is legal, and is the same game when written out cleanly.
pub fn repair(data: &[u8]) {
    for record in records(data, data.len() + 1).0 {
        let preview = record.preview();
        let parsed = record.parse().ok().or_else(|| {
            let (prefix, _) = record.parse_legal_prefix()?;
            assert!(prefix.game.flags.contains(&Flag::CutShort));
            Some(prefix)
        });
        let Some(Parsed { game, evals, .. }) = parsed else { continue };
        let preview = preview.expect("a game has a preview");
        assert_eq!((&preview.game.players, preview.game.variant), (&game.players, game.variant));

        let line = Replay::of(&game).expect("a game is legal").line;
        assert!(game.clocks.is_empty() || game.clocks.len() == line.len());
        assert!(evals.is_none_or(|evals| evals.positions.len() == line.len() + 1));

        let fen = game.start_fen.as_deref().unwrap_or_default();
        let moves: String = (0..line.len()).map(|ply| format!("{} ", line.san(ply))).collect();
        let clean = format!("[Variant \"{}\"]\n[FEN \"{fen}\"]\n\n{moves}*\n", game.variant);
        let again = records(clean.as_bytes(), clean.len() + 1).0[0].parse().expect(&clean).game;
        assert_eq!((again.start_fen, again.moves), (game.start_fen, game.moves));
    }
}

/// Whatever an engine says, an answer's line is legal and not empty.
pub fn uci(data: &[u8]) {
    let mut transcript = Transcript::default();
    for line in String::from_utf8_lossy(data).lines() {
        match Output::read(line) {
            Output::Info(info) => transcript.hear(info),
            Output::BestMove(best) => {
                let mut position = Chess::new();
                let heard = std::mem::take(&mut transcript);
                let Ok(answer) = heard.conclude(&position, best, Duration::ZERO) else { continue };
                assert!(!answer.line.is_empty());
                for m in answer.line {
                    position = position.play(m).expect("a line is legal");
                }
            }
            Output::Other => assert_ne!(line.split_ascii_whitespace().next(), Some("bestmove")),
        }
    }
}
