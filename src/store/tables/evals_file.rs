//! One file of the `evals` table: its rows, the summary in its footer, and how it is read game by
//! game.

use std::collections::HashMap;
use std::iter::Peekable;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::Schema;
use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::game_set::GameSet;
use super::games::GameKey;
use super::of_games::{GameIds, present, rewrite_without, rows_of};
use super::position::PositionRow;
use super::probes::ProbeRow;
use crate::chess::{Eval, GameEvals, GameId, PositionEval, Source, Wdl};
use crate::store::disk::reader::Reader;
use crate::store::disk::root::Root;
use crate::store::disk::row::{Decoded, Row, row};
use crate::store::error::Result;

row! {
    /// With `Origin`, the columns that hold for a whole game.
    struct Heading {
        pub game_id: GameId,
        pub analysis: CompactString,
    }
}

row! {
    struct Origin {
        pub source: Source,
        pub engine: Option<CompactString>,
    }
}

row! {
    struct Ply {
        pub ply: i32,
    }
}

row! {
    pub struct EvalKey {
        pub game_id: GameId,
        pub ply: i32,
    }
}

row! {
    struct GameScore {
        pub game_id: GameId,
        pub cp: Option<i32>,
        pub mate: Option<i32>,
        pub tablebase: Option<Wdl>,
    }
}

/// The score of each game's first position, where there is one. No line is decoded.
pub fn start_scores(path: &Path) -> Result<HashMap<GameId, Eval>> {
    let scored = |GameScore { game_id, cp, mate, tablebase }| {
        Some((game_id, Eval::from_columns(cp, mate, tablebase)?))
    };
    let starts = Reader::filtered(path, |row: &Ply| row.ply == 0)?;
    starts.filter_map(|row| row.map(scored).transpose()).collect()
}

/// The rows of a game share the columns that hold for all of them.
pub struct EvalRow {
    game: Rc<(Heading, Origin)>,
    ply: Ply,
    position: PositionRow,
}

impl Row for EvalRow {
    fn schema() -> Schema {
        let parts = [Heading::schema(), Ply::schema(), Origin::schema(), PositionRow::schema()];
        Schema::new(parts.map(|part| part.fields.to_vec()).concat())
    }

    fn columns<T>(items: &[T], row: impl Fn(&T) -> &EvalRow) -> Vec<ArrayRef> {
        let parts = [
            Heading::columns(items, |item| &row(item).game.0),
            Ply::columns(items, |item| &row(item).ply),
            Origin::columns(items, |item| &row(item).game.1),
            PositionRow::columns(items, |item| &row(item).position),
        ];
        parts.concat()
    }

    fn reader(batch: &RecordBatch) -> Decoded<impl Fn(usize) -> Decoded<EvalRow>> {
        let (heading, origin) = (Heading::reader(batch)?, Origin::reader(batch)?);
        let (ply, position) = (Ply::reader(batch)?, PositionRow::in_batch(batch)?);
        Ok(move |index| {
            let game = Rc::new((heading(index)?, origin(index)?));
            Ok(EvalRow { game, ply: ply(index)?, position: position(index)? })
        })
    }

    fn cells(&self) -> Vec<(&'static str, serde_json::Value)> {
        [self.game.0.cells(), self.ply.cells(), self.game.1.cells(), self.position.cells()].concat()
    }
}

impl EvalRow {
    pub fn of_game(game_id: &GameId, evals: GameEvals) -> impl Iterator<Item = EvalRow> {
        let GameEvals { analysis, source, engine, positions } = evals;
        let embedded = is_embedded(&analysis);
        let game =
            Rc::new((Heading { game_id: game_id.clone(), analysis }, Origin { source, engine }));
        let kept = positions.into_iter().zip(0..).filter(move |(p, _)| !(embedded && p.is_blank()));
        kept.map(move |(position, ply)| EvalRow {
            game: game.clone(),
            ply: Ply { ply },
            position: position.into(),
        })
    }
}

/// Whether the evals came with their games. Those have rows only where they say something, while an
/// analysis of ours has a row for every position.
pub fn is_embedded(analysis: &str) -> bool {
    analysis.parse::<Source>().is_ok()
}

/// A file's footer says how many games it holds, so a finished batch need not be read.
#[derive(Default, Serialize, Deserialize)]
pub struct EvalsNote {
    pub games: usize,
    /// The revision of the batch's games when the file was written.
    pub of: String,
    /// The revision of the file of probes that was written with it. It is empty without probes.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub probes: String,
    /// Which games it holds. A file of an older format does not say, nor one that has lost a game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held: Option<GameSet>,
}

pub fn drop_games(root: &Root, path: &Path, ids: &GameIds) -> Result<()> {
    let dropped = present(path, ids)?.len();
    if dropped == 0 {
        return Ok(());
    }
    rewrite_without::<EvalRow>(root, path, ids, |old| {
        let old: EvalsNote = serde_json::from_str(old).unwrap_or_default();
        let note = EvalsNote { games: old.games.saturating_sub(dropped), held: None, ..old };
        Ok(serde_json::json!(note).to_string())
    })
}

/// The last row of each game.
pub fn last_plies(path: &Path) -> Result<Vec<EvalKey>> {
    let ends = Reader::<EvalKey>::open(path)?.decoded_by(|batch| {
        let read = EvalKey::reader(batch)?;
        rows_by_game(batch)?.map(|rows| read(rows.end - 1)).collect()
    });
    let mut last_plies: Vec<EvalKey> = Vec::new();
    for row in ends {
        let row = row?;
        last_plies.pop_if(|last| last.game_id == row.game_id);
        last_plies.push(row);
    }
    Ok(last_plies)
}

/// Adjacent rows of one game. A game that spans two Arrow batches has two stretches.
struct Stretch {
    heading: Heading,
    origin: Origin,
    positions: Vec<(Ply, PositionRow)>,
}

impl Stretch {
    fn all_in(batch: &RecordBatch) -> Decoded<Vec<Stretch>> {
        let (heading, origin) = (Heading::reader(batch)?, Origin::reader(batch)?);
        let (ply, position) = (Ply::reader(batch)?, PositionRow::in_batch(batch)?);
        let stretch = |rows: Range<usize>| {
            let mut positions = Vec::with_capacity(rows.len());
            for index in rows.clone() {
                positions.push((ply(index)?, position(index)?));
            }
            Ok(Stretch { heading: heading(rows.start)?, origin: origin(rows.start)?, positions })
        };
        rows_by_game(batch)?.map(stretch).collect()
    }
}

/// The rows of each game in turn.
fn rows_by_game(batch: &RecordBatch) -> Decoded<impl Iterator<Item = Range<usize>>> {
    let ids = batch.column_by_name("game_id").and_then(|ids| ids.as_string_opt::<i32>());
    let (ids, rows, mut end) = (ids.ok_or("game_id")?, batch.num_rows(), 0);
    Ok(std::iter::from_fn(move || {
        let start = Some(end).filter(|&start| start < rows)?;
        let id = ids.value(start);
        end = (start + 1..rows).find(|&index| ids.value(index) != id).unwrap_or(rows);
        Some(start..end)
    }))
}

/// Streams one batch of one analysis. Games must be asked for in their order, and may be skipped.
pub struct EvalsReader {
    stretches: Peekable<Reader<Stretch>>,
    probes: Peekable<Reader<ProbeRow>>,
    numbers: HashMap<GameId, i64>,
}

impl EvalsReader {
    /// The paths are those of the evals and of their probes.
    pub(in crate::store) fn open(
        [path, probes]: [&Path; 2],
        keys: &[GameKey],
    ) -> Result<EvalsReader> {
        Ok(EvalsReader {
            stretches: Reader::<EvalRow>::checked(path)?.decoded_by(Stretch::all_in).peekable(),
            probes: Reader::checked(probes)?.peekable(),
            numbers: keys.iter().map(|key| (key.game_id.clone(), key.game_number)).collect(),
        })
    }

    pub(in crate::store) fn for_one_game(
        [path, probes]: [&Path; 2],
        key: &GameKey,
    ) -> Result<EvalsReader> {
        let ids = GameIds::from([key.game_id.clone()]);
        Ok(EvalsReader {
            stretches: rows_of::<EvalRow>(path, &ids)?.decoded_by(Stretch::all_in).peekable(),
            probes: rows_of(probes, &ids)?.peekable(),
            numbers: HashMap::new(),
        })
    }

    /// The game's evals and probes, unless there are none or they are of a shorter copy of it.
    pub fn of(&mut self, key: &GameKey) -> Result<Option<GameEvals>> {
        let is_other = |stretch: &Stretch| stretch.heading.game_id != key.game_id;
        let is_passed = |id: &GameId| {
            *id != key.game_id && self.numbers.get(id).is_none_or(|&own| own < key.game_number)
        };
        let passed =
            |next: &Result<Stretch>| next.as_ref().is_ok_and(|own| is_passed(&own.heading.game_id));
        while self.stretches.next_if(passed).is_some() {}
        while self
            .probes
            .next_if(|next| next.as_ref().is_ok_and(|own| is_passed(&own.game_id)))
            .is_some()
        {}

        let (mut found, mut last_ply) = (None::<GameEvals>, 0);
        while let Some(next) = self.stretches.next_if(|next| !next.as_ref().is_ok_and(is_other)) {
            let Stretch { heading, origin, positions } = next?;
            let evals = found.get_or_insert_with(|| GameEvals {
                analysis: heading.analysis,
                source: origin.source,
                engine: origin.engine,
                positions: PositionEval::unknown(key.plies.unsigned_abs() as usize + 1),
            });
            for (Ply { ply }, row) in positions {
                last_ply = ply;
                if let Some(position) = evals.positions.get_mut(ply as usize) {
                    *position = row.into();
                }
            }
        }
        let is_own =
            |next: &Result<ProbeRow>| !next.as_ref().is_ok_and(|own| own.game_id != key.game_id);
        while let Some(probe) = self.probes.next_if(is_own).transpose()? {
            if let Some(evals) = &mut found {
                probe.add_to(evals);
            }
        }
        Ok(found.filter(|evals| is_embedded(&evals.analysis) || last_ply == key.plies))
    }
}
