//! Rows of Lichess's puzzle file.
//!
//! No field that we read can hold a line end or a separator, so a row is one line, and a stray
//! quote spoils only its own row.

use std::io::{self, BufRead, BufReader, Read};

use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, Move, PositionError};

use super::container::PeekReader;
use super::encoding::{CHUNK_BYTES, Utf8Reader};
use super::reject::excerpt;
use super::{Input, InputError};
use crate::chess::Line;

const ROW_BYTES: usize = 16 << 10;
/// A longer line cannot be a malformed row, so the rest of the input is refused.
const LINE_BYTES: u64 = 32 << 20;

#[derive(Debug)]
pub struct Puzzle {
    pub id: String,
    /// The opponent's move, which sets the puzzle.
    pub error: Move,
    pub solution: Line,
}

/// Where the id, the FEN and the moves are. A file with no header has them first, in that order.
#[derive(Debug, Clone, Copy)]
struct PuzzleColumns([usize; 3]);

impl PuzzleColumns {
    fn of_header(text: &str) -> Option<PuzzleColumns> {
        let place = |name: &str| fields(text).position(|field| field.eq_ignore_ascii_case(name));
        Some(PuzzleColumns([place("PuzzleId").or(place("id"))?, place("FEN")?, place("Moves")?]))
    }
}

fn fields(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ';', '\t']).map(|field| field.trim().trim_matches('"'))
}

/// A row that is not yet parsed.
#[derive(Debug)]
pub struct PuzzleRow {
    pub line: u64,
    text: String,
    layout: PuzzleColumns,
}

impl PuzzleRow {
    pub fn parse(&self) -> Result<Puzzle, String> {
        if self.text.len() > ROW_BYTES {
            return Err(format!("the row is longer than {} KiB", ROW_BYTES >> 10));
        }
        let [Some(id), Some(fen), Some(moves)] = self.layout.0.map(|i| fields(&self.text).nth(i))
        else {
            return Err(format!("`{}` lacks PuzzleId, FEN or Moves", excerpt(self.text.trim())));
        };
        let start = position(fen).map_err(|why| format!("the FEN `{}`: {why}", excerpt(fen)))?;
        let mut whole = Line::at(start);
        let mut played = Vec::new();
        for word in moves.split_ascii_whitespace() {
            let uci = word.parse::<UciMove>().ok();
            let Some((uci, m)) = uci.and_then(|uci| Some((uci, uci.to_move(whole.end()).ok()?)))
            else {
                return Err(format!(
                    "move {}, `{}`, is not legal",
                    played.len() + 1,
                    excerpt(word)
                ));
            };
            played.push(uci);
            whole.push(m);
        }
        if played.len() < 2 {
            return Err("Moves needs the opponent's move and at least one of the solver's".into());
        }
        let solution = Line::legal_prefix(whole.position(1).clone(), &played[1..]);
        Ok(Puzzle { id: id.to_owned(), error: whole.moves()[0], solution })
    }
}

fn position(fen: &str) -> Result<Chess, String> {
    let fen: Fen = fen.parse().map_err(|error| format!("{error}"))?;
    let mode = CastlingMode::detect(fen.as_setup());
    let position = fen.into_position(mode).or_else(PositionError::ignore_too_much_material);
    position.map_err(|error| error.to_string())
}

/// The rows of one input, without its header and its blank lines. An error is the last item.
pub struct PuzzleRows {
    file: String,
    lines: Option<BufReader<Utf8Reader<PeekReader>>>,
    line: u64,
    layout: PuzzleColumns,
}

impl PuzzleRows {
    pub fn open(input: &Input) -> Result<PuzzleRows, InputError> {
        let lines = Some(BufReader::new(Utf8Reader::new(input.unpacked()?, CHUNK_BYTES)));
        Ok(PuzzleRows {
            file: input.name().to_owned(),
            lines,
            line: 0,
            layout: PuzzleColumns([0, 1, 2]),
        })
    }

    fn read_line(&mut self) -> io::Result<Option<String>> {
        let Some(lines) = &mut self.lines else { return Ok(None) };
        self.line += 1;
        let mut bytes = Vec::with_capacity(256);
        let length = lines.take(LINE_BYTES).read_until(b'\n', &mut bytes)?;
        if length as u64 == LINE_BYTES {
            return Err(io::Error::other(format!("a line of over {} MiB", LINE_BYTES >> 20)));
        }
        bytes.truncate(ROW_BYTES + 1);
        Ok((length > 0).then(|| String::from_utf8_lossy(&bytes).into_owned()))
    }
}

impl Iterator for PuzzleRows {
    type Item = Result<PuzzleRow, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let text = match self.read_line() {
                Ok(text) => text?,
                Err(cause) => {
                    self.lines = None;
                    return Some(Err(InputError::Damaged {
                        file: self.file.clone(),
                        line: self.line,
                        cause,
                    }));
                }
            };
            // Every FEN has a slash, and no header does.
            let header = if text.contains('/') { None } else { PuzzleColumns::of_header(&text) };
            if let Some(layout) = header {
                self.layout = layout;
            } else if fields(&text).any(|field| !field.is_empty()) {
                return Some(Ok(PuzzleRow { line: self.line, text, layout: self.layout }));
            }
        }
    }
}
