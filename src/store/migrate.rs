//! Brings a dataset of an older format to today's.
//!
//! Each step looks at the files to see what is left to do, so a migration can be killed and run
//! again. The manifest is written last, and until then every reader treats the dataset as an old one.
//!
//! A new nullable column or a new table needs no code here: the steps go by the catalog.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;

use super::catalog;
use super::dataset::FORMAT_VERSION;
use super::disk::file;
use super::disk::footer::Footer;
use super::disk::reader::LoadedFile;
use super::disk::root::Root;
use super::disk::table::TableSpec;
use super::error::{Result, StoreError, unless_damaged};
use super::{Dataset, Exclusive, GamesTable, Ledger, Logs, StoredGame, old_pipelines};
use crate::chess::time_control::settle_stored;

#[derive(Debug, Default, Serialize)]
pub struct Migrated {
    pub from: u32,
    pub to: u32,
    pub files_rewritten: u64,
    /// Games whose speed, time control or clocks are now read otherwise.
    pub games_mended: u64,
    /// Files that cannot be read. They stay as they are, for `verify` to name.
    pub damaged: Vec<PathBuf>,
}

type MigrationStep = fn(&Dataset, &mut Migrated) -> Result<()>;

const STEPS: [MigrationStep; 8] = [
    // A run that `classify` left half built has the old columns, and is quick to make again.
    |dataset, _| dataset.root.discard_folder(&dataset.root.work("staged")),
    upgrade_tables,
    // Logs come after the tables, because they are published under today's columns.
    |dataset, _| match Logs(dataset).fold() {
        // The logs stay readable, and are folded in once the dataset has been mended.
        Err(StoreError::Damaged { .. } | StoreError::Missing(_)) => Ok(()),
        folded => folded,
    },
    mend_time_controls,
    |dataset, _| old_pipelines::rewrite(dataset),
    |dataset, _| clean_up(&dataset.root),
    |dataset, _| Ledger(dataset).fill(),
    |dataset, _| dataset.write_manifest(),
];

impl Exclusive {
    /// On a dataset of today's format, this upgrades any file that came from an older backup.
    pub fn migrate(&mut self) -> Result<Migrated> {
        let from = self.dataset.format();
        let mut done = Migrated { from, to: FORMAT_VERSION, ..Migrated::default() };
        STEPS.iter().try_for_each(|step| step(&self.dataset, &mut done))?;
        self.dataset = Dataset::open(self.dataset.root.path())?;
        Ok(done)
    }
}

/// Deletes the copies that a migration made, after putting back a table that a kill left among them.
pub(super) fn clean_up(root: &Root) -> Result<()> {
    for (_, folder) in catalog::folders(root)? {
        root.finish_swap(&staging_of(root, &folder), &folder)?;
    }
    file::remove(&root.work("migration"))
}

fn staging_of(root: &Root, folder: &Path) -> PathBuf {
    root.work("migration").join(root.within(folder))
}

fn upgrade_tables(dataset: &Dataset, done: &mut Migrated) -> Result<()> {
    let root = &dataset.root;
    for (table, folder) in catalog::folders(root)? {
        let staged = staging_of(root, &folder);
        root.finish_swap(&staged, &folder)?;
        if folder.exists() {
            Upgrade { root, table, folder: &folder, staged: &staged }.run(done)?;
        } else {
            table.create(root, &folder)?;
        }
    }
    Ok(())
}

/// The games keep their ids, and so their evals.
fn mend_time_controls(dataset: &Dataset, done: &mut Migrated) -> Result<()> {
    if !dataset.needs_migration() {
        return Ok(());
    }
    let mend = |batch| {
        let read = || GamesTable(dataset).read(batch)?.collect::<Result<Vec<StoredGame>>>();
        let (mut games, mut mended) = (unless_damaged(read())?.unwrap_or_default(), 0);
        for StoredGame { game, .. } in
            games.iter_mut().filter(|own| dataset.may_have_misread(&own.game))
        {
            let before = game.clone();
            settle_stored(game);
            mended += u64::from(*game != before);
        }
        if mended > 0 {
            GamesTable(dataset).write(batch, &games)?;
        }
        Ok(mended)
    };
    done.games_mended = dataset.batches()?.into_par_iter().map(mend).sum::<Result<u64>>()?;
    Ok(())
}

/// A table is rebuilt in `work/` and its folder then exchanged, so a glob never sees two schemas.
struct Upgrade<'a> {
    root: &'a Root,
    table: &'a TableSpec,
    folder: &'a Path,
    staged: &'a Path,
}

#[derive(PartialEq)]
enum FileState {
    /// The file has today's columns, or is not Parquet.
    Current,
    Outdated(String),
    Damaged,
}

impl Upgrade<'_> {
    fn run(&self, done: &mut Migrated) -> Result<()> {
        let paths = file::files_under(self.folder)?;
        let mut found = paths.par_iter().map(|path| self.look(path)).collect::<Result<Vec<_>>>()?;
        let outdated = |found: &[FileState]| {
            found.iter().filter(|f| matches!(f, FileState::Outdated(_))).count()
        };
        if outdated(&found) > 0 {
            // What an earlier attempt staged may since have left the table.
            let targets: BTreeSet<PathBuf> = paths.iter().map(|path| self.target(path)).collect();
            for path in file::files_under(self.staged)? {
                if !targets.contains(&path) {
                    file::remove(&path)?;
                }
            }
            paths
                .par_iter()
                .zip(&mut found)
                .try_for_each(|(path, found)| self.stage(path, found))?;
            self.root.swap_folder(self.staged, self.folder)?;
            file::remove(self.staged)?;
        }
        done.files_rewritten += outdated(&found) as u64;
        let damaged = paths.iter().zip(found).filter(|(_, found)| *found == FileState::Damaged);
        done.damaged.extend(damaged.map(|(path, _)| self.root.within(path).to_owned()));
        Ok(())
    }

    fn look(&self, path: &Path) -> Result<FileState> {
        if !file::is_parquet(path) {
            return Ok(FileState::Current);
        }
        Ok(match unless_damaged(Footer::read(path))?.flatten() {
            Some(footer) if self.table.columns.are_newer_than(&footer) => {
                FileState::Outdated(footer.revision + &footer.note)
            }
            Some(_) => FileState::Current,
            None => FileState::Damaged,
        })
    }

    fn stage(&self, path: &Path, found: &mut FileState) -> Result<()> {
        let target = self.target(path);
        if let FileState::Outdated(source) = found {
            let is_staged =
                unless_damaged(Footer::read(&target))?.flatten().is_some_and(|staged| {
                    !self.table.columns.are_newer_than(&staged)
                        // A file that had no note may have been given one.
&& (staged.revision == *source || staged.revision + &staged.note == *source)
                });
            let upgrade = |old| (self.table.columns.upgrade)(self.root, old, &target);
            let upgraded = || LoadedFile::checked(path)?.map_or(Ok(()), upgrade);
            if is_staged || unless_damaged(upgraded())?.is_some() {
                return Ok(());
            }
            *found = FileState::Damaged;
        }
        self.root.link_or_copy(path, &target)?;
        file::sync_dir(file::parent(&target))
    }

    fn target(&self, path: &Path) -> PathBuf {
        self.staged.join(path.strip_prefix(self.folder).unwrap_or(path))
    }
}
