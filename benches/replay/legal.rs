//! The instructions that `src/chess/legal.rs` saves. `legal FILE.pgn NAME` plays the games, and then runs
//! one function on every move. Count it with valgrind, and subtract the count for the name `none`:
//!
//!     valgrind --tool=callgrind target/replay/release/legal games.pgn read_san

use std::fs;
use std::hint::black_box;

use anyhow::{Context, Result, bail};
use shakmaty::san::{San, SanPlus};
use shakmaty::{CastlingMode, Chess, Position};

#[path = "../../src/chess/attackers.rs"]
mod attackers;
#[path = "../../src/chess/legal.rs"]
mod legal;

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1);
    let (path, name) = args.next().zip(args.next()).context("usage: legal FILE.pgn NAME")?;
    let mut plies = Vec::new();
    // Lichess's dumps have a game's moves on one line, with no variations.
    for moves in fs::read_to_string(path)?.lines().filter(|line| line.starts_with("1. ")) {
        let mut position = Chess::new();
        let words = moves.split(' ').map(|word| word.trim_end_matches(['?', '!']));
        for SanPlus { san, .. } in words.flat_map(str::parse) {
            let m = san.to_move(&position)?;
            plies.push((position.clone(), san, m.to_uci(CastlingMode::Standard), m));
            position.play_unchecked(m);
        }
    }
    let all = plies.iter();
    match name.as_str() {
        "none" => {}
        "read_san" => all.map(|(at, san, ..)| legal::move_of_san(*san, at)).for_each(keep),
        "read_san_shakmaty" => all.map(|(at, san, ..)| san.to_move(at)).for_each(keep),
        "read_uci" => all.map(|(at, _, uci, _)| legal::move_of_uci(*uci, at)).for_each(keep),
        "read_uci_shakmaty" => all.map(|(at, _, uci, _)| uci.to_move(at)).for_each(keep),
        "write_san" => all.map(|(at, .., m)| legal::san_of_move(*m, at)).for_each(keep),
        "write_san_shakmaty" => all.map(|(at, .., m)| San::from_move(at, *m)).for_each(keep),
        "one_move" => all.map(|(at, ..)| legal::has_one_move(at)).for_each(keep),
        "one_move_shakmaty" => all.map(|(at, ..)| at.legal_moves().len() == 1).for_each(keep),
        "checks" => all.map(|(at, ..)| legal::checks(at).count()).for_each(keep),
        "checks_shakmaty" => all.map(|(at, ..)| count_checks(at)).for_each(keep),
        _ => bail!("there is no function named {name}"),
    }
    println!(r#"{{"plies": {}}}"#, plies.len());
    Ok(())
}

fn count_checks(position: &Chess) -> usize {
    position.legal_moves().iter().filter(|&&m| legal::after(position, m).is_check()).count()
}

/// Keeps the compiler from leaving out the work that made `value`.
fn keep<T>(value: T) {
    black_box(value);
}
