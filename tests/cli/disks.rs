//! What the machine can do to a dataset: move its folder, fail its reads, refuse its syncs, or tell it the wrong time.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use serde_json::Value;

use crate::support::{Output, QUICK, SHORT_GAMES, Sandbox, gated, wait_until};

fn analysed() -> Sandbox {
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    sandbox.koga(&format!("run games.pgn {QUICK} --workers 1"));
    sandbox
}

#[test]
fn a_folder_that_moves_during_analyze_is_not_made_again_and_loses_nothing() {
    for is_replaced in [false, true] {
        let sandbox = Sandbox::with_games(&SHORT_GAMES);
        sandbox.koga("import games.pgn");
        let analyze = format!("analyze {QUICK} --workers 1 --order imported --engine-timeout 10m");
        let koga = gated(sandbox.command(&analyze), "f2f3").spawn().unwrap();
        wait_until("the second game is logged", || {
            sandbox.path("waiting").exists() && sandbox.logged_games() == ["scholars"]
        });
        fs::rename(sandbox.path("koga-data"), sandbox.path("moved")).unwrap();
        if is_replaced {
            fs::create_dir(sandbox.path("koga-data")).unwrap();
        }
        fs::remove_file(sandbox.path("waiting")).unwrap();
        Output::from(koga.wait_with_output().unwrap()).exits(1).warns("was moved");
        assert_eq!(sandbox.path("koga-data").exists(), is_replaced);
        assert!(sandbox.tree("koga-data").is_empty());
        assert_eq!(sandbox.json(&format!("analyze {QUICK} -d moved"))["analysed"], 1);
        sandbox.koga("verify -d moved");
    }
}

#[test]
fn a_folder_that_moves_during_import_is_not_made_again() {
    let sandbox = Sandbox::new();
    let mut koga = sandbox.command("import -").stdin(Stdio::piped()).spawn().unwrap();
    wait_until("the import has begun", || sandbox.path("koga-data/work/locks/import").exists());
    fs::rename(sandbox.path("koga-data"), sandbox.path("moved")).unwrap();
    koga.stdin.take().unwrap().write_all(SHORT_GAMES.as_bytes()).unwrap();
    Output::from(koga.wait_with_output().unwrap()).exits(1).warns("was moved");
    assert!(!sandbox.path("koga-data").exists());
    sandbox.koga("verify -d moved");
}

#[test]
fn a_copy_without_its_bookkeeping_still_shows_a_lost_file() {
    let evals = "evals/standard-c956d5dc";
    for lost in [evals, "runs/released/cards/000000.parquet"] {
        let sandbox = Sandbox::with_format_1();
        fs::remove_dir_all(sandbox.path("koga-data/work")).unwrap();
        sandbox.koga("verify");
        fs::rename(sandbox.path("koga-data").join(lost), sandbox.path("gone")).unwrap();
        sandbox.attempt("verify").exits(1).prints(lost).prints("missing");
        sandbox.koga("verify --mend").prints("is whole");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_stale_handle_is_opened_again() {
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    sandbox.koga("import games.pgn");
    let analyze = format!("analyze {QUICK} --workers 1 --shard 1/1");
    for command in [&analyze, "classify --shard 1/1", "verify"] {
        sandbox.with_disk_fault("stale", 10, command).exits(0);
    }
    assert_eq!(sandbox.results(), analysed().results());
}

#[test]
#[cfg(target_os = "linux")]
fn a_read_error_is_not_damage_and_mends_nothing() {
    let sandbox = analysed();
    let before = sandbox.results();
    for command in
        ["verify", "verify --mend", "status", "classify", "diff default default", "migrate"]
    {
        let output =
            sandbox.with_disk_fault("broken", 0, command).exits(1).warns("Input/output error");
        assert!(!(output.stdout + &output.stderr).contains("damaged"), "{command}");
    }
    assert!(!sandbox.path("koga-data/work/set-aside").exists());
    assert_eq!(sandbox.results(), before);
}

#[test]
#[cfg(target_os = "linux")]
fn a_refused_sync_or_lock_says_what_to_do() {
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    sandbox
        .with_disk_fault("no-sync", 0, "import games.pgn")
        .exits(1)
        .warns("keep the dataset on a local disk");
    sandbox
        .with_disk_fault("no-locks", 0, "import games.pgn")
        .exits(1)
        .warns("mount it with locks");
    sandbox.koga("import games.pgn");
    for command in [
        &format!("analyze {QUICK} --shard 1/1"),
        "classify --shard 1/1",
        "verify",
        "diff default default",
    ] {
        sandbox.with_disk_fault("no-locks", 0, command).exits(0);
    }
}

/// Rewrites the times in a folder's files, and in their names, as a clock in 2099 would have.
fn move_to_the_future(sandbox: &Sandbox, folder: &str, key: &str) {
    for (name, bytes) in sandbox.tree(folder) {
        let mut json: Value = serde_json::from_slice(&bytes).unwrap();
        let time = json[key].as_str().unwrap().to_owned();
        json[key] = format!("2099{}", &time[4..]).into();
        fs::remove_file(sandbox.path(folder).join(&name)).unwrap();
        let day = time[..10].replace('-', "");
        let name = name.to_str().unwrap().replace(&day, &format!("2099{}", &day[4..]));
        sandbox.write(&format!("{folder}/{name}"), json.to_string());
    }
}

#[test]
fn a_clock_that_was_once_wrong_does_not_make_an_old_analysis_the_newest() {
    let sandbox = analysed();
    move_to_the_future(&sandbox, "koga-data/analyses", "created");
    move_to_the_future(&sandbox, "koga-data/work/history", "started");
    // The same search under another name, so that only their age sets the two apart.
    let again = format!("run games.pgn {QUICK} --redo-older --engine-option UCI_ShowWDL=true");
    let newer = sandbox.json(&again)["analyze"]["analysis"].clone();
    assert_eq!(sandbox.sql("select distinct analysis from sides")[0]["analysis"], newer);

    sandbox.koga(&format!("analyze --pipeline fast {QUICK}"));
    assert_eq!(sandbox.json("status")["pipeline"], "fast");
}
