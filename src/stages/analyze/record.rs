//! Stores the games that the pool finishes.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde::Serialize;

use super::failures::KnownFailures;
use super::pool::{SearchedGame, Task};
use crate::stages::progress::Progress;
use crate::store::{AnalyzeHistory, AnalyzeRun, Dataset, Failure, Journal, StoreError};

const PUBLISH_EVERY: Duration = Duration::from_secs(60);
/// When this many games fail in a row, the fault is the engine's and not theirs.
const FAILURES_IN_A_ROW: u32 = 10;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Analysed {
    pub analysed: u64,
    pub failed: u64,
    #[serde(skip)]
    pub failures: Vec<Failure>,
    /// Games that another `analyze` finished meanwhile.
    pub done_elsewhere: u64,
    pub positions: u64,
    /// With those of the games that were not finished.
    #[serde(skip)]
    pub positions_searched: u64,
    /// Whether the time was up while the engines paused for work with priority.
    #[serde(skip)]
    pub ended_in_a_pause: bool,
    pub nodes: u64,
    /// The time that the pool ran.
    pub seconds: f64,
    /// The time that its engines spent searching, added up.
    pub engine_seconds: f64,
    /// How often an engine crashed, hung or sent nonsense, and was replaced.
    pub engine_restarts: u64,
}

impl Analysed {
    /// The games that no longer wait.
    pub fn finished(&self) -> u64 {
        self.analysed + self.failed + self.done_elsewhere
    }
}

/// Hears what a job has done so far.
pub type Watch<'a> = &'a (dyn Fn(&Analysed) + Sync);

/// Logs each game as it is finished, and counts it in `done`. Publishes the first at once, and then
/// once a minute.
pub(super) fn record(
    dataset: &Dataset,
    analyze_run: AnalyzeRun,
    outcomes: Receiver<SearchedGame>,
    known: &KnownFailures,
    done: &mut Analysed,
    progress: &Progress,
    watch: Watch,
) -> Result<()> {
    let (mut journal, started) = (Journal::new(dataset, &analyze_run.analysis), Instant::now());
    let publish = |journal: &mut Journal, done: &Analysed| -> Result<(), StoreError> {
        journal.publish()?;
        watch(done);
        let (games, positions) = (done.analysed, done.positions);
        let seconds = started.elapsed().as_secs_f64();
        AnalyzeHistory(dataset).record(&AnalyzeRun {
            seconds,
            games,
            positions,
            ..analyze_run.clone()
        })
    };
    let mut in_a_row = 0;
    let mut published: Option<Instant> = None;
    while in_a_row < FAILURES_IN_A_ROW {
        match outcomes.recv_timeout(Duration::from_secs(1)) {
            Ok((Task { stored, claim, .. }, Ok(evals))) => {
                journal.append(&stored, &evals)?;
                claim.mark_done()?;
                done.analysed += 1;
                done.positions += evals.positions.len() as u64;
                done.nodes += evals.positions.iter().filter_map(|p| p.nodes).sum::<u64>();
                in_a_row = 0;
                if dataset.has_priority() {
                    watch(done);
                }
            }
            Ok((task, Err(reason))) => {
                let failure = known.record(&task.stored, reason)?;
                progress
                    .note(&format!("game {}: {}; passed over", failure.game_id, failure.reason));
                in_a_row += u32::from(failure.may_be_the_engines());
                done.failed += 1;
                done.failures.push(failure);
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if done.analysed > 0 && published.is_none_or(|at| at.elapsed() >= PUBLISH_EVERY) {
            publish(&mut journal, done)?;
            published = Some(Instant::now());
        }
    }
    publish(&mut journal, done)?;
    if in_a_row == FAILURES_IN_A_ROW {
        bail!(
            "the engine failed on {FAILURES_IN_A_ROW} games in a row; they are tried again next time"
        );
    }
    Ok(known.confirm(&mut done.failures, done.analysed)?)
}
