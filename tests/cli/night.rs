//! `koga night`: its file, its steps, its inbox, and what it records.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Output, QUICK, SHORT_GAMES, Sandbox, Sites, game, lichess_game, stockfish};

const SHIPPED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/pipelines/nightly");
pub const IMPORT: &str = "[import]\ninbox = 'inbox'\n";
pub const ANALYZE: &str = "[engine]\nworkers = 1\n[analyze]\nnodes = 300\norder = 'imported'\n";

/// A sandbox with a night file, and the short games in its inbox.
pub fn with_night(file: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("inbox")).unwrap();
    sandbox.write("inbox/first.pgn", &*SHORT_GAMES);
    sandbox.write("night.toml", file);
    sandbox
}

/// Some columns of each night, as `koga history` has them.
pub fn history(sandbox: &Sandbox, columns: &str) -> Value {
    let nights = sandbox.json("history")["nights"].as_array().unwrap().clone();
    let cells = |night: Value| -> Value {
        columns.split(' ').map(|column| night.get(column).unwrap().clone()).collect()
    };
    nights.into_iter().map(cells).collect()
}

fn shipped(name: &str) -> String {
    fs::read_to_string(format!("{SHIPPED}/{name}")).unwrap()
}

#[test]
fn the_shipped_file_does_a_whole_night_from_any_folder() {
    let (sandbox, sites) = (Sandbox::new(), Sites::new());
    sites.play([lichess_game("ann", "annsgame", 0)]);
    fs::create_dir_all(sandbox.path("club/inbox/january")).unwrap();
    sandbox.write("club/inbox/january/games.pgn", game("stranger", "1. e4 e5"));
    sandbox.write("club/members.txt", "lichess:ann\n");
    let file = shipped("night.toml").replace("#nodes = 100_000", "nodes = 300");
    sandbox.write("club/night.toml", format!("\u{feff}{}", file.replace('\n', "\r\n")));
    let night = |flags: &str| {
        let command = sandbox.command(&format!("night club/night.toml {flags}"));
        Output::of(&mut sites.serve(command)).exits(0)
    };
    night("--dry-run").prints("fetch, import, analyze, lines, classify, report");
    assert!(sites.requests().is_empty() && !sandbox.path("club/koga-data").exists());

    let row = night("--json").json();
    let counts = ["games_added", "games_analysed", "games_waiting", "games", "games_on_koga"];
    assert_eq!(counts.map(|column| &row[column]), [2, 1, 0, 2, 1]);
    let report = fs::read(sandbox.path("club/status.json")).unwrap();
    let report: Value = serde_json::from_slice(&report).unwrap();
    assert_eq!((&report["done"], &report["last_night"]["outcome"]), (&json!(1), &json!("ok")));
    sandbox.koga("status --check -d club/koga-data").prints("1 done").prints("1 game not chosen");
    sandbox.koga("verify -d club/koga-data");

    night("-d koga-data");
    let stored =
        sandbox.sql("select night, outcome, ended >= started as whole, cards from history");
    let cards = sandbox.count("cards where default_view");
    assert_eq!(stored, [json!({"night": 1, "outcome": "ok", "whole": true, "cards": cards})]);
    let changes = sandbox.sql("select cards_added, cards_removed from history");
    assert_eq!(changes, [json!({"cards_added": sandbox.count("cards"), "cards_removed": 0})]);
}

#[test]
fn the_shipped_jobs_and_commented_keys_are_valid() {
    let (sandbox, sites) = (with_night("[classify]"), Sites::new());
    let cron = shipped("koga-nightly.cron");
    let (_, job) = cron.split_once("koga-nightly.env && ").unwrap();
    let service = shipped("koga-nightly.service");
    let (_, start) = service.split_once("ExecStart=/usr/local/bin/").unwrap();
    for line in [job, start.lines().next().unwrap()] {
        let line = line.replacen("koga ", concat!("'", env!("CARGO_BIN_EXE_koga"), "' "), 1);
        let mut shell = Command::new("sh");
        shell.args(["-c", &line]).current_dir(sandbox.path("")).env_remove("KOGA_DATASET");
        Output::of(&mut shell).exits(0);
    }
    assert_eq!(history(&sandbox, "outcome"), json!([["ok"], ["ok"]]));

    let is_key = |line: &&str| line.starts_with(char::is_alphabetic);
    let file = shipped("night.toml");
    let lines = file.lines().map(|line| line.strip_prefix('#').filter(is_key).unwrap_or(line));
    sandbox.write("night.toml", lines.collect::<Vec<_>>().join("\n"));
    Output::of(&mut sites.serve(sandbox.command("night night.toml --dry-run")))
        .exits(2)
        .warns("players: members.txt")
        .warns("[analyze]: cannot use the tablebases in `syzygy`")
        .warns("classify: rules.toml");
}

#[test]
fn the_recipe_gives_the_nights_user_an_engine() {
    let sandbox = with_night(&format!("{IMPORT}{ANALYZE}"));
    let engine = format!("#!/bin/sh\ntouch started\nexec '{}'\n", stockfish().display());
    sandbox.write("stockfish", engine);
    let as_the_user = |line: &str| {
        let line = line.replacen("koga ", concat!("'", env!("CARGO_BIN_EXE_koga"), "' "), 1);
        let mut shell = Command::new("sh");
        shell.args(["-c", &line]).current_dir(sandbox.path("")).env_clear();
        shell.env("HOME", sandbox.path("")).env("PATH", std::env::var_os("PATH").unwrap());
        Output::of(&mut shell).exits(0);
    };
    as_the_user("tar cf release.tar stockfish");
    let recipe = include_str!("../../docs/operator.md").lines();
    for line in
        recipe.filter_map(|line| line.strip_prefix("runuser -l koga -c '")?.split_once('\''))
    {
        as_the_user(&line.0.replace("install", "install --archive release.tar"));
    }
    fs::remove_file(sandbox.path("started")).unwrap();
    as_the_user("koga night night.toml");
    assert!(sandbox.path("started").exists());
}

#[test]
fn a_mistake_in_the_file_is_named_with_its_line() {
    let sandbox = Sandbox::new();
    for (file, expected) in [
        ("[classify]\n[analyse]", "night.toml:2: `[analyse]`: unknown field `analyse`"),
        ("[analyze]\n\nmax-time = '6h'", "night.toml:3: `max-time = '6h'`: unknown field"),
        ("[analyze]\nmax_time = 'soon'", "night.toml:2: `max_time = 'soon'`: give a time"),
        ("[analyze]\nmax_time = 6h", "night.toml:2: `max_time = 6h`"),
        ("[lines]\norder = 'new'", ":2: `order = 'new'`: give one of: imported, newest"),
        ("[engine]\nworkers = 0", ":2: `workers = 0`: give a whole number"),
        ("\n[import]", ":2: `[import]`: missing field `inbox`"),
        ("[fetch]", "night.toml: [fetch] has no players"),
        ("", "night.toml: it has no step"),
    ] {
        sandbox.write("night.toml", file);
        sandbox.attempt("night night.toml").exits(2).warns(expected);
    }
    assert!(!sandbox.path("koga-data").exists());

    sandbox.write("night.toml", "dataset = 'ours'\n[analyze]\npipeline = 'fats'");
    sandbox.attempt("night night.toml").exits(1).warns("night.toml: [analyze]: cannot read");
    sandbox.write("night.toml", "dataset = 'ours'\n[analyze\n");
    sandbox.attempt("night night.toml").exits(2);
    sandbox.attempt("status --check -d ours").exits(1).warns("night 2 failed: night.toml:2:");
}

#[test]
fn the_inbox_is_read_once_and_a_bad_file_until_it_is_mended() {
    let sandbox = with_night(IMPORT);
    sandbox.write("inbox/error.pgn", "<!DOCTYPE html><html>Not found</html>");
    sandbox.write("inbox/mistyped.pgn", game("mistyped", "1. e5"));
    let whole = game("growing1", "1. e4") + &game("growing2", "1. c4 c5 {A long comment.}");
    sandbox.write("inbox/growing.pgn", &whole[..whole.len() - 12]);
    std::os::unix::fs::symlink("nowhere", sandbox.path("inbox/link.pgn")).unwrap();
    sandbox.attempt("night night.toml").exits(1);
    sandbox.attempt("status --check").exits(1).warns("error.pgn: this is not").warns("link.pgn");
    sandbox.koga("history").prints("growing.pgn: a game in it").prints("2 games rejected");

    sandbox.koga("remove game foolmate");
    fs::remove_file(sandbox.path("inbox/link.pgn")).unwrap();
    sandbox.attempt("night night.toml").exits(1).prints("Read 2 files");
    sandbox.write("inbox/error.pgn", game("mended00", "1. d4"));
    sandbox.write("inbox/growing.pgn", whole);
    sandbox.koga("night night.toml").prints("Read 2 files");
    sandbox.koga("night night.toml").prints("Read 0 files");
    assert_eq!(
        history(&sandbox, "outcome games_added games_rejected games"),
        json!([["failed", 4, 2, 4], ["failed", 0, 1, 3], ["ok", 2, 0, 5], ["ok", 0, 0, 5]])
    );
    assert_eq!(fs::read_dir(sandbox.path("inbox")).unwrap().count(), 4);
    sandbox.koga("status --check");
}

#[test]
fn the_inbox_reads_what_import_reads_and_fails_on_the_rest() {
    let sandbox = with_night("");
    sandbox.write("inbox/night.toml", "[import]\ninbox = '.'\n[report]\n");
    sandbox.write("inbox/round1", game("noending", "1. e4"));
    sandbox.write("inbox/moves.txt", "1. d4 d5 2. c4 *\n");
    sandbox.write("inbox/.upload", "half a file");
    let night = || sandbox.attempt("night inbox/night.toml");
    night().exits(0).prints("Read 3 files of the inbox. Imported 5 new games");

    let unreadable: [(&str, &[u8]); 3] =
        [("a.7z", b"7z\xbc\xaf\x27\x1c"), ("b.zip", &[0; 4096]), ("c.docx", b"Dear members")];
    for (name, bytes) in unreadable {
        sandbox.write(&format!("inbox/{name}"), bytes);
        for _ in 0..2 {
            night().exits(1).warns(name);
        }
        fs::remove_file(sandbox.path("inbox").join(name)).unwrap();
    }
    night().exits(0).prints("Read 0 files");

    sandbox.write("tagged.pgn", game("inside00", "1. e4"));
    sandbox.write("tagless.txt", "1. b3 e5 2. Bb2 *\n");
    sandbox.write("more.7z", unreadable[0].1);
    let mut tar = Command::new("tar");
    tar.args(["cf", "inbox/d.tar", "tagged.pgn", "tagless.txt", "more.7z"]);
    Output::of(tar.current_dir(sandbox.path(""))).exits(0);
    night().exits(1).prints("Imported 2 new games").warns("d.tar/more.7z");
    fs::remove_file(sandbox.path("inbox/d.tar")).unwrap();
    sandbox.koga("snapshot inbox/theirs");
    night().exits(1).warns("theirs: this is a dataset");
}

#[test]
fn a_night_keeps_the_runs_evals_and_rules() {
    let sandbox = Sandbox::with_fixture();
    sandbox.write("rules.toml", "enough_points = 3\n");
    sandbox.koga("classify --evals lichess --rules rules.toml");
    for file in ["[classify]", "[classify]\nrules = 'rules.toml'"] {
        sandbox.write("night.toml", file);
        sandbox.koga("night night.toml").prints("Classified 0 games");
    }
    assert_eq!(history(&sandbox, "games_on_koga cards_removed"), json!([[0, 0], [0, 0]]));
}

#[test]
fn lines_are_added_only_where_koga_has_no_scores_and_the_mix_is_followed() {
    let steps = "[lines]\nnodes = 1000\n[classify]\n";
    let sandbox = with_night(&format!("{IMPORT}{steps}"));
    let scored = |id| game(id, "1. f3 {[%eval -0.7]} e5 {[%eval -0.7]} 2. g4 {[%eval #-1]} Qh4#");
    sandbox.write("inbox/first.pgn", scored("lichess1") + &scored("lichess2"));
    sandbox.koga(&format!("run inbox/first.pgn --no-engine {QUICK}"));
    sandbox.koga("analyze --game lichess1 --pipeline fast");
    sandbox.koga("night night.toml");
    sandbox.write("night.toml", format!("{IMPORT}[analyze]\npipeline = 'fast'\n{steps}"));
    sandbox.koga("night night.toml");
    assert_eq!(
        history(&sandbox, "games_analysed games_given_lines games_on_koga games_on_lichess"),
        json!([[null, 1, 1, 1], [1, 0, 2, 0]])
    );
    sandbox.koga("history --limit 1").prints("100.0%").prints("adds 1 earlier night");
}

#[test]
fn a_very_light_search_comes_after_lichesss_evals_and_needs_lines_too() {
    let sandbox = with_night("[lines]\n[classify]\n");
    let scored = game("lichess1", "1. f3 {[%eval -0.7]} e5 {[%eval -0.7]}");
    sandbox.write("first.pgn", scored + &game("noscores", "1. e4"));
    sandbox
        .koga("run first.pgn --nodes 200")
        .warns("very light")
        .prints("1 game on koga's, 1 game on Lichess's");
    sandbox.koga("classify --name ours --evals koga").prints("Evals: 2 games on koga's.");
    sandbox.koga("night night.toml");
    assert_eq!(history(&sandbox, "games_given_lines games_on_lichess"), json!([[1, 1]]));
}

#[test]
fn the_backlog_is_that_of_the_last_analyze_until_a_night_has_run() {
    let sandbox = with_night(&format!("{IMPORT}{ANALYZE}"));
    sandbox.koga(&format!("run inbox {QUICK} --max-time 2h"));
    sandbox.koga("analyze --nodes 200");
    sandbox.koga("status").prints("(200 nodes): 3 done");
    sandbox.attempt("status --check").exits(1).warns("no night has run");

    sandbox.koga("night night.toml");
    sandbox.koga("analyze --nodes 200 --max-time 1h");
    sandbox.koga("status").prints("(300 nodes): 3 done");
    sandbox.koga("status --nodes 200").prints("(200 nodes): 3 done");
}

#[test]
fn the_site_of_the_fetch_settles_a_bare_name_that_fits_two_accounts() {
    let sandbox = with_night(&format!("players = 'members.txt'\n{ANALYZE}"));
    let sites = Sites::new();
    sites.play([lichess_game("ann", "annsgame", 0)]);
    sites.archive("ann", "2025/01", [1]);
    sandbox.write("members.txt", "lichess:ann\nchesscom:ann\n");
    sites.fetch(&sandbox, "--players members.txt").exits(0);
    sandbox.write("members.txt", "ann\n");
    let night = || Output::of(&mut sites.serve(sandbox.command("night night.toml")));
    night().exits(1).warns("`chesscom:ann` or `lichess:ann`");

    let file = format!("players = 'members.txt'\n[fetch]\nsite = 'lichess'\n{ANALYZE}");
    sandbox.write("night.toml", file);
    night().exits(0);
    assert_eq!(sandbox.sql("select distinct game_id from evals"), [json!({"game_id": "annsgame"})]);
}
