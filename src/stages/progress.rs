//! Progress on stderr: a bar on a terminal, and a plain line now and then anywhere else.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::words::{number, printable, span};

/// Plain lines start this far apart, and grow further apart so that a night's log stays short.
const FIRST_GAP: Duration = Duration::from_secs(2);
const LONGEST_GAP: Duration = Duration::from_secs(300);

/// Writes a line to stderr. A closed stderr is no reason to stop working.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

pub(super) struct Progress {
    bar: ProgressBar,
    stage: &'static str,
    unit: &'static str,
    started: Instant,
    /// When the next plain line is due, counted from `started`.
    next_line: Mutex<Duration>,
}

impl Progress {
    /// `total` is in the units of `advance`'s `done`, and unknown for a pipe.
    pub fn new(stage: &'static str, unit: &'static str, total: Option<u64>) -> Progress {
        // A bar would be torn apart by the lines of the log.
        let target = if io::stderr().is_terminal() && !tracing::enabled!(tracing::Level::INFO) {
            ProgressDrawTarget::stderr()
        } else {
            ProgressDrawTarget::hidden()
        };
        let template =
            if total.is_some() { "{prefix} {bar:20} {wide_msg}" } else { "{prefix} {wide_msg}" };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::with_draw_target(total, target).with_style(style).with_prefix(stage);
        Progress { bar, stage, unit, started: Instant::now(), next_line: Mutex::new(FIRST_GAP) }
    }

    /// `done` of the total is finished, and that was `items` of the unit.
    pub fn advance(&self, done: u64, items: u64) {
        let elapsed = self.started.elapsed();
        self.bar.set_position(done);
        if !self.bar.is_hidden() {
            return self.bar.set_message(self.status(done, items, elapsed));
        }
        let mut due = self.next_line.lock().unwrap_or_else(PoisonError::into_inner);
        if elapsed >= *due {
            *due = elapsed + (elapsed / 2).clamp(FIRST_GAP, LONGEST_GAP);
            note(&format!("{}: {}", self.stage, self.status(done, items, elapsed)));
        }
    }

    pub fn note(&self, text: &str) {
        self.bar.suspend(|| note(text));
    }

    fn status(&self, done: u64, items: u64, elapsed: Duration) -> String {
        let rate = items as f64 / elapsed.as_secs_f64().max(0.001);
        let rate = if rate < 100.0 { format!("{rate:.1}") } else { number(rate as u64) };
        let mut status = format!("{} {}, {rate}/s", number(items), self.unit);
        if let Some(total) = self.bar.length().filter(|&total| done > 0 && total > 0) {
            let left = elapsed.mul_f64(total.saturating_sub(done) as f64 / done as f64);
            status = format!("{}%, {status}, {} left", 100 * done.min(total) / total, span(left));
        }
        status
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
