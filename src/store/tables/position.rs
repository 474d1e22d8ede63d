//! The columns of one position, in the `evals` table and in the logs of `analyze`.
//!
//! To store a new field of `PositionEval`, add a line at the end of both lists below. Its column
//! must be an `Option`, which is null in the files and logs that were written before it.

use arrow_array::RecordBatch;
use serde_json::Value as Json;
use shakmaty::uci::UciMove;

use crate::chess::{Eval, MissingLine, PositionEval, Wdl};
use crate::store::disk::cell::Cell;
use crate::store::disk::row::{Decoded, Row, row};

macro_rules! position_row {
    (columns { $($column:ident: $type:ty,)+ } fields { $($field:ident => $($part:ident),+;)+ }) => {
        row! {
            pub struct PositionRow { $(pub $column: $type,)+ }
        }

        impl From<PositionEval> for PositionRow {
            #[inline]
            fn from(position: PositionEval) -> PositionRow {
                $(let ($($part,)+) = position.$field.into_columns();)+
                PositionRow { $($($part,)+)+ }
            }
        }

        impl From<PositionRow> for PositionEval {
            #[inline]
            fn from(row: PositionRow) -> PositionEval {
                // The probes are a table of their own.
                let probes = Vec::new();
                PositionEval { probes, $($field: Stored::from_columns(($(row.$part,)+)),)+ }
            }
        }

        impl PositionRow {
            pub const COLUMNS: &[&str] = &[$(stringify!($column),)+];

            /// The values of [`Self::COLUMNS`].
            pub fn values(&self) -> Vec<Json> {
                vec![$(Cell::to_json(&self.$column),)+]
            }

            fn parse<'a>(value_of: impl Fn(&str) -> &'a Json) -> Option<PositionRow> {
                Some(PositionRow { $($column: Cell::from_json(value_of(stringify!($column)))?,)+ })
            }
        }
    };
}

position_row! {
    // New columns go last, since some programs read them by their place.
    columns {
        cp: Option<i32>,
        mate: Option<i32>,
        line: Option<Vec<UciMove>>,
        depth: Option<u16>,
        nodes: Option<u64>,
        rechecked: bool,
        first_cp: Option<i32>,
        first_mate: Option<i32>,
        tablebase: Option<Wdl>,
        first_tablebase: Option<Wdl>,
        missing_line: Option<MissingLine>,
        fair_line: Option<bool>,
        other_moves: Option<Vec<UciMove>>,
    }
    fields {
        eval => cp, mate, tablebase;
        line => line;
        depth => depth;
        nodes => nodes;
        rechecked => rechecked;
        first_pass => first_cp, first_mate, first_tablebase;
        missing_line => missing_line;
        fair_line => fair_line;
        other_moves => other_moves;
    }
}

/// How a field of `PositionEval` is split into the tuple of columns `C`.
trait Stored<C> {
    fn into_columns(self) -> C;
    fn from_columns(columns: C) -> Self;
}

/// Most fields are a column as they are.
impl<T> Stored<(T,)> for T {
    fn into_columns(self) -> (T,) {
        (self,)
    }
    fn from_columns((column,): (T,)) -> T {
        column
    }
}

/// An empty list is null.
impl<T> Stored<(Option<Vec<T>>,)> for Vec<T> {
    fn into_columns(self) -> (Option<Vec<T>>,) {
        (Some(self).filter(|list| !list.is_empty()),)
    }
    fn from_columns((list,): (Option<Vec<T>>,)) -> Vec<T> {
        list.unwrap_or_default()
    }
}

/// A score is centipawns, a mate or a tablebase result.
type ScoreColumns = (Option<i32>, Option<i32>, Option<Wdl>);

impl Stored<ScoreColumns> for Option<Eval> {
    fn into_columns(self) -> ScoreColumns {
        (self.and_then(Eval::cp), self.and_then(Eval::mate), self.and_then(Eval::tablebase))
    }
    fn from_columns((cp, mate, tablebase): ScoreColumns) -> Option<Eval> {
        Eval::from_columns(cp, mate, tablebase)
    }
}

impl PositionRow {
    /// Reads the row at an index of a batch of any format.
    pub fn in_batch(batch: &RecordBatch) -> Decoded<impl Fn(usize) -> Decoded<PositionRow>> {
        let (read, is_format_1) = (Self::reader(batch)?, batch.column_by_name(STATE).is_none());
        Ok(move |index| read(index).map(|row| if is_format_1 { row.upgraded() } else { row }))
    }

    /// Reads the `values` that a log of any format holds for these `columns`.
    pub fn from_values(columns: &[String], values: &[Json]) -> Option<PositionRow> {
        let place = |name: &str| columns.iter().position(|column| column == name);
        let row =
            Self::parse(|name| place(name).and_then(|i| values.get(i)).unwrap_or(&Json::Null))?;
        Some(if place(STATE).is_none() { row.upgraded() } else { row })
    }

    /// In format 1, the count of nodes said why a position had no line.
    fn upgraded(mut self) -> PositionRow {
        if self.line.as_ref().is_none_or(Vec::is_empty) {
            let why =
                |nodes| if nodes == 0 { MissingLine::NotSearched } else { MissingLine::Disputed };
            self.missing_line = self.nodes.map(why);
        }
        self
    }
}

/// The column that format 1 lacks, and that can be worked out from its others.
const STATE: &str = "missing_line";
