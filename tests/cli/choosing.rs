//! The filters of `import` and `run`.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::{QUICK, Sandbox, game};

/// Five games, told apart by their Round. The last says nothing else of itself.
const GAMES: &str = r#"
[Event "Rated game"] [Round "a"] [White "Réti, Richard"] [Black "x"] [Date "2024.01.31"]
[WhiteElo "1500"] [BlackElo "1600"] [TimeControl "300+0"]
1. e4 {[%eval 0.2]} *

[Event "Casual game"] [Round "b"] [White "x"] [Black "hyper1924"] [Date "2024.02.01"]
[WhiteElo "1499"] [BlackElo "2000"] [TimeControl "600+0"]
1. e4 *

[Event "Open"] [Round "c"] [White "x"] [Black "y"] [Date "2024.??.??"]
[WhiteElo "2000"] [BlackElo "?"] [TimeControl "90+30"]
1. e4 {[%clk 1:30:20]} *

[Event "Rated game"] [Round "d"] [White "y"] [Black "x"] [Date "2023.12.??"]
[WhiteElo "1601"] [BlackElo "1600"] [TimeControl "15+0"] [Site "https://lichess.org/abcd1234"]
1. e4 {[%clk 0:00:15]} *

[Round "e"]
1. e4 {[%eval none]} *
"#;

fn rounds(sandbox: &Sandbox) -> String {
    let rows = sandbox.sql("select tags->>'Round' as round from games order by 1");
    rows.iter().map(|row| row["round"].as_str().unwrap()).collect()
}

#[test]
fn each_filter_takes_its_games_and_counts_the_rest() {
    for (flags, filter, taken) in [
        ("--player RÉTI,richard --player Hyper1924", "player", "ab"),
        ("--speed rapid,classical", "speed", "bc"),
        ("--rated", "rated", "ad"),
        ("--casual", "rated", "b"),
        ("--min-elo 1500", "elo", "ad"),
        ("--max-elo 1600", "elo", "a"),
        ("--since 2024-01-01", "date", "abc"),
        ("--since 2023-12-01 --until 2024-01-31", "date", "ad"),
        ("--with-evals", "evals", "a"),
        ("--without-evals", "evals", "bcde"),
        ("--judged", "judged", "ace"),
    ] {
        let sandbox = Sandbox::with_games(GAMES);
        let done = sandbox.json(&format!("import games.pgn {flags}"));
        assert_eq!(rounds(&sandbox), taken, "{flags}");
        assert_eq!(done["left_out_by_filter"], json!({filter: 5 - taken.len()}), "{flags}");
    }
}

#[test]
fn a_refused_game_is_not_played_and_run_says_what_it_left_out() {
    let illegal = game("illegal1", "1. e5").replace("Rated", "Casual");
    let sandbox = Sandbox::with_games(&(illegal + GAMES));
    sandbox
        .koga(&format!("run games.pgn --rated --with-evals {QUICK}"))
        .prints("Imported 1 new game; 5 left out (rated: 4, evals: 1).");
    assert_eq!(sandbox.count("rejects"), 0);
}

#[test]
fn a_player_is_chosen_under_any_alias_and_a_slip_gets_near_names() {
    let sandbox = Sandbox::with_games(GAMES);
    sandbox.koga("import games.pgn --player hyper1942").warns("did you mean `hyper1924`?");
    sandbox.koga("players --alias Réti,Richard hyper1924");
    sandbox.write("club.txt", "Richard Réti\n");
    let done = sandbox.koga("import games.pgn --players club.txt");
    assert!(!done.stderr.contains("No game"), "{}", done.stderr);
    assert_eq!(rounds(&sandbox), "ab");
}

#[test]
fn a_limit_counts_chosen_games_over_all_inputs_and_takes_the_same_ones_again() {
    let sandbox = Sandbox::with_games(GAMES);
    sandbox.write("first.pgn", game("illegal1", "1. e5") + "[Round \"0\"] 1. d4 *");
    let import = "import first.pgn games.pgn --without-evals --limit 3";
    sandbox.koga(import).prints("3 new games; 1 left out").prints("stopped at --limit");
    assert_eq!(sandbox.json(import)["duplicates"], 3);
    assert_eq!(rounds(&sandbox), "0bc");
    assert_eq!(sandbox.json("import games.pgn --limit 6")["limit_reached"], false);
}

#[test]
fn a_sample_follows_its_seed_and_not_the_order_of_the_games() {
    let numbered = |n| match n % 2 {
        0 => game(&format!("game{n:04}"), "1. e4"),
        _ => format!("[Round \"{n}\"]\n1. e4 *\n"),
    };
    let games: Vec<String> = (0..2000).map(numbered).collect();
    let drawn = |pgn: &str, flags: &str| -> BTreeSet<String> {
        let sandbox = Sandbox::with_games(pgn);
        sandbox.koga(&format!("import games.pgn {flags}"));
        sandbox.sql("select game_id from games").iter().map(ToString::to_string).collect()
    };
    let tenth = drawn(&games.concat(), "--sample 10% --seed 7");
    assert!((160..240).contains(&tenth.len()), "{}", tenth.len());
    let backwards: String = games.iter().rev().map(|game| game.replace('\n', "\r\n")).collect();
    assert_eq!(drawn(&backwards, "--sample 0.1 --seed 7"), tenth);
    assert!(drawn(&backwards, "--sample 0.2 --seed 7").is_superset(&tenth));
    assert!(drawn(&backwards, "--sample 0.1 --seed 8").intersection(&tenth).count() < 50);
}

#[test]
fn filters_that_make_no_sense_are_refused_before_a_dataset_is_made() {
    let sandbox = Sandbox::with_games(GAMES);
    for (flags, message) in [
        ("--min-elo 2000 --max-elo 1000", "no game can meet both"),
        ("--since 2024-02-01 --until 2024-01-01", "no game can meet both"),
        ("--sample 500", "--limit takes a number"),
        ("--sample nan", "give a share"),
        ("--seed 1", "--sample"),
        ("--rated --casual", "cannot be used with"),
    ] {
        sandbox.attempt(&format!("import games.pgn {flags}")).exits(2).warns(message);
    }
    assert!(!sandbox.path("koga-data").exists());
}
