//! The `evals` table: a folder for each analysis, with games in the order of the `games` table.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;

use super::evals_reader::rows_by_game;
use crate::chess::{Eval, GameEvals, Source};
use crate::store::disk::file;
use crate::store::disk::parquet::{Footer, Reader, Writer};
use crate::store::disk::row::row;
use crate::store::error::Result;
use crate::store::{Batch, Dataset, EvalsReader, GameKey, Row};

row! {
    pub struct EvalRow {
        pub game_id: CompactString,
        pub analysis: CompactString,
        pub ply: i32,
        pub source: Source,
        pub engine: Option<CompactString>,
        pub cp: Option<i32>,
        pub mate: Option<i32>,
        pub line: Option<Vec<UciMove>>,
        pub depth: Option<i32>,
        pub nodes: Option<i64>,
        pub rechecked: bool,
        pub first_cp: Option<i32>,
        pub first_mate: Option<i32>,
    }
}

row! {
    pub struct EvalKey {
        pub game_id: CompactString,
        pub ply: i32,
    }
}

/// A file's footer says how many games it holds, so a finished batch need not be read.
#[derive(Serialize, Deserialize)]
struct Note {
    games: usize,
    /// The checksum of the batch's games when the file was written.
    of: String,
}

/// Evals that came with a game have rows only where they say something. An analysis of ours has
/// a row for every position.
pub fn is_embedded(analysis: &str) -> bool {
    analysis.parse::<Source>().is_ok()
}

impl Dataset {
    /// The names of the analyses that have evals, embedded ones included.
    pub fn eval_names(&self) -> Result<Vec<String>> {
        let folder = self.evals_folder();
        Ok(file::names_in(&folder)?.into_iter().filter(|name| folder.join(name).is_dir()).collect())
    }

    /// Opens a batch's evals. `keys` are the batch's games.
    pub fn evals(&self, analysis: &str, batch: Batch, keys: &[GameKey]) -> Result<EvalsReader> {
        EvalsReader::open(self.evals_file(analysis, batch), keys)
    }

    /// Whether the footers alone show that every game of the batch has this analysis.
    pub fn is_batch_analysed(&self, analysis: &str, batch: Batch) -> Result<bool> {
        let Some(note) = self.evals_note(analysis, batch)? else { return Ok(false) };
        let games = Footer::read(&self.games_file(batch))?;
        Ok(games.is_some_and(|games| games.checksum == note.of && games.rows == note.games as u64))
    }

    /// The number of games that have this analysis, from the footers alone.
    pub fn games_analysed(&self, analysis: &str) -> Result<u64> {
        let mut games = 0;
        for batch in self.batches_in(&self.evals_folder().join(analysis))? {
            games += self.evals_note(analysis, batch)?.map_or(0, |note| note.games as u64);
        }
        Ok(games)
    }

    fn evals_note(&self, analysis: &str, batch: Batch) -> Result<Option<Note>> {
        let footer = Footer::read(&self.evals_file(analysis, batch))?;
        Ok(footer.and_then(|footer| serde_json::from_str(&footer.note).ok()))
    }

    /// Lets the footer vouch again for a batch that is fully analysed, after its games were rewritten.
    pub(in crate::store) fn renew_evals_note(&self, analysis: &str, batch: Batch) -> Result<()> {
        let Some(note) = self.evals_note(analysis, batch)? else { return Ok(()) };
        if note.games as u64 == self.games_in(batch)?
            && !self.is_batch_analysed(analysis, batch)?
            && self.analysed(analysis, batch, &self.game_keys(batch)?)?.len() == note.games
        {
            self.rewrite_evals(analysis, batch, |_, old| Ok(old))?;
        }
        Ok(())
    }

    /// The games among `keys` that have this analysis.
    pub fn analysed(
        &self,
        analysis: &str,
        batch: Batch,
        keys: &[GameKey],
    ) -> Result<HashSet<CompactString>> {
        let mut last_plies: Vec<EvalKey> = Vec::new();
        let ends = Reader::<EvalKey>::open(self.evals_file(analysis, batch))?.decoded_by(|batch| {
            let read = EvalKey::reader(batch)?;
            rows_by_game(batch)?.map(|rows| read(rows.end - 1)).collect()
        });
        for row in ends {
            let row = row?;
            last_plies.pop_if(|last| last.game_id == row.game_id);
            last_plies.push(row);
        }
        let plies: HashMap<&str, i32> = keys.iter().map(|key| (&*key.game_id, key.plies)).collect();
        let is_whole = |last: &EvalKey| {
            plies
                .get(&*last.game_id)
                .is_some_and(|&plies| is_embedded(analysis) || plies == last.ply)
        };
        Ok(last_plies.into_iter().filter(is_whole).map(|last| last.game_id).collect())
    }

    /// Replaces a batch's evals with what `evals_of` makes of each game's present ones.
    /// Rows of games that the batch no longer holds are dropped.
    pub(in crate::store) fn rewrite_evals(
        &self,
        analysis: &str,
        batch: Batch,
        mut evals_of: impl FnMut(&GameKey, Option<GameEvals>) -> Result<Option<GameEvals>>,
    ) -> Result<()> {
        // Read first: if the games change meanwhile, the note is stale rather than wrong.
        let mut note = Note { games: 0, of: self.games_checksum(batch)? };
        let keys = self.game_keys(batch)?;
        let mut old = self.evals(analysis, batch, &keys)?;
        let mut writer = Writer::create(&self.scratch(), self.evals_file(analysis, batch))?;
        for key in &keys {
            if let Some(evals) = evals_of(key, old.of(key)?)? {
                note.games += 1;
                writer.extend(rows(&key.game_id, evals))?;
            }
        }
        writer.commit(&serde_json::json!(note).to_string())?;
        self.enter(&self.evals_file(analysis, batch))
    }

    /// Takes some games out of every analysis of a batch.
    pub(in crate::store) fn drop_evals(
        &self,
        batch: Batch,
        ids: &HashSet<CompactString>,
    ) -> Result<()> {
        let keys = self.game_keys(batch)?;
        for analysis in self.eval_names()? {
            if !self.analysed(&analysis, batch, &keys)?.is_disjoint(ids) {
                self.rewrite_evals(&analysis, batch, |key, old| {
                    Ok(old.filter(|_| !ids.contains(&key.game_id)))
                })?;
            }
        }
        Ok(())
    }

    pub(in crate::store) fn evals_file(&self, analysis: &str, batch: Batch) -> PathBuf {
        batch.file_in(&self.evals_folder().join(analysis))
    }
}

fn rows(game_id: &CompactString, evals: GameEvals) -> impl Iterator<Item = EvalRow> {
    let GameEvals { analysis, source, engine, positions } = evals;
    let embedded = is_embedded(&analysis);
    let kept = positions.into_iter().zip(0..).filter(move |(p, _)| !(embedded && p.is_blank()));
    kept.map(move |(position, ply)| EvalRow {
        game_id: game_id.clone(),
        analysis: analysis.clone(),
        ply,
        source,
        engine: engine.clone(),
        cp: position.eval.and_then(Eval::cp),
        mate: position.eval.and_then(Eval::mate),
        line: Some(position.line).filter(|line| !line.is_empty()),
        depth: position.depth.map(i32::from),
        nodes: position.nodes.map(|nodes| i64::try_from(nodes).unwrap_or(i64::MAX)),
        rechecked: position.rechecked,
        first_cp: position.first_pass.and_then(Eval::cp),
        first_mate: position.first_pass.and_then(Eval::mate),
    })
}
