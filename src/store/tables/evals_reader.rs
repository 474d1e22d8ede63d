//! Reads a file of evals game by game.

use std::collections::HashMap;
use std::iter::Peekable;
use std::ops::Range;
use std::path::PathBuf;

use arrow_array::RecordBatch;
use arrow_array::cast::AsArray;
use compact_str::CompactString;
use shakmaty::uci::UciMove;

use super::evals::{EvalRow, is_embedded};
use crate::chess::{Eval, GameEvals, PositionEval, Source};
use crate::store::disk::parquet::Reader;
use crate::store::disk::row::{Decoded, row};
use crate::store::error::Result;
use crate::store::{GameKey, Row};

row! {
    /// The columns that all the rows of a game share.
    struct Heading {
        pub game_id: CompactString,
        pub analysis: CompactString,
        pub source: Source,
        pub engine: Option<CompactString>,
    }
}

row! {
    struct PositionRow {
        pub ply: i32,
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

/// Adjacent rows of one game. Where the reading of the file pauses, a game has several.
struct Stretch {
    heading: Heading,
    positions: Vec<PositionRow>,
}

impl Stretch {
    fn all_in(batch: &RecordBatch) -> Decoded<Vec<Stretch>> {
        let (heading, position) = (Heading::reader(batch)?, PositionRow::reader(batch)?);
        let stretch = |rows: Range<usize>| {
            let mut positions = Vec::with_capacity(rows.len());
            for index in rows.clone() {
                positions.push(position(index)?);
            }
            Ok(Stretch { heading: heading(rows.start)?, positions })
        };
        rows_by_game(batch)?.map(stretch).collect()
    }
}

/// The rows of each game in turn.
pub fn rows_by_game(batch: &RecordBatch) -> Decoded<impl Iterator<Item = Range<usize>>> {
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
    numbers: HashMap<CompactString, i64>,
}

impl EvalsReader {
    pub(in crate::store) fn open(path: PathBuf, keys: &[GameKey]) -> Result<EvalsReader> {
        Ok(EvalsReader {
            stretches: Reader::<EvalRow>::checked(path)?.decoded_by(Stretch::all_in).peekable(),
            numbers: keys.iter().map(|key| (key.game_id.clone(), key.game_number)).collect(),
        })
    }

    /// The game's evals, unless there are none or they are of a shorter copy of it.
    pub fn of(&mut self, key: &GameKey) -> Result<Option<GameEvals>> {
        let is_other = |stretch: &Stretch| stretch.heading.game_id != key.game_id;
        let is_passed = |stretch: &Stretch| {
            let number = || self.numbers.get(&stretch.heading.game_id);
            is_other(stretch) && number().is_none_or(|&number| number < key.game_number)
        };
        while self.stretches.next_if(|next| next.as_ref().is_ok_and(is_passed)).is_some() {}

        let (mut found, mut last_ply) = (None::<GameEvals>, 0);
        while let Some(next) = self.stretches.next_if(|next| !next.as_ref().is_ok_and(is_other)) {
            let Stretch { heading, positions } = next?;
            let evals = found.get_or_insert_with(|| GameEvals {
                analysis: heading.analysis,
                source: heading.source,
                engine: heading.engine,
                positions: PositionEval::unknown(key.plies.unsigned_abs() as usize + 1),
            });
            for row in positions {
                last_ply = row.ply;
                if let Some(position) = evals.positions.get_mut(row.ply as usize) {
                    *position = row.into();
                }
            }
        }
        Ok(found.filter(|evals| is_embedded(&evals.analysis) || last_ply == key.plies))
    }
}

impl From<PositionRow> for PositionEval {
    fn from(row: PositionRow) -> PositionEval {
        PositionEval {
            eval: Eval::from_columns(row.cp, row.mate),
            line: row.line.unwrap_or_default(),
            depth: row.depth.and_then(|depth| depth.try_into().ok()),
            nodes: row.nodes.map(i64::unsigned_abs),
            rechecked: row.rechecked,
            first_pass: Eval::from_columns(row.first_cp, row.first_mate),
        }
    }
}
