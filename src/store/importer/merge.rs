//! A batch in memory, and what becomes of a game that it may hold already.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem;

use compact_str::CompactString;

use super::size::{GROWN_BATCH_BYTES, arrival_bytes, game_bytes};
use crate::chess::{Game, GameEvals, GameId, Source, Speed};
use crate::ingest::former_id;
use crate::store::disk::table::Owner;
use crate::store::error::Result;
use crate::store::tables::games::pairing;
use crate::store::{Batch, Dataset, EvalsTable, GamesTable, Locks, StoredGame, catalog};

/// A game on its way in, with the evals that came with it.
#[derive(Debug, Clone)]
pub struct Arrival {
    pub game: Game,
    pub evals: Option<GameEvals>,
    /// Where the game starts in its input.
    pub line: u64,
}

pub enum Merge {
    Duplicate,
    Updated,
    /// It is a longer copy of an unfinished game, and took its place.
    Replaced,
    Conflict(Arrival),
    /// It is larger than the stored game, and the batch has no room for the difference.
    NoRoom(Arrival),
    /// The batch does not hold the game.
    Stranger(Arrival),
}

/// The embedded evals of one source, by game.
#[derive(Default)]
struct Embedded {
    evals: HashMap<GameId, GameEvals>,
    /// Whether `evals` has those of the file too, and not only the new ones.
    loaded: bool,
    changed: bool,
}

pub struct OpenBatch {
    pub batch: Batch,
    /// The size of its games, as `size.rs` counts it.
    pub bytes: usize,
    games: Vec<StoredGame>,
    places: HashMap<GameId, usize>,
    pairings: HashMap<i64, Vec<usize>>,
    games_changed: bool,
    embedded: BTreeMap<CompactString, Embedded>,
    /// The ids that games had before a longer copy replaced them.
    replaced: HashSet<GameId>,
}

impl OpenBatch {
    pub fn open(dataset: &Dataset, batch: Batch) -> Result<OpenBatch> {
        let mut open = OpenBatch {
            batch,
            bytes: 0,
            games: Vec::new(),
            places: HashMap::new(),
            pairings: HashMap::new(),
            games_changed: false,
            embedded: BTreeMap::new(),
            replaced: HashSet::new(),
        };
        for stored in GamesTable(dataset).read(batch)? {
            let stored = stored?;
            open.bytes += game_bytes(&stored.game);
            open.push(stored);
        }
        Ok(open)
    }

    fn push(&mut self, stored: StoredGame) {
        self.places.insert(stored.game.id.clone(), self.games.len());
        if let Some(pairing) = pairing(&stored.game) {
            self.pairings.entry(pairing).or_default().push(self.games.len());
        }
        self.games.push(stored);
    }

    pub fn append(&mut self, number: i64, Arrival { game, evals, .. }: Arrival) {
        self.bytes += arrival_bytes(&game, evals.as_ref());
        if let Some(evals) = evals {
            let embedded = self.embedded.entry(evals.analysis.clone()).or_default();
            embedded.evals.insert(game.id.clone(), evals);
            embedded.changed = true;
        }
        self.push(StoredGame { number, game });
        self.games_changed = true;
    }

    /// Games numbered `input_start` or higher came from the copy's own input. One file that has
    /// two games under the same tags means both, even if one goes on from the other.
    pub fn merge(&mut self, dataset: &Dataset, copy: Arrival, input_start: i64) -> Result<Merge> {
        let new = &copy.game;
        let is_relative = |&place: &usize| {
            let StoredGame { number, game: old } = &self.games[place];
            *number < input_start && (grows_into(old, new) || grows_into(new, old))
        };
        let former = || {
            let place = *self.places.get(&former_id(new)?)?;
            (self.games[place].game.moves == new.moves).then_some(place)
        };
        let relatives = pairing(new).and_then(|pairing| self.pairings.get(&pairing));
        let relative = || relatives?.iter().copied().find(is_relative);
        let Some(place) = self.places.get(&new.id).copied().or_else(former).or_else(relative)
        else {
            return Ok(Merge::Stranger(copy));
        };
        let old_bytes = game_bytes(&self.games[place].game);
        let growth = game_bytes(new).saturating_sub(old_bytes);
        if growth > 0 && self.bytes + growth > GROWN_BATCH_BYTES {
            return Ok(Merge::NoRoom(copy));
        }
        let merged = self.merge_at(dataset, place, copy)?;
        self.bytes = self.bytes + game_bytes(&self.games[place].game) - old_bytes;
        Ok(merged)
    }

    fn merge_at(&mut self, dataset: &Dataset, place: usize, copy: Arrival) -> Result<Merge> {
        let (old, new) = (&self.games[place].game, &copy.game);
        if (&old.start_fen, &old.moves) == (&new.start_fen, &new.moves) {
            Ok(if self.complete(dataset, place, copy)? { Merge::Updated } else { Merge::Duplicate })
        } else if grows_into(old, new) {
            self.replace(dataset, place, copy)?;
            Ok(Merge::Replaced)
        } else if grows_into(new, old) {
            Ok(Merge::Duplicate)
        } else {
            Ok(Merge::Conflict(copy))
        }
    }

    /// Gives a stored game what only its copy has. Returns whether there was anything.
    fn complete(&mut self, dataset: &Dataset, place: usize, copy: Arrival) -> Result<bool> {
        let (old, mut new) = (&mut self.games[place].game, copy.game);
        let before = old.clone();
        if old.is_unfinished() && !new.is_unfinished() {
            mem::swap(old, &mut new);
        }
        old.rated = old.rated.or(new.rated);
        if former_id(&new).as_ref() == Some(&old.id) {
            old.link = None;
        }
        complete_time(old, new);
        let changed = *old != before;
        self.games_changed |= changed;
        Ok(self.add_evals(dataset, place, copy.evals)? || changed)
    }

    fn replace(&mut self, dataset: &Dataset, place: usize, copy: Arrival) -> Result<()> {
        let old_id = self.games[place].game.id.clone();
        let mut carried = Vec::new();
        for source in [Source::Lichess, Source::Pgn] {
            carried.push(self.load(dataset, source.into())?.evals.remove(&old_id));
        }
        self.places.remove(&old_id);
        self.places.insert(copy.game.id.clone(), place);
        self.replaced.insert(old_id);
        self.games[place].game = copy.game;
        self.games_changed = true;
        for evals in [copy.evals].into_iter().chain(carried) {
            self.add_evals(dataset, place, evals)?;
        }
        Ok(())
    }

    /// Gives a game the scores and lines that only `new` has. Returns whether there were any.
    fn add_evals(
        &mut self,
        dataset: &Dataset,
        place: usize,
        new: Option<GameEvals>,
    ) -> Result<bool> {
        let Some(GameEvals { analysis, source, engine, positions }) = new else { return Ok(false) };
        let key = self.games[place].key();
        let embedded = self.load(dataset, &analysis)?;
        let old = embedded.evals.entry(key.game_id).or_insert_with(|| {
            let positions = vec![Default::default(); key.plies.unsigned_abs() as usize + 1];
            GameEvals { analysis, source, engine, positions }
        });
        let mut filled = false;
        for (old, new) in old.positions.iter_mut().zip(positions) {
            if old.eval.is_none() && new.eval.is_some() {
                (old.eval, old.depth, filled) = (new.eval, new.depth, true);
            }
            if old.line.is_empty() && !new.line.is_empty() {
                (old.line, filled) = (new.line, true);
            }
        }
        embedded.changed |= filled;
        Ok(filled)
    }

    fn load(&mut self, dataset: &Dataset, analysis: &str) -> Result<&mut Embedded> {
        let embedded = self.embedded.entry(analysis.into()).or_default();
        if !mem::replace(&mut embedded.loaded, true) {
            let keys: Vec<_> = self.games.iter().map(StoredGame::key).collect();
            let mut reader = EvalsTable(dataset).read(analysis, self.batch, &keys)?;
            for key in keys {
                if let Some(evals) = reader.of(&key)? {
                    embedded.evals.entry(key.game_id).or_insert(evals);
                }
            }
        }
        Ok(embedded)
    }

    /// No evals are ever on disk without their game: those of a replaced game go first, and new
    /// ones come last. If a crash then loses them, importing again adds them.
    pub fn save(&mut self, dataset: &Dataset) -> Result<()> {
        let replaced = mem::take(&mut self.replaced);
        if !replaced.is_empty() {
            // The games' own file is written anew below, and `classify` renews the runs.
            let tables = catalog::folders_in(dataset.root.path(), Owner::Dataset).rev();
            for (table, folder) in tables.filter(|(_, folder)| *folder != dataset.games_folder()) {
                let _lock = Locks(dataset).wait_for(table.name)?;
                table.drop_games(&dataset.root, &folder, self.batch, &replaced)?;
            }
        }
        if mem::take(&mut self.games_changed) {
            GamesTable(dataset).write(self.batch, &self.games)?;
        }
        for (analysis, mut embedded) in mem::take(&mut self.embedded) {
            if embedded.changed {
                EvalsTable(dataset).rewrite(&analysis, self.batch, |key, old| {
                    Ok(embedded.evals.remove(&key.game_id).or(old))
                })?;
            }
        }
        Ok(())
    }
}

/// Gives `old` the clocks that it lacks, and today's reading of a time control that it shares with
/// `new`. An older koga may have read that otherwise.
fn complete_time(old: &mut Game, new: Game) {
    let class = new.tag("TimeClass").map(String::from);
    let is_in_hours = |(old, new): (&Option<u32>, &Option<u32>)| {
        old == new || old.map(|ms| ms.saturating_mul(60)) == *new
    };
    let has_same_clocks =
        old.clocks.len() == new.clocks.len() && old.clocks.iter().zip(&new.clocks).all(is_in_hours);
    if old.clocks.is_empty() || has_same_clocks {
        old.clocks = new.clocks;
        if (&old.time_control, &old.link) == (&new.time_control, &new.link) {
            (old.base_seconds, old.increment_seconds) = (new.base_seconds, new.increment_seconds);
            // Other tags than the time control can say that a game is by correspondence.
            if old.tag("TimeClass").is_none() && old.speed != Some(Speed::Correspondence) {
                old.speed = new.speed;
            }
        }
    }
    // A site's own word for the speed holds, whichever copy came first.
    if let Some(class) = class.filter(|_| old.tag("TimeClass").is_none()) {
        old.tags.push(("TimeClass".into(), class.as_str().into()));
        old.speed = new.speed.or(old.speed);
    }
    old.speed = old.speed.or(new.speed);
}

/// Whether `long` is an unfinished game `short`, played further.
fn grows_into(short: &Game, long: &Game) -> bool {
    short.is_unfinished()
        && short.start_fen == long.start_fen
        && short.moves.len() < long.moves.len()
        && long.moves.starts_with(&short.moves)
}
