//! `koga diff`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, game};

const MATE: &str = "1. f3 { [%eval -0.6] } e5 { [%eval -0.6] } 2. g4 { [%eval #-1] } Qh4#";

/// Both runs' cards of the common games, side by side, as DuckDB pairs them.
fn pairs(sandbox: &Sandbox, tab: &str) -> Vec<Value> {
    let cards = |run: &str, other: &str| {
        format!(
            "(select game_id, ply, cost, coalesce(rule, 'none') as rule, \
             coalesce(motif, 'none') as motif from {run}_cards where tab = '{tab}' \
             and default_view and game_id in (select game_id from {other}_sides)) {run}"
        )
    };
    sandbox.sql(&format!(
        "select game_id, ply, [a.rule, b.rule] as rule, [a.motif, b.motif] as motif \
         from {} full join {} using (game_id, ply) order by coalesce(b.cost, a.cost) desc",
        cards("a", "b"),
        cards("b", "a"),
    ))
}

fn by(column: &str, pairs: &[Value]) -> Value {
    let pairs: Vec<_> = pairs.iter().map(|p| [0, 1].map(|run| p[column][run].as_str())).collect();
    let headings: BTreeSet<&str> = pairs.iter().flatten().flatten().copied().collect();
    let counts = |heading: &str| {
        let here = Some(heading);
        let n = |test: &dyn Fn(Option<&str>, Option<&str>) -> bool| {
            pairs.iter().filter(|[a, b]| test(*a, *b)).count()
        };
        json!({
            "a": n(&|a, _| a == here),
            "b": n(&|_, b| b == here),
            "gained": n(&|a, b| a.is_none() && b == here),
            "lost": n(&|a, b| a == here && b.is_none()),
            "moved_in": n(&|a, b| a.is_some() && a != here && b == here),
            "moved_out": n(&|a, b| a == here && b.is_some() && b != here),
        })
    };
    json!(headings.into_iter().map(|h| (h, counts(h))).collect::<BTreeMap<_, _>>())
}

fn fate(pair: &Value) -> &'static str {
    let differs = |column: &str| pair[column][0] != pair[column][1];
    match [0, 1].map(|run| pair["rule"][run].is_null()) {
        [true, _] => "gained",
        [_, true] => "lost",
        _ if differs("rule") || differs("motif") => "moved",
        _ => "kept",
    }
}

/// Checks `koga diff a b` against DuckDB, and returns it.
#[track_caller]
fn checked_diff(sandbox: &Sandbox) -> Value {
    let diff = sandbox.json("diff a b --examples 2");
    for tab in ["blunders", "tactics"] {
        let (found, pairs) = (&diff["tabs"][tab], pairs(sandbox, tab));
        assert_eq!(found["by_rule"], by("rule", &pairs), "{tab}");
        assert_eq!(found["by_motif"], by("motif", &pairs), "{tab}");
        for kind in ["gained", "lost", "moved"] {
            let address = |card: &Value| format!("{}#{}", card["game_id"], card["ply"]);
            let all: Vec<_> = pairs.iter().filter(|p| fate(p) == kind).map(address).collect();
            let examples = found["examples"][kind].as_array().unwrap();
            assert_eq!(found[kind], all.len(), "{tab} {kind}");
            assert_eq!(examples.iter().map(address).collect::<Vec<_>>(), all[..all.len().min(2)]);
        }
    }
    diff
}

#[test]
fn other_rules_gain_lose_and_move_cards() {
    let sandbox = Sandbox::with_fixture();
    sandbox.koga("classify --name a --set enough_points=4 --set shown_depth=3");
    sandbox.koga("classify --name b --set big_drop=12 --set already_lost_cp=200 --set blunder=30");
    let diff = checked_diff(&sandbox);

    for kind in ["gained", "lost", "moved"] {
        assert_ne!(diff["tabs"]["blunders"][kind], 0, "no card was {kind}");
    }
    assert_eq!(diff["rules"].as_array().unwrap().len(), 5);
    assert_eq!(diff["rules"][0], json!({"key": "marks.blunder", "a": 15.0, "b": 30.0}));
    assert_eq!(diff["games"], json!({"common": 12, "only_a": 0, "only_b": 0, "other_evals": 0}));
    let [a, b] = ["a", "b"].map(|r| sandbox.count(&format!("{r}_moves where mark = 'blunder'")));
    assert_eq!(diff["marks"]["blunder"], json!({"a": a, "b": b}));

    let tab = &diff["tabs"]["blunders"];
    assert_eq!(tab["a"], diff["a"]["coverage"]["blunders_cards"]);
    assert_eq!(tab["b"], diff["b"]["coverage"]["blunders_cards"]);
    let text = sandbox
        .koga("diff a b")
        .prints(&format!("{} gained, {} lost, {} moved", tab["gained"], tab["lost"], tab["moved"]))
        .prints(tab["examples"]["lost"][0]["sentence"].as_str().unwrap());
    let rows: Vec<Vec<_>> = text.stdout.lines().map(|l| l.split_whitespace().collect()).collect();
    assert!(rows.contains(&vec!["tabs.enough_points", "4", "2"]));
    let columns = ["a", "b", "gained", "lost", "moved_in", "moved_out"];
    let r5 = columns.map(|column| tab["by_rule"]["R5"][column].to_string());
    assert!(rows.iter().any(|row| row.first() == Some(&"R5") && row[1..] == r5));
}

#[test]
fn runs_of_different_games_are_compared_on_the_common_ones() {
    let sandbox = Sandbox::with_fixture();
    sandbox.koga("classify --name a --analysis standard");
    sandbox.write("more.pgn", game("foolmate", MATE));
    sandbox.koga("run more.pgn --no-engine --name b --evals lichess");

    let games = json!({"common": 10, "only_a": 2, "only_b": 1, "other_evals": 10});
    assert_eq!(checked_diff(&sandbox)["games"], games);
    sandbox
        .koga("diff a b")
        .prints("Compared on the 10 games that both cover. Left aside: 2 only in a, 1 only in b.")
        .prints("The evals differ in 10 games.")
        .prints("The rules are the same.")
        .prints("analysis standard");
}

#[test]
fn every_batch_is_compared_and_one_run_may_lack_some() {
    let sandbox = Sandbox::new();
    let moves = |n: u32| if n.is_multiple_of(4000) || n == 8192 { MATE } else { "1. e4" };
    let games = |numbers: std::ops::Range<u32>| -> String {
        numbers.map(|n| game(&format!("g{n:07}"), moves(n))).collect()
    };
    sandbox.write("first.pgn", games(0..8192));
    sandbox.write("second.pgn", games(8192..8193));
    sandbox.koga("run first.pgn --no-engine --name a");
    sandbox.koga("run second.pgn --no-engine --name b --set speeds=rapid");
    let lost = |diff: &Value| diff["tabs"]["blunders"]["lost"].clone();

    let diff = sandbox.json("diff a b");
    assert_eq!((lost(&diff), &diff["games"]["only_b"]), (json!(3), &json!(1)));
    assert_eq!(sandbox.json("diff b a")["games"]["only_a"], 1);
    sandbox.koga("classify --name a");
    assert_eq!(lost(&sandbox.json("diff a b")), 4);
}

#[test]
fn a_run_that_is_missing_or_not_whole_is_refused() {
    let sandbox = Sandbox::with_games(&game("foolmate", MATE));
    sandbox.koga("run games.pgn --no-engine --name a");
    sandbox.attempt("diff a b").exits(2).warns("there is no run `b` in this dataset; it has: a");
    sandbox.koga("classify --name b");
    for file in fs::read_dir(sandbox.path("koga-data/runs/b/cards")).unwrap() {
        fs::remove_file(file.unwrap().path()).unwrap();
    }
    sandbox.attempt("diff a b").exits(1).warns("`koga classify --name b` completes it");
    sandbox.koga("classify --name b");
    sandbox.koga("diff a b").prints("Blunders tab: 1 card; none gained, lost or moved.");
}
