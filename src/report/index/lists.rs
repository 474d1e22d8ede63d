//! Finds the games of a batch that differ from the index, and enters them with their sides and cards.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{Hash, Hasher};

use anyhow::Result;
use rusqlite::Connection;
use shakmaty::{ByColor, Color};
use xxhash_rust::xxh3::Xxh3;

use super::batches::IndexedBatch;
use super::cards::{self, NewCard};
use super::database::{places_of, side};
use super::{blob, players};
use crate::chess::{Game, GameId, Opening, PlayerName};
use crate::report::GameTraits;
use crate::store::{Batch, Dataset, GameIds, GamesTable, Run, StoredGame};

/// While this stays the same, a game's entry in the index is up to date.
#[derive(Debug, Clone, PartialEq)]
pub struct Version {
    id: GameId,
    hash: i64,
    /// The fingerprint of its rows in the run. `None` if it is not classified.
    fingerprint: Option<i64>,
}

/// Each game's version, by its number.
pub type Versions = BTreeMap<i64, Version>;

pub fn indexed_games(connection: &Connection, batch: Batch) -> Result<Versions> {
    let sql = "SELECT number, id, hash, fingerprint FROM games WHERE number >= ? AND number < ?";
    let (mut query, numbers) = (connection.prepare_cached(sql)?, batch.numbers());
    let rows = query.query_map([numbers.start, numbers.end], |row| {
        let id = row.get::<_, String>(1)?.as_str().into();
        Ok((row.get(0)?, Version { id, hash: row.get(2)?, fingerprint: row.get(3)? }))
    })?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

pub struct BatchChange {
    batch: Batch,
    state: IndexedBatch,
    /// The numbers of the games whose entries are deleted. The value is true if the same game is
    /// then entered again, with its new rows.
    outdated: BTreeMap<i64, bool>,
    entries: Vec<Entry>,
}

struct Entry {
    number: i64,
    version: Version,
    traits: GameTraits,
    opening: Opening,
    date: Option<String>,
    players: ByColor<Option<PlayerName>>,
    lines: MissingLines,
    cards: Vec<NewCard>,
}

/// Where a classified game is short of engine lines.
#[derive(Clone, Copy, Default)]
struct MissingLines {
    /// Its evals came with none.
    all: bool,
    /// Each side's big drops that cannot be decided without one.
    drops: ByColor<i32>,
}

impl BatchChange {
    pub fn read(
        (dataset, run): (&Dataset, &Run),
        batch: Batch,
        earlier: Option<&IndexedBatch>,
        indexed: &Versions,
    ) -> Result<BatchChange> {
        // The revisions are read first, and `sides` before the cards. If `classify` is at work, the
        // index then takes its rows for older than they are, and looks again.
        let (games, revision) = (GamesTable(dataset), run.revision(batch)?);
        if let Some(state) = earlier.filter(|own| own.revision == revision).cloned() {
            return Ok(BatchChange {
                batch,
                state,
                outdated: BTreeMap::new(),
                entries: Vec::new(),
            });
        }
        let mut state = IndexedBatch {
            revision,
            revision_of_games: games.revision(batch)?,
            files_agree: run.inputs(batch)?.is_some(),
            tally: run.tally_of(batch)?,
            ..IndexedBatch::default()
        };
        let mut classified = HashMap::<GameId, (i64, MissingLines)>::new();
        for row in run.sides(batch)? {
            let row = row?;
            let lacks_lines = row.lacks_lines();
            let (fingerprint, lines) = classified.entry(row.game_id).or_default();
            (*fingerprint, lines.all) = (row.fingerprint, lacks_lines);
            lines.drops[row.color] = row.no_line;
        }
        if !classified.is_empty() {
            games.require(batch)?;
        }
        let fingerprint = |id: &GameId| classified.get(id).map(|(fingerprint, _)| *fingerprint);
        let can_trust = state.files_agree && earlier.is_some_and(|own| own.files_agree);
        let is_kept = |number: i64, now: &Version| {
            indexed.get(&number) == Some(now) && (can_trust || now.fingerprint.is_none())
        };

        let (mut kept, mut entries) = (BTreeSet::new(), Vec::new());
        let mut look_at = |stored: StoredGame, kept: &mut BTreeSet<i64>| {
            let (id, hash) = (stored.game.id.clone(), hash_of(&stored.game));
            let version = Version { fingerprint: fingerprint(&id), id, hash };
            if is_kept(stored.number, &version) {
                kept.insert(stored.number);
            } else {
                let lines = classified.get(&version.id).map(|(_, lines)| *lines);
                entries.push(Entry::new(&stored, version, lines.unwrap_or_default()));
            }
        };
        if earlier.is_some_and(|own| own.revision_of_games == state.revision_of_games) {
            let mut changed = GameIds::new();
            for (&number, old) in indexed {
                if is_kept(number, &Version { fingerprint: fingerprint(&old.id), ..old.clone() }) {
                    kept.insert(number);
                } else {
                    changed.insert(old.id.clone());
                }
            }
            for stored in games.read_some(batch, changed)? {
                look_at(stored?, &mut kept);
            }
        } else {
            for stored in games.read(batch)? {
                look_at(stored?, &mut kept);
            }
        }
        add_cards(run, batch, &mut entries)?;

        let hashes: HashMap<i64, i64> =
            entries.iter().map(|own| (own.number, own.version.hash)).collect();
        let outdated = indexed.iter().filter(|(number, _)| !kept.contains(*number));
        let outdated =
            outdated.map(|(&number, old)| (number, hashes.get(&number) == Some(&old.hash)));
        state.games = (kept.len() + entries.len()) as u64;
        state.details =
            earlier.filter(|_| entries.is_empty()).map(|own| own.details).unwrap_or_default();
        Ok(BatchChange { batch, state, outdated: outdated.collect(), entries })
    }

    /// Adds to `to_recount` the players who lose a game.
    pub fn write(
        mut self,
        connection: &Connection,
        to_recount: &mut BTreeSet<String>,
    ) -> Result<IndexedBatch> {
        for (&number, &comes_back) in &self.outdated {
            let players = delete(connection, number)?;
            to_recount.extend(players.into_iter().filter(|_| !comes_back));
        }
        for entry in &self.entries {
            entry.write(connection, self.outdated.get(&entry.number) != Some(&true))?;
        }
        self.state.cards = cards::in_default_view(connection, self.batch)?;
        Ok(self.state)
    }
}

fn hash_of(game: &Game) -> i64 {
    let mut hash = Xxh3::new();
    game.hash(&mut hash);
    hash.finish().cast_signed()
}

fn add_cards(run: &Run, batch: Batch, entries: &mut [Entry]) -> Result<()> {
    let classified = entries.iter_mut().filter(|own| own.version.fingerprint.is_some());
    let mut by_id: HashMap<_, _> = classified.map(|own| (own.version.id.clone(), own)).collect();
    for card in run.cards_of(batch, &by_id.keys().cloned().collect())? {
        let card = card?;
        if let Some(entry) = by_id.get_mut(&card.game_id) {
            let side = side(entry.number, card.color);
            entry.cards.push(NewCard::new(
                &card,
                (&entry.traits, &entry.opening),
                side,
                entry.cards.len(),
            )?);
        }
    }
    Ok(())
}

/// Takes a game out of every table, and returns its players.
fn delete(connection: &Connection, number: i64) -> Result<Vec<String>> {
    let sides = Color::ALL.map(|color| side(number, color));
    for (sql, range) in [
        ("DELETE FROM games WHERE number BETWEEN ? AND ?", [number; 2]),
        ("DELETE FROM details WHERE number BETWEEN ? AND ?", [number; 2]),
        ("DELETE FROM cards WHERE place BETWEEN ? AND ?", places_of(number)),
        ("DELETE FROM peers WHERE side BETWEEN ? AND ?", sides),
    ] {
        connection.prepare_cached(sql)?.execute(range)?;
    }
    let sql = "DELETE FROM sides WHERE side BETWEEN ? AND ? RETURNING player";
    let mut delete = connection.prepare_cached(sql)?;
    Ok(delete.query_map(sides, |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
}

impl Entry {
    fn new(
        StoredGame { number, game }: &StoredGame,
        version: Version,
        lines: MissingLines,
    ) -> Entry {
        let site = game.site();
        let player = |color| Some(PlayerName::on(site, game.players[color].name.as_ref()?));
        Entry {
            number: *number,
            traits: GameTraits::of(game),
            opening: Opening::of(game),
            date: game.date.map(|date| date.to_string()),
            players: ByColor::new_with(player),
            cards: Vec::new(),
            version,
            lines,
        }
    }

    /// `is_new` means that the game must also be added to its players' counts.
    fn write(&self, connection: &Connection, is_new: bool) -> Result<()> {
        let Version { id, hash, fingerprint } = &self.version;
        let facts = blob::of_value(&self.traits)?;
        let game = (self.number, id.as_str(), hash, fingerprint, facts, self.lines.all);
        connection.prepare_cached("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?)")?.execute(game)?;
        for color in Color::ALL {
            let Some(name) = &self.players[color] else { continue };
            let (key, date) = (name.key().to_string(), self.date.as_deref());
            let row = (side(self.number, color), &key, name.name(), date, self.lines.drops[color]);
            connection.prepare_cached("INSERT INTO sides VALUES (?, ?, ?, ?, ?)")?.execute(row)?;
            if is_new {
                players::add_game(connection, &key, name.name(), date)?;
            }
        }
        self.cards.iter().try_for_each(|card| card.write(connection))
    }
}
