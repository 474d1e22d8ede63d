//! An export that is stopped leaves its folder as it was.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::sync::Arc;

use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::SIGINT;

use crate::support::{Output, SHORT_GAMES, Sandbox, wait_until};

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it looks for the open file in /proc")]
fn no_signal_leaves_a_partial_file() {
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    sandbox.koga("import games.pgn");
    fs::create_dir(sandbox.path("out")).unwrap();
    sandbox.write("out/games.pgn", "old");
    // With a pipe in place of the games, the export waits there after it has opened its output.
    let games = sandbox.path("koga-data/games/000000.parquet");
    fs::remove_file(&games).unwrap();
    Output::of(Command::new("mkfifo").arg(&games)).exits(0);

    // A shell's background job ignores SIGINT, and so would its children. A handler is not inherited.
    signal_hook::flag::register_conditional_default(SIGINT, Arc::new(true.into())).unwrap();
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let mut export = sandbox.command("export pgn --output out/games.pgn").spawn().unwrap();
        let folder = sandbox.path("out").canonicalize().unwrap();
        wait_until("the export has opened its output", || {
            let open_files = fs::read_dir(format!("/proc/{}/fd", export.id())).unwrap().flatten();
            open_files.flat_map(|file| file.path().read_link()).any(|to| to.starts_with(&folder))
        });
        kill_process(Pid::from_child(&export), signal).unwrap();
        assert_eq!(export.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1, "{signal:?}");
        assert_eq!(fs::read_to_string(sandbox.path("out/games.pgn")).unwrap(), "old");
    }
}

#[test]
fn a_new_export_has_the_permissions_of_any_new_file() {
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    sandbox.koga("import games.pgn");
    sandbox.koga("export pgn --output out.pgn");
    let mode = |name| fs::metadata(sandbox.path(name)).unwrap().permissions().mode();
    assert_eq!(mode("out.pgn"), mode("games.pgn"));
}
