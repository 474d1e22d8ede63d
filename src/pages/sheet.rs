//! Homework as a sheet to print. It has no script, so its diagrams are drawn here.

use askama::Template;
use shakmaty::Position;

use super::layout::PIECES;
use crate::report::Exercise;
use crate::words::count;

const STYLE: &str = include_str!("assets/sheet.css");
/// The side of a square, which the pieces are drawn for.
const SQUARE: u32 = 50;

#[derive(Template)]
#[template(path = "sheet.html")]
struct Sheet<'a> {
    title: String,
    counted: String,
    exercises: &'a [Exercise<'a>],
}

/// The whole document: the diagrams, and then the answers on a page of their own.
pub fn sheet(exercises: &[Exercise]) -> askama::Result<String> {
    let mut players = exercises.iter().map(|own| &own.card.player);
    let only = players.next().filter(|&first| players.all(|other| other == first));
    let title = match only {
        Some(Some(name)) => format!("Homework for {name}"),
        _ => "Homework".to_owned(),
    };
    Sheet { title, counted: count(exercises.len() as u64, "exercise"), exercises }.render()
}

/// Each piece's id among `PIECES`, with its place when the side to move is at the bottom.
fn pieces(exercise: &Exercise) -> Vec<(String, u32, u32)> {
    let board = exercise.answer.start().board();
    let placed = board.iter().map(|(square, piece)| {
        let seen = exercise.card.color.fold_wb(square.flip_vertical(), square.flip_horizontal());
        let id = format!("{}{}", piece.color.char(), piece.role.char());
        (id, u32::from(seen.file()) * SQUARE, u32::from(seen.rank()) * SQUARE)
    });
    placed.collect()
}
