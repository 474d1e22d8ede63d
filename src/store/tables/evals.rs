//! The `evals` and `probes` tables: a folder for each analysis, with games in the order of the
//! `games` table. A game's probes are read and written with its evals.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::evals_file::{EvalKey, EvalRow, EvalsNote, is_embedded, last_plies, start_scores};
use super::game_set::{CountedGame, GameSet};
use super::games_note::NotedGames;
use super::of_games::OfGame;
use super::probes::ProbeRow;
use crate::chess::{Eval, GameEvals, GameId};
use crate::store::disk::file;
use crate::store::disk::footer::Footer;
use crate::store::disk::reader::Reader;
use crate::store::disk::writer::Writer;
use crate::store::error::Result;
use crate::store::{Batch, Dataset, EvalsReader, GameKey, GamesTable, Ledger, StoredGame};

/// The evals of a dataset.
pub struct EvalsTable<'a>(pub &'a Dataset);

impl EvalsTable<'_> {
    /// The names of the analyses that have evals, embedded ones included.
    pub fn analysis_names(&self) -> Result<Vec<String>> {
        let folder = self.0.evals_folder();
        Ok(file::names_in(&folder)?.into_iter().filter(|name| folder.join(name).is_dir()).collect())
    }

    /// Opens a batch's evals. `keys` are the batch's games.
    pub fn read(&self, analysis: &str, batch: Batch, keys: &[GameKey]) -> Result<EvalsReader> {
        EvalsReader::open([&self.file(analysis, batch), &self.probes_file(analysis, batch)], keys)
    }

    /// One game's evals. Those of the other games are not decoded.
    pub fn of_game(&self, analysis: &str, game: &StoredGame) -> Result<Option<GameEvals>> {
        let (evals, probes) =
            (self.file(analysis, game.batch()), self.probes_file(analysis, game.batch()));
        EvalsReader::for_one_game([&evals, &probes], &game.key())?.of(&game.key())
    }

    pub fn start_scores(&self, analysis: &str, batch: Batch) -> Result<HashMap<GameId, Eval>> {
        start_scores(&self.file(analysis, batch))
    }

    /// Whether the footers alone show that every game of the batch has this analysis.
    pub fn covers_batch(&self, analysis: &str, batch: Batch) -> Result<bool> {
        let Some(note) = self.note(analysis, batch)? else { return Ok(false) };
        let games = Footer::read(&GamesTable(self.0).file(batch))?;
        Ok(games.is_some_and(|games| games.revision == note.of && games.rows == note.games as u64))
    }

    /// Those of the batch's `games` that have this analysis, if the footer alone shows them.
    pub fn noted(
        &self,
        analysis: &str,
        batch: Batch,
        games: &NotedGames,
    ) -> Result<Option<GameSet>> {
        let Some(footer) = Footer::read(&self.file(analysis, batch))? else {
            return Ok(Some(GameSet::default()));
        };
        let note = serde_json::from_str::<EvalsNote>(&footer.note).ok();
        Ok(note.filter(|note| note.of == games.revision).and_then(|note| note.held))
    }

    /// Whether the batch's evals were written with probes.
    pub(in crate::store) fn needs_probes(&self, analysis: &str, batch: Batch) -> Result<bool> {
        Ok(self.note(analysis, batch)?.is_some_and(|note| !note.probes.is_empty()))
    }

    /// The games of the batch that have probes.
    pub(in crate::store) fn probed(&self, analysis: &str, batch: Batch) -> Result<HashSet<GameId>> {
        let rows = Reader::<OfGame>::open(&self.probes_file(analysis, batch))?;
        rows.map(|row| Ok(row?.game_id)).collect()
    }

    /// It is empty where there is no file.
    pub(in crate::store) fn probes_revision(&self, analysis: &str, batch: Batch) -> Result<String> {
        let footer = Footer::read(&self.probes_file(analysis, batch))?;
        Ok(footer.map(|footer| footer.revision).unwrap_or_default())
    }

    /// The number of games that have this analysis, from the footers alone.
    pub fn count_games(&self, analysis: &str) -> Result<u64> {
        let mut games = 0;
        for batch in self.0.batches_in(&self.0.evals_folder().join(analysis))? {
            games += self.count_in(analysis, batch)?;
        }
        Ok(games)
    }

    pub(in crate::store) fn count_in(&self, analysis: &str, batch: Batch) -> Result<u64> {
        Ok(self.note(analysis, batch)?.map_or(0, |note| note.games as u64))
    }

    fn note(&self, analysis: &str, batch: Batch) -> Result<Option<EvalsNote>> {
        let footer = Footer::read(&self.file(analysis, batch))?;
        Ok(footer.and_then(|footer| serde_json::from_str(&footer.note).ok()))
    }

    /// Rewrites a fully analysed batch whose note names an older revision of its games, so that
    /// `covers_batch` again need read only the footers.
    pub(in crate::store) fn renew_note(&self, analysis: &str, batch: Batch) -> Result<()> {
        let Some(note) = self.note(analysis, batch)? else { return Ok(()) };
        if note.games as u64 == GamesTable(self.0).count_in(batch)?
            && !self.covers_batch(analysis, batch)?
            && self.analysed(analysis, batch, &GamesTable(self.0).keys(batch)?)?.len() == note.games
        {
            self.rewrite(analysis, batch, |_, old| Ok(old))?;
        }
        Ok(())
    }

    /// The games among `keys` that have this analysis.
    pub fn analysed(
        &self,
        analysis: &str,
        batch: Batch,
        keys: &[GameKey],
    ) -> Result<HashSet<GameId>> {
        let last_plies = last_plies(&self.file(analysis, batch))?;
        let plies: HashMap<&GameId, i32> =
            keys.iter().map(|key| (&key.game_id, key.plies)).collect();
        let is_whole = |last: &EvalKey| {
            plies
                .get(&last.game_id)
                .is_some_and(|&plies| is_embedded(analysis) || plies == last.ply)
        };
        Ok(last_plies.into_iter().filter(is_whole).map(|last| last.game_id).collect())
    }

    /// Replaces a batch's evals with what `evals_of` makes of each game's present ones.
    /// Rows of games that the batch no longer holds are dropped.
    pub(in crate::store) fn rewrite(
        &self,
        analysis: &str,
        batch: Batch,
        mut evals_of: impl FnMut(&GameKey, Option<GameEvals>) -> Result<Option<GameEvals>>,
    ) -> Result<()> {
        // Read first: if the games change meanwhile, the note is stale rather than wrong.
        let mut note =
            EvalsNote { of: GamesTable(self.0).revision(batch)?, ..EvalsNote::default() };
        let games: Vec<CountedGame> =
            Reader::open(&GamesTable(self.0).file(batch))?.collect::<Result<_>>()?;
        let keys: Vec<GameKey> = games.iter().map(CountedGame::key).collect();
        // The new files are begun before the old ones are read, which `Drafts` relies on.
        let mut writer = Writer::create(&self.0.root, &self.file(analysis, batch))?;
        let probes_file = self.probes_file(analysis, batch);
        let mut probes = Writer::create(&self.0.root, &probes_file)?;
        let mut old = self.read(analysis, batch, &keys)?;
        let mut has_probes = probes_file.exists();
        let mut written = Vec::new();
        for (game, key) in games.iter().zip(&keys) {
            if let Some(evals) = evals_of(key, old.of(key)?)? {
                note.games += 1;
                let rows = ProbeRow::of_game(&key.game_id, &evals);
                has_probes |= !rows.is_empty();
                probes.extend(rows)?;
                let mut rows = EvalRow::of_game(&key.game_id, evals).peekable();
                written.extend(rows.peek().map(|_| game));
                writer.extend(rows)?;
            }
        }
        note.held = Some(GameSet::of(written));
        // The probes go first, so that no game is seen as analysed without them.
        if has_probes {
            note.probes = probes.commit_with_revision()?;
            Ledger(self.0).enter(&probes_file)?;
        }
        writer.commit(&serde_json::json!(note).to_string())?;
        Ledger(self.0).enter(&self.file(analysis, batch))
    }

    pub(in crate::store) fn probes_file(&self, analysis: &str, batch: Batch) -> PathBuf {
        batch.file_in(&self.0.probes_folder().join(analysis))
    }

    pub(in crate::store) fn file(&self, analysis: &str, batch: Batch) -> PathBuf {
        batch.file_in(&self.0.evals_folder().join(analysis))
    }
}
