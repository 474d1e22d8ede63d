//! Large games are refused, or spread over batches, so that no command holds many at once.

use serde_json::json;

use crate::support::{Sandbox, game};

fn with_tags(game: String, count: usize, bytes: usize) -> String {
    let tags: String =
        (0..count).map(|n| format!("[Note{n} \"{}\"]\n", "x".repeat(bytes))).collect();
    game.replacen("[Site", &(tags + "[Site"), 1)
}

fn numbered(number: usize, moves: &str) -> String {
    game(&format!("game{number:04}"), moves)
}

#[test]
fn a_game_with_megabytes_of_tags_is_rejected_and_the_limit_is_named() {
    let pgn = with_tags(numbered(0, "1. e4"), 60, 63_000) + &numbered(1, "1. d4");
    let sandbox = Sandbox::with_games(&pgn);
    let done = sandbox.koga("import games.pgn").warns("tags are longer than 128 KiB together");
    done.prints("Imported 1 new game; 1 rejected (too_large: 1)");
}

#[test]
fn a_batch_of_large_games_is_closed_early_even_over_several_imports() {
    let sandbox = Sandbox::new();
    for numbers in [0..60, 60..120] {
        let large = |n| with_tags(numbered(n, "1. e4 { [%eval 0.2] }"), 2, 63_000);
        sandbox.write("games.pgn", numbers.map(large).collect::<String>());
        assert_eq!(sandbox.json("import games.pgn")["added"], 60);
    }
    let batches =
        sandbox.sql("select count(*) as n from games group by game_number // 8192 order by n");
    assert_eq!(batches, [json!({"n": 20}), json!({"n": 100})]);
    assert_eq!(sandbox.json("import games.pgn")["duplicates"], 60);
    assert_eq!(sandbox.json("classify")["classified"], 120);
    sandbox.koga("verify");
}

#[test]
fn larger_copies_cannot_swell_a_batch_without_bound() {
    let sandbox = Sandbox::with_games(&(0..310).map(|n| numbered(n, "1. e4")).collect::<String>());
    sandbox.koga("import games.pgn");
    let longer = |n| with_tags(numbered(n, "1. e4 e5"), 2, 63_000);
    sandbox.write("longer.pgn", (0..310).map(longer).collect::<String>());
    let done =
        sandbox.koga("import longer.pgn --json").warns("has no room for a larger copy").json();
    assert_eq!((&done["replaced"], &done["rejected"]), (&json!(299), &json!(11)));
}
