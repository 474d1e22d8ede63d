//! Format 1 becomes format 3 with the same rows, however often the migration is killed.

use std::fs;

use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::support::{QUICK, SHORT_GAMES, Sandbox, game_from};

const TABLES: &str =
    "games evals rejects confirmations released_moves released_cards released_sides";
const STORED: &str = "standard-c956d5dc";
const LOGGED: &str = "standard-00000000";

fn format_of(sandbox: &Sandbox) -> Value {
    let manifest = fs::read(sandbox.path("koga-data/koga.json")).unwrap();
    serde_json::from_slice::<Value>(&manifest).unwrap()["format_version"].clone()
}

/// Every row of every table, without its nulls. DuckDB fails if a table's files lack each other's columns.
fn rows(sandbox: &Sandbox) -> Vec<Value> {
    let tables: Vec<_> = TABLES
        .split(' ')
        .map(|table| format!("select to_json(t)::text as row from {table} t"))
        .collect();
    let parse = |row: Value| {
        let mut row: Value = serde_json::from_str(row["row"].as_str().unwrap()).unwrap();
        row.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        row
    };
    let mut rows: Vec<Value> =
        sandbox.sql(&tables.join(" union all ")).into_iter().map(parse).collect();
    rows.sort_by_cached_key(Value::to_string);
    rows
}

/// The rows that format 1 had, in its own columns.
fn old_rows(sandbox: &Sandbox) -> Vec<Value> {
    let mut rows = rows(sandbox);
    rows.retain(|row| row["analysis"] != LOGGED);
    for filled_in in ["missing_line", "card_id", "site"] {
        rows.iter_mut().for_each(|row| drop(row.as_object_mut().unwrap().remove(filled_in)));
    }
    rows.sort_by_cached_key(Value::to_string);
    rows
}

/// The stored dataset, with a log in format 1 that repeats its analysis under another name.
fn with_a_log() -> Sandbox {
    let sandbox = Sandbox::with_format_1();
    let evals =
        sandbox.sql(&format!("from evals where analysis = '{STORED}' order by game_id, ply"));
    let record = |rows: &[Value]| {
        let position = |p: &Value| {
            let (score, first) = ([&p["cp"], &p["mate"]], [&p["first_cp"], &p["first_mate"]]);
            json!([
                score,
                p["line"].as_str().unwrap_or(""),
                p["depth"],
                p["nodes"],
                p["rechecked"],
                first
            ])
        };
        let positions: Vec<Value> = rows.iter().map(position).collect();
        let body = json!({"source": "koga", "engine": rows[0]["engine"], "positions": positions});
        let record = format!("{}\t{body}", json!([rows[0]["game_id"], rows.len() - 1]));
        format!("{:016x} {record}\n", xxh3_64(record.as_bytes()))
    };
    let log: String = evals.chunk_by(|a, b| a["game_id"] == b["game_id"]).map(record).collect();
    let folder = format!("koga-data/work/logs/{LOGGED}/000000");
    fs::create_dir_all(sandbox.path(&folder)).unwrap();
    sandbox.write(&format!("{folder}/0.log"), log);
    let analysis =
        fs::read_to_string(sandbox.path(&format!("koga-data/analyses/{STORED}.json"))).unwrap();
    sandbox.write(&format!("koga-data/analyses/{LOGGED}.json"), analysis.replace(STORED, LOGGED));
    sandbox
}

#[test]
fn a_migration_keeps_every_row_and_folds_in_the_logs() {
    let sandbox = with_a_log();
    let before = rows(&sandbox);
    sandbox.koga("migrate").prints("from format 1 to format 3");
    assert_eq!(format_of(&sandbox), 3);
    assert!(old_rows(&sandbox) == before);
    let of = |name| {
        sandbox.sql(&format!("select * exclude analysis from evals where analysis = '{name}'"))
    };
    assert!(of(LOGGED) == of(STORED));
    assert!(!sandbox.path("koga-data/work/logs").exists());
    let unsearched = sandbox.count("evals where missing_line = 'not_searched'");
    assert!(
        unsearched > 0 && unsearched == sandbox.count("evals where line is null and nodes = 0")
    );
    sandbox.koga("verify");
    sandbox.koga("migrate").prints("in format 3 already");
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_migration_ends_with_the_same_rows() {
    use proptest::prelude::RngExt;
    use proptest::test_runner::{RngAlgorithm, TestRng};

    let sandbox = with_a_log();
    let (before, tree) = (rows(&sandbox), sandbox.tree("koga-data"));
    sandbox.koga("migrate");
    let expected = rows(&sandbox);

    let wanted = std::env::var("KOGA_KILLS").map_or(12, |kills| kills.parse().unwrap());
    let (mut rng, mut kills) = (TestRng::from_seed(RngAlgorithm::ChaCha, &[2; 32]), 0);
    while kills < wanted {
        fs::remove_dir_all(sandbox.path("koga-data")).unwrap();
        for (path, bytes) in tree.iter().filter(|(_, bytes)| !bytes.is_empty()) {
            let path = sandbox.path("koga-data").join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        while sandbox.with_disk_fault("kill", rng.random_range(1..60), "migrate").code.is_none() {
            kills += 1;
            sandbox.koga("verify");
            assert!(old_rows(&sandbox) == before, "after {kills} kills");
        }
        assert_eq!(format_of(&sandbox), 3);
        assert!(rows(&sandbox) == expected, "after {kills} kills");
    }
    println!("kills: {kills}");
}

/// A network file system cannot exchange two folders, so there a kill can leave the table absent.
#[test]
fn a_table_that_a_kill_left_aside_is_put_back() {
    for command in ["migrate", "verify --mend"] {
        let sandbox = Sandbox::with_format_1();
        let before = rows(&sandbox);
        let aside = sandbox.path("koga-data/work/migration");
        fs::create_dir_all(aside.join("evals.~old")).unwrap();
        fs::rename(sandbox.path("koga-data/evals"), aside.join("evals")).unwrap();
        sandbox.koga(command);
        assert!(old_rows(&sandbox) == before);
    }
}

#[test]
fn every_writer_migrates_first_and_says_so() {
    let analyze = format!("analyze {QUICK} --player Meridyan --max-time 0s");
    let writers = [
        "import more.pgn",
        &analyze,
        "classify",
        "compact",
        "remove run released",
        "players --alias x y",
    ];
    for command in writers {
        let sandbox = Sandbox::with_format_1();
        sandbox.write("more.pgn", &*SHORT_GAMES);
        sandbox.koga(command).warns("from format 1 to format 3");
        assert_eq!(format_of(&sandbox), 3, "{command}");
    }
}

#[test]
fn readers_and_shards_leave_format_1_as_it_is() {
    let sandbox = with_a_log();
    let before = sandbox.tree("koga-data");
    for command in [
        "status",
        "verify",
        "players",
        "cards tactics --run released",
        "diff released released",
        "remove run released --dry-run",
    ] {
        sandbox.koga(command);
    }
    for stage in ["analyze", "classify"] {
        sandbox.attempt(&format!("{stage} --shard 1/2")).exits(1).warns("`koga migrate`");
    }
    assert!(sandbox.tree("koga-data") == before);
}

#[test]
fn a_shard_that_an_earlier_koga_left_undone_can_be_finished() {
    let sandbox = Sandbox::with_format_1();
    let record = fs::read(sandbox.path(&format!("koga-data/analyses/{STORED}.json"))).unwrap();
    let mut pipeline = serde_json::from_slice::<Value>(&record).unwrap()["settings"].clone();
    pipeline["search"]["nodes"] = json!(300);
    let work = json!([pipeline, {"players": null, "judged_by": null}]);
    let plan = json!({"stage": "analyze", "name": "standard", "work": work, "shards": 2});
    let folder = "koga-data/work/shards/analyze-standard";
    fs::create_dir_all(sandbox.path(folder)).unwrap();
    let hash = xxh3_64(work.to_string().as_bytes());
    sandbox.write(&format!("{folder}/{hash:016x}.json"), plan.to_string());
    let missing = |shards: Value| {
        let plans = json!([{"stage": "analyze", "name": "standard", "of": 2, "missing": shards}]);
        assert_eq!(sandbox.json("status")["missing_shards"], plans);
    };
    missing(json!([1, 2]));

    sandbox.koga("migrate");
    sandbox.koga("analyze --nodes 300 --workers 1 --shard 1/2");
    missing(json!([2]));
    sandbox.koga("analyze --nodes 300 --workers 1 --shard 2/2");
    sandbox.koga("verify").prints("is whole");
    sandbox.koga("compact");
    assert!(sandbox.tree(folder).is_empty());
}

#[test]
fn old_settings_are_converted_and_their_games_stay_done() {
    let sandbox = Sandbox::with_format_1();
    let record = sandbox.path(&format!("koga-data/analyses/{STORED}.json"));
    let read = |path| serde_json::from_slice::<Value>(&fs::read(path).unwrap()).unwrap();
    let mut old = read(&record);
    old["settings"]["doubt"] = json!({
        "margin": 2.2, "swing": 0.4, "change": 0.6, "disagreement": 1.2,
        "deepest": {"share": 1.0, "at_once": true, "times": 5},
    });
    fs::write(&record, old.to_string()).unwrap();
    let backlog = json!({"pipeline": old["settings"], "choice": {}, "redo_older": false});
    sandbox.write("koga-data/work/backlog.json", backlog.to_string());
    let done = || {
        ["status", "status --pipeline standard"]
            .map(|command| sandbox.json(command)["done"].as_u64().unwrap())
    };
    let analysed =
        sandbox.count(&format!("(select distinct game_id from evals where analysis = '{STORED}')"));
    assert!(analysed > 0);
    assert_eq!(done(), [analysed; 2]);

    sandbox.koga("migrate");
    assert_eq!(done(), [analysed; 2]);
    let new = &read(&record)["settings"];
    assert_eq!(new["doubt"]["deepest"], json!({"share": 1.0, "times": 5}));
    assert_eq!(new["defence"]["moves"], 1);
    let backlog = sandbox.path("koga-data/work/backlog.json");
    assert_eq!(&read(&backlog)["pipeline"], new);
    let run = sandbox.path("koga-data/work/history/20261225T105455.564489592.json");
    assert_eq!(read(&run)["pipeline"]["defence"], new["defence"]);
    sandbox.koga("verify");
}

#[test]
fn the_remedy_for_a_lost_record_of_an_earlier_koga_works() {
    let sandbox = Sandbox::with_format_1();
    fs::remove_file(sandbox.path(&format!("koga-data/analyses/{STORED}.json"))).unwrap();
    let remedy = format!("remove analysis {STORED}");
    sandbox.attempt("verify").exits(1).prints(&format!("`koga {remedy}`"));
    sandbox.koga(&remedy);
    sandbox.koga("verify").prints("is whole");
}

#[test]
fn a_file_from_a_backup_in_format_1_is_named_and_upgraded() {
    let sandbox = Sandbox::with_format_1();
    let file = format!("koga-data/evals/{STORED}/000000.parquet");
    let backup = fs::read(sandbox.path(&file)).unwrap();
    sandbox.koga("migrate");
    let expected = rows(&sandbox);
    sandbox.write(&file, backup);
    sandbox.attempt("verify").exits(1).prints("older format");
    sandbox.koga("verify --mend");
    assert!(rows(&sandbox) == expected);
}

#[test]
fn a_tablebase_score_reaches_every_view() {
    let sandbox = Sandbox::with_games(&game_from(
        "rookgone",
        "8/8/8/4k3/8/8/R7/K7 w - - 0 1",
        "1. Rd2 Ke4 2. Rd4+ Kxd4",
    ));
    let tables = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/syzygy");
    std::os::unix::fs::symlink(tables, sandbox.path("syzygy")).unwrap();
    sandbox.koga(&format!("run games.pgn {QUICK} --syzygy syzygy"));
    assert_eq!(
        sandbox.count("evals where ply < 3 and tablebase = 'win' and first_tablebase = 'win'"),
        3
    );
    assert_eq!(
        sandbox.count("moves where ply = 3 and tablebase_after = 'draw' and cp_after = 0"),
        1
    );
    assert!(sandbox.count("cards where tablebase_before = 'win' and tablebase_after = 'draw'") > 0);
    sandbox.koga("review rookgone").prints("White wins");
    sandbox.koga("export pgn").prints("White wins by the");
}

#[test]
fn after_a_migration_status_counts_without_reading_the_games() {
    let sandbox = Sandbox::with_format_1();
    let waiting = || sandbox.json("status --pipeline fast")["waiting_positions"].as_u64().unwrap();
    let (before, games) = (waiting(), "koga-data/games/000000.parquet");
    sandbox.koga("migrate");
    let whole = fs::read(sandbox.path(games)).unwrap();
    sandbox.write(games, [&[0; 100], &whole[100..]].concat());
    assert!(before > 0 && waiting() == before);
}
