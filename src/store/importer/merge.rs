//! Holds one batch in memory, and decides whether an incoming game is new to it, a duplicate, a
//! longer copy of an unfinished game, or in conflict with a stored one.

use std::collections::{BTreeMap, HashMap};
use std::mem;

use compact_str::CompactString;

use super::complete::{Prefer, complete};
use super::embedded::EmbeddedEvals;
use super::size::{GROWN_BATCH_BYTES, arrival_bytes, game_bytes};
use crate::chess::{Game, GameId, Source};
use crate::store::disk::table::Owner;
use crate::store::error::Result;
use crate::store::former_ids::{former_id, garbled_copies};
use crate::store::tables::games::pairing;
use crate::store::{
    Batch, Dataset, Dismissal, Dismissals, EvalsTable, GameIds, GamesTable, Locks, StoredGame,
    catalog,
};

/// A game on its way in, with the evals that came with it.
#[derive(Debug, Clone)]
pub struct Arrival {
    pub game: Game,
    pub evals: Option<EmbeddedEvals>,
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
    evals: HashMap<GameId, EmbeddedEvals>,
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
    /// The ids that games had before they were replaced or withdrawn, each with the id of the longer
    /// copy that now stands for it.
    gone: HashMap<GameId, Option<GameId>>,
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
            gone: HashMap::new(),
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

    /// Games numbered `input_start` or higher came from the copy's own input. Two games with the
    /// same tags in one input are both kept, even if one continues the other.
    pub fn merge(
        &mut self,
        dataset: &Dataset,
        copy: Arrival,
        input_start: i64,
        prefer: Prefer,
    ) -> Result<Merge> {
        let new = &copy.game;
        let is_relative = |&place: &usize| {
            let StoredGame { number, game: old } = &self.games[place];
            *number < input_start && (grows_into(old, new) || grows_into(new, old))
        };
        let garbled = garbled_copies(new);
        let former = || {
            let mut ids =
                former_id(new).into_iter().chain(garbled.iter().map(|own| own.id.clone()));
            let place = *ids.find_map(|id| self.places.get(&id))?;
            (self.games[place].game.moves == new.moves).then_some(place)
        };
        let pairings = [new].into_iter().chain(&garbled).filter_map(pairing);
        let relatives = pairings.filter_map(|pairing| self.pairings.get(&pairing));
        let relative = || relatives.flatten().copied().find(is_relative);
        let Some(place) = self.places.get(&new.id).copied().or_else(former).or_else(relative)
        else {
            return Ok(Merge::Stranger(copy));
        };
        let old_bytes = game_bytes(&self.games[place].game);
        let growth = game_bytes(new).saturating_sub(old_bytes);
        if growth > 0 && self.bytes + growth > GROWN_BATCH_BYTES {
            return Ok(Merge::NoRoom(copy));
        }
        let merged = self.merge_at(dataset, place, copy, prefer)?;
        self.bytes = self.bytes + game_bytes(&self.games[place].game) - old_bytes;
        Ok(merged)
    }

    fn merge_at(
        &mut self,
        dataset: &Dataset,
        place: usize,
        copy: Arrival,
        prefer: Prefer,
    ) -> Result<Merge> {
        let (old, new) = (&self.games[place].game, &copy.game);
        if (&old.start_fen, &old.moves) == (&new.start_fen, &new.moves) {
            let changed = complete(&mut self.games[place].game, copy.game, prefer);
            self.games_changed |= changed;
            let gained_evals = self.add_evals(dataset, place, copy.evals)?;
            Ok(if changed || gained_evals { Merge::Updated } else { Merge::Duplicate })
        } else if grows_into(old, new) {
            self.replace(dataset, place, copy)?;
            Ok(Merge::Replaced)
        } else if grows_into(new, old) {
            Ok(Merge::Duplicate)
        } else {
            Ok(Merge::Conflict(copy))
        }
    }

    fn replace(&mut self, dataset: &Dataset, place: usize, copy: Arrival) -> Result<()> {
        let old_id = self.games[place].game.id.clone();
        let mut carried = Vec::new();
        for source in [Source::Lichess, Source::Pgn] {
            carried.push(self.load(dataset, source.into())?.evals.remove(&old_id));
        }
        self.places.remove(&old_id);
        self.places.insert(copy.game.id.clone(), place);
        let heir = Some(copy.game.id.clone());
        for earlier in self.gone.values_mut().filter(|earlier| earlier.as_ref() == Some(&old_id)) {
            earlier.clone_from(&heir);
        }
        self.gone.insert(old_id, heir);
        self.games[place].game = copy.game;
        self.games_changed = true;
        for evals in [copy.evals].into_iter().chain(carried) {
            self.add_evals(dataset, place, evals)?;
        }
        Ok(())
    }

    /// Takes out the games with some numbers, and returns how many there were.
    pub fn withdraw(&mut self, is_withdrawn: impl Fn(i64) -> bool) -> u64 {
        let before = self.games.len();
        self.places.clear();
        self.pairings.clear();
        for stored in mem::take(&mut self.games) {
            if is_withdrawn(stored.number) {
                self.bytes = self.bytes.saturating_sub(game_bytes(&stored.game));
                self.gone.insert(stored.game.id, None);
                self.games_changed = true;
            } else {
                self.push(stored);
            }
        }
        (before - self.games.len()) as u64
    }

    /// Gives a game the scores and lines that only `new` has. Returns whether there were any.
    fn add_evals(
        &mut self,
        dataset: &Dataset,
        place: usize,
        new: Option<EmbeddedEvals>,
    ) -> Result<bool> {
        let Some(new) = new else { return Ok(false) };
        let key = self.games[place].key();
        let embedded = self.load(dataset, &new.analysis)?;
        let blank = || new.blank(key.plies.unsigned_abs() as usize);
        let filled = embedded.evals.entry(key.game_id).or_insert_with(blank).fill_from(new);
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
                    embedded.evals.entry(key.game_id).or_insert_with(|| evals.into());
                }
            }
        }
        Ok(embedded)
    }

    /// Evals must never be on disk without their game. So a replaced game's evals are deleted first,
    /// and new evals are written last; if a crash loses them, importing again adds them. A lost
    /// dismissal cannot be made again, so it is stored under both of a game's ids meanwhile.
    pub fn save(&mut self, dataset: &Dataset) -> Result<()> {
        let gone = mem::take(&mut self.gone);
        if !gone.is_empty() {
            let ids: GameIds = gone.keys().cloned().collect();
            // `classify` renews the runs.
            let written_here = [dataset.games_folder(), Dismissals(dataset).folder()];
            let tables = catalog::folders_in(dataset.root.path(), Owner::Dataset).rev();
            for (table, folder) in tables.filter(|(_, folder)| !written_here.contains(folder)) {
                let _lock = Locks(dataset).wait_for(table.name)?;
                table.drop_games(&dataset.root, &folder, self.batch, &ids)?;
            }
            Dismissals(dataset).change(self.batch, |rows| {
                let inherited = |own: &Dismissal| {
                    Some(Dismissal { game_id: gone.get(&own.game_id)?.clone()?, ..own.clone() })
                };
                rows.extend(rows.iter().filter_map(inherited).collect::<Vec<_>>());
            })?;
        }
        if mem::take(&mut self.games_changed) {
            GamesTable(dataset).write(self.batch, &self.games)?;
        }
        if !gone.is_empty() {
            Dismissals(dataset).change(self.batch, |rows| {
                rows.retain(|own| self.places.contains_key(&own.game_id));
            })?;
        }
        for (analysis, mut embedded) in mem::take(&mut self.embedded) {
            if embedded.changed {
                EvalsTable(dataset).rewrite(&analysis, self.batch, |key, old| {
                    Ok(embedded.evals.remove(&key.game_id).map(Into::into).or(old))
                })?;
            }
        }
        Ok(())
    }
}

/// Whether `long` is an unfinished game `short`, played further.
fn grows_into(short: &Game, long: &Game) -> bool {
    short.is_unfinished()
        && short.start_fen == long.start_fen
        && short.moves.len() < long.moves.len()
        && long.moves.starts_with(&short.moves)
}
