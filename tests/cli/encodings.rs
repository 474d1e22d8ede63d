//! Names in other code pages than Windows-1252.

use encoding_rs::{WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use serde_json::json;

use crate::support::Sandbox;

fn game(white: &str) -> String {
    format!(
        "[Event \"{white}\"]\n[Date \"2024.5.03\"]\n[Round \"?\"]\n[White \"{white}\"]\n\
         [Black \"b\"]\n[Result \"1-0\"]\n\n1. c4 e5 1-0\n\n"
    )
}

#[test]
fn a_game_that_is_stored_under_garbled_names_gets_its_names_and_keeps_its_id() {
    let (russian, czech) = (game("Соколова, Анна"), game("Kovář, Jiří"));
    let legacy = [WINDOWS_1251.encode(&russian).0, WINDOWS_1250.encode(&czech).0];
    // This is what koga 0.2 made of the two files.
    let sandbox = Sandbox::with_games(&WINDOWS_1252.decode(&legacy.concat()).0);
    sandbox.koga("import games.pgn");
    let ids = || sandbox.sql("select game_id from games order by game_number");
    let before = ids();

    sandbox.write("games.pgn", [&legacy[0], czech.as_bytes()].concat());
    assert_eq!(sandbox.json("import games.pgn")["updated"], 2);
    sandbox.write("utf8.pgn", &russian);
    assert_eq!(sandbox.json("import games.pgn utf8.pgn")["duplicates"], 3);
    sandbox.koga("export pgn -o exported.pgn");
    assert_eq!(sandbox.json("import exported.pgn")["added"], 0);
    assert_eq!(ids(), before);
    assert_eq!(
        sandbox.sql("select list(white order by game_number) as names from games")[0]["names"],
        json!(["Соколова, Анна", "Kovář, Jiří"])
    );
}

#[test]
fn a_garbled_game_that_has_grown_is_replaced_and_a_garbled_player_stays_removed() {
    let garbled = |text: &str| WINDOWS_1252.decode(&WINDOWS_1251.encode(text).0).0.into_owned();
    let (grown, gone) = (game("Соколова, Анна"), game("Морозов"));
    let begun = grown.replace(" e5 1-0", " *").replace("1-0", "*");
    let sandbox = Sandbox::with_games(&garbled(&(begun + &gone)));
    sandbox.koga("import games.pgn");
    sandbox.koga(&format!("remove player {}", garbled("Морозов")));

    sandbox.write("games.pgn", WINDOWS_1251.encode(&(grown + &gone)).0);
    let imported = sandbox.json("import games.pgn");
    assert_eq!([&imported["replaced"], &imported["left_out"]], [1, 1]);
    assert_eq!(sandbox.sql("select white from games"), [json!({"white": "Соколова, Анна"})]);
    sandbox.koga("remove player Морозов --undo");
    assert_eq!(sandbox.json("import games.pgn")["added"], 1);
}
