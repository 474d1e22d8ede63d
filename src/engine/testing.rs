//! Engines for tests: the real one, and shell scripts that fail on purpose.

use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;

use super::{EngineSpec, locate};

pub fn stockfish() -> EngineSpec {
    EngineSpec::new(locate(None).unwrap())
}

/// A script that runs in a folder of its own.
pub struct Fake {
    pub spec: EngineSpec,
    dir: TempDir,
}

impl Fake {
    pub fn script(body: &str) -> Fake {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("engine");
        let text = format!("#!/bin/sh\ncd \"$(dirname \"$0\")\"\n{body}\n");
        // A file that we open for writing can be inherited by another test's fork, and is then
        // too busy to run. So a shell writes it.
        let write = ["-c", "printf %s \"$0\" > \"$1\" && chmod +x \"$1\"", &text];
        assert!(Command::new("sh").args(write).arg(&path).status().unwrap().success());
        Fake {
            spec: EngineSpec { timeout: Some(Duration::from_secs(2)), ..EngineSpec::new(path) },
            dir,
        }
    }

    /// An engine named `Fake` that runs `on_go` for each search. It adds a line to the file
    /// `starts` when it starts.
    pub fn on_go(on_go: &str) -> Fake {
        Fake::script(&format!(
            "echo started >> starts
            while read -r line; do case $line in
                uci) echo 'id name Fake'; echo uciok;;
                isready) echo readyok;;
                go*) {on_go};;
            esac; done"
        ))
    }

    /// A file that the script wrote.
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.dir.path().join(name)).unwrap_or_default()
    }

    /// Waits for the end of the process whose id is in the file `pid`.
    pub async fn assert_gone(&self) {
        let pid: i32 = self.read("pid").trim().parse().unwrap();
        let pid = rustix::process::Pid::from_raw(pid).unwrap();
        for _ in 0..1000 {
            let stat = std::fs::read_to_string(format!("/proc/{}/stat", pid.as_raw_nonzero()));
            let is_zombie = stat.is_ok_and(|stat| stat.contains(") Z "));
            if is_zombie || rustix::process::test_kill_process(pid).is_err() {
                return;
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        panic!("the process is still running");
    }
}
