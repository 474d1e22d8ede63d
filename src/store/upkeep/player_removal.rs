//! Taking a player out of a dataset for good.
//!
//! The removal is recorded first, so nothing of the player comes in again even if it is killed. The
//! aliases go last, so that the same command then finds the same player, and finishes.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;
use shakmaty::Color;

use crate::chess::{GameId, NameSet, PlayerName};
use crate::store::disk::file;
use crate::store::error::Result;
use crate::store::layout::SNAPSHOT_CARD;
use crate::store::tables::rejects::change_rejects;
use crate::store::tables::run::nameless::RemovedSides;
use crate::store::{
    Aliases, Batch, Cursors, Dataset, Dismissals, Exclusive, Feed, GameIds, GamesTable, Gate,
    History, Imports, IndexFiles, Members, RemovedPlayers, Runs, Selection, ShardPlans,
};

/// What the removal of a player will do.
pub struct PlayerRemoval {
    names: NameSet,
    /// The full names of the players who stay, and have one of these names on another site.
    namesakes: Vec<PlayerName>,
    gate: Gate,
    pub games: Selection,
    /// The games against members, which stay.
    nameless: BTreeMap<Batch, RemovedSides>,
    /// The batches in which a game that stays has the name.
    changed: BTreeSet<Batch>,
    /// Damaged files cannot be searched for the player, so all that were set aside go.
    pub files_set_aside: u64,
}

impl PlayerRemoval {
    /// `names` are all the player's. The games against `members` stay. Nothing is written.
    pub fn plan(dataset: &Dataset, names: NameSet, members: &NameSet) -> Result<PlayerRemoval> {
        let mut removed = RemovedPlayers::read(dataset)?;
        removed.add(&names, members)?;
        let mut plan = PlayerRemoval {
            names,
            namesakes: Vec::new(),
            gate: Gate::for_players(dataset, removed)?,
            games: Selection::default(),
            nameless: BTreeMap::new(),
            changed: BTreeSet::new(),
            files_set_aside: file::files_under(&dataset.root.work("set-aside"))?.len() as u64,
        };
        dataset.batches()?.into_iter().try_for_each(|batch| plan.look_at(dataset, batch))?;
        Ok(plan)
    }

    fn look_at(&mut self, dataset: &Dataset, batch: Batch) -> Result<()> {
        for stored in GamesTable(dataset).read(batch)? {
            let before = stored?.game;
            let mut game = before.clone();
            if !self.gate.admit(&mut game) {
                self.games.insert(batch, game.id);
                continue;
            }
            if game != before {
                self.changed.insert(batch);
            }
            for side in Color::ALL {
                match game.players[side].name.as_ref().map(|own| PlayerName::on(game.site(), own)) {
                    Some(name) if self.names.overlaps(&name.bare()) => {
                        self.namesakes.extend((!self.namesakes.contains(&name)).then_some(name));
                    }
                    None if before.players[side].name.is_some() => {
                        self.nameless.entry(batch).or_default().insert(game.id.clone(), side);
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    pub fn games_kept(&self) -> u64 {
        self.nameless.values().map(|sides| sides.len() as u64).sum()
    }

    /// Whether the dataset has the name anywhere but in its games and rejects.
    pub fn is_mentioned(&self, dataset: &Dataset) -> Result<bool> {
        let members = Members(dataset).read()?;
        let nights = History(dataset).nights()?.into_iter();
        let mut messages = nights.flat_map(|night| [night.error, night.notes]).flatten();
        let mut inputs = Imports(dataset).all()?.into_iter().flat_map(|record| record.inputs);
        let mut own = RemovedPlayers::default();
        own.add(&self.names, &NameSet::default())?;
        Ok(self.names.keys().any(|name| members.overlaps(name))
            || !Cursors(dataset).files_of(&self.names)?.is_empty()
            || messages.any(|mut text| own.scrub(&mut text))
            || inputs.any(|mut input| own.scrub_file_name(&mut input.name)))
    }
}

impl Exclusive {
    pub fn remove_player(&self, removal: &PlayerRemoval) -> Result<()> {
        let dataset = &self.dataset;
        removal.gate.removed.save(dataset)?;
        self.scrub_texts(&removal.gate, &removal.games.ids())?;
        self.scrub_bookkeeping(removal)?;
        self.remove_games(&removal.games)?;
        for run in Runs(dataset).all()? {
            let feed = Feed::of(dataset, &run.name);
            let recording = feed.clone().start_recording()?;
            removal.nameless.iter().try_for_each(|(&batch, own)| run.make_nameless(batch, own))?;
            recording.finish()?;
            // Other batches can have lost games of the player before.
            for batch in dataset.batches()? {
                feed.seal_removed_games(batch, &GameIds::new())?;
            }
        }
        for &batch in &removal.changed {
            let mut games = GamesTable(dataset).read(batch)?.collect::<Result<Vec<_>>>()?;
            games.retain_mut(|stored| removal.gate.admit(&mut stored.game));
            GamesTable(dataset).write(batch, &games)?;
        }
        // A reader may have made an index again meanwhile.
        IndexFiles(dataset).discard_all()?;
        if Aliases::file(dataset).exists() {
            Aliases::change(dataset, |aliases| aliases.forget(&removal.names))?;
        }
        Ok(())
    }

    /// Lets the player of this full name in again.
    pub fn lift_removal(&self, name: &PlayerName) -> Result<()> {
        let mut removed = RemovedPlayers::read(&self.dataset)?;
        removed.lift(name);
        removed.save(&self.dataset)
    }

    /// Takes the name, and the ids of the `games` that go, out of every column of free text.
    fn scrub_texts(&self, gate: &Gate, games: &GameIds) -> Result<()> {
        let dataset = &self.dataset;
        let scrub = |text: &mut String| {
            for id in ids_in(text, games) {
                *text = text.replace(id.as_str(), "(removed)");
            }
            gate.removed.scrub(text);
        };
        change_rejects(dataset, |row| {
            let is_of_game =
                [&row.text, &row.reason].iter().any(|own| !ids_in(own, games).is_empty());
            if is_of_game { None } else { gate.admit_reject(row) }
        })?;
        History(dataset).change_texts(scrub)?;
        for batch in dataset.batches()? {
            Dismissals(dataset)
                .change(batch, |rows| rows.iter_mut().for_each(|row| scrub(&mut row.why)))?;
        }
        Imports(dataset).scrub()?;
        // A dataset that was restored from a snapshot still has the snapshot's card.
        let card = dataset.root.join(SNAPSHOT_CARD);
        if let Some(bytes) = file::read(&card)?
            && gate.removed.scrub_file_name(&mut String::from_utf8_lossy(&bytes).into_owned())
        {
            file::remove(&card)?;
        }
        Ok(())
    }

    fn scrub_bookkeeping(&self, removal: &PlayerRemoval) -> Result<()> {
        let (dataset, names) = (&self.dataset, &removal.names);
        Cursors(dataset).files_of(names)?.iter().try_for_each(|path| file::remove(path))?;
        Members(dataset).change(|member| {
            if !names.overlaps(member) {
                return vec![member.clone()];
            }
            removal.namesakes.iter().filter(|own| own.overlaps(member)).cloned().collect()
        })?;
        for plan in ShardPlans(dataset).all()? {
            if chooses_any(&plan.work, names) {
                ShardPlans(dataset).forget(&plan)?;
            }
        }
        file::remove(&dataset.root.work("set-aside"))
    }
}

/// Those of `games` whose id is in the text.
fn ids_in(text: &str, games: &GameIds) -> Vec<GameId> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    words.map(GameId::from).filter(|word| games.contains(word)).collect()
}

/// Whether a shard plan has a filter that names one of the players.
fn chooses_any(work: &Json, names: &NameSet) -> bool {
    let filters = work.as_array().into_iter().flatten();
    let mut chosen = filters.filter_map(|filter| filter["players"].as_array()).flatten();
    chosen.any(|name| name.as_str().is_some_and(|name| names.overlaps(&name.into())))
}
