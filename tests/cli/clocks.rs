//! What an import says about time controls and about files that it cannot use, and what it mends.

use std::fs;

use serde_json::json;

use crate::support::Sandbox;

fn club_game(control: &str, clocks: [&str; 2]) -> String {
    format!(
        "[Site \"Oslo\"]\n[White \"a\"]\n[Black \"b\"]\n[TimeControl \"{control}\"]\n\n\
         1. e4 {{[%clk {}]}} e5 {{[%clk {}]}} *\n\n",
        clocks[0], clocks[1]
    )
}

#[test]
fn the_summary_counts_the_guesses_and_what_was_not_read() {
    let games = club_game("15 min/game + 10 sec/move", ["0:15:09", "0:15:05"])
        + &club_game("90+30", ["1:30", "1:29"])
        + &club_game("long", ["", ""])
        + &club_game("90", ["", ""]);
    let sandbox = Sandbox::with_games(&games);
    assert_eq!(sandbox.json("import games.pgn --speed rapid")["added"], 1);
    sandbox
        .koga("import games.pgn")
        .prints("the clocks in 1 game, such as games.pgn:8 (TimeControl \"90+30\": taken as 5400")
        .prints("in 2 games, such as games.pgn:15 (TimeControl \"long\": its speed is unknown)")
        .prints("a [%clk] or an [%emt] in 2 games, such as games.pgn:15.");
}

#[test]
fn what_is_not_imported_is_named() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("club")).unwrap();
    sandbox.write("club/empty.pgn", "\n");
    sandbox.write("club/old.7z", "7z");
    sandbox.write("club/last.pgn", "1. e4 e5 2. Ke3 1-0\n\n1. d4 Ke6 2. c4 1-0\n");
    let said = sandbox
        .koga("import club")
        .warns("empty.pgn: there are no games")
        .warns("old.7z: koga does not");
    assert_eq!(said.stderr.matches("--keep-legal-prefix").count(), 1);
}

/// The fixture holds the games of its `games.pgn` as the first release read them, with their evals.
#[test]
fn a_dataset_that_misread_its_clocks_is_mended_and_keeps_its_ids_and_evals() {
    let sandbox = Sandbox::with_dataset("format-1-clocks");
    let kept =
        "select game_id, analysis, ply, cp from games join evals using (game_id) order by all";
    let before = sandbox.sql(kept);
    let times = || {
        let query =
            "select list([speed, clocks[1]::int::text, link] order by game_number) as l from games";
        sandbox.sql(query)[0]["l"].clone()
    };
    sandbox.koga("migrate").prints("Corrected the speed or the clocks of 5 games.");
    let mut right = json!([
        ["rapid", "909", null],
        ["classical", "5400", null],
        ["correspondence", null, null],
        [null, null, null],
        [null, null, null],
        ["rapid", "90", null],
    ]);
    assert_eq!(times(), right);
    // Only the file shows that the last game's clocks are written in two parts.
    sandbox.koga("import koga-data/games.pgn").prints("0 new games; 1 updated; 5 already there");
    right[5] = json!(["classical", "5400", null]);
    assert_eq!(times(), right);
    assert_eq!(sandbox.sql(kept), before);
    sandbox.koga("verify");
}

#[test]
fn an_export_has_the_seven_tags_and_a_longer_copy_of_it_is_still_the_same_game() {
    let shuffled =
        "[Variant \"Fischerandom\"]\n[FEN \"3k4/8/8/8/8/8/1r6/R4K2 w A - 0 1\"]\n\n1. O-O-O+ *\n";
    let sandbox =
        Sandbox::with_games(&format!("[White \"a\"]\n[Black \"b\"]\n\n1. e4 *\n\n{shuffled}"));
    sandbox.koga("import games.pgn");
    let exported = sandbox.koga("export pgn").prints("[Variant \"Chess960\"]").stdout;
    let roster = "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"a\"]\n[Black \"b\"]\n[Result \"*\"]\n";
    assert!(exported.starts_with(roster), "{exported}");
    sandbox.write("longer.pgn", exported.replace("1. e4", "1. e4 e5"));
    sandbox.koga("import longer.pgn").prints("0 new games; 1 replaced by a longer copy; 1 already");
}
