//! The pool: the same rows whatever the workers, the faults and the interruptions.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::LazyLock;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::{Fault, FaultyEngine, Output, QUICK, SHORT_GAMES, Sandbox, game, wait_until};

/// A move of `foolmate`, which as the shortest game is searched last.
const IN_LAST_GAME: &str = "f2f3";

fn run() -> String {
    format!("run games.pgn {QUICK} --workers 1")
}

/// The rows of a run that nothing disturbed.
static CLEAN: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    sandbox.koga(&run());
    assert_eq!(sandbox.count("evals"), 21 + 3);
    sandbox.results()
});

#[test]
fn one_worker_and_two_give_identical_rows() {
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    let summary = sandbox.json(&format!("run games.pgn {QUICK} --workers 2"));
    assert_eq!(summary["analyze"]["workers"], 2);
    assert_eq!(sandbox.results(), *CLEAN);
}

#[test]
fn a_dry_run_counts_the_backlog_and_searches_nothing() {
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    sandbox.koga("import games.pgn");
    sandbox.koga("analyze --dry-run").prints("3 games waiting").prints("24 positions, about ");
    assert_eq!(sandbox.count("evals"), 0);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_generic_build_is_pointed_out_once_and_only_when_there_is_work() {
    let mut engine = std::process::Command::new(crate::support::stockfish());
    let settings = Output::of(engine.arg("compiler")).prints("SSE2").stdout;
    let is_slow = !settings.contains("AVX2") && is_x86_feature_detected!("avx2");
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    let notes = || sandbox.koga(&format!("run games.pgn {QUICK} --workers 2")).stderr;
    assert_eq!(notes().matches("generic build").count(), usize::from(is_slow));
    assert!(!notes().contains("generic build"));
}

#[test]
fn a_second_run_searches_only_the_new_games() {
    let (first, _) = SHORT_GAMES.split_at(SHORT_GAMES.rfind("[Event").unwrap());
    let sandbox = Sandbox::with_games(first);
    sandbox.koga(&run()).prints("Analysed 2 games");
    sandbox.write("games.pgn", &*SHORT_GAMES);
    sandbox.koga(&run()).prints("Analysed 1 game ");
    assert_eq!(sandbox.results(), *CLEAN);
}

#[test]
fn an_engine_that_crashes_is_replaced_and_leaves_no_trace() {
    is_replaced(Fault::Crash, "");
}

#[test]
fn an_engine_that_hangs_is_replaced_and_leaves_no_trace() {
    is_replaced(Fault::Hang, "--engine-timeout 5s");
}

#[test]
fn an_engine_that_talks_nonsense_is_replaced_and_leaves_no_trace() {
    is_replaced(Fault::Nonsense, "");
}

fn is_replaced(fault: Fault, flags: &str) {
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    let engine = FaultyEngine::once(fault, IN_LAST_GAME);
    let mut koga = engine.serve(sandbox.command(&format!("{} {flags}", run())));
    Output::of(&mut koga).exits(0).prints("Analysed 3 games");
    assert!(engine.has_failed());
    assert_eq!(engine.alive(), 0);
    assert_eq!(sandbox.results(), *CLEAN);
}

#[test]
fn a_game_that_keeps_failing_is_given_up_until_it_is_asked_for() {
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    let engine = FaultyEngine::always(Fault::Crash, IN_LAST_GAME);
    let output = Output::of(&mut engine.serve(sandbox.command(&run())));
    output.exits(0).warns("game foolmate").prints("the engine failed on 1 game");

    let status = sandbox.json("status");
    assert_eq!([&status["done"], &status["waiting"], &status["failed"]], [2, 0, 1]);
    assert_eq!(status["failures"][0]["game_id"], "foolmate");
    assert_eq!(sandbox.json("compact")["failures_cleared"], 0);

    for id in ["another1", "another2"] {
        sandbox.write("games.pgn", game(id, "1. e4"));
        Output::of(&mut engine.serve(sandbox.command(&run()))).exits(0).warns("game foolmate");
        sandbox.koga(&format!("remove game {id}"));
    }
    sandbox.write("games.pgn", &*SHORT_GAMES);
    sandbox.koga(&run()).warns("passing over 1 game").prints("Analysed 0 games");
    assert_eq!(
        sandbox.sql("select distinct game_id from evals order by 1"),
        [json!({"game_id": "scholars"}), json!({"game_id": "shilling"})]
    );

    sandbox.koga(&format!("{} --retry-failed", run())).prints("Analysed 1 game ");
    assert_eq!(sandbox.json("status")["failed"], 0);
    assert_eq!(sandbox.json("compact")["failures_cleared"], 1);
    assert_eq!(sandbox.results(), *CLEAN);
}

/// Starts a run, and returns when it has stored a game and is stuck in the last.
fn stuck_run() -> (Sandbox, FaultyEngine, Child) {
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    sandbox.koga("import games.pgn");
    let engine = FaultyEngine::always(Fault::Hang, IN_LAST_GAME);
    let args = format!("{} --engine-timeout 10m", run());
    let koga = engine.serve(sandbox.command(&args)).spawn().unwrap();
    wait_until("the engine is in the last game", || engine.has_failed());
    wait_until("a game is stored", || sandbox.count("evals") > 0);
    assert_eq!(engine.alive(), 1);
    (sandbox, engine, koga)
}

#[test]
fn ctrl_c_saves_the_work_and_the_same_command_finishes_it() {
    saves_and_stops(Signal::INT);
}

#[test]
fn sigterm_saves_the_work_and_the_same_command_finishes_it() {
    saves_and_stops(Signal::TERM);
}

fn saves_and_stops(signal: Signal) {
    let (sandbox, engine, koga) = stuck_run();
    kill_process(Pid::from_child(&koga), signal).unwrap();
    Output::from(koga.wait_with_output().unwrap()).exits(130).warns("saved");
    assert_eq!(engine.alive(), 0);

    sandbox.koga(&run()).prints("Analysed 1 game ");
    assert_eq!(sandbox.results(), *CLEAN);
}

#[test]
fn a_killed_run_leaves_no_engine_and_the_same_command_finishes_it() {
    let (sandbox, engine, mut koga) = stuck_run();
    koga.kill().unwrap();
    koga.wait().unwrap();
    wait_until("the engine has gone", || engine.alive() == 0);

    let resumed = sandbox.json(&run())["analyze"]["analysed"].as_u64().unwrap();
    assert!((1..3).contains(&resumed), "searched {resumed} games again");
    assert_eq!(sandbox.results(), *CLEAN);
}

#[test]
fn a_night_that_overlaps_another_takes_over_what_it_leaves() {
    let (sandbox, _engine, mut first) = stuck_run();
    let mut second = sandbox.command(&format!("{} --json", run())).spawn().unwrap();
    let mut said = BufReader::new(second.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
    assert!(said.any(|line| line.contains("1 game waiting")));
    first.kill().unwrap();
    first.wait().unwrap();
    let summary = Output::from(second.wait_with_output().unwrap()).exits(0).json();
    assert_eq!(summary["analyze"]["analysed"], 1);
    assert_eq!(sandbox.results(), *CLEAN);
}

#[test]
fn two_nights_at_once_search_each_game_once() {
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    let nights = [(); 2].map(|()| sandbox.command(&format!("{} --json", run())).spawn().unwrap());
    let analysed = nights.map(|night| {
        let summary = Output::from(night.wait_with_output().unwrap()).exits(0).json();
        summary["analyze"]["analysed"].as_u64().unwrap()
    });
    assert_eq!(analysed[0] + analysed[1], 3);
    assert_eq!(sandbox.results(), *CLEAN);
}

#[test]
fn a_night_stops_cleanly_when_its_time_is_up() {
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    sandbox.koga("import games.pgn");
    let engine = FaultyEngine::always(Fault::Hang, IN_LAST_GAME);
    let night = sandbox.command(&format!("analyze {QUICK} --max-time 2s --engine-timeout 10m"));
    Output::of(&mut engine.serve(night)).exits(0).prints("time is up");
    assert_eq!(engine.alive(), 0);
    sandbox.koga(&run());
    assert_eq!(sandbox.results(), *CLEAN);
}
