//! A board as SVG. `assets/board.js` draws the same board from a frame's text.

use std::fmt;

use shakmaty::{Board, Color, Move, Position, Square};

use crate::chess::{Line, travel};
use crate::marks::Mark;

const SQUARE: i32 = 50;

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

    /// The markup inside a board's `<svg>`.
    pub fn drawn(&self, bottom: Color) -> String {
        let (mut under, mut pieces, mut over) = (String::new(), String::new(), String::new());
        let place = |id: &str, square: Square| {
            let (x, y) = corner(square, bottom);
            format!(r##"<use href="#{id}" x="{x}" y="{y}"/>"##)
        };
        for &note in &self.notes {
            match note {
                Note::Moved(m) => {
                    under += &(place("moved", travel(m).0) + &place("moved", travel(m).1))
                }
                Note::Ring(square) => under += &place("ring", square),
                Note::Arrow(kind, m) => over += &arrow(kind, m, bottom),
                Note::Mark(square, mark) => {
                    let ((x, y), symbol) = (corner(square, bottom), mark.symbol());
                    let (x, y) = ((x + 44).min(8 * SQUARE - 12), (y + 6).max(12));
                    over += &format!(
                        r#"<g class="badge {mark}" transform="translate({x} {y})"><circle r="11"/><text y="4.5">{symbol}</text></g>"#
                    );
                }
            }
        }
        for square in Square::ALL.map(Square::flip_vertical) {
            if let Some(piece) = self.pieces.piece_at(square) {
                pieces += &place(&format!("{}{}", piece.color.char(), piece.role.char()), square);
            }
        }
        format!(r##"<use href="#squares"/>{under}<use href="#from-{bottom}"/>{pieces}{over}"##)
    }
}

/// The pieces as in a FEN, and then a word for each arrow, ring or mark.
impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.pieces)?;
        self.notes.iter().try_for_each(|&note| match note {
            Note::Moved(m) => write!(f, " moved:{}:{}", travel(m).0, travel(m).1),
            Note::Arrow(kind, m) => write!(f, " {kind}:{}:{}", travel(m).0, travel(m).1),
            Note::Ring(square) => write!(f, " ring:{square}"),
            Note::Mark(square, mark) => write!(f, " mark:{square}:{mark}:{}", mark.symbol()),
        })
    }
}

fn corner(square: Square, bottom: Color) -> (i32, i32) {
    let seen = bottom.fold_wb(square.flip_vertical(), square.flip_horizontal());
    (i32::from(seen.file()) * SQUARE, i32::from(seen.rank()) * SQUARE)
}

fn arrow(kind: &str, m: Move, bottom: Color) -> String {
    let ((x, y), (to_x, to_y)) = (corner(travel(m).0, bottom), corner(travel(m).1, bottom));
    let (dx, dy) = (f64::from(to_x - x), f64::from(to_y - y));
    let (angle, shaft) = (dy.atan2(dx).to_degrees().round(), dx.hypot(dy).round() - 22.0);
    let (x, y) = (x + SQUARE / 2, y + SQUARE / 2);
    format!(
        r##"<g class="arrow {kind}" transform="translate({x} {y}) rotate({angle})"><path d="M{shaft} 0H12"/><use href="#head" x="{shaft}"/></g>"##
    )
}

/// The shapes that all the boards of a document share.
pub(super) fn sprite() -> String {
    let dark = Square::ALL.into_iter().filter(|square| square.is_dark()).map(|square| {
        let (x, y) = corner(square, Color::White);
        format!("M{x} {y}h50v50h-50z")
    });
    let labels = Color::ALL.map(|bottom| {
        let label = |square: Square| {
            let (x, y) = corner(square, bottom);
            let file = (y == 7 * SQUARE).then(|| (x + 2, y + 47, square.file().char()));
            let rank = (x == 0).then(|| (x + 2, y + 10, square.rank().char()));
            let texts = file.into_iter().chain(rank);
            texts.map(|(x, y, name)| format!(r#"<text x="{x}" y="{y}">{name}</text>"#))
        };
        let labels: String = Square::ALL.into_iter().flat_map(label).collect();
        format!(r#"<g id="from-{bottom}" class="labels">{labels}</g>"#)
    });
    format!(
        r#"<svg class="sprite" aria-hidden="true"><defs>
<g id="squares"><rect class="light" width="400" height="400"/><path class="dark" d="{}"/></g>{}
<rect id="moved" width="50" height="50"/><circle id="ring" cx="25" cy="25" r="22.5"/>
<circle id="dot" cx="25" cy="25" r="7"/><path id="head" d="M0 -13L20 0L0 13z"/></defs></svg>"#,
        dark.collect::<String>(),
        labels.concat(),
    )
}
