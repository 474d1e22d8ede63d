//! Kills and full disks: the dataset always reads whole, and ends up as if nothing had happened.
//!
//! `KOGA_KILLS=200 scripts/test faults -- --nocapture` is the long form.

use std::collections::BTreeMap;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value;

use crate::support::{Output, QUICK, SHORT_GAMES, Sandbox, game};

/// One night's commands. `compact` comes early too, when a killed `analyze` has left it work.
fn night() -> [String; 6] {
    [
        "import games.pgn".to_owned(),
        format!("analyze {QUICK} --player a --workers 2"),
        "compact".to_owned(),
        "classify".to_owned(),
        "remove game filler07".to_owned(),
        "compact".to_owned(),
    ]
}

/// Games to analyse on both sides of the edge between two batches, among many that are not.
fn corpus() -> String {
    let filler = |n: u32| {
        let moves = if n.is_multiple_of(7) { "1. d4 { [%eval 0.1] }" } else { "1. d4" };
        let id = if n < 100 { format!("filler{n:02}") } else { format!("{n:08}") };
        game(&id, moves).replace("\"a\"", "\"c\"")
    };
    let own =
        |n: u32| game(&format!("member{n:02}"), &format!("1. {}4 e5", (b'a' + n as u8) as char));
    let mut games: Vec<String> = (0..8187).map(filler).chain((0..8).map(own)).collect();
    games.extend([SHORT_GAMES.clone(), game("illegal1", "1. e5")]);
    games.concat()
}

/// The rows of each table, after a check that none is there twice.
fn rows(sandbox: &Sandbox) -> BTreeMap<String, u64> {
    if !sandbox.path("koga-data/koga.json").exists() {
        return BTreeMap::new();
    }
    sandbox.koga("verify");
    let mut keys =
        vec![("games", "game_id"), ("evals", "game_id, analysis, ply"), ("rejects", "file, line")];
    if sandbox.path("koga-data/runs/default").exists() {
        keys.extend([
            ("moves", "game_id, ply"),
            ("cards", "game_id, ply, tab"),
            ("sides", "game_id, color"),
        ]);
    }
    let counts = keys.iter().map(|(table, key)| {
        format!(
            "select '{table}' as name, count(*) as n, count(distinct ({key})) as keys from {table}"
        )
    });
    let tables = sandbox.sql(&counts.collect::<Vec<_>>().join(" union all "));
    let count = |table: &Value| {
        assert_eq!(table["n"], table["keys"], "doubled rows: {table}");
        (table["name"].as_str().unwrap().to_owned(), table["n"].as_u64().unwrap())
    };
    tables.iter().map(count).collect()
}

fn everything(sandbox: &Sandbox) -> [Vec<Value>; 3] {
    [sandbox.sql("from games order by game_id"), sandbox.sql("from rejects"), sandbox.results()]
}

/// Runs a command and kills it after `delay`. Returns whether it was still at work.
fn is_killed(sandbox: &Sandbox, command: &str, delay: Duration) -> bool {
    let mut koga = sandbox.command(command).spawn().unwrap();
    thread::sleep(delay);
    koga.kill().unwrap();
    koga.wait().unwrap().signal().is_some()
}

/// Runs a command to its end. A removal that was killed may have nothing left to do.
fn finish(sandbox: &Sandbox, command: &str) {
    let output = sandbox.attempt(command);
    if !output.stderr.contains("there is no game `filler07`") {
        output.exits(0);
    }
}

#[test]
fn kills_at_any_moment_lose_and_double_nothing() {
    let wanted: usize = env::var("KOGA_KILLS").map_or(10, |kills| kills.parse().unwrap());
    let clean = Sandbox::with_games(&corpus());
    let lengths = night().map(|command| {
        let started = Instant::now();
        clean.koga(&command);
        started.elapsed()
    });
    let expected = everything(&clean);

    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
    let mut kills: BTreeMap<String, usize> = BTreeMap::new();
    while kills.values().sum::<usize>() < wanted {
        let sandbox = Sandbox::with_games(&corpus());
        let mut before = BTreeMap::new();
        for (command, length) in night().iter().zip(lengths) {
            for _ in 0..2 {
                if is_killed(&sandbox, command, length.mul_f64(rng.random())) {
                    *kills.entry(command.split(' ').next().unwrap().to_owned()).or_default() += 1;
                }
                let after = rows(&sandbox);
                let is_kept = |(table, n): (&String, &u64)| after.get(table) >= Some(n);
                assert!(
                    command.starts_with("remove") || before.iter().all(is_kept),
                    "{command}: {before:?} became {after:?}"
                );
                before = after;
            }
            if !command.starts_with("analyze") {
                finish(&sandbox, command);
                before = rows(&sandbox);
            }
        }
        for command in [&night()[1], &night()[3]] {
            sandbox.koga(command);
        }
        assert!(everything(&sandbox) == expected, "the rows differ from a clean run's");
    }
    println!("kills: {kills:?}");
}

/// Runs koga where no file may grow past `blocks` of 512 bytes, which fails writes as a full disk does.
fn with_little_room(sandbox: &Sandbox, command: &str, blocks: u32) -> Output {
    let mut shell = Command::new("sh");
    shell
        .arg("-c")
        .arg(format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" -d koga-data {command}"));
    sandbox.isolate(&mut shell);
    Output::of(shell.arg(env!("CARGO_BIN_EXE_koga")).current_dir(sandbox.path("")))
}

#[test]
fn a_full_disk_is_named_and_costs_nothing_that_was_stored() {
    let commands =
        ["import games.pgn".to_owned(), format!("analyze {QUICK}"), "classify".to_owned()];
    let [clean, sandbox] = [(); 2].map(|()| Sandbox::with_games(&SHORT_GAMES));
    for command in &commands {
        clean.koga(command);
        for blocks in [0, 1, 5] {
            with_little_room(&sandbox, command, blocks)
                .exits(1)
                .warns("koga-data/")
                .warns("too large");
            rows(&sandbox);
        }
        sandbox.koga(command);
    }
    with_little_room(&sandbox, "remove game scholars", 5).exits(1);
    assert!(everything(&sandbox) == everything(&clean));
    assert_eq!(fs::read_dir(sandbox.path("koga-data/work/scratch")).unwrap().count(), 0);
}
