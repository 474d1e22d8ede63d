//! The one list of tables. Creating, migrating, verifying, mending, removing from and copying a
//! dataset all go by it, so a new table is a file under `tables/` and an entry here.

use std::path::{Path, PathBuf};

use super::disk::root::Root;
use super::disk::table::{Columns, FileFor, Owner, TableSpec};
use super::error::Result;
use super::tables::dismissals::Dismissal;
use super::tables::evals_file::{self, EvalRow};
use super::tables::games::GameRow;
use super::tables::games_note;
use super::tables::history::{self, NightRow};
use super::tables::mate_searches::MateSearchRow;
use super::tables::of_games::drop_games;
use super::tables::probes::ProbeRow;
use super::tables::rejects::RejectRow;
use super::tables::run::name::RunName;
use super::tables::run::note;
use super::tables::run::rows::{CardRow, ChanceRow, MoveRow, SideRow};

/// A table comes after those that it is made from, and loses a game before they do.
pub static TABLES: &[TableSpec] = &[
    TableSpec {
        name: "games",
        owner: Owner::Dataset,
        files: FileFor::Batch(games_note::drop_games),
        columns: Columns::of::<GameRow>().upgraded_by(games_note::upgrade),
        since_format: 1,
        refill: "import or fetch the games again, analyze and classify",
    },
    TableSpec {
        name: "rejects",
        owner: Owner::Dataset,
        files: FileFor::Input,
        columns: Columns::of::<RejectRow>(),
        since_format: 1,
        refill: "import that input again",
    },
    TableSpec {
        name: "evals",
        owner: Owner::Dataset,
        files: FileFor::AnalysisAndBatch(evals_file::drop_games),
        columns: Columns::of::<EvalRow>(),
        since_format: 1,
        refill: "`koga analyze` with its pipeline",
    },
    TableSpec {
        name: "probes",
        owner: Owner::Dataset,
        files: FileFor::AnalysisAndBatch(drop_games::<ProbeRow>),
        columns: Columns::of::<ProbeRow>(),
        since_format: 3,
        refill: "`koga remove analysis` and `koga analyze`; until then, those games' cards say \
            only what the board proves",
    },
    TableSpec {
        name: "confirmations",
        owner: Owner::Dataset,
        files: FileFor::Batch(drop_games::<MateSearchRow>),
        columns: Columns::of::<MateSearchRow>(),
        since_format: 2,
        refill: "`koga mix --confirm`",
    },
    TableSpec {
        name: "dismissals",
        owner: Owner::Dataset,
        files: FileFor::Batch(drop_games::<Dismissal>),
        columns: Columns::of::<Dismissal>(),
        since_format: 2,
        refill: "`koga dismiss` for each move",
    },
    TableSpec {
        name: "history",
        owner: Owner::Dataset,
        files: FileFor::Whole(history::FILE),
        columns: Columns::of::<NightRow>(),
        since_format: 2,
        refill: "`koga night`, which begins a new history",
    },
    TableSpec::of_run::<MoveRow>("moves", 1, note::drop_games::<MoveRow>),
    TableSpec::of_run::<CardRow>("cards", 1, note::drop_games::<CardRow>),
    TableSpec::of_run::<ChanceRow>("chances", 2, note::drop_games::<ChanceRow>),
    TableSpec::of_run::<SideRow>("sides", 1, note::drop_sides),
];

pub fn owned_by(owner: Owner) -> impl DoubleEndedIterator<Item = &'static TableSpec> {
    TABLES.iter().filter(move |table| table.owner == owner)
}

/// Every table of a dataset with its folder, in the catalog's order, and then run by run.
pub fn folders(root: &Root) -> Result<Vec<(&'static TableSpec, PathBuf)>> {
    let mut folders = Vec::from_iter(folders_in(root.path(), Owner::Dataset));
    for run in RunName::all_in(root)? {
        folders.extend(folders_in(&run.folder_in(root), Owner::Run));
    }
    Ok(folders)
}

/// The tables in the folder of a dataset or of a run.
pub fn folders_in(
    folder: &Path,
    owner: Owner,
) -> impl DoubleEndedIterator<Item = (&'static TableSpec, PathBuf)> {
    owned_by(owner).map(|table| (table, folder.join(table.name)))
}

/// Where in a table a file lies.
pub struct FilePlace<'a> {
    pub table: &'static TableSpec,
    pub run: Option<RunName>,
    /// The parts of its path below the table's folder.
    pub names: Vec<&'a str>,
}

/// `path` is as seen from the dataset's folder.
pub fn locate(path: &Path) -> Option<FilePlace<'_>> {
    let names = path.iter().map(|name| name.to_str()).collect::<Option<Vec<_>>>()?;
    let (owner, run, names) = match &names[..] {
        ["runs", run, rest @ ..] => (Owner::Run, Some(run.parse().ok()?), rest),
        names => (Owner::Dataset, None, names),
    };
    let (name, below) = names.split_first()?;
    Some(FilePlace {
        table: owned_by(owner).find(|table| table.name == *name)?,
        run,
        names: below.into(),
    })
}
