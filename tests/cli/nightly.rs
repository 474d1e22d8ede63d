//! The shipped nightly job, against a mock of both sites.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{
    Fault, FaultyEngine, Output, QUICK, Reply, Sandbox, Sites, game, lichess_game, wait_until,
};

/// Two members with a rated game each. One has a casual game too, and the dataset a stranger's.
fn club() -> (Sandbox, Sites) {
    let (sandbox, sites) = (Sandbox::with_games(&game("stranger", "1. e4 e5")), Sites::new());
    sandbox.koga("import games.pgn");
    let mut casual = lichess_game("ann", "casually", 1);
    casual["rated"] = json!(false);
    sites.play([lichess_game("ann", "annsgame", 0), casual]);
    sites.archive("bob", "2025/01", [1]);
    sandbox.write("our members.txt", "lichess:ann\nchesscom:bob\n");
    (sandbox, sites)
}

fn night(sandbox: &Sandbox, sites: &Sites) -> Command {
    let mut job =
        Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/pipelines/nightly/koga-nightly"));
    job.arg("our members.txt").args(QUICK.split(' ')).args(["--workers", "1"]);
    job.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    job.env("KOGA", env!("CARGO_BIN_EXE_koga")).current_dir(sandbox.path(""));
    sandbox.isolate(&mut job);
    job.stdout(Stdio::piped()).stderr(Stdio::piped());
    sites.serve(job)
}

/// The games done and waiting, by the night's report.
fn backlog(sandbox: &Sandbox) -> Value {
    let status: Value =
        serde_json::from_slice(&fs::read(sandbox.path("status.json")).unwrap()).unwrap();
    json!([status["done"], status["waiting"]])
}

#[test]
fn each_night_takes_the_members_judged_games_to_the_tabs() {
    let (sandbox, sites) = club();
    Output::of(&mut night(&sandbox, &sites)).exits(0);
    assert_eq!(backlog(&sandbox), json!([2, 0]));
    sites.archive("bob", "2025/02", [2]);
    sites.spoil("ann", |_| Reply::new(404, ""));
    Output::of(&mut night(&sandbox, &sites)).exits(0).warns("the account is closed");
    let mut job = night(&sandbox, &sites);
    Output::of(job.env("KOGA_SITE", "chesscom").env("KOGA_SINCE", "2025-02-01")).exits(0);
    assert_eq!(backlog(&sandbox), json!([3, 0]));
    let ids = |from: &str| sandbox.sql(&format!("select distinct game_id from {from} order by 1"));
    let expected = ["annsgame", "chesscom-1", "chesscom-2"].map(|id| json!({"game_id": id}));
    assert_eq!(ids("evals"), expected);
    assert_eq!(ids("cards where tab = 'blunders'"), expected);

    let opponent = sandbox.sql("select black from games where game_id = 'annsgame'");
    let removal = format!("remove player lichess:{}", opponent[0]["black"].as_str().unwrap());
    sandbox.koga(&removal).prints("Kept without the name");
    assert_eq!(ids("evals"), expected);
}

#[test]
fn a_step_that_fails_cancels_no_other() {
    let (sandbox, sites) = club();
    sites.spoil("ann", |_| Reply::new(503, ""));
    Output::of(&mut night(&sandbox, &sites)).exits(1).warns("these steps failed: fetch\n");
    assert_eq!(backlog(&sandbox), json!([1, 0]));
    let mut job = night(&sandbox, &sites);
    Output::of(job.env("KOGA_ENGINE", "./gone")).exits(1).warns("these steps failed: analyze\n");
    assert_eq!(backlog(&sandbox), json!([1, 1]));
}

#[test]
fn sigterm_ends_the_night_and_its_engines() {
    let (sandbox, sites) = club();
    let engine = FaultyEngine::always(Fault::Hang, "f2f3");
    let job = engine.serve(night(&sandbox, &sites)).spawn().unwrap();
    wait_until("the engine hangs", || engine.has_failed());
    Output::of(Command::new("kill").arg(job.id().to_string())).exits(0);
    Output::from(job.wait_with_output().unwrap()).exits(130).warns("interrupted");
    assert_eq!(engine.alive(), 0);
    assert!(
        !sandbox.path("koga-data/runs/default").exists() && !sandbox.path("status.json").exists()
    );
}

#[test]
fn an_engine_that_hangs_until_the_time_is_up_fails_the_night() {
    let (sandbox, sites) = club();
    let engine = FaultyEngine::always(Fault::Hang, " moves ");
    Output::of(engine.serve(night(&sandbox, &sites)).env("KOGA_ANALYZE_TIME", "3s"))
        .exits(1)
        .warns("it seems to hang")
        .warns("these steps failed: analyze\n");
    assert_eq!(backlog(&sandbox), json!([0, 2]));
}
