//! Commands that meet another koga, or what an interrupted one left, on the same dataset.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::Child;

use crate::support::{
    Fault, FaultyEngine, Output, QUICK, SHORT_GAMES, Sandbox, game, gated, wait_until,
};

/// An `analyze` that has published the first game, has logged the second, and hangs in the third.
fn stuck_analyze() -> (Sandbox, FaultyEngine, Child) {
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    sandbox.koga("import games.pgn");
    let engine = FaultyEngine::once(Fault::Hang, "f2f3");
    let analyze = format!("analyze {QUICK} --workers 1 --order imported --engine-timeout 10m");
    let koga = engine.serve(sandbox.command(&analyze)).spawn().unwrap();
    wait_until("the second game is logged", || {
        engine.has_failed() && sandbox.logged_games() == ["scholars"]
    });
    (sandbox, engine, koga)
}

/// Reads stderr up to a line with this text.
fn wait_for_line(koga: &mut Child, text: &str) {
    let mut lines = BufReader::new(koga.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains(text)), "koga never said {text:?}");
}

fn end(mut koga: Child) {
    koga.kill().unwrap();
    koga.wait().unwrap();
}

#[test]
fn a_wait_for_a_stuck_analyze_is_announced_and_ends_with_it() {
    let (sandbox, _engine, stuck) = stuck_analyze();
    let mut second = sandbox.command(&format!("analyze {QUICK}")).spawn().unwrap();
    wait_for_line(&mut second, "Waiting for another `koga analyze`, which has taken 1 game");
    end(stuck);
    Output::from(second.wait_with_output().unwrap()).exits(0).prints("Analysed 1 game");
    assert_eq!(sandbox.count("evals"), 24);
}

#[test]
fn games_that_another_analyze_has_only_logged_are_published_at_the_end() {
    // The peer is held in the third game, and then hangs in a fourth that the other did not choose.
    let last = game("lastgame", "1. h4 h5").replace("\"a\"", "\"c\"");
    let sandbox = Sandbox::with_games(&(SHORT_GAMES.clone() + &last));
    sandbox.koga("import games.pgn");
    let engine = FaultyEngine::always(Fault::Hang, "h2h4");
    let analyze = format!("analyze {QUICK} --workers 1 --order imported --engine-timeout 10m");
    let peer = gated(engine.serve(sandbox.command(&analyze)), "f2f3").spawn().unwrap();
    wait_until("the peer is in the third game", || sandbox.path("waiting").exists());

    let mut own = sandbox.command(&format!("analyze {QUICK} --player a")).spawn().unwrap();
    wait_for_line(&mut own, "Waiting for another `koga analyze`");
    std::fs::remove_file(sandbox.path("waiting")).unwrap();
    Output::from(own.wait_with_output().unwrap()).exits(0).prints("another koga did");
    let published = sandbox.count("evals");
    end(peer);
    assert_eq!(published, 24);
}

#[test]
fn a_dry_run_writes_nothing_and_counts_what_was_logged() {
    let (sandbox, _engine, stuck) = stuck_analyze();
    end(stuck);
    sandbox.write("more.pgn", game("newcomer", "1. d4 d5"));
    let before = sandbox.tree("koga-data");
    assert_eq!(sandbox.json(&format!("analyze {QUICK} --dry-run"))["waiting"], 1);
    assert_eq!(sandbox.json(&format!("run more.pgn {QUICK} --dry-run"))["analyze"]["waiting"], 2);
    sandbox.koga("remove game foolmate --dry-run");
    assert!(sandbox.tree("koga-data") == before);
    sandbox
        .koga("run more.pgn --dry-run -d new")
        .prints("1 game waiting")
        .prints("nothing was stored");
    assert!(!sandbox.path("new").exists());

    let old = Sandbox::with_format_1();
    old.write("more.pgn", &*SHORT_GAMES);
    let before = old.tree("koga-data");
    old.koga("analyze --dry-run");
    old.koga("run more.pgn --dry-run").prints("3 games waiting");
    assert!(old.tree("koga-data") == before);
}

#[test]
fn diff_and_verify_wait_for_a_classify_that_is_under_way() {
    let sandbox = Sandbox::with_format_1();
    sandbox.koga("classify");
    let cards = sandbox.path("koga-data/runs/default/cards/000000.parquet");
    for command in ["diff default released", "verify"] {
        let lock = File::create(sandbox.path("koga-data/work/locks/run-default")).unwrap();
        lock.lock().unwrap();
        std::fs::rename(&cards, sandbox.path("aside")).unwrap();
        let mut koga = sandbox.command(command).spawn().unwrap();
        wait_for_line(&mut koga, "Waiting for a classify");
        std::fs::rename(sandbox.path("aside"), &cards).unwrap();
        drop(lock);
        Output::from(koga.wait_with_output().unwrap()).exits(0);
    }
}

#[test]
fn a_snapshot_beside_an_analyze_keeps_its_logged_games() {
    let (sandbox, _engine, stuck) = stuck_analyze();
    sandbox.koga("snapshot copy");
    end(stuck);
    sandbox.koga("verify -d copy");
    assert_eq!(sandbox.json(&format!("analyze {QUICK} -d copy"))["analysed"], 1);
}
