//! Writes batches of a run, from their games and evals.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;
use thiserror::Error;

use super::rows;
use crate::chess::{Game, GameEvals};
use crate::stages::Stop;
use crate::stages::progress::Progress;
use crate::store::{
    Batch, Dataset, EvalsReader, EvalsTable, GameIds, GameKey, GameRows, GamesTable, Inputs,
    RowsByGame, Run, RunPatch, ShardPlans, Share, StoreError, StoredGame,
};

/// The games of a batch that are in memory, and judged side by side, at one time.
const CHUNK_GAMES: usize = 32;
/// The most batches that are open at one time. Further cores help to judge their games.
const BATCHES_AT_ONCE: usize = 6;

/// A batch was left as it was, because work with priority needs the run.
#[derive(Debug, Error)]
#[error("classify gave way to other work")]
pub(super) struct GaveWay;

pub(super) struct Pass<'a> {
    dataset: &'a Dataset,
    run: &'a Run,
    analyses: Vec<String>,
    progress: Progress,
    stop: &'a Stop,
    seen: AtomicU64,
    /// Whether a batch may end in `GaveWay`.
    pub gives_way: bool,
}

impl<'a> Pass<'a> {
    pub fn new(
        dataset: &'a Dataset,
        run: &'a Run,
        analyses: Vec<String>,
        batches: impl Iterator<Item = Batch>,
        stop: &'a Stop,
    ) -> Result<Pass<'a>> {
        let total =
            batches.map(|batch| GamesTable(dataset).count_in(batch)).sum::<Result<u64, _>>()?;
        let progress = Progress::new("classify", "games", Some(total));
        Ok(Pass {
            dataset,
            run,
            analyses,
            progress,
            stop,
            seen: AtomicU64::new(0),
            gives_way: false,
        })
    }

    /// A batch's files are read and written by one thread, so several batches go side by side.
    pub fn side_by_side<T: Sync>(
        &self,
        batches: &[T],
        work: impl Fn(&T) -> Result<u64> + Sync,
    ) -> Result<u64> {
        let next = AtomicUsize::new(0);
        let lane = |_| {
            let mut judged = 0;
            while let Some(batch) = batches.get(next.fetch_add(1, Ordering::Relaxed)) {
                judged +=
                    work(batch).inspect_err(|_| next.store(batches.len(), Ordering::Relaxed))?;
            }
            Ok(judged)
        };
        (0..BATCHES_AT_ONCE.min(rayon::current_num_threads())).into_par_iter().map(lane).sum()
    }

    /// Returns the number of games that were judged. The others keep their rows, or have no evals.
    pub fn renew(&self, batch: Batch, inputs: &Inputs) -> Result<u64> {
        let keys = GamesTable(self.dataset).keys(batch)?;
        // The games that were just read must be those of `inputs`, and an import may be at work.
        let is_current =
            || Ok::<_, StoreError>(Inputs::of(self.dataset, batch, &self.analyses)? == *inputs);
        match self.run.patch(batch, inputs)? {
            Some(patch) if is_current()? => self.patch(batch, &keys, patch, inputs),
            _ => {
                self.write(batch, &keys, self.run.earlier_rows(batch, &keys), inputs.hash(), inputs)
            }
        }
    }

    /// Reads only the games that the changed evals can affect, and judges those that they do.
    fn patch(
        &self,
        batch: Batch,
        keys: &[GameKey],
        mut patch: RunPatch,
        inputs: &Inputs,
    ) -> Result<u64> {
        let mut readers = self.evals_readers(batch, keys)?;
        let affected = std::mem::take(&mut patch.affected);
        let mut games = GamesTable(self.dataset).read_some(batch, affected)?.peekable();
        let mut judged = 0;
        for section in 0..Batch::SECTIONS {
            self.check()?;
            let is_here = |number: i64| Batch::section_of(number) == section;
            let mut changed = Vec::new();
            while let Some(stored) =
                games.next_if(|game| game.as_ref().map_or(true, |own| is_here(own.number)))
            {
                let stored = stored?;
                let id = stored.game.id.clone();
                let found = with_evals(stored, &mut readers)?;
                let made_from =
                    found.as_ref().map(|(game, evals)| fingerprint(game, evals, inputs));
                if made_from != patch.fingerprints.get(&id).copied() {
                    judged += u64::from(found.is_some());
                    changed.push((id, found));
                }
            }
            let renewed = changed.into_par_iter().map(|(id, found)| match found {
                Some((game, evals)) => Ok((id, self.judge(&game, &evals, inputs)?)),
                None => Ok((id, GameRows::default())),
            });
            let own: Vec<_> = keys.iter().filter(|key| is_here(key.game_number)).cloned().collect();
            patch.write_section(&own, renewed.collect::<Result<_>>()?)?;
            self.advance(own.len() as u64);
        }
        patch.commit()?;
        Ok(judged)
    }

    fn check(&self) -> Result<()> {
        self.stop.check()?;
        if self.gives_way && self.dataset.must_give_way() { Err(GaveWay.into()) } else { Ok(()) }
    }

    fn judge(&self, game: &Game, evals: &GameEvals, inputs: &Inputs) -> Result<GameRows> {
        let dismissed = inputs.dismissed_plies(&game.id);
        Ok(rows::with_dismissals(game, evals, &self.run.settings.rules, &dismissed)?)
    }

    fn evals_readers(&self, batch: Batch, keys: &[GameKey]) -> Result<Vec<EvalsReader>> {
        let open = |analysis: &String| Ok(EvalsTable(self.dataset).read(analysis, batch, keys)?);
        self.analyses.iter().map(open).collect()
    }

    fn advance(&self, games: u64) {
        let seen = games + self.seen.fetch_add(games, Ordering::Relaxed);
        self.progress.advance(seen, seen);
    }

    /// Brings a shard's games in one batch up to date, and returns how many were judged. A shard
    /// holds no lock. The first batch is every shard's, and a second copy of this shard may be at
    /// work on any other. So it writes the games of all the shards that have started, copies no row
    /// from files that may be changing, and repeats until the files are as they should be.
    pub fn renew_share(&self, batch: Batch, share: Share) -> Result<u64> {
        self.stop.check()?;
        let (count, mut judged) = (share.shard.count, 0);
        loop {
            let revisions = Inputs::of(self.dataset, batch, &self.analyses)?;
            let inputs = revisions.hash();
            let started = ShardPlans(self.dataset).started_shards(&self.run.name, count)?;
            let lacking =
                self.run.inputs(batch)?.and_then(|note| absent_from(&note, &inputs, count));
            if lacking.is_some_and(|lacking| lacking.is_disjoint(&started)) {
                return Ok(judged);
            }
            let mut keys = GamesTable(self.dataset).keys(batch)?;
            let owner = |key: &GameKey| share.owner(key.game_number);
            let absent: BTreeSet<u32> =
                keys.iter().map(owner).filter(|i| !started.contains(i)).collect();
            let inputs = if absent.is_empty() {
                inputs
            } else {
                format!("{inputs}/{count}/{}", json!(absent))
            };
            let had_rows = self
                .run
                .sides(batch)?
                .map(|side| Ok(side?.game_id))
                .collect::<Result<GameIds>>()?;
            keys.retain(|key| !absent.contains(&owner(key)) || had_rows.contains(&key.game_id));
            judged = self.write(batch, &keys, None, inputs, &revisions)?;
        }
    }

    /// Writes the rows of the games among `keys`. Returns how many of its own it judged.
    fn write(
        &self,
        batch: Batch,
        keys: &[GameKey],
        mut earlier: Option<RowsByGame>,
        inputs: String,
        revisions: &Inputs,
    ) -> Result<u64> {
        let mut readers = self.evals_readers(batch, keys)?;
        let is_wanted = |stored: &StoredGame| {
            keys.binary_search_by_key(&stored.number, |key| key.game_number).is_ok()
        };
        let games = GamesTable(self.dataset).read(batch)?;
        let mut games = games.filter(|game| game.as_ref().map_or(true, is_wanted)).peekable();
        let mut writer = self.run.writer(batch, inputs, revisions.clone())?;
        let mut judged = 0;
        while games.peek().is_some() {
            // A shard may be putting back rows that it has just written over.
            if self.dataset.share().is_none() {
                self.check()?;
            }
            let (mut chunk, mut seen) = (Vec::with_capacity(CHUNK_GAMES), 0);
            for stored in games.by_ref().take(CHUNK_GAMES) {
                let stored = stored?;
                let number = stored.number;
                let is_own = self.dataset.share().is_none_or(|share| share.has(number));
                let old = earlier.as_mut().map(|rows| rows.of(&stored.game.id)).transpose()?;
                if let Some((game, evals)) = with_evals(stored, &mut readers)? {
                    let kept = old.filter(|old| {
                        old.fingerprint()
                            .is_some_and(|old| old == fingerprint(&game, &evals, revisions))
                    });
                    judged += u64::from(is_own && kept.is_none());
                    chunk.push((number, game, evals, kept));
                }
                seen += 1;
            }
            let rows = chunk.into_par_iter().map(|(number, game, evals, kept)| {
                Ok((number, kept.map_or_else(|| self.judge(&game, &evals, revisions), Ok)?))
            });
            for (number, rows) in rows.collect::<Result<Vec<_>>>()? {
                writer.add(number, rows)?;
            }
            self.advance(seen);
        }
        writer.commit()?;
        Ok(judged)
    }
}

/// The shards, out of `count`, whose games a batch with this note lacks. `None` if it was made from
/// other inputs, or in part by shards of another plan.
pub fn absent_from(note: &str, inputs: &str, count: u32) -> Option<BTreeSet<u32>> {
    match note.strip_prefix(inputs)? {
        "" => Some(BTreeSet::new()),
        rest => serde_json::from_str(rest.strip_prefix(&format!("/{count}/"))?).ok(),
    }
}

fn fingerprint(game: &Game, evals: &GameEvals, inputs: &Inputs) -> i64 {
    rows::fingerprint(game, evals, &inputs.dismissed_plies(&game.id))
}

/// A game uses one analysis throughout: the first that has it.
fn with_evals(
    stored: StoredGame,
    readers: &mut [EvalsReader],
) -> Result<Option<(Game, GameEvals)>> {
    let key = stored.key();
    for reader in readers {
        if let Some(evals) = reader.of(&key)? {
            return Ok(Some((stored.game, evals)));
        }
    }
    Ok(None)
}
