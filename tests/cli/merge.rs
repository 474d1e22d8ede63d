//! `koga import DATASET`.

use serde_json::{Value, json};

use crate::support::{QUICK, SHORT_GAMES, Sandbox, game};

fn everything(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.koga("classify");
    sandbox.koga("verify");
    let games = "select * exclude (game_number) from games order by game_id";
    [sandbox.results(), sandbox.sql(games), sandbox.sql("from chances order by all")].concat()
}

#[test]
fn two_overlapping_halves_merge_to_one_run_over_the_whole() {
    let scored = game("hasevals", "1. e4 { [%eval 0.2] } f6 { [%eval 1.3] }");
    let last = game("lastgame", "1. d4 e5 2. dxe5 Qh4");
    let whole = Sandbox::with_games(&format!("{}{scored}{last}", *SHORT_GAMES));
    whole.koga(&format!("run games.pgn {QUICK}"));
    let halves = Sandbox::with_games(&(SHORT_GAMES.clone() + &game("hasevals", "1. e4 f6")));
    halves.write("second.pgn", last + &scored + &game("foolmate", "1. f3 e5 2. g4 Qh4#"));
    halves.koga("import games.pgn");
    halves.koga(&format!("analyze {QUICK} --game shilling --game scholars"));
    halves.koga(&format!("run second.pgn {QUICK} -d other"));
    let other = halves.tree("other");
    let merged = halves.json("import other");
    assert_eq!([&merged["added"], &merged["updated"], &merged["duplicates"]], [1, 1, 1]);
    assert_eq!(merged["analyses_merged"].as_object().unwrap().values().next(), Some(&json!(3)));
    assert_eq!(everything(&halves), everything(&whole));
    assert!(halves.tree("other") == other);

    let before = halves.tree("koga-data");
    halves.koga("import other").prints("0 new games; 3 already there.");
    assert!(halves.tree("koga-data") == before);
    halves.attempt("import ./koga-data").exits(2).warns("is the dataset itself");
}

#[test]
fn a_dataset_of_format_1_brings_its_evals_lines_and_mate_searches() {
    let (old, new) = (Sandbox::with_format_1(), Sandbox::new());
    let before = old.tree("koga-data");
    new.koga(&format!("import {}", old.path("koga-data").display())).prints("12 new games");
    assert!(old.tree("koga-data") == before);
    old.koga("migrate");
    assert_eq!(everything(&new), everything(&old));
    assert_eq!(new.count("confirmations"), 1);
    assert_eq!(new.json("status")["done"], 12);
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_merge_leaves_a_whole_dataset_and_ends_with_the_same_rows() {
    let (whole, killed) = (Sandbox::with_format_1(), Sandbox::with_games(&SHORT_GAMES));
    killed.koga("import games.pgn");
    let merge = format!("import {}", whole.path("koga-data").display());
    // Each attempt gets two writes further than the one before.
    let is_killed = |at: &u32| killed.with_disk_fault("kill", 2 * at, &merge).code.is_none();
    let kills = (1..).take_while(is_killed).inspect(|_| drop(killed.koga("verify"))).count();
    assert!(kills > 3, "{kills}");
    killed.koga("remove game shilling scholars foolmate");
    whole.koga("migrate");
    assert_eq!(everything(&killed), everything(&whole));
}

#[test]
fn a_game_with_other_moves_is_rejected_and_gives_no_evals_and_filters_apply() {
    let sandbox = Sandbox::with_games(&game("foolmate", "1. e4 e5 2. d4 d5"));
    sandbox.koga("import games.pgn");
    sandbox.write(
        "more.pgn",
        SHORT_GAMES.clone() + &game("slowgame", "1. e4").replace("300+", "900+"),
    );
    sandbox.koga(&format!("run more.pgn {QUICK} -d other"));
    let merged = sandbox.json("import other --speed blitz");
    assert_eq!([&merged["added"], &merged["rejected"], &merged["left_out"]], [2, 1, 1]);
    assert_eq!(sandbox.count("evals where game_id in ('foolmate', 'slowgame')"), 0);
    assert_eq!(sandbox.count("rejects where kind = 'conflict'"), 1);
}
