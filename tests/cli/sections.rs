//! `classify` after a few games got new evals: only their sections of a batch are written again.

use std::fs;

use serde_json::json;

use crate::support::{NOT_LIGHT, Sandbox, game};

const TABLES: [&str; 3] = ["moves", "cards", "sides"];

/// Games in three sections. `first` and `last` play at the edges of the first and the third, and
/// the games of `bare` have no evals.
fn classified() -> Sandbox {
    let numbered = |n: u32| {
        let mate = "1. f3 { [%eval -0.5] } e5 { [%eval -0.6] } 2. g4 { [%eval #-1] } Qh4#";
        let (white, moves) = match n {
            0 | 1023 => ("first", mate),
            2048 | 2059 => ("last", mate),
            7 | 2050 => ("bare", "1. f3 e5 2. g4 Qh4#"),
            _ if n.is_multiple_of(100) => ("a", mate),
            _ => ("a", "1. e4 { [%eval 0.2] }"),
        };
        game(&format!("{n:08}"), moves).replace("White \"a", &format!("White \"{white}"))
    };
    let sandbox = Sandbox::with_games(&(0..2060).map(numbered).collect::<String>());
    sandbox.koga("run games.pgn --no-engine");
    sandbox
}

/// The pages of a run's file, which are all that precedes its indexes and its footer.
fn pages(sandbox: &Sandbox, run: &str, table: &str) -> Vec<u8> {
    let bytes = fs::read(sandbox.path(&format!("koga-data/runs/{run}/{table}/000000.parquet")));
    let bytes = bytes.unwrap();
    let text = String::from_utf8_lossy(&bytes);
    let (_, checksum) = text.rsplit_once("koga.checksum").unwrap();
    let length = checksum[2..].split_once(':').unwrap().0;
    bytes[..length.parse().unwrap()].to_vec()
}

/// Whether koga copied sections into the file. Only a file that is written whole has page indexes.
fn is_spliced(sandbox: &Sandbox, table: &str) -> bool {
    let bytes = fs::read(sandbox.path(&format!("koga-data/runs/default/{table}/000000.parquet")));
    let bytes = bytes.unwrap();
    let footer = u32::from_le_bytes(bytes[bytes.len() - 8..][..4].try_into().unwrap()) as usize;
    pages(sandbox, "default", table).len() + footer + 8 == bytes.len()
}

#[track_caller]
fn assert_as_if_written_whole(sandbox: &Sandbox, judged: u64) {
    let renewed = sandbox.json("classify");
    let whole = sandbox.json("classify --name whole --replace");
    assert_eq!(renewed["classified"], judged);
    let mut coverage = whole["coverage"].clone();
    coverage["run"] = json!("default");
    assert_eq!(renewed["coverage"], coverage);
    for table in TABLES {
        assert!(pages(sandbox, "default", table) == pages(sandbox, "whole", table), "{table}");
    }
    sandbox.koga("verify");
    sandbox.koga("remove run whole");
}

#[test]
fn new_evals_give_the_files_of_a_whole_classify() {
    let sandbox = classified();
    for (player, search) in [
        ("first", NOT_LIGHT),
        ("bare", NOT_LIGHT),
        ("last", NOT_LIGHT),
        ("first", "--nodes 6000 --no-recheck"),
    ] {
        sandbox.koga(&format!("analyze --player {player} {search}"));
        assert_as_if_written_whole(&sandbox, 2);
        assert!(TABLES.iter().all(|table| is_spliced(&sandbox, table)), "{player}");
    }
    assert_eq!(sandbox.json("classify")["classified"], 0);
    assert_eq!(sandbox.count("sides where eval_source = 'koga'"), 12);
    assert_eq!(sandbox.count("moves where eval_source = 'koga'"), 24);
}

#[test]
fn a_game_whose_evals_are_gone_falls_back_or_loses_its_rows() {
    let sandbox = classified();
    sandbox.koga(&format!("analyze --player first --player bare {NOT_LIGHT}"));
    let before = sandbox.json("classify")["coverage"]["games"].as_u64().unwrap();
    // Unlike `koga remove`, this leaves the run's files as they are.
    let analysis = sandbox.sql("select analysis from sides where eval_source = 'koga'");
    let analysis = analysis[0]["analysis"].as_str().unwrap();
    let evals = format!("koga-data/evals/{analysis}");
    fs::copy(
        sandbox.path("koga-data/evals/schema.parquet"),
        sandbox.path(&format!("{evals}/000000.parquet")),
    )
    .unwrap();
    let after = sandbox.json("classify");
    assert_eq!(
        (&after["classified"], &after["coverage"]["games"]),
        (&json!(2), &json!(before - 2))
    );
    assert!(is_spliced(&sandbox, "sides"));
    assert_eq!(sandbox.count("moves where eval_source = 'koga'"), 0);
}

#[test]
fn damage_is_never_copied_and_a_removal_is_not_taken_for_sections() {
    let sandbox = classified();
    let path = sandbox.path("koga-data/runs/default/moves/000000.parquet");
    let mut bytes = fs::read(&path).unwrap();
    bytes[pages(&sandbox, "default", "moves").len() / 2] ^= 1;
    fs::write(&path, bytes).unwrap();
    sandbox.koga(&format!("analyze --player first {NOT_LIGHT}"));
    assert_as_if_written_whole(&sandbox, 2058);
    assert!(!is_spliced(&sandbox, "moves"));

    sandbox.koga("remove game 00000100");
    sandbox.koga(&format!("analyze --player last {NOT_LIGHT}"));
    assert_as_if_written_whole(&sandbox, 2);
}
