//! The positions that lie on a named opening line.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use shakmaty::san::SanPlus;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, EnPassantMode, Position};

use super::{Line, move_of_san};

/// No named line is longer, so later positions need no look-up.
pub const BOOK_PLIES: usize = 40;

/// Lichess's opening list: rows of ECO code, name and moves.
const VOLUMES: [&str; 5] = [
    include_str!("../../data/openings/a.tsv"),
    include_str!("../../data/openings/b.tsv"),
    include_str!("../../data/openings/c.tsv"),
    include_str!("../../data/openings/d.tsv"),
    include_str!("../../data/openings/e.tsv"),
];

static BOOK: LazyLock<Book> = LazyLock::new(|| {
    let mut book = Book { keys: HashSet::new(), outlines: vec![0; 1 << (OUTLINE_BITS - 6)] };
    for position in openings().flat_map(positions_along) {
        let (word, bit) = outline(&position);
        book.outlines[word] |= bit;
        book.keys.insert(key(&position));
    }
    book
});

const OUTLINE_BITS: u32 = 17;

struct Book {
    keys: HashSet<Zobrist64>,
    /// A bit for each position's outline. It rules out most others before their key is computed.
    outlines: Vec<u64>,
}

/// Whether a named opening line passes through the position, by any order of moves.
pub fn is_book(position: &Chess) -> bool {
    let (word, bit) = outline(position);
    BOOK.outlines[word] & bit != 0 && BOOK.keys.contains(&key(position))
}

/// The ECO code and the name of the last position of a game's first moves that ends a named line.
pub fn opening_of(game: &Line) -> Option<(&'static str, &'static str)> {
    static NAMES: LazyLock<HashMap<Zobrist64, (&str, &str)>> = LazyLock::new(|| {
        let named = |row: &'static str| {
            let [code, name, moves] = row.split('\t').collect::<Vec<_>>()[..] else { return None };
            Some((key(&positions_along(moves).last()?), (code, name)))
        };
        VOLUMES.iter().flat_map(|volume| volume.lines().skip(1)).filter_map(named).collect()
    });
    let mut positions = (1..=game.len().min(BOOK_PLIES)).rev().map(|ply| game.position(ply));
    positions.find_map(|position| NAMES.get(&key(position)).copied())
}

/// A hash of the occupied squares, as a word of `Book::outlines` and a bit in it.
fn outline(position: &Chess) -> (usize, u64) {
    let occupied = position.board().occupied().0;
    let mixed = (occupied ^ occupied >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = mixed >> (64 - OUTLINE_BITS);
    (hash as usize / 64, 1 << (hash % 64))
}

fn key(position: &Chess) -> Zobrist64 {
    position.zobrist_hash(EnPassantMode::Legal)
}

fn openings() -> impl Iterator<Item = &'static str> {
    let rows = VOLUMES.iter().flat_map(|volume| volume.lines().skip(1));
    rows.filter_map(|row| row.rsplit('\t').next())
}

fn moves(opening: &str) -> impl Iterator<Item = &str> {
    opening.split(' ').filter(|word| !word.ends_with('.'))
}

fn positions_along(opening: &str) -> impl Iterator<Item = Chess> {
    moves(opening).scan(Chess::new(), |position, word| {
        let m = move_of_san(word.parse::<SanPlus>().ok()?.san, position).ok()?;
        position.play_unchecked(m);
        Some(position.clone())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{START, line};

    #[test]
    fn every_opening_plays_to_its_end() {
        assert!(openings().count() > 3000);
        for opening in openings() {
            let plies = moves(opening).count();
            assert_eq!(positions_along(opening).count(), plies, "{opening}");
            assert!(plies <= BOOK_PLIES, "{opening}");
        }
    }

    #[test]
    fn a_transposition_is_book_and_a_novelty_is_not() {
        assert!(is_book(line(START, "Nf3 Nc6 e4 e5 Bb5").end()));
        assert!(!is_book(line(START, "e4 e5 Nf3 Nc6 Ba6").end()));
    }
}
