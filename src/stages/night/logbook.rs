//! Runs a night's steps, and keeps its row of the history up to date.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use chrono::{DateTime, SubsecRound, Utc};

use crate::stages::{Interrupted, Stop, note};
use crate::store::{Dataset, History, Lock, NightOutcome, NightRow};

/// The row keeps this many lines of a step's error, and of its notes. The log has them all.
const KEPT_LINES: usize = 10;

pub struct Logbook<'a> {
    dataset: &'a Dataset,
    stop: &'a Stop,
    row: Mutex<NightRow>,
    _locks: (Lock, Vec<Lock>),
}

impl<'a> Logbook<'a> {
    /// Fails, and records that, if another night is running.
    pub fn begin(dataset: &'a Dataset, overdue_after: Duration, stop: &'a Stop) -> Result<Self> {
        let writing = stop.wait_to_write(dataset)?;
        let started = now();
        let mut row =
            NightRow { started, overdue_at: started + overdue_after, ..NightRow::default() };
        let Some(alone) = History(dataset).try_to_begin()? else {
            let why = "another night was still running; shorten its `max_time`, or end it";
            (row.outcome, row.ended) = (NightOutcome::Skipped, Some(started));
            row.add_error(why);
            History(dataset).save(&mut row)?;
            bail!("nothing was done, because {why}");
        };
        let logbook = Logbook { dataset, stop, row: Mutex::new(row), _locks: (writing, alone) };
        logbook.write(|_| ());
        Ok(logbook)
    }

    /// Does a step, unless the user has asked for a stop. Its failure is recorded and ends nothing.
    pub fn step(&self, name: &str, work: impl FnOnce() -> Result<()>) {
        if self.stop.is_requested() {
            return;
        }
        // A step that comes after `conclude` leaves the outcome standing while it runs.
        self.write(|row| row.step = row.ended.is_none().then(|| name.to_owned()));
        let Err(error) = work() else { return };
        if !error.is::<Interrupted>() {
            let text = format!("{error:#}");
            let lines: Vec<String> = text.lines().map(str::to_owned).collect();
            lines.iter().for_each(|line| note(&format!("{name}: {line}")));
            self.write(|row| first_lines(name, &lines).for_each(|line| row.add_error(&line)));
        }
    }

    /// Records what a step met with that fails no night.
    pub fn note(&self, step: &str, lines: &[String]) {
        self.write(|row| first_lines(step, lines).for_each(|line| row.add_note(&line)));
    }

    /// Changes the row and stores it. A history that cannot be written is no reason to stop working;
    /// `conclude` tries again, and reports it.
    pub fn write(&self, change: impl FnOnce(&mut NightRow)) {
        let mut row = self.lock();
        change(&mut row);
        drop(History(self.dataset).save(&mut row));
    }

    pub fn row(&self) -> NightRow {
        self.lock().clone()
    }

    /// Stores the outcome of the steps so far.
    pub fn conclude(&self) -> Result<NightRow> {
        let mut row = self.lock();
        row.ended = Some(now());
        if self.stop.is_requested() {
            row.outcome = NightOutcome::Interrupted;
        } else {
            row.step = None;
            row.outcome = if row.error.is_some() { NightOutcome::Failed } else { NightOutcome::Ok };
        }
        History(self.dataset).save(&mut row).context("the night is not in the history")?;
        Ok(row.clone())
    }

    fn lock(&self) -> MutexGuard<'_, NightRow> {
        self.row.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn first_lines(step: &str, lines: &[String]) -> impl Iterator<Item = String> {
    let rest = (lines.len() > KEPT_LINES).then(|| format!("and {} more", lines.len() - KEPT_LINES));
    lines.iter().take(KEPT_LINES).cloned().chain(rest).map(move |line| format!("{step}: {line}"))
}

fn now() -> DateTime<Utc> {
    Utc::now().trunc_subsecs(3)
}
