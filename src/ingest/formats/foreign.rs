//! Text that people take for a file of games, but that holds none.

use crate::ingest::pgn::bare_fen;

pub const CSV: &str = "CSV; koga reads games from PGN, JSON and Parquet, and `koga motifs` reads \
    Lichess's puzzles";
pub const EPD: &str = "EPD or FEN, a list of positions with no games";

/// What the text that begins with `start` surely is, where its lines could be misread as games.
pub fn surely(start: &[u8]) -> Option<&'static str> {
    let start = String::from_utf8_lossy(start);
    // A quoted game in CSV has its quotes doubled.
    let opens_game = |line: &str| {
        line.trim_start().starts_with('[') && line.contains(" \"") && !line.contains(" \"\"")
    };
    let mut lines =
        start.lines().map(str::trim).filter(|own| !own.is_empty() && !own.starts_with('#'));
    let (first, second) = (lines.next()?, lines.next());
    if start.lines().any(opens_game) {
        None
    } else if starts_with_board(first) && !first.contains(',') {
        let has_operation =
            [" bm ", " am ", " id ", " c0 "].iter().any(|code| first.contains(code));
        second.map_or(has_operation, starts_with_board).then_some(EPD)
    } else {
        let is_name = |field: &str| field.chars().all(|c| c.is_alphanumeric() || "_ ".contains(c));
        let holds_chess = |field: &str| {
            ["pgn", "moves", "movetext", "an", "fen"]
                .iter()
                .any(|own| own.eq_ignore_ascii_case(field))
        };
        let is_header = fields(first).all(is_name) && fields(first).skip(1).any(holds_chess);
        (is_header || fields(first).skip(1).any(starts_with_board)).then_some(CSV)
    }
}

/// What a text that turned out to hold no game looks like, by its first line.
pub fn probably(line: &[u8]) -> Option<&'static str> {
    let line = String::from_utf8_lossy(line);
    // Prose has a space after a comma.
    let is_csv = fields(&line).count() > 1 && !line.starts_with(';') && !line.contains(", ");
    starts_with_board(&line).then_some(EPD).or(is_csv.then_some(CSV))
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', ';', '\t']).map(|field| field.trim().trim_matches('"'))
}

fn starts_with_board(text: &str) -> bool {
    bare_fen(text.split(' ').next().unwrap_or(text).as_bytes()).is_some()
}
