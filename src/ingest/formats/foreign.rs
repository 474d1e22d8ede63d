//! Text that people take for a file of games, but that holds none.

use crate::ingest::pgn::{bare_fen, looks_like_move, without_number};

pub const CSV: &str = "CSV; koga reads games from PGN, JSON and Parquet, and `koga motifs` reads \
    Lichess's puzzles";
pub const EPD: &str = "EPD or FEN, a list of positions with no games";

/// What the text that begins with `start` surely is. Its lines could be misread as games.
pub fn surely(start: &[u8]) -> Option<&'static str> {
    let start = String::from_utf8_lossy(start);
    // A quoted game in CSV has its quotes doubled.
    let opens_game = |line: &str| {
        line.trim_start().starts_with('[') && line.contains(" \"") && !line.contains(" \"\"")
    };
    let mut lines = start.lines().map(str::trim).filter(|line| !line.is_empty());
    let (first, second) = (lines.next()?, lines.next());
    let is_position = |line: &str| bare_fen(line.split(' ').next().unwrap_or(line).as_bytes());
    let has_operation = [" bm ", " am ", " id ", " c0 "].iter().any(|code| first.contains(code));
    if start.lines().any(opens_game) {
        None
    } else if is_position(first).is_some() && first.contains([' ', ';']) && !first.contains(',') {
        second.map_or(has_operation, |line| is_position(line).is_some()).then_some(EPD)
    } else {
        (columns(first) >= 4).then_some(CSV)
    }
}

/// What a text that turned out to hold no game looks like, by its first line.
pub fn probably(line: &[u8]) -> Option<&'static str> {
    let text = String::from_utf8_lossy(line);
    bare_fen(line).map(|_| EPD).or((columns(text.trim()) >= 2).then_some(CSV))
}

/// The columns of a line of CSV. Prose has a space after a comma, and a game starts with a move.
fn columns(line: &str) -> usize {
    let fields: Vec<&str> = line.split([',', ';', '\t']).collect();
    let has_move = |field: &&str| field.split(' ').any(|w| looks_like_move(without_number(w)));
    let is_csv = !line.starts_with(['{', '%', '(', ';', '<'])
        && !fields.iter().any(|field| field.starts_with(' '))
        && !fields.iter().take(2).any(has_move);
    if is_csv { fields.len() } else { 0 }
}
