//! Another dataset's games, with all their analyses, into this one.
//!
//! Each batch's games are stored before their evals, and nothing is stored that is there already.
//! So a merge that is killed leaves a whole dataset, and the same command finishes it.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::job::{REJECTS_SHOWN, refused_copy, reject_row};
use super::provenance::bare_name;
use super::{ImportSettings, Imported};
use crate::filter::{Condition, GameFacts};
use crate::sha256::Sha256;
use crate::stages::Stop;
use crate::stages::progress::Progress;
use crate::store::{
    Dataset, GamesTable, Gate, Importer, Imports, InputRecord, Locks, Logs, OtherDataset,
    RejectWriter,
};

/// Merges one dataset, and adds its counts to `outcome`.
pub fn merge(
    dataset: &Dataset,
    path: &Path,
    settings: &ImportSettings,
    stop: &Stop,
    outcome: &mut Imported,
) -> Result<()> {
    let (other, name) = (OtherDataset::open(path)?, path.display().to_string());
    // `analyze` writes the same files of evals.
    let alone = stop.wait_for("another koga", || Locks(dataset).try_all())?;
    Logs(dataset).publish_all()?;
    let gate = Gate::of(dataset)?;
    other.copy_records(&alone)?;
    let (mut importer, mut rejects) =
        (Importer::for_merging(dataset)?, RejectWriter::new(dataset, &name));
    let progress = Progress::new("merge", "games", Some(GamesTable(&other.dataset).count()?));
    let (mut seen, mut taken, mut revisions) = (0, outcome.games.total(), String::new());
    for batch in other.dataset.batches()? {
        revisions += &GamesTable(&other.dataset).revision(batch)?;
        if outcome.limit_reached {
            continue;
        }
        stop.check()?;
        let mut games = HashMap::new();
        other.each_game(batch, |mut arrival| {
            seen += 1;
            outcome.limit_reached = settings.limit.is_some_and(|limit| taken >= limit);
            let facts = GameFacts {
                has_evals: Some(arrival.evals.is_some()),
                fingerprint: Some(xxh3_64(arrival.game.id.as_bytes())),
                ..GameFacts::from(&arrival.game)
            };
            let unmet = settings.filter.unmet_conditions(&facts).next();
            match unmet.or_else(|| (!gate.admit(&mut arrival.game)).then_some(Condition::Removed)) {
                _ if outcome.limit_reached => {}
                Some(condition) => outcome.leave_out(condition),
                None => {
                    taken += 1;
                    games.insert(arrival.game.id.clone(), OtherDataset::moves_hash(&arrival.game));
                    importer.add(arrival)?;
                }
            }
            Ok(())
        })?;
        outcome.games += dataset.unless_moved(importer.commit())?;
        for refused in importer.take_refused() {
            let reject = refused_copy(&name, refused);
            outcome.count_reject(reject.kind);
            if outcome.rejected <= REJECTS_SHOWN {
                progress.note(&format!("{reject}; game skipped"));
            }
            gate.admit_reject(reject_row(reject)).map_or(Ok(()), |row| rejects.add(row))?;
        }
        other.copy_searches((batch, &games), (&alone, &importer), &mut outcome.analyses_merged)?;
        progress.advance(seen, seen);
    }
    rejects.commit(|_| false)?;
    let input = InputRecord {
        name: bare_name(&path.canonicalize()?),
        bytes: None,
        sha256: Some(Sha256::of(revisions.as_bytes())?.to_string()),
        read_to_end: !outcome.limit_reached,
    };
    Ok(dataset.unless_moved(Imports(dataset).record(&settings.record(vec![input])))?)
}
