//! Positions and moves as the text from which `assets/board.js` draws a board. The scripts know no
//! rule of chess: a move comes with every square that it changes.

use std::fmt;

use serde::Serialize;
use shakmaty::{Board, Color, Move, Position, Square};

use crate::chess::{Line, travel};
use crate::marks::Mark;
use crate::report::SHOWN_PLIES;

/// A position, and what is drawn on it.
#[derive(Debug, Clone)]
pub(super) struct Frame {
    pieces: Board,
    notes: Vec<Note>,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Note {
    /// The squares of the last move.
    Moved(Move),
    Ring(Square),
    /// Its kind is `played`, `best` or `reply`.
    Arrow(&'static str, Move),
    Mark(Square, Mark),
}

impl Frame {
    /// The position after `plies` moves of a line, with the last of them shown.
    pub fn after(line: &Line, plies: usize) -> Frame {
        let moved = plies.checked_sub(1).map(|last| Note::Moved(line.moves()[last]));
        Frame { pieces: line.position(plies).board().clone(), notes: moved.into_iter().collect() }
    }

    pub fn with(mut self, notes: impl IntoIterator<Item = Note>) -> Frame {
        self.notes.extend(notes);
        self
    }
}

/// The pieces as in a FEN, and then a word for each note.
impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.pieces)?;
        self.notes.iter().try_for_each(|note| write!(f, " {note}"))
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Note::Moved(m) => write!(f, "moved:{}:{}", travel(m).0, travel(m).1),
            Note::Arrow(kind, m) => write!(f, "{kind}:{}:{}", travel(m).0, travel(m).1),
            Note::Ring(square) => write!(f, "ring:{square}"),
            Note::Mark(square, mark) => write!(f, "mark:{square}:{mark}:{}", mark.symbol()),
        }
    }
}

/// A move of a line, to show or to play.
#[derive(Serialize)]
pub(super) struct LineMove {
    /// As a score sheet has it, with a number unless it follows White's move.
    pub text: String,
    pub changes: String,
}

/// The moves of a line that a page shows. One that mates is shown whole.
pub(super) fn shown_moves(line: &Line) -> Vec<LineMove> {
    let plies = if line.end().is_checkmate() { line.len() } else { line.len().min(SHOWN_PLIES) };
    let shown = |index: usize| LineMove {
        text: match (index, line.position(index).turn()) {
            (1.., Color::Black) => line.san(index).to_string(),
            _ => line.numbered_san(index),
        },
        changes: changes(line, index),
    };
    (0..plies).map(shown).collect()
}

/// Each square that a move changes, with the piece that then stands on it or `-`, as in `g1-f3N`.
/// The first two are where it goes from and to. In castling the third is the rook's.
pub(super) fn changes(line: &Line, index: usize) -> String {
    let (played, [before, after]) =
        (line.moves()[index], [index, index + 1].map(|ply| line.position(ply).board()));
    let mut squares = vec![travel(played).0, travel(played).1];
    squares.extend(played.is_castle().then(|| played.to()));
    for square in before.occupied() ^ after.occupied() {
        if !squares.contains(&square) {
            squares.push(square);
        }
    }
    let change =
        |square| format!("{square}{}", after.piece_at(square).map_or('-', |own| own.char()));
    squares.into_iter().map(change).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::line;

    #[test]
    fn a_move_lists_every_square_that_it_changes() {
        let fen = "4k3/1P6/8/3pP3/8/8/8/4K2R w K d6 0 1";
        let all = ["Rh4", "O-O", "exd6", "b8=N"].map(|san| changes(&line(fen, san), 0));
        assert_eq!(all, ["h1-h4R", "e1-g1Kh1-f1R", "e5-d6Pd5-", "b7-b8N"]);
    }
}
