//! The `history` table: a row for each night.
//!
//! A night writes its row when it begins, and again as it goes. A killed night cannot say so, and
//! is known by a row that is still `running` while no process holds the lock of the running night.

use std::path::PathBuf;

use chrono::{DateTime, Utc};
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

use crate::store::disk::reader::Reader;
use crate::store::disk::row::row;
use crate::store::disk::text::TextValue;
use crate::store::disk::writer::Writer;
use crate::store::error::Result;
use crate::store::{Dataset, GamesTable, Ledger, Lock, Locks, RemovedPlayers};

pub const FILE: &str = "nights.parquet";
/// Readers test this lock. Nights shut each other out by another, so a reader never stops a night.
const RUNNING_LOCK: &str = "night-running";

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Display, EnumIter, EnumString, IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
pub enum NightOutcome {
    #[default]
    Running,
    Ok,
    /// At least one step failed. The others were done.
    Failed,
    /// It was stopped by Ctrl-C or SIGTERM.
    Interrupted,
    Killed,
    /// It did nothing, because another night was still running.
    Skipped,
}

impl TextValue for NightOutcome {
    fn write(&self, out: &mut String) {
        out.push_str(self.into());
    }

    fn parse(text: &str) -> Option<NightOutcome> {
        text.parse().ok()
    }
}

row! {
    /// docs/dataset.md describes the columns. A count is null if its step did not get that far.
    #[derive(Default)]
    pub struct NightRow {
        pub night: u64,
        pub started: DateTime<Utc>,
        pub ended: Option<DateTime<Utc>>,
        pub overdue_at: DateTime<Utc>,
        pub outcome: NightOutcome,
        pub step: Option<String>,
        pub error: Option<String>,
        pub games_added: Option<u64>,
        pub games_rejected: Option<u64>,
        pub analysis: Option<String>,
        pub games_analysed: Option<u64>,
        pub games_given_lines: Option<u64>,
        pub games_failed: Option<u64>,
        pub engine_restarts: Option<u64>,
        pub cards_added: Option<u64>,
        pub cards_changed: Option<u64>,
        pub cards_removed: Option<u64>,
        pub games_waiting: Option<u64>,
        pub games: Option<u64>,
        pub games_on_koga: Option<u64>,
        pub games_on_lichess: Option<u64>,
        pub cards: Option<u64>,
        pub games_before: Option<u64>,
        pub notes: Option<String>,
    }
}

impl NightRow {
    /// Each error has a line of its own.
    pub fn add_error(&mut self, line: &str) {
        add_line(&mut self.error, line);
    }

    /// A note is for what the operator may want to know, but fails no night.
    pub fn add_note(&mut self, line: &str) {
        add_line(&mut self.notes, line);
    }

    /// Counts the new games from the table itself, which also has those of a step that broke off.
    pub fn count_games_added(&mut self, dataset: &Dataset) -> Result<()> {
        let games = GamesTable(dataset).count()?;
        self.games_added = self.games_before.map(|before| games.saturating_sub(before));
        Ok(())
    }

    /// The columns of free text, which can name a player.
    fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        [&mut self.error, &mut self.notes].into_iter().flatten()
    }

    /// For a row whose process is known to be gone.
    fn mark_if_killed(&mut self, dataset: &Dataset) {
        if self.outcome == NightOutcome::Running {
            if self.games_before.is_some()
                && matches!(self.step.as_deref(), Some("fetch" | "import"))
            {
                // A table that cannot be read leaves the count as the night last stored it.
                drop(self.count_games_added(dataset));
            }
            self.outcome = NightOutcome::Killed;
            let step = self.step.as_ref().map_or(String::new(), |step| format!("{step}: "));
            self.add_error(&format!("{step}the process was killed, or the machine went down"));
        }
    }
}

fn add_line(lines: &mut Option<String>, line: &str) {
    *lines = Some(lines.take().map_or(String::new(), |earlier| earlier + "\n") + line);
}

/// The nights of a dataset.
pub struct History<'a>(pub &'a Dataset);

impl History<'_> {
    /// The oldest first.
    pub fn nights(&self) -> Result<Vec<NightRow>> {
        // While this lock is held no night can begin, so the rows stay as they are.
        let no_night = Locks(self.0).try_to_read(RUNNING_LOCK);
        let mut nights = self.stored()?;
        if no_night.is_some() {
            nights.iter_mut().for_each(|night| night.mark_if_killed(self.0));
        }
        Ok(nights)
    }

    /// Stores the row of a killed night, while the dataset is still as that night left it.
    pub fn close_killed_night(&self) -> Result<()> {
        let Some(_no_night) = Locks(self.0).try_to_read(RUNNING_LOCK) else { return Ok(()) };
        if self.stored()?.iter().any(|night| night.outcome == NightOutcome::Running)
            && let Some(_writing) = Locks(self.0).try_writing()?
        {
            self.change(|nights| nights.iter_mut().for_each(|night| night.mark_if_killed(self.0)))?;
        }
        Ok(())
    }

    /// The locks that a night holds from start to end, unless another night has them.
    pub fn try_to_begin(&self) -> Result<Option<Vec<Lock>>> {
        let Some(alone) = Locks(self.0).try_alone("night")? else { return Ok(None) };
        Ok(Some(Locks(self.0).wait_for(RUNNING_LOCK)?.into_iter().chain([alone]).collect()))
    }

    /// Stores a night's row, and gives a new one its number. The caller holds the `writing` lock
    /// and, unless the night is skipped, those of `try_to_begin`.
    pub fn save(&self, night: &mut NightRow) -> Result<()> {
        // A night that fails on a damaged record of removals must still get into the history.
        let removed = RemovedPlayers::read(self.0).unwrap_or_default();
        self.change(|nights| {
            if night.night == 0 {
                night.night = nights.last().map_or(0, |last| last.night) + 1;
            }
            nights.retain(|other| other.night != night.night);
            if night.outcome != NightOutcome::Skipped {
                nights.iter_mut().for_each(|other| other.mark_if_killed(self.0));
            }
            let mut stored = night.clone();
            for text in stored.texts() {
                removed.scrub(text);
            }
            nights.push(stored);
            nights.sort_by_key(|night| night.night);
        })
    }

    pub(in crate::store) fn change_texts(&self, change: impl Fn(&mut String)) -> Result<()> {
        self.change(|nights| nights.iter_mut().flat_map(NightRow::texts).for_each(change))
    }

    fn change(&self, change: impl FnOnce(&mut Vec<NightRow>)) -> Result<()> {
        let _lock = Locks(self.0).wait_for("history")?;
        let before = self.stored()?;
        let mut nights = before.clone();
        change(&mut nights);
        if nights == before {
            return Ok(());
        }
        let mut writer = Writer::create(&self.0.root, &self.file())?;
        writer.extend(nights)?;
        writer.commit("")?;
        Ledger(self.0).enter(&self.file())
    }

    fn stored(&self) -> Result<Vec<NightRow>> {
        Reader::checked(&self.file())?.collect()
    }

    fn file(&self) -> PathBuf {
        self.0.root.join("history").join(FILE)
    }
}
