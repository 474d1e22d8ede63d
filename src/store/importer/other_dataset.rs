//! Another dataset as the source of an import. It is only read, in whatever format it has.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use tempfile::TempDir;

use super::merge::Arrival;
use super::writer::Importer;
use crate::chess::time_control::settle_stored;
use crate::chess::{Game, GameEvals, GameId};
use crate::store::error::{At, Result};
use crate::store::tables::evals_file::is_embedded;
use crate::store::{
    Analyses, Batch, Dataset, EvalsTable, Exclusive, GameKey, GamesTable, Imports, Logs,
    MateSearches, StoredGame, check_present, trial_copy,
};

pub struct OtherDataset {
    pub dataset: Dataset,
    analyses: Vec<String>,
    /// The logs of its `analyze`, with the evals that were not yet written to the table.
    _published: Option<TempDir>,
}

impl OtherDataset {
    pub fn open(path: &Path) -> Result<OtherDataset> {
        let (mut dataset, mut published) = (Dataset::open(path)?, None);
        check_present(&dataset)?;
        Analyses(&dataset).check_recorded()?;
        if !Logs(&dataset).batches()?.is_empty() {
            let folder = published.insert(tempfile::tempdir().at(&std::env::temp_dir())?);
            dataset = trial_copy(&dataset, folder.path())?;
            Logs(&dataset).publish_all()?;
        }
        let analyses = EvalsTable(&dataset).analysis_names()?;
        Ok(OtherDataset { dataset, analyses, _published: published })
    }

    /// Copies to `target` the records of imports and analyses. This comes first, since evals must
    /// never be stored without the record of their analysis.
    pub fn copy_records(&self, target: &Exclusive) -> Result<()> {
        for record in Analyses(&self.dataset).all()? {
            if self.analyses.contains(&record.name) {
                Analyses(&target.dataset).adopt(&record)?;
            }
        }
        let imports = Imports(&self.dataset).all()?;
        imports.iter().try_for_each(|record| Imports(&target.dataset).record(record))
    }

    /// Visits a batch's games, each with the evals that came with it. In place of a line
    /// in a file, messages give the game's number.
    pub fn each_game(
        &self,
        batch: Batch,
        mut visit: impl FnMut(Arrival) -> Result<()>,
    ) -> Result<()> {
        let keys = GamesTable(&self.dataset).keys(batch)?;
        let embedded = self.analyses.iter().filter(|name| is_embedded(name));
        let readers = embedded.map(|name| EvalsTable(&self.dataset).read(name, batch, &keys));
        let mut readers = readers.collect::<Result<Vec<_>>>()?;
        for stored in GamesTable(&self.dataset).read(batch)? {
            let (stored, mut evals) = (stored?, None);
            for reader in &mut readers {
                evals = evals.or(reader.of(&stored.key())?);
            }
            let StoredGame { number, mut game } = stored;
            if self.dataset.may_have_misread(&game) {
                settle_stored(&mut game);
            }
            let evals = evals.map(Into::into);
            visit(Arrival { game, evals, line: number.unsigned_abs() + 1 })?;
        }
        Ok(())
    }

    /// Copies the evals and the mate searches that `target` lacks for some games of a batch, which
    /// `importer` has committed. Adds to `gained` the games that gain each analysis.
    pub fn copy_searches(
        &self,
        (batch, games): (Batch, &HashMap<GameId, u64>),
        (target, importer): (&Exclusive, &Importer),
        gained: &mut BTreeMap<String, u64>,
    ) -> Result<()> {
        let target = &target.dataset;
        let homes = homes(target, importer, games)?;
        let keys = GamesTable(&self.dataset).keys(batch)?;
        for name in &self.analyses {
            let mut evals = self.lacking(name, (batch, &keys), target, &homes)?;
            for (&home, own) in &homes {
                let wanted = own.iter().filter(|key| evals.contains_key(&key.game_id)).count();
                if wanted > 0 {
                    EvalsTable(target)
                        .rewrite(name, home, |key, old| Ok(old.or(evals.remove(&key.game_id))))?;
                    *gained.entry(name.clone()).or_default() += wanted as u64;
                }
            }
        }
        let searches = MateSearches(&self.dataset).read(batch)?;
        for (&home, own) in homes.iter().filter(|_| !searches.is_empty()) {
            let ids: HashSet<&GameId> = own.iter().map(|key| &key.game_id).collect();
            let rows = searches.values().filter(|row| ids.contains(&row.game_id));
            MateSearches(target).add_missing(home, rows.cloned())?;
        }
        Ok(())
    }

    /// One analysis's evals of the games in `homes` that do not have it.
    fn lacking(
        &self,
        name: &str,
        (batch, keys): (Batch, &[GameKey]),
        target: &Dataset,
        homes: &BTreeMap<Batch, Vec<GameKey>>,
    ) -> Result<HashMap<GameId, GameEvals>> {
        let mut wanted = HashSet::new();
        for (&home, own) in homes {
            let done = EvalsTable(target).analysed(name, home, own)?;
            wanted.extend(own.iter().map(|key| &key.game_id).filter(|id| !done.contains(id)));
        }
        let (mut reader, mut evals) =
            (EvalsTable(&self.dataset).read(name, batch, keys)?, HashMap::new());
        for key in keys.iter().filter(|key| wanted.contains(&key.game_id)) {
            evals.extend(reader.of(key)?.map(|own| (key.game_id.clone(), own)));
        }
        Ok(evals)
    }

    /// A hash of a game's start and moves. Evals fit only a game that has the same.
    pub fn moves_hash(game: &Game) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one((&game.start_fen, &game.moves))
    }
}

/// Where `target` has each of the games, if it has them with the same moves.
fn homes(
    target: &Dataset,
    importer: &Importer,
    games: &HashMap<GameId, u64>,
) -> Result<BTreeMap<Batch, Vec<GameKey>>> {
    let mut candidates = BTreeMap::<Batch, HashSet<GameId>>::new();
    for id in games.keys() {
        for batch in importer.batches_of(id) {
            candidates.entry(batch).or_default().insert(id.clone());
        }
    }
    let mut homes = BTreeMap::<Batch, Vec<GameKey>>::new();
    for (batch, ids) in candidates {
        for stored in GamesTable(target).read_some(batch, ids)? {
            let stored = stored?;
            if games.get(&stored.game.id) == Some(&OtherDataset::moves_hash(&stored.game)) {
                homes.entry(batch).or_default().push(stored.key());
            }
        }
    }
    Ok(homes)
}
