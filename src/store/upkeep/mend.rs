//! How each kind of damage is mended.

use std::fs;
use std::path::{Path, PathBuf};

use super::damage::{Damage, DamagedPart};
use crate::store::disk::file;
use crate::store::disk::table::Owner;
use crate::store::error::{At, Result};
use crate::store::{Cursors, EvalsTable, Exclusive, GamesTable, Ledger, catalog, migrate, verify};

impl Exclusive {
    /// Makes the dataset read whole again. What it takes out is kept under `work/set-aside`.
    /// A migration comes last: it writes the manifest, and upgrades what came from an older backup.
    /// Returns what was wrong.
    pub fn mend(&mut self) -> Result<Vec<Damage>> {
        migrate::clean_up(&self.dataset.root)?;
        let damage = verify(&self.dataset)?.damage;
        // A run that is set aside whole goes last, or mending its files would make its folder again.
        let (runs, files): (Vec<_>, Vec<_>) =
            damage.iter().partition(|damage| matches!(damage.part, DamagedPart::RunSettings(_)));
        files.into_iter().chain(runs).try_for_each(|damage| self.mend_one(damage))?;
        if self.dataset.needs_migration()
            || damage
                .iter()
                .any(|own| matches!(own.part, DamagedPart::Outdated | DamagedPart::UnsealedFooter))
        {
            self.migrate()?;
        }
        Ok(damage)
    }

    fn mend_one(&self, damage: &Damage) -> Result<()> {
        let dataset = &self.dataset;
        let path = dataset.root.join(&damage.file);
        match &damage.part {
            DamagedPart::Duplicate(_)
            | DamagedPart::NoAnalysisRecord
            | DamagedPart::Manifest
            | DamagedPart::Outdated
            | DamagedPart::UnsealedFooter => Ok(()),
            DamagedPart::Ledger => Ledger(dataset).fill(),
            DamagedPart::Schema => catalog::locate(&damage.file)
                .map_or(Ok(()), |place| place.table.create(&dataset.root, file::parent(&path))),
            DamagedPart::Games(batch) => {
                // Games that are imported again get other numbers, and so other batches.
                for (table, folder) in catalog::folders(&dataset.root)?.iter().rev() {
                    let folders = table.batch_folders(folder)?;
                    folders.iter().try_for_each(|own| self.set_aside(&batch.file_in(own)))?;
                }
                // Or `fetch` would not ask for the lost games.
                file::remove(&Cursors(dataset).folder())?;
                GamesTable(dataset).write(*batch, &[])
            }
            DamagedPart::MismatchedEvals(analysis, batch) if path.exists() => {
                let copy = self.place_aside(&path)?;
                fs::copy(&path, &copy).at(&copy)?;
                EvalsTable(dataset).rewrite(analysis, *batch, |_, old| Ok(old))
            }
            DamagedPart::RunBatch(run, batch) => {
                catalog::folders_in(&run.folder_in(&dataset.root), Owner::Run)
                    .rev()
                    .try_for_each(|(_, folder)| self.set_aside(&batch.file_in(&folder)))
            }
            DamagedPart::RunSettings(run) => self.set_aside(&run.folder_in(&dataset.root)),
            // A file of no rows takes its place, since the runs still use it until `classify`.
            DamagedPart::Evals(_) => {
                self.set_aside(&path)?;
                let place = catalog::locate(&damage.file);
                place
                    .map_or(Ok(()), |place| (place.table.columns.write_empty)(&dataset.root, &path))
            }
            _ => self.set_aside(&path),
        }
    }

    fn set_aside(&self, path: &Path) -> Result<()> {
        Ledger(&self.dataset).strike_out(path)?;
        if fs::symlink_metadata(path).is_err() {
            return Ok(());
        }
        fs::rename(path, self.place_aside(path)?).at(path)?;
        file::sync_dir(file::parent(path))
    }

    /// A name that is free, and that says where the file was.
    fn place_aside(&self, path: &Path) -> Result<PathBuf> {
        let folder = self.dataset.root.work("set-aside");
        self.dataset.root.create_dir(&folder)?;
        let name = self.dataset.root.within(path).to_string_lossy().replace('/', "-");
        let mut places = (1..).map(|n| folder.join(format!("{name}.{n}")));
        Ok(places.find(|place| !place.exists()).unwrap_or_default())
    }
}
