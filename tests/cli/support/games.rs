//! Games to import.

use std::sync::LazyLock;

/// Real games from Lichess, most of them with its evals.
pub const SAMPLE: &str = include_str!("../../../data/sample.pgn");

/// Flags for a search that takes next to no time.
pub const QUICK: &str = "--nodes 300";
/// The same for one that is just strong enough to come before Lichess's evals.
pub const NOT_LIGHT: &str = "--nodes 5000 --no-recheck";

/// Three short games, 21 plies in all. Only the shortest, `foolmate`, has the move f2f3.
pub static SHORT_GAMES: LazyLock<String> = LazyLock::new(|| {
    game("shilling", "1. e4 e5 2. Nc3 Nc6 3. Bc4 Nd4 4. Qh5 Nxc2+ 5. Kd1 Nxa1")
        + &game("scholars", "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#")
        + &game("foolmate", "1. f3 e5 2. g4 Qh4#")
});

/// A rated blitz game between `a` and `b`, ten lines long. `id` has 8 letters or digits.
pub fn game(id: &str, moves: &str) -> String {
    format!(
        "[Event \"Rated Blitz game\"]\n[Site \"https://lichess.org/{id}\"]\n\
         [Date \"2025.01.01\"]\n[White \"a\"]\n[Black \"b\"]\n[Result \"*\"]\n\
         [TimeControl \"300+0\"]\n\n{moves} *\n\n"
    )
}

/// The same, from a position.
pub fn game_from(id: &str, fen: &str, moves: &str) -> String {
    game(id, moves).replacen("\n\n", &format!("\n[SetUp \"1\"]\n[FEN \"{fen}\"]\n\n"), 1)
}
