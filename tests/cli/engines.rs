//! Engine settings, and what makes two searches one analysis or two.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{
    Fault, FaultyEngine, Output, QUICK, SAMPLE, SHORT_GAMES, Sandbox, is_alive, wait_until,
};

fn imported() -> Sandbox {
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    sandbox.koga("import games.pgn");
    sandbox
}

/// Writes the script `wrapper`, in which `$ENGINE` is the real engine, and returns the flag for it.
fn wrap(sandbox: &Sandbox, body: &str) -> &'static str {
    let engine = sandbox.json("engine")["path"].as_str().unwrap().to_owned();
    let text = format!("#!/usr/bin/env bash\nENGINE='{engine}'\n{body}\n");
    // A shell writes it, since a file that we have open can be too busy to run.
    let write = ["-c", "printf %s \"$0\" > \"$1\" && chmod +x \"$1\"", &text];
    Output::of(Command::new("sh").args(write).arg(sandbox.path("wrapper"))).exits(0);
    "--engine ./wrapper"
}

/// A wrapper that runs `case $line in CASES esac` before it passes each command on.
fn intercept(sandbox: &Sandbox, cases: &str) -> &'static str {
    let relay =
        format!("while read -r line; do case $line in {cases};; esac; echo \"$line\"; done");
    wrap(sandbox, &format!("exec 3>&1; exec \"$ENGINE\" < <({relay})"))
}

fn analysis(sandbox: &Sandbox, flags: &str) -> Value {
    sandbox.json(&format!("analyze --dry-run {flags}"))["analysis"].clone()
}

#[test]
fn the_engine_is_shown_with_its_build_speed_and_memory() {
    let sandbox = Sandbox::new();
    sandbox.koga("engine").prints("Engine     Stockfish").prints("Build      64bit");
    let [usual, large] = ["", "--engine-option hash=216"].map(|flags| {
        let shown = sandbox.json(&format!("engine {flags}"));
        assert!(shown["nodes_per_second"].as_f64() > Some(0.0) && shown["signature"].is_string());
        shown["memory_mb"].as_u64().unwrap()
    });
    assert!(usual > 50 && large > usual, "{usual} and {large}");
    assert!(!sandbox.path("koga-data").exists());
}

#[test]
fn an_option_that_the_engine_would_ignore_is_an_error_on_every_command() {
    let sandbox = imported();
    for command in ["engine", "analyze", "run games.pgn", "serve --port 0"] {
        let output = sandbox.attempt(&format!("{command} --engine-option Speed=9")).exits(2);
        let output = output.warns("has no option `Speed`").warns("Skill Level, Move Overhead");
        assert!(!output.stderr.contains("install"));
    }
    let attempt =
        |option: &str| sandbox.attempt(&format!("analyze --engine-option {option}")).exits(2);
    attempt("SyzygyProbeLimit=8").warns("takes a whole number from 0 to 7, not `8`");
    attempt("Threads=2").warns("--workers");
    sandbox.attempt("mix --engine-option Hash=1").exits(2).warns("--confirm");
}

#[test]
fn options_and_arguments_reach_the_engine_and_are_recorded() {
    let sandbox = imported();
    let wrapper = wrap(&sandbox, "printf '%s|' \"$@\" > arguments; exec \"$ENGINE\"");
    let table =
        "[engine]\narguments = ['a b', 'c']\noptions = { UCI_ShowWDL = true, nodestime = 5 }\n";
    sandbox
        .write("own.toml", format!("{}\n{table}", include_str!("../../pipelines/standard.toml")));
    let flags = format!("{QUICK} {wrapper} --pipeline own.toml --engine-option NODESTIME=0");
    let output = sandbox.koga(&format!("analyze {flags} -vv --json"));
    let name = output.json()["analysis"].as_str().unwrap().to_owned();
    output.warns("> setoption name UCI_ShowWDL value true").warns("name nodestime value 0");
    assert_eq!(fs::read_to_string(sandbox.path("arguments")).unwrap(), "a b|c|");

    let record = fs::read(sandbox.path(&format!("koga-data/analyses/{name}.json"))).unwrap();
    let record: Value = serde_json::from_slice(&record).unwrap();
    let options = json!({"NODESTIME": "0", "UCI_ShowWDL": "true"});
    assert_eq!(
        record["settings"]["engine"],
        json!({"arguments": ["a b", "c"], "options": options})
    );
    assert_eq!(record["engine_signature"], sandbox.json("engine")["signature"]);
    assert_eq!(sandbox.json("status")["done"], 3);
    assert_eq!(sandbox.json(&format!("status {QUICK}"))["done"], 0);
}

#[test]
fn an_analysis_is_named_by_how_the_engine_searches_and_not_by_its_path() {
    let sandbox = imported();
    let usual = analysis(&sandbox, "");
    assert_eq!(analysis(&sandbox, wrap(&sandbox, "exec \"$ENGINE\"")), usual);
    let other_search = "ucinewgame) echo 'setoption name MultiPV value 3'";
    assert_ne!(analysis(&sandbox, intercept(&sandbox, other_search)), usual);
    assert_ne!(analysis(&sandbox, "--engine-option UCI_ShowWDL=true"), usual);
}

#[test]
fn an_engine_that_does_not_repeat_itself_keeps_one_name() {
    let sandbox = imported();
    let flag = intercept(&sandbox, "go*) line=\"go nodes $((100 + 37 * ++searches))\"");
    sandbox.koga(&format!("analyze {flag}")).warns("does not repeat");
    assert_eq!(sandbox.json(&format!("analyze {flag} --redo-older"))["waiting"], 0);
}

/// Stockfish 18 frees its shared memory on SIGTERM, but not on SIGKILL or SIGPIPE.
#[test]
fn an_engine_may_clean_up_when_koga_is_killed_and_is_then_killed_too() {
    let sandbox = Sandbox::new();
    let stubborn = "trap 'echo bye; echo bye >&2; touch cleaned' TERM; echo $$ > pid
        kill -s KILL $PPID; while true; do echo talk; sleep 0.05; done";
    let flag = wrap(&sandbox, &format!("read -r line; {stubborn}"));
    assert!(!sandbox.command(&format!("engine {flag}")).output().unwrap().status.success());
    let pid = fs::read_to_string(sandbox.path("pid")).unwrap();
    wait_until("the engine is gone", || !is_alive(pid.trim()));
    assert!(sandbox.path("cleaned").exists());
}

#[test]
fn a_slow_engine_is_given_no_long_search_to_measure_its_speed() {
    let sandbox = imported();
    // At most 2,000 nodes a second.
    let flag = intercept(&sandbox, "go*) echo \"$line\" >> searches; sleep 0.25");
    assert!(sandbox.json(&format!("engine {flag}"))["nodes_per_second"].as_f64() < Some(3_000.0));
    let searches = fs::read_to_string(sandbox.path("searches")).unwrap();
    let nodes =
        searches.lines().map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap());
    assert!(nodes.max().unwrap() <= 1_000, "{searches}");
}

#[test]
fn an_engine_that_refuses_a_position_is_quoted() {
    let sandbox = imported();
    let refuse = "position*f2f3*) echo 'info string CRITICAL ERROR: not this one' >&3; exit";
    let output = sandbox.koga(&format!("analyze {QUICK} {} --json", intercept(&sandbox, refuse)));
    assert_eq!([&output.json()["failed"], &output.json()["engine_restarts"]], [1, 3]);
    output.warns("game foolmate").warns("after saying \"CRITICAL ERROR: not this one\"");
}

#[test]
fn a_program_that_is_no_engine_brings_no_advice_to_install_one() {
    let sandbox = imported();
    let flag = wrap(&sandbox, "echo 'cannot find weights'; exit 1");
    let output = sandbox.attempt(&format!("analyze {flag}")).exits(2).warns("cannot find weights");
    assert!(!output.stderr.contains("install"));
}

#[test]
fn restarts_are_counted_and_logged_with_timestamps() {
    let (sandbox, engine) = (imported(), FaultyEngine::once(Fault::Crash, "f2f3"));
    let output = Output::of(&mut engine.serve(sandbox.command(&format!("analyze {QUICK} -v"))));
    let output = output.exits(0).prints("; 1 engine restart.").warns("finished game=foolmate");
    let fault = output.stderr.lines().find(|line| line.contains("stopped unexpectedly")).unwrap();
    assert!(chrono::DateTime::parse_from_rfc3339(fault.split(' ').next().unwrap()).is_ok());
    assert!(!output.stderr.contains("bestmove"));
}

#[test]
fn real_games_give_the_same_rows_with_one_worker_and_with_two() {
    let third = SAMPLE.match_indices("[Event ").nth(3).unwrap().0;
    let [one, two] = [1, 2].map(|workers| {
        let sandbox = Sandbox::with_games(&SAMPLE[..third]);
        sandbox.koga(&format!("run games.pgn {QUICK} --workers {workers}"));
        assert!(sandbox.count("cards where eval_source = 'koga'") > 0);
        sandbox.results()
    });
    assert_eq!(one, two);
}
