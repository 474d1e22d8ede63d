//! How a table is described in `catalog.rs`: its name, its columns, its files, and how to take
//! games out of it.

use std::fs;
use std::path::{Path, PathBuf};

use arrow_schema::Schema;

use super::file;
use super::footer::Footer;
use super::reader::LoadedFile;
use super::root::Root;
use super::row::Row;
use super::writer::Writer;
use crate::store::Batch;
use crate::store::error::{At, Result};
use crate::store::layout::is_hash;
use crate::store::tables::of_games::GameIds;

/// Every table holds this file of no rows, so that a glob never comes up empty.
pub const SCHEMA_FILE: &str = "schema.parquet";

pub struct TableSpec {
    /// Also the name of its folder.
    pub name: &'static str,
    pub owner: Owner,
    pub files: FileFor,
    pub columns: Columns,
    /// The first format in which the table is always there.
    pub since_format: u32,
    /// What a user does to get back the rows of a lost file.
    pub refill: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Dataset,
    /// Each run has a table of this name.
    Run,
}

/// Takes some games out of the file at a path, if it is there.
type DropGames = fn(&Root, &Path, &GameIds) -> Result<()>;

/// How a table's rows are divided among files.
#[derive(Clone, Copy)]
pub enum FileFor {
    Batch(DropGames),
    /// A folder for each analysis, with a file for each batch.
    AnalysisAndBatch(DropGames),
    /// A file for each input of `import`. Its rows are not of stored games.
    Input,
    /// One file, of this name. Its rows are not of stored games.
    Whole(&'static str),
}

type Upgrade = fn(&Root, LoadedFile, &Path) -> Result<()>;

/// All that follows from the type of a table's rows.
pub struct Columns {
    schema: fn() -> Schema,
    pub write_empty: fn(&Root, &Path) -> Result<()>,
    /// Writes the rows of a file to another path under today's columns. Its revision stays, and
    /// its note if it has one.
    pub upgrade: Upgrade,
}

impl Columns {
    pub const fn of<R: Row>() -> Columns {
        Columns {
            schema: R::schema,
            write_empty: |root, path| Writer::<R>::create(root, path)?.commit(""),
            upgrade: |root, old, path| {
                let (mut writer, footer) = (Writer::<R>::create(root, path)?, old.footer.clone());
                writer.copy(old.rows()?)?;
                writer.commit_as(&footer)
            },
        }
    }

    pub const fn upgraded_by(self, upgrade: Upgrade) -> Columns {
        Columns { upgrade, ..self }
    }

    /// Whether an older koga wrote the file: it lacks its seal or columns of today, and has no others.
    pub fn are_newer_than(&self, file: &Footer) -> bool {
        let schema = (self.schema)();
        (!file.is_sealed || file.columns.len() < schema.fields().len())
            && file.columns.iter().all(|name| schema.column_with_name(name).is_some())
    }
}

impl TableSpec {
    pub const fn of_run<R: Row>(
        name: &'static str,
        since_format: u32,
        drop: DropGames,
    ) -> TableSpec {
        let (files, columns) = (FileFor::Batch(drop), Columns::of::<R>());
        TableSpec {
            name,
            owner: Owner::Run,
            files,
            columns,
            since_format,
            refill: "`koga classify`",
        }
    }

    /// Makes the table's folder appear with its schema file already in it.
    pub fn create(&self, root: &Root, folder: &Path) -> Result<()> {
        let staging = root.scratch_folder()?;
        let staged = staging.path().join("table");
        (self.columns.write_empty)(root, &staged.join(SCHEMA_FILE))?;
        root.create_dir(file::parent(folder))?;
        if fs::rename(&staged, folder).is_err() {
            // The folder is there already: another koga made it, or one that was killed.
            fs::rename(staged.join(SCHEMA_FILE), folder.join(SCHEMA_FILE)).at(folder)?;
        }
        file::sync_dir(file::parent(folder))
    }

    /// Whether a file of the table can have this path below the table's folder.
    pub fn has_file(&self, names: &[&str]) -> bool {
        let is_batch = |name: &str| name.ends_with(".parquet") && Batch::of_name(name).is_some();
        match (self.files, names) {
            (_, [SCHEMA_FILE]) => true,
            (FileFor::Batch(_), [name]) => is_batch(name),
            (FileFor::AnalysisAndBatch(_), [analysis, name]) => {
                !analysis.starts_with('.') && is_batch(name)
            }
            (FileFor::Input, [name]) => name.strip_suffix(".parquet").is_some_and(is_hash),
            (FileFor::Whole(own), [name]) => *name == own,
            _ => false,
        }
    }

    /// The folders of the table that hold a file for each batch.
    pub fn batch_folders(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        Ok(match self.files {
            FileFor::Batch(_) => vec![folder.to_owned()],
            FileFor::AnalysisAndBatch(_) => {
                let entries = file::names_in(folder)?.into_iter().map(|name| folder.join(name));
                entries.filter(|entry| entry.is_dir()).collect()
            }
            FileFor::Input | FileFor::Whole(_) => Vec::new(),
        })
    }

    pub fn drop_games(
        &self,
        root: &Root,
        folder: &Path,
        batch: Batch,
        ids: &GameIds,
    ) -> Result<()> {
        let (FileFor::Batch(drop) | FileFor::AnalysisAndBatch(drop)) = self.files else {
            return Ok(());
        };
        self.batch_folders(folder)?.iter().try_for_each(|own| drop(root, &batch.file_in(own), ids))
    }
}
