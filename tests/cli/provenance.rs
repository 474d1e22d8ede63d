//! A dataset says how it was made, and a snapshot says so without the paths of its machine.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::support::{Output, QUICK, SHORT_GAMES, Sandbox, game, python};

fn records(sandbox: &Sandbox, folder: &str) -> Vec<Value> {
    let files = fs::read_dir(sandbox.path(folder)).unwrap();
    files
        .map(|file| serde_json::from_slice(&fs::read(file.unwrap().path()).unwrap()).unwrap())
        .collect()
}

fn sha256(sandbox: &Sandbox, file: &str) -> String {
    let script =
        "import hashlib, sys; print(hashlib.sha256(open(sys.argv[1], 'rb').read()).hexdigest())";
    Output::of(python().args(["-c", script]).arg(sandbox.path(file))).stdout.trim().to_owned()
}

#[test]
fn a_snapshot_has_the_hashes_the_filters_and_the_engine_and_no_local_path() {
    let sandbox = Sandbox::with_games(&(SHORT_GAMES.clone() + &game("illegal1", "1. e5")));
    let input = sandbox.path("games.pgn").display().to_string();
    for _ in 0..2 {
        sandbox.koga(&format!("run {input} {QUICK} --sample 1 --seed 7"));
    }
    sandbox.write("night.toml", format!("[import]\ninbox = \"{input}.d\"\n"));
    sandbox.attempt("night night.toml").exits(1);
    assert_eq!(sandbox.count(&format!("history where error like '%{input}%'")), 1);
    sandbox.koga("snapshot copy");

    let (imports, hash) = (records(&sandbox, "copy/imports"), sha256(&sandbox, "games.pgn"));
    assert_eq!(imports.len(), 1);
    assert_eq!(imports[0]["filter"], json!({"sample": {"share": 1.0, "seed": 7}}));
    assert_eq!(imports[0]["inputs"][0]["sha256"], hash);
    let card = fs::read_to_string(sandbox.path("copy/DATASET.md")).unwrap();
    for fact in ["3 chess games", "`games.pgn`", &hash, "Stockfish", env!("CARGO_PKG_VERSION")] {
        assert!(card.contains(fact), "{fact}: {card}");
    }
    let script = "import pathlib, polars, sys
for file in filter(pathlib.Path.is_file, pathlib.Path(sys.argv[1], 'copy').rglob('*')):
    text = polars.read_parquet(file).rows() if file.suffix == '.parquet' else file.read_bytes()
    assert sys.argv[1].rstrip('/') not in str(text), file";
    Output::of(python().args(["-c", script]).arg(sandbox.path(""))).exits(0);
    sandbox.koga("verify -d copy");
    assert_eq!(sandbox.count(&format!("rejects where file = '{input}'")), 1);
}

#[test]
fn a_pipe_is_hashed_and_a_removed_player_leaves_the_record() {
    let sandbox = Sandbox::with_games(&SHORT_GAMES.replace("\"a\"", "\"Alma\""));
    let file = File::open(sandbox.path("games.pgn")).unwrap();
    Output::of(sandbox.command("import - --player alma").stdin(file)).exits(0);
    let hash = &records(&sandbox, "koga-data/imports")[0]["inputs"][0]["sha256"];
    assert_eq!(*hash, sha256(&sandbox, "games.pgn"));
    fs::rename(sandbox.path("games.pgn"), sandbox.path("lichess_Alma_2025.pgn")).unwrap();
    sandbox.koga("import lichess_Alma_2025.pgn");
    sandbox.koga("remove player alma");
    let left = records(&sandbox, "koga-data/imports");
    assert!(
        left.len() == 2 && !json!(left).to_string().to_lowercase().contains("alma"),
        "{left:?}"
    );
}

#[test]
fn the_record_of_an_analysis_repeats_it() {
    let (first, second) = (Sandbox::with_games(&SHORT_GAMES), Sandbox::with_games(&SHORT_GAMES));
    let made = first.json("run games.pgn --pipeline fast --nodes 700 --engine-option Hash=8");
    let name = made["analyze"]["analysis"].as_str().unwrap();
    let record = first.path(&format!("koga-data/analyses/{name}.json")).display().to_string();
    let repeated = second.koga(&format!("run games.pgn --pipeline {record}"));
    assert!(!repeated.stderr.contains("does not repeat"));
    assert_eq!(second.results(), first.results());
    second.write(
        "other.json",
        fs::read_to_string(&record).unwrap().replace("Stockfish", "Crafty").replace(name, "fast-0"),
    );
    second
        .koga("analyze --pipeline other.json")
        .warns("does not repeat fast-0: it was searched by Crafty");
    second.attempt("analyze --pipeline koga-data/koga.json").exits(2).warns("not a record");
}

#[test]
fn the_runs_are_listed_with_the_rules_in_which_they_differ() {
    let sandbox = Sandbox::with_fixture();
    sandbox.koga("runs").prints("no runs");
    sandbox.koga("classify");
    sandbox.koga("classify --name strict --set enough_points=3 --evals lichess");
    let runs = &sandbox.json("runs")["runs"];
    assert_eq!(runs[0]["rules"], json!({"tabs.enough_points": 2}));
    assert_eq!(runs[0]["blunders_cards"], sandbox.count("cards where tab = 'blunders'"));
    assert_eq!([&runs[1]["name"], &runs[1]["evals"]], ["strict", "lichess"]);
    sandbox.koga("runs").prints("tabs.enough_points=3");
}
