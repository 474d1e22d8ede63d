//! The real Stockfish, and a script in front of it that injects a fault.

use std::path::PathBuf;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};
use std::{env, fs};

use tempfile::TempDir;

use super::Output;

/// The engine under test: the one that `KOGA_ENGINE` names, or else the system's Stockfish.
pub fn stockfish() -> PathBuf {
    let named = env::var_os("KOGA_ENGINE").filter(|name| !name.is_empty());
    let name = PathBuf::from(named.unwrap_or("stockfish".into()));
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain(["/usr/games".into(), ".".into()]);
    let found = folders.map(|folder| folder.join(&name)).find(|file| file.is_file());
    std::path::absolute(found.expect("the tests need Stockfish, or KOGA_ENGINE")).unwrap()
}

#[derive(Debug, Clone, Copy)]
pub enum Fault {
    Crash,
    Hang,
    Nonsense,
    /// No fault but another name, which is given as `at`.
    Upgrade,
}

pub struct FaultyEngine {
    fault: Fault,
    at: &'static str,
    once: bool,
    state: TempDir,
}

impl FaultyEngine {
    /// Every engine fails at the first UCI command that contains `at`.
    pub fn always(fault: Fault, at: &'static str) -> FaultyEngine {
        FaultyEngine { fault, at, once: false, state: tempfile::tempdir().unwrap() }
    }

    /// One engine fails, and those after it are sound.
    pub fn once(fault: Fault, at: &'static str) -> FaultyEngine {
        FaultyEngine { once: true, ..FaultyEngine::always(fault, at) }
    }

    /// Makes this the engine of a koga command.
    pub fn serve(&self, mut koga: Command) -> Command {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/support/engine.sh");
        koga.env("KOGA_ENGINE", script)
            .env("REAL_ENGINE", stockfish())
            .env("FAULT", format!("{:?}", self.fault).to_lowercase())
            .env("FAULT_AT", self.at)
            .env("FAULT_ONCE", if self.once { "yes" } else { "" })
            .env("FAULT_STATE", self.state.path());
        koga
    }

    pub fn has_failed(&self) -> bool {
        self.state.path().join("fired").exists()
    }

    /// How many of the engines that were started are still alive.
    pub fn alive(&self) -> usize {
        let pids = fs::read_to_string(self.state.path().join("pids")).unwrap();
        pids.lines().filter(|pid| is_alive(pid)).count()
    }
}

/// Puts `gate.sh` before a command's engine, to hold the first UCI command that contains `at`.
pub fn gated(mut koga: Command, at: &str) -> Command {
    let engine =
        koga.get_envs().find(|(name, _)| *name == "KOGA_ENGINE").unwrap().1.unwrap().to_owned();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/support/gate.sh");
    koga.env("KOGA_ENGINE", script).env("GATED_ENGINE", engine).env("GATE_AT", at);
    koga
}

/// A zombie counts as dead: in a container, nothing may be there to reap it.
pub fn is_alive(pid: &str) -> bool {
    if cfg!(target_os = "linux") {
        fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
    } else {
        let state = Output::of(Command::new("ps").args(["-o", "stat=", "-p", pid])).stdout;
        state.trim().starts_with(|letter| letter != 'Z')
    }
}

/// Waits for a condition. The limit is there only to end a test that would never finish.
#[track_caller]
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let limit = Instant::now() + Duration::from_secs(120);
    while !is_so() {
        assert!(Instant::now() < limit, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(20));
    }
}
