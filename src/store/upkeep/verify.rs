//! Reads a whole dataset, and names what is missing or damaged.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::damage::DamagedPart;
use crate::chess::GameId;
use crate::chess::NameSet;
use crate::store::disk::file;
use crate::store::disk::reader::{LoadedFile, Reader};
use crate::store::disk::table::{Owner, SCHEMA_FILE};
use crate::store::disk::unsealed::has_sound_footer;
use crate::store::error::{Result, damaged, unless_damaged};
use crate::store::tables::evals_file::{EvalKey, is_embedded};
use crate::store::{
    Aliases, Analyses, AnalysisRecord, AnalyzeRun, Batch, Cursors, Damage, Dataset, Dismissals,
    EvalsTable, Failure, Feed, GamesTable, ImportRecord, Imports, Ledger, Members, NightBacklog,
    RemovedPlayers, Run, Runs, StoreError, catalog,
};

#[derive(Debug, Default)]
pub struct Verified {
    pub files: u64,
    pub rows: u64,
    pub damage: Vec<Damage>,
}

struct Check<'a> {
    dataset: &'a Dataset,
    depth: Depth,
    found: Verified,
}

#[derive(Clone, Copy, PartialEq)]
enum Depth {
    /// A file is decoded only if it is too old for its checksums to cover all of it.
    Checksums,
    Rows,
}

/// No import may be running: evals are checked against the games.
pub fn verify(dataset: &Dataset) -> Result<Verified> {
    let mut check = Check::of_files(dataset, Depth::Rows)?;
    check.games()?;
    check.feed_notes()?;
    dataset.root.check_in_place()?;
    Ok(check.found)
}

/// The files that are missing or fail their checksums. This is far quicker than [`verify`].
pub(super) fn lost_or_damaged(dataset: &Dataset) -> Result<Vec<Damage>> {
    let mut damage = Check::of_files(dataset, Depth::Checksums)?.found.damage;
    damage.retain(|damage| damage.part != DamagedPart::Outdated);
    Ok(damage)
}

impl Check<'_> {
    fn of_files(dataset: &Dataset, depth: Depth) -> Result<Check<'_>> {
        let mut check = Check { dataset, depth, found: Verified::default() };
        check.settings()?;
        check.files()?;
        check.inputs_of_runs()?;
        Ok(check)
    }

    /// The JSON and TOML files.
    fn settings(&mut self) -> Result<()> {
        let dataset = self.dataset;
        self.expect(
            &dataset.manifest(),
            DamagedPart::Manifest,
            Dataset::open(dataset.root.path()),
        )?;
        self.expect(&Aliases::file(dataset), DamagedPart::Aliases, Aliases::read(dataset))?;
        let removed = RemovedPlayers::file(dataset);
        self.expect(
            &removed,
            DamagedPart::RemovedPlayers,
            file::read_json::<RemovedPlayers>(&removed),
        )?;
        self.expect(
            &Members(dataset).file(),
            DamagedPart::Other,
            file::read_json::<NameSet>(&Members(dataset).file()),
        )?;
        self.json_folder::<AnalysisRecord>(
            &dataset.analyses_folder(),
            DamagedPart::AnalysisRecord,
        )?;
        self.json_folder::<ImportRecord>(&Imports(dataset).folder(), DamagedPart::Other)?;
        self.json_folder::<Failure>(&dataset.root.work("failures"), DamagedPart::Other)?;
        self.json_folder::<AnalyzeRun>(&dataset.root.work("history"), DamagedPart::Other)?;
        let backlog = NightBacklog::file(dataset);
        self.expect(&backlog, DamagedPart::Other, NightBacklog::read(dataset))?;
        for path in file::files_under(&Cursors(dataset).folder())? {
            self.expect(&path, DamagedPart::Other, file::read_json::<serde_json::Value>(&path))?;
        }
        for path in Analyses(dataset).lost_records()? {
            self.note(&path, "it is missing", DamagedPart::NoAnalysisRecord);
        }
        for name in Runs(dataset).names()? {
            let path = name.folder_in(&dataset.root).join("run.json");
            let run = Runs(dataset).open(&name);
            if matches!(run, Ok(None)) {
                self.note(&path, "it is missing", DamagedPart::RunSettings(name));
            } else {
                self.expect(&path, DamagedPart::RunSettings(name), run)?;
            }
        }
        Ok(())
    }

    fn json_folder<T: serde::de::DeserializeOwned>(
        &mut self,
        folder: &Path,
        part: DamagedPart,
    ) -> Result<()> {
        for name in file::names_in(folder)?.iter().filter(|name| name.ends_with(".json")) {
            let path = folder.join(name);
            self.expect(&path, part.clone(), file::read_json::<T>(&path))?;
        }
        Ok(())
    }

    /// Every file that the ledger lists, and that a table's glob finds or should.
    fn files(&mut self) -> Result<()> {
        let dataset = self.dataset;
        if !dataset.needs_migration() && !Ledger(dataset).exists()? {
            let problem = "it is missing, so the loss of other files may not show";
            self.note(&Ledger(dataset).folder(), problem, DamagedPart::Ledger);
        }
        let mut paths = BTreeSet::from_iter(Ledger(dataset).missing_files(dataset.root.path())?);
        for record in paths.extract_if(.., |path| !file::is_parquet(path)) {
            self.note(&record, "it is missing", DamagedPart::of(dataset.root.within(&record)));
        }
        for (table, folder) in catalog::folders(&dataset.root)? {
            if table.since_format <= dataset.format() || folder.exists() {
                paths.insert(folder.join(SCHEMA_FILE));
            }
            paths.extend(file::files_under(&folder)?.into_iter().filter(|p| file::is_parquet(p)));
            for own in table.batch_folders(&folder)? {
                paths.extend(
                    Batch::all_in(&own)?.into_iter().map(|batch| GamesTable(dataset).file(batch)),
                );
            }
        }

        // Without the ledger, these still show that a file is gone: batches are numbered without a
        // gap, evals say if they have probes, and `sides` is the last of a run's tables to get a batch.
        let last = dataset.batches()?.last().map_or(0, |batch| batch.0);
        paths.extend((0..last).map(|n| GamesTable(dataset).file(Batch(n))));
        let evals = EvalsTable(dataset);
        for name in evals.analysis_names()? {
            for batch in Batch::all_in(&dataset.evals_folder().join(&name))? {
                if unless_damaged(evals.needs_probes(&name, batch))? == Some(true) {
                    paths.insert(evals.probes_file(&name, batch));
                }
            }
        }
        for name in Runs(dataset).names()? {
            let folder = name.folder_in(&dataset.root);
            // A run whose settings cannot be read may be older than some tables.
            let run = Runs(dataset).open(&name).ok().flatten();
            let has_all = run.is_some_and(|run| run.settings.has_all_tables());
            for batch in Batch::all_in(&folder.join("sides"))? {
                let tables = catalog::folders_in(&folder, Owner::Run);
                let tables = tables.filter(|(table, _)| has_all || table.since_format == 1);
                paths.extend(tables.map(|(_, folder)| batch.file_in(&folder)));
            }
        }

        let (strays, own): (Vec<_>, Vec<_>) = paths
            .into_iter()
            .map(|path| (DamagedPart::of(dataset.root.within(&path)), path))
            .partition(|(part, _)| *part == DamagedPart::Stray);
        for (part, path) in strays {
            self.note(&path, "it is not koga's file, and a glob would read it as rows", part);
        }
        let read: Vec<_> =
            own.par_iter().map(|(_, path)| read_whole(dataset, path, self.depth)).collect();
        for ((part, path), read) in own.into_iter().zip(read) {
            let ReadFile { rows, is_outdated, has_bad_footer } =
                self.expect(&path, part, read)?.unwrap_or_default();
            self.found.files += 1;
            self.found.rows += rows;
            if has_bad_footer {
                self.note(&path, "its footer is damaged", DamagedPart::UnsealedFooter);
            } else if is_outdated && !dataset.needs_migration() {
                self.note(&path, "it has an older format", DamagedPart::Outdated);
            }
        }
        Ok(())
    }

    /// That the files which the runs were made from are there, whatever the ledger says.
    fn inputs_of_runs(&mut self) -> Result<()> {
        let dataset = self.dataset;
        let has_ledger = !dataset.needs_migration() || Ledger(dataset).exists()?;
        for name in Runs(dataset).names()? {
            if self
                .found
                .damage
                .iter()
                .any(|own| own.part == DamagedPart::RunSettings(name.clone()))
            {
                continue;
            }
            let Some(run) = Runs(dataset).open(&name)? else { continue };
            for batch in run.batches()? {
                if self.is_noted(&run.file("sides", batch)) {
                    continue;
                }
                let used = run.analyses_used(batch)?;
                let mut paths: Vec<_> =
                    used.iter().map(|analysis| EvalsTable(dataset).file(analysis, batch)).collect();
                if !has_ledger {
                    paths.extend(imported_and_dismissed(dataset, &run, batch)?);
                }
                for path in file::absent(paths.into_iter())? {
                    if !self.is_noted(&path) {
                        let problem = format!("it is missing, and the run {name} uses it");
                        self.note(&path, &problem, DamagedPart::of(dataset.root.within(&path)));
                    }
                }
            }
        }
        Ok(())
    }

    /// A consumer of the feed must start again after a damaged note, unless a backup has it.
    fn feed_notes(&mut self) -> Result<()> {
        for name in Runs(self.dataset).names()? {
            for (path, read) in Feed::of(self.dataset, &name).check_notes()? {
                self.expect(&path, DamagedPart::Other, read)?;
            }
        }
        Ok(())
    }

    /// That each game is stored once, and that the evals are of those games.
    fn games(&mut self) -> Result<()> {
        let dataset = self.dataset;
        let (mut hashes, mut intact) = (Vec::new(), Vec::new());
        for batch in dataset.batches()? {
            let path = GamesTable(dataset).file(batch);
            if self.is_noted(&path) {
                continue;
            }
            let Some(keys) =
                self.expect(&path, DamagedPart::Games(batch), GamesTable(dataset).keys(batch))?
            else {
                continue;
            };
            if keys.iter().any(|key| Batch::of_game(key.game_number) != batch) {
                self.note(&path, "it holds the games of another file", DamagedPart::Games(batch));
                continue;
            }
            intact.push(batch);
            hashes.extend(keys.iter().map(|key| xxh3_64(key.game_id.as_bytes())));
            let places =
                keys.iter().map(|key| (&key.game_id, (key.game_number, key.plies))).collect();
            for name in EvalsTable(dataset).analysis_names()? {
                let path = EvalsTable(dataset).file(&name, batch);
                if !self.is_noted(&path)
                    && let Some(Some(id)) = self.expect(
                        &path,
                        DamagedPart::Evals(name.clone()),
                        first_mismatch(&path, &name, &places),
                    )?
                {
                    let problem = format!("its rows of game {id} do not fit the games table");
                    self.note(&path, &problem, DamagedPart::MismatchedEvals(name, batch));
                }
            }
        }
        self.duplicates(hashes, &intact)
    }

    /// `hashes` are those of the ids in `batches`. The ids themselves are read only if two collide.
    fn duplicates(&mut self, mut hashes: Vec<u64>, batches: &[Batch]) -> Result<()> {
        hashes.par_sort_unstable();
        let twice: BTreeSet<u64> =
            hashes.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
        let mut seen = BTreeSet::new();
        for &batch in batches.iter().filter(|_| !twice.is_empty()) {
            for id in GamesTable(self.dataset).keys(batch)?.into_iter().map(|key| key.game_id) {
                if twice.contains(&xxh3_64(id.as_bytes())) && !seen.insert(id.clone()) {
                    let problem = format!("game {id} is stored twice");
                    self.note(
                        &GamesTable(self.dataset).file(batch),
                        &problem,
                        DamagedPart::Duplicate(id),
                    );
                }
            }
        }
        Ok(())
    }

    /// Notes damage, at the error's own file if it names one. An I/O error says nothing about the
    /// file, so it ends the check: mending would otherwise set a good file aside.
    fn expect<T>(
        &mut self,
        path: &Path,
        part: DamagedPart,
        outcome: Result<T>,
    ) -> Result<Option<T>> {
        match outcome {
            Ok(value) => return Ok(Some(value)),
            Err(StoreError::Damaged { path, cause }) => {
                self.note(&path, &format!("it is damaged: {cause}"), part)
            }
            Err(StoreError::Missing(path)) => self.note(&path, "it is missing", part),
            Err(StoreError::NoDataset(_)) => self.note(path, "it is missing", part),
            Err(error) => return Err(error),
        }
        Ok(None)
    }

    fn note(&mut self, path: &Path, problem: &str, part: DamagedPart) {
        let file = self.dataset.root.within(path).to_owned();
        let refill = catalog::locate(&file).map(|place| place.table.refill);
        self.found.damage.push(Damage { file, problem: problem.to_owned(), part, refill });
    }

    fn is_noted(&self, path: &Path) -> bool {
        self.found.damage.iter().any(|damage| damage.file == self.dataset.root.within(path))
    }
}

/// The files of imported evals and of dismissals that were there when a batch was classified.
fn imported_and_dismissed(dataset: &Dataset, run: &Run, batch: Batch) -> Result<Vec<PathBuf>> {
    let Some(inputs) = unless_damaged(run.made_from(batch))?.flatten() else {
        return Ok(Vec::new());
    };
    let imported = inputs.analyses().filter(|name| is_embedded(name));
    let evals = imported.map(|name| EvalsTable(dataset).file(name, batch));
    Ok(evals.chain(inputs.has_dismissals().then(|| Dismissals(dataset).file(batch))).collect())
}

#[derive(Default)]
struct ReadFile {
    rows: u64,
    is_outdated: bool,
    has_bad_footer: bool,
}

fn read_whole(dataset: &Dataset, path: &Path, depth: Depth) -> Result<ReadFile> {
    let file = LoadedFile::checked(path)?.ok_or_else(|| StoreError::Missing(path.to_owned()))?;
    let place = catalog::locate(dataset.root.within(path));
    let is_outdated = place.is_some_and(|place| place.table.columns.are_newer_than(&file.footer));
    if !file.footer.is_sealed && !is_outdated {
        return Err(damaged(path, "its columns are not those of its table"));
    }
    let is_checked = depth == Depth::Checksums && file.footer.is_sealed;
    let has_bad_footer = !file.footer.is_sealed && !has_sound_footer(&file);
    let rows = if is_checked { file.footer.rows } else { file.count_rows()? };
    Ok(ReadFile { rows, is_outdated, has_bad_footer })
}

/// The first game whose rows are out of order, too few, or of no game among `places`, which has
/// each game's number and plies.
fn first_mismatch(
    path: &Path,
    analysis: &str,
    places: &HashMap<&GameId, (i64, i32)>,
) -> Result<Option<GameId>> {
    let mut games: Vec<(EvalKey, i32)> = Vec::new();
    for row in Reader::<EvalKey>::open(path)? {
        let row = row?;
        let earlier = games.pop_if(|(last, _)| last.game_id == row.game_id && last.ply < row.ply);
        games.push((row, earlier.map_or(1, |(_, rows)| rows + 1)));
    }
    let mut previous = -1;
    let mismatch = games.into_iter().find(|(last, rows)| {
        places.get(&last.game_id).is_none_or(|&(number, plies)| {
            let is_whole = is_embedded(analysis) || *rows == plies + 1;
            std::mem::replace(&mut previous, number) >= number || last.ply > plies || !is_whole
        })
    });
    Ok(mismatch.map(|(last, _)| last.game_id))
}
