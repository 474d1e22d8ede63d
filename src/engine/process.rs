//! A child process that speaks in lines and does not outlive us.

use std::io;
use std::os::fd::AsFd;
use std::process::Stdio;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::error::printable;
use super::remarks::Remarks;
use super::watchdog::Watchdog;
use super::{EngineSpec, Fault, TimeSlice};

/// The longest line accepted, in bytes. Stockfish's longest is under 2,000.
const MAX_LINE: usize = 64 * 1024;
/// How long a killed process may take to be gone.
const KILL_WAIT: Duration = Duration::from_secs(2);
/// How long a process has to clean up after SIGTERM. Stockfish 18 then frees the shared memory that
/// holds its network, which SIGKILL would leave behind.
const TERM_WAIT: Duration = Duration::from_millis(200);

/// Dropping it kills the process and all that it started. `send` and `receive` can wait for ever:
/// the caller sets the deadline.
pub struct Process {
    child: Child,
    stdin: Option<ChildStdin>,
    stdout: BufReader<ChildStdout>,
    last_words: JoinHandle<String>,
    slice: Option<TimeSlice>,
    _watchdog: Option<Watchdog>,
    pub remarks: Remarks,
}

impl Process {
    pub fn spawn(spec: &EngineSpec) -> io::Result<Process> {
        let mut command = Command::new(&spec.path);
        command.args(&spec.settings.arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // In a group of its own, the engine does not get the terminal's Ctrl-C.
        command.process_group(0).kill_on_drop(true);
        let mut child = command.spawn()?;
        let (Some(stdout), Some(stderr)) = (child.stdout.take(), child.stderr.take()) else {
            return Err(io::Error::other("its output cannot be read"));
        };
        // On a system with no shell the engine still quits when its input closes, unless it is stuck.
        let outputs = [stdout.as_fd(), stderr.as_fd()];
        let watchdog = child.id().and_then(|group| Watchdog::start(group, outputs).ok());
        Ok(Process {
            _watchdog: watchdog,
            stdin: child.stdin.take(),
            stdout: BufReader::new(stdout),
            last_words: tokio::spawn(drain(stderr)),
            child,
            slice: spec.slice,
            remarks: Remarks::default(),
        })
    }

    /// The process's id, until it has ended.
    pub fn id(&self) -> Option<u32> {
        self.child.id()
    }

    pub async fn send(&mut self, line: &str) -> Result<(), Fault> {
        tracing::debug!(engine = self.id(), "> {line}");
        if let Some(stdin) = &mut self.stdin
            && stdin.write_all(format!("{line}\n").as_bytes()).await.is_ok()
        {
            return Ok(());
        }
        Err(self.crashed().await)
    }

    pub async fn receive(&mut self) -> Result<String, Fault> {
        let mut line = Vec::new();
        let held = self.slice.zip(self.group());
        let mut output = (&mut self.stdout).take(MAX_LINE as u64);
        let read = output.read_until(b'\n', &mut line);
        let read = match held {
            Some((slice, group)) => tokio::select! {
                biased;
                read = read => read,
                never = slice.hold(group) => match never {},
            },
            None => read.await,
        };
        if read.is_ok() && line.ends_with(b"\n") {
            Ok(self.hear(&String::from_utf8_lossy(&line)))
        } else if line.len() == MAX_LINE {
            Err(Fault::Nonsense(format!("a line of over {MAX_LINE} bytes")))
        } else {
            Err(self.crashed().await)
        }
    }

    fn hear(&mut self, line: &str) -> String {
        let line = line.trim();
        tracing::debug!(engine = self.id(), "< {}", line.replace(char::is_control, " "));
        self.remarks.hear(line);
        line.to_owned()
    }

    /// Closes the process's input and gives it `grace` to end. Waiting for it is what adds its
    /// CPU time to ours.
    pub async fn close(mut self, grace: Duration) {
        self.stdin = None;
        if timeout(grace, self.child.wait()).await.is_err() {
            self.kill().await;
        }
    }

    /// Kills the process and says how it ended.
    pub async fn kill(&mut self) -> String {
        self.kill_group();
        match timeout(KILL_WAIT, self.child.wait()).await {
            Ok(Ok(status)) => status.to_string(),
            _ => "no exit status".to_owned(),
        }
    }

    async fn crashed(&mut self) -> Fault {
        let status = self.kill().await;
        // An engine that refuses a position says why and exits, which a write may notice first.
        let mut unread = Vec::new();
        let mut output = (&mut self.stdout).take(MAX_LINE as u64);
        let _ = timeout(KILL_WAIT, output.read_to_end(&mut unread)).await;
        String::from_utf8_lossy(&unread).lines().for_each(|line| drop(self.hear(line)));
        // The task's result can be taken only once, which the open input marks.
        let last_words = match self.stdin.take() {
            Some(_) => timeout(KILL_WAIT, &mut self.last_words).await.ok().and_then(Result::ok),
            None => None,
        };
        Fault::Crashed(match last_words.filter(|words| !words.is_empty()) {
            Some(words) => format!("{status}; it said: {words}"),
            None => status,
        })
    }

    /// A child has an id only until it has been waited for, so the group is never a stranger's.
    fn group(&self) -> Option<Pid> {
        Pid::from_raw(self.child.id()?.try_into().ok()?)
    }

    /// A signal fails only when the group is already gone.
    fn kill_group(&mut self) {
        let Some(group) = self.group() else { return };
        let _ = kill_process_group(group, Signal::TERM);
        let asked = Instant::now();
        while asked.elapsed() < TERM_WAIT && matches!(self.child.try_wait(), Ok(None)) {
            std::thread::sleep(Duration::from_millis(2));
        }
        let _ = kill_process_group(group, Signal::KILL);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill_group();
        self.last_words.abort();
    }
}

/// Reads stderr to its end, so that the process never blocks on it, and returns the last line.
async fn drain(mut stderr: ChildStderr) -> String {
    const KEPT: usize = 1024;
    let mut tail = Vec::new();
    let mut chunk = vec![0; 8 * KEPT];
    while let Ok(count @ 1..) = stderr.read(&mut chunk).await {
        tail.extend_from_slice(&chunk[..count]);
        tail.drain(..tail.len().saturating_sub(KEPT));
    }
    printable(String::from_utf8_lossy(&tail).trim().lines().last().unwrap_or_default())
}
