//! Reports on many games: what they read, and the JSON that they write row by row.

use serde_json::Value;

use crate::support::{Sandbox, game};

const MATE: &str = "1. f3 { [%eval -0.5] } e5 { [%eval -0.6] } 2. g4 { [%eval #-1] } Qh4#";

#[test]
fn streamed_json_is_laid_out_as_a_whole_value_is() {
    let sandbox = Sandbox::with_fixture();
    sandbox.koga("classify");
    let player = sandbox.json("cards blunders")["cards"][0]["player"].clone();
    let drilldown = format!("xray {} --drilldown all", player.as_str().unwrap());
    for (command, list) in [
        ("cards tactics", "/cards"),
        ("cards blunders --sort cost", "/cards"),
        (&drilldown, "/cards"),
        ("mix", "/by_player"),
        ("mix", "/lone_mates/positions"),
        ("players", "/players"),
    ] {
        let text = sandbox.koga(&format!("{command} --json")).stdout;
        let whole: Value = serde_json::from_str(&text).unwrap();
        assert!(!whole.pointer(list).unwrap().as_array().unwrap().is_empty(), "{command}");
        // Parsing can change a number's last digits.
        let layout = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
        assert_eq!(layout(&text), layout(&format!("{whole:#}\n")), "{command}");
        assert_eq!(text, sandbox.koga(&format!("{command} --json --limit 1000")).stdout);
    }
}

#[test]
fn a_long_list_keeps_its_order_across_batches() {
    let numbered = |n: u32| game(&format!("{:08}", 8_192 - n), MATE);
    let sandbox = Sandbox::with_games(&(0..=8_192).map(numbered).collect::<String>());
    sandbox.koga("run games.pgn --no-engine");
    let list = sandbox.json("cards blunders");
    let ids = list["cards"].as_array().unwrap().iter().map(|card| card["game_id"].as_str());
    assert!(ids.flatten().eq((0..=8_192).map(|n| format!("{n:08}"))));
    assert_eq!(sandbox.json("cards blunders --game 00000000")["cards"][0], list["cards"][0]);
    assert_eq!(sandbox.json("cards blunders --limit 2049")["cards"][2048], list["cards"][2048]);

    sandbox.write("koga-data/runs/default/cards/000000.parquet", "unreadable");
    sandbox.attempt("cards blunders").exits(1).warns("000000.parquet");
}
