//! Ends an engine when koga is killed, and so cannot do it.

use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// Waits until its input closes, and then ends the process group `$1`. SIGTERM comes first, since
/// Stockfish 18 then frees the shared memory that holds its network, which SIGKILL would leave in
/// /dev/shm. SIGCONT lets an engine that was held to a time slice act on it.
const SCRIPT: &str = r#"
    trap '' HUP INT TERM
    read -r _
    kill -s TERM -- "-$1" || exit
    kill -s CONT -- "-$1"
    sleep 1
    kill -s KILL -- "-$1"
"#;

/// A shell that outlives koga by a second. Dropping it ends the shell, and leaves the engine alone.
pub struct Watchdog(Child);

impl Watchdog {
    /// The shell also holds our ends of the engine's two outputs open. Otherwise the engine's next
    /// line would kill it with SIGPIPE, which Stockfish does not catch.
    pub fn start(group: u32, [stdout, stderr]: [BorrowedFd; 2]) -> io::Result<Watchdog> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "koga-watchdog", &group.to_string()]).process_group(0);
        shell.stdin(Stdio::piped());
        shell.stdout(stdout.try_clone_to_owned()?).stderr(stderr.try_clone_to_owned()?);
        shell.spawn().map(Watchdog)
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        // These fail only if the shell is gone already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
