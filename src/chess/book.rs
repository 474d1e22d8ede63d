//! The positions that lie on a named opening line.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use shakmaty::san::SanPlus;
use shakmaty::{Bitboard, Chess, Position};
use xxhash_rust::xxh3::xxh3_64;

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
    play_openings(|_, positions, known| {
        for position in &positions[known..] {
            let (word, bit) = outline(position);
            book.outlines[word] |= bit;
            book.keys.insert(key(position));
        }
    });
    book
});

const OUTLINE_BITS: u32 = 17;

struct Book {
    keys: HashSet<u64>,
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
    static NAMES: LazyLock<HashMap<u64, (&str, &str)>> = LazyLock::new(|| {
        let mut names = HashMap::new();
        play_openings(|&Opening { code, name, .. }, positions, _| {
            names.extend(positions.last().map(|end| (key(end), (code, name))));
        });
        names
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

/// A hash of all that tells two positions apart.
fn key(position: &Chess) -> u64 {
    let board = position.board();
    let rights =
        position.castles().castling_rights() | Bitboard::from_iter(position.legal_ep_square());
    let parts = [
        board.white(),
        position.us(),
        board.pawns(),
        board.knights(),
        board.bishops(),
        board.rooks(),
        board.queens(),
        board.kings(),
        rights,
    ];
    xxh3_64(parts.map(|part| part.0.to_le_bytes()).as_flattened())
}

struct Opening {
    code: &'static str,
    name: &'static str,
    moves: Vec<&'static str>,
}

fn openings() -> impl Iterator<Item = Opening> {
    VOLUMES.iter().flat_map(|volume| volume.lines().skip(1)).filter_map(|row| {
        let [code, name, moves] = row.split('\t').collect::<Vec<_>>()[..] else { return None };
        let moves = moves.split(' ').filter(|word| !word.ends_with('.')).collect();
        Some(Opening { code, name, moves })
    })
}

/// Gives `visit` each opening, the position after each of its moves, and how many of those the
/// opening before it had too. Those are not played again.
fn play_openings(mut visit: impl FnMut(&Opening, &[Chess], usize)) {
    let (mut played, mut positions) = (Vec::<&str>::new(), Vec::<Chess>::new());
    for opening in openings() {
        let known = played.iter().zip(&opening.moves).take_while(|(a, b)| a == b).count();
        played.truncate(known);
        positions.truncate(known);
        for &word in &opening.moves[known..] {
            let mut position = positions.last().cloned().unwrap_or_default();
            let san = word.parse::<SanPlus>().ok();
            let Some(m) = san.and_then(|san| move_of_san(san.san, &position).ok()) else { break };
            position.play_unchecked(m);
            played.push(word);
            positions.push(position);
        }
        visit(&opening, &positions, known);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{START, line};

    #[test]
    fn every_opening_plays_to_its_end() {
        assert!(openings().count() > 3000);
        play_openings(|opening, positions, _| {
            let alone = line(START, &opening.moves.join(" "));
            assert_eq!(positions.last(), Some(alone.end()), "{}", opening.name);
            assert!(positions.iter().all(is_book), "{}", opening.name);
            assert!(alone.len() <= BOOK_PLIES, "{}", opening.name);
        });
    }

    #[test]
    fn a_transposition_is_book_and_a_novelty_is_not() {
        assert!(is_book(line(START, "Nf3 Nc6 e4 e5 Bb5").end()));
        assert!(!is_book(line(START, "e4 e5 Nf3 Nc6 Ba6").end()));
    }
}
