//! The migration with which every command that writes begins.

use std::fmt;

use anyhow::Result;

use super::{Stop, note};
use crate::store::{Dataset, History, Locks, Migrated};
use crate::words::count;

/// Returns the dataset in today's format, and says so if that took a migration.
pub fn before_writing(dataset: Dataset) -> Result<Dataset> {
    if !dataset.needs_migration() {
        // A history that is damaged or cannot be written stops no work; `status` reports it.
        drop(History(&dataset).close_killed_night());
        return Ok(dataset);
    }
    let reopen = || Dataset::open_to_verify(dataset.path());
    // Another koga may migrate it first and then write for hours. That one is not waited for.
    let alone = Stop::default().wait_for("another koga", || {
        let alone = Locks(&dataset).try_all()?;
        Ok(if reopen()?.needs_migration() { alone.map(Some) } else { Some(None) })
    })?;
    if let Some(mut alone) = alone {
        note(&format!("Migrating {} first; this is safe to interrupt.", dataset.path().display()));
        note(&alone.migrate()?.to_string());
    }
    Ok(reopen()?)
}

impl fmt::Display for Migrated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Migrated { from, to, files_rewritten, games_mended, damaged } = self;
        let files = count(*files_rewritten, "file");
        match (from == to, files_rewritten) {
            (true, 0) => write!(f, "The dataset is in format {to} already.")?,
            (true, _) => write!(f, "Brought {files} of an older format up to format {to}.")?,
            _ => write!(
                f,
                "Migrated the dataset from format {from} to format {to}, rewriting {files}."
            )?,
        }
        if *games_mended > 0 {
            let games = count(*games_mended, "game");
            write!(f, "\nCorrected the speed or the clocks of {games}.")?;
        }
        for file in damaged {
            let file = file.display();
            write!(
                f,
                "\n{file} is damaged and stays as it was; `koga verify` says how to mend it."
            )?;
        }
        Ok(())
    }
}
