//! The positions that lie on a named opening line.

use std::collections::HashSet;
use std::sync::LazyLock;

use shakmaty::san::SanPlus;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, EnPassantMode, Position};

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

static POSITIONS: LazyLock<HashSet<Zobrist64>> =
    LazyLock::new(|| openings().flat_map(positions_along).collect());

/// Whether a named opening line passes through the position, by any order of moves.
pub fn is_book(position: &Chess) -> bool {
    POSITIONS.contains(&key(position))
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

fn positions_along(opening: &str) -> impl Iterator<Item = Zobrist64> {
    moves(opening).scan(Chess::new(), |position, word| {
        let m = word.parse::<SanPlus>().ok()?.san.to_move(position).ok()?;
        position.play_unchecked(m);
        Some(key(position))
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
