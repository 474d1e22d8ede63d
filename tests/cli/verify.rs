//! `verify` names each kind of damage, and its remedy brings every row back.

use std::fs;
use std::path::Path;

use crate::support::{QUICK, SHORT_GAMES, Sandbox, game};

fn run() -> String {
    format!("run games.pgn {QUICK} --workers 1 --evals koga")
}

fn filled() -> Sandbox {
    let games =
        game("evaluatd", "1. f3 { [%eval -0.6] } e5 2. g4 Qh4#") + &game("illegal1", "1. e5");
    let sandbox = Sandbox::with_games(&games);
    sandbox.koga(&run());
    sandbox
}

/// Harms each file of a dataset in turn.
fn is_named_and_mended(files: &[&str], harm: impl Fn(&Path), problem: &str) {
    let sandbox = filled();
    let whole = sandbox.results();
    let analysis = sandbox.json("status")["analyses"][0]["name"].as_str().unwrap().to_owned();
    for file in files.iter().map(|file| file.replace("OURS", &analysis)) {
        harm(&sandbox.path("koga-data").join(&file));
        let report = sandbox.attempt("verify --json").exits(1).json();
        let [found] = &report["problems"].as_array().unwrap()[..] else { panic!("{report}") };
        assert_eq!(found["file"], file);
        assert!(found["problem"].as_str().unwrap().contains(problem), "{found}");

        sandbox.koga("verify --mend").prints(&format!("Mended {file}")).prints("is whole");
        sandbox.koga(&run());
    }
    assert_eq!(sandbox.results(), whole);
    sandbox.koga("verify");
}

const TABLES: [&str; 4] = [
    "games/000000.parquet",
    "evals/OURS/000000.parquet",
    "evals/lichess/000000.parquet",
    "runs/default/cards/000000.parquet",
];

#[test]
fn a_lost_table_file_is_named() {
    is_named_and_mended(&TABLES, |path| fs::remove_file(path).unwrap(), "missing");
}

/// The problems that `verify` names while a file is away.
fn named_without(sandbox: &Sandbox, file: &str) -> Vec<String> {
    let path = sandbox.path("koga-data").join(file);
    fs::rename(&path, sandbox.path("backup")).unwrap();
    let report = sandbox.attempt("verify --json").exits(1).json();
    fs::rename(sandbox.path("backup"), &path).unwrap();
    let problems = report["problems"].as_array().unwrap().iter();
    problems.map(|found| found["file"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn every_lost_file_is_named_in_a_copy_without_work() {
    let sandbox = Sandbox::with_dataset("format-2");
    fs::remove_dir_all(sandbox.path("koga-data/work")).unwrap();
    fs::remove_dir_all(sandbox.path("koga-data/runs/strict")).unwrap();
    for file in ["dismissals/000000.parquet", "evals/lichess/000000.parquet"] {
        assert_eq!(named_without(&sandbox, file), [file]);
    }

    sandbox.koga("migrate");
    sandbox.write("games.pgn", &*SHORT_GAMES);
    sandbox.koga("import games.pgn");
    fs::remove_dir_all(sandbox.path("koga-data/work")).unwrap();
    let files = sandbox.tree("koga-data").into_keys();
    let files = files.map(|path| path.to_str().unwrap().to_owned());
    let files =
        files.filter(|file| !file.starts_with("ledger") && !file.ends_with("schema.parquet"));
    for file in files.filter(|file| file.contains('.')).chain(["ledger".to_owned()]) {
        assert_eq!(named_without(&sandbox, &file), [file]);
    }

    fs::remove_file(sandbox.path("koga-data/aliases.json")).unwrap();
    sandbox.attempt("players --alias a b").exits(1).warns("aliases.json is missing");
    sandbox.koga("verify --mend").prints("Mended aliases.json");
    fs::remove_dir_all(sandbox.path("koga-data/ledger")).unwrap();
    sandbox.koga("verify --mend").prints("Mended ledger");
    assert_eq!(named_without(&sandbox, "history/nights.parquet"), ["history/nights.parquet"]);
}

#[test]
fn no_work_goes_on_until_a_lost_file_is_restored() {
    let sandbox = filled();
    let whole = sandbox.results();
    sandbox.write("more.pgn", &*SHORT_GAMES);
    for file in [TABLES[0], TABLES[2]] {
        let path = sandbox.path("koga-data").join(file);
        fs::rename(&path, sandbox.path("backup")).unwrap();
        for command in ["import more.pgn", "analyze", "classify", "compact"] {
            sandbox.attempt(command).exits(1).warns(&format!("{file} is missing"));
        }
        fs::rename(sandbox.path("backup"), &path).unwrap();
    }
    assert_eq!(sandbox.results(), whole);
}

#[test]
fn rules_edited_inside_a_run_never_mix_with_its_rows() {
    let sandbox = filled();
    let file = "koga-data/runs/default/rules.toml";
    let rules = fs::read_to_string(sandbox.path(file)).unwrap();
    sandbox.write(file, rules.replace("big_drop = 30", "big_drop = 50"));
    sandbox.attempt("classify").exits(1).warns("edited");
    assert_eq!(sandbox.json(&format!("classify --rules {file} --replace"))["classified"], 1);
    sandbox.koga("verify");
}

#[test]
fn a_lost_setting_is_named() {
    let files = ["koga.json", "runs/default/rules.toml", "rejects/schema.parquet"];
    is_named_and_mended(&files, |path| fs::remove_file(path).unwrap(), "missing");
}

#[test]
fn a_lost_record_of_an_analysis_comes_back_without_a_search() {
    let sandbox = filled();
    fs::remove_dir_all(sandbox.path("koga-data/analyses")).unwrap();
    sandbox.attempt("verify").exits(1).prints("or: `koga analyze`");
    sandbox.attempt("classify").exits(1).warns(".json is missing");
    sandbox.koga(&run()).prints("Analysed 0 games");
    sandbox.koga("verify");
}

#[test]
fn one_flipped_bit_is_named() {
    let flip = |path: &Path| {
        let mut bytes = fs::read(path).unwrap();
        bytes[40] ^= 1;
        fs::write(path, bytes).unwrap();
    };
    is_named_and_mended(&TABLES, flip, "checksum");
}

#[test]
fn a_file_cut_short_is_named() {
    let cut = |path: &Path| fs::write(path, &fs::read(path).unwrap()[..10]).unwrap();
    is_named_and_mended(&["koga.json", "runs/default/run.json", TABLES[1]], cut, "damaged");
}

#[test]
fn a_copy_that_would_double_rows_is_named() {
    let copy = |path: &Path| {
        fs::copy(path.with_file_name("000000.parquet"), path).unwrap();
    };
    is_named_and_mended(&["games/000000 (copy).parquet"], copy, "not koga's");
}

#[test]
fn evals_of_games_that_an_older_backup_lacks_are_named() {
    let (first, _) = SHORT_GAMES.split_at(SHORT_GAMES.rfind("[Event").unwrap());
    let sandbox = Sandbox::with_games(first);
    sandbox.koga("import games.pgn");
    let backup = fs::read(sandbox.path("koga-data/games/000000.parquet")).unwrap();
    sandbox.write("games.pgn", &*SHORT_GAMES);
    sandbox.koga(&run());

    sandbox.write("koga-data/games/000000.parquet", backup);
    sandbox.attempt("verify").exits(1).prints("game foolmate do not fit");
    sandbox.koga("verify --mend");
    sandbox.koga(&run()).prints("Analysed 1 game ");
}

#[test]
fn a_footer_of_an_older_format_with_a_fault_that_koga_reads_past_is_named_and_mended() {
    let sandbox = Sandbox::with_dataset("format-2");
    let (file, whole) = ("koga-data/games/000000.parquet", sandbox.count("games"));
    let mut bytes = fs::read(sandbox.path(file)).unwrap();
    // The name stands in the schema, and then once more in its column's entry, which koga skips.
    let in_entry = memchr::memmem::rfind(&bytes, b"white_elo").unwrap();
    bytes[in_entry] ^= 1;
    sandbox.write(file, bytes);
    sandbox.attempt("verify").exits(1).prints("games/000000.parquet: its footer is damaged");
    sandbox.attempt("snapshot copy").exits(1).warns("its footer is damaged");
    sandbox.koga("verify --mend").prints("is whole");
    assert_eq!(sandbox.count("games"), whole);
}
