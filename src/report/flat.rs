//! A game's rows of the `positions` export.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::Result;
use compact_str::CompactString;
use shakmaty::EnPassantMode;
use shakmaty::fen::Fen;

use crate::chess::{Eval, GameId, Opening, Replay};
use crate::store::{Batch, Dataset, EvalsTable, FlatRow, MoveRow, StoredGame};

/// With room for this many bytes, hardly any FEN has to be moved as it is written.
const LONG_FEN: usize = 80;

/// Flattens games that come in the order of import.
pub(super) struct Flattener<'a> {
    dataset: &'a Dataset,
    batch: Batch,
    /// A run has the score after each move. That of the start is only in `evals`.
    start_scores: HashMap<CompactString, HashMap<GameId, Eval>>,
}

impl<'a> Flattener<'a> {
    pub fn new(dataset: &'a Dataset) -> Flattener<'a> {
        Flattener { dataset, batch: Batch::of_game(0), start_scores: HashMap::new() }
    }

    /// `moves` are all the game's.
    pub fn rows(&mut self, stored: &StoredGame, moves: Vec<MoveRow>) -> Result<Vec<FlatRow>> {
        let Some(first) = moves.first() else { return Ok(Vec::new()) };
        let mut score = self.start_score(stored, &first.analysis)?;
        let (game, line) = (&stored.game, Replay::of(&stored.game)?.line);
        let opening = Opening::of(game);
        let flatten = |(index, row): (usize, MoveRow)| {
            let before = std::mem::replace(&mut score, row.eval_after());
            let mut fen = String::with_capacity(LONG_FEN);
            Fen::from_position(line.position(index), EnPassantMode::Legal)
                .append_to_string(&mut fen);
            FlatRow {
                fen,
                r#move: game.moves[index],
                cp_before: before.and_then(Eval::cp),
                mate_before: before.and_then(Eval::mate),
                seconds_spent: game.seconds_spent(index + 1),
                player: game.players[row.color].name.clone(),
                elo: game.players[row.color].elo,
                opponent_elo: game.players[!row.color].elo,
                speed: game.speed,
                date: game.date,
                game_id: row.game_id,
                ply: row.ply,
                best_move: row.best_move,
                cp_after: row.cp_after,
                mark: row.mark,
                clock: row.clock,
                analysis: row.analysis,
                motif: row.motif,
                punished: row.punished,
                blunders_tab: row.blunders_tab,
                tactics_tab: row.tactics_tab,
                reason: row.reason,
                mate_after: row.mate_after,
                win_before: row.win_before,
                win_after: row.win_after,
                color: row.color,
                san: row.san,
                phase: row.phase,
                eval_source: row.eval_source,
                eco: opening.eco.clone(),
                opening: opening.name.clone(),
                result: game.result,
            }
        };
        Ok(moves.into_iter().enumerate().map(flatten).collect())
    }

    fn start_score(&mut self, stored: &StoredGame, analysis: &str) -> Result<Option<Eval>> {
        if std::mem::replace(&mut self.batch, stored.batch()) != self.batch {
            self.start_scores.clear();
        }
        let scores = match self.start_scores.entry(analysis.into()) {
            Entry::Occupied(read) => read.into_mut(),
            Entry::Vacant(place) => {
                place.insert(EvalsTable(self.dataset).start_scores(analysis, self.batch)?)
            }
        };
        Ok(scores.get(&stored.game.id).copied())
    }
}
