//! A dataset of each format, as its first release wrote it, opens whole and can be worked on.

use serde_json::json;

use crate::support::{QUICK, SHORT_GAMES, Sandbox};

#[test]
fn every_row_of_format_1_is_there() {
    let sandbox = Sandbox::with_format_1();
    assert_eq!(sandbox.json("verify")["whole"], true);
    let tables =
        "games evals rejects confirmations released_moves released_cards released_sides".split(' ');
    let rows: Vec<u64> = tables.map(|table| sandbox.count(table)).collect();
    assert_eq!(rows, [12, 1164, 1, 1, 634, 41, 24]);
}

#[test]
fn every_report_reads_format_1() {
    let sandbox = Sandbox::with_format_1();
    let status = sandbox.json("status");
    assert_eq!((&status["pipeline"], &status["done"]), (&json!("standard"), &json!(12)));
    sandbox
        .koga("cards blunders --run released")
        .prints("28 cards")
        .prints("allows Qg8+, mate in 3");
    sandbox.koga("review oBJ0oVy6 --run released").prints("71     87");
    sandbox.koga("explain ENPo6ReH#39 --run released").prints("Re1");
    sandbox.koga("mix --run released").prints("Real mates: 1.");
    sandbox.koga("players handle").prints("Meridyan");
}

#[test]
fn work_goes_on_in_format_1() {
    let sandbox = Sandbox::with_format_1();
    sandbox.write("more.pgn", &*SHORT_GAMES);
    sandbox.koga("import more.pgn");
    sandbox.koga(&format!("analyze {QUICK} --player a"));
    assert_eq!(sandbox.json("classify --name released")["coverage"]["games"], 15);
    sandbox.koga("classify");
    sandbox.koga("diff default released").prints("enough_points");
    sandbox.koga("remove game zWK8qLdy");
    assert_eq!([sandbox.count("games"), sandbox.count("confirmations")], [14, 0]);
    sandbox.koga("verify");
}

#[test]
fn every_row_of_format_2_is_there() {
    let sandbox = Sandbox::with_dataset("format-2");
    assert_eq!(sandbox.json("verify")["whole"], true);
    let tables = "games evals rejects confirmations history dismissals moves cards sides chances";
    let rows: Vec<u64> = tables.split(' ').map(|table| sandbox.count(table)).collect();
    assert_eq!(rows, [12, 1164, 1, 6, 1, 1, 634, 37, 24, 12]);
    sandbox.koga("cards blunders").prints("26 cards");
    sandbox.koga("dismiss --list").prints("a mouse slip");
    sandbox.koga("history").prints("2026-12-29");
    sandbox.koga("runs").prints("enough_points");
    sandbox.koga("players handle").prints("Meridyan");
}

#[test]
fn work_goes_on_in_format_2() {
    let sandbox = Sandbox::with_dataset("format-2");
    sandbox.write("more.pgn", &*SHORT_GAMES);
    sandbox.koga("import more.pgn");
    sandbox.koga(&format!("analyze {QUICK} --player a"));
    assert_eq!(sandbox.json("classify")["coverage"]["games"], 15);
    assert_eq!(sandbox.count("games where site = 'lichess'"), 15);
    sandbox.koga("changes --since 195e7a75754f2875").prints("foolmate");
    assert_eq!(sandbox.count("cards where game_id = 'oBJ0oVy6' and ply = 47"), 0);
    sandbox.koga("verify");
}
