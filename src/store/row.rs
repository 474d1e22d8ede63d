//! A struct as a row of a table.

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::Schema;
use serde_json::Value as Json;

/// Implemented by [`row!`]. A row may name only some of a file's columns, and reads just those.
pub trait Row: Sized {
    fn schema() -> Schema;
    fn columns(rows: &[Self]) -> Vec<ArrayRef>;
    /// The error names the column at fault.
    fn from_batch(batch: &RecordBatch) -> Result<Vec<Self>, &'static str>;
    /// An object with a key for each column.
    fn json(&self) -> Json;
}

/// Declares a struct whose fields are the columns of a table.
macro_rules! row {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* pub $field:ident: $type:ty,)+
    }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq)]
        $vis struct $name {
            $($(#[$field_meta])* pub $field: $type,)+
        }

        const _: () = {
            use arrow_array::{ArrayRef, RecordBatch};
            use arrow_schema::{Field, Schema};
            use serde_json::Value as Json;
            use $crate::store::cell::{Cell, Value};

            impl $crate::store::Row for $name {
                fn schema() -> Schema {
                    Schema::new(vec![$(Field::new(
                        stringify!($field),
                        <$type as Cell>::Value::data_type(),
                        <$type as Cell>::NULLABLE,
                    ),)+])
                }

                fn columns(rows: &[Self]) -> Vec<ArrayRef> {
                    vec![$(Value::array(rows.iter().map(|row| Cell::value(&row.$field))),)+]
                }

                fn from_batch(batch: &RecordBatch) -> std::result::Result<Vec<Self>, &'static str> {
                    $(let $field = batch.column_by_name(stringify!($field)).ok_or(stringify!($field))?;)+
                    let mut rows = Vec::with_capacity(batch.num_rows());
                    for i in 0..batch.num_rows() {
                        rows.push($name {
                            $($field: Cell::read($field.as_ref(), i).ok_or(stringify!($field))?,)+
                        });
                    }
                    Ok(rows)
                }

                fn json(&self) -> Json {
                    Json::Object(serde_json::Map::from_iter([$((
                        stringify!($field).to_owned(),
                        Cell::value(&self.$field).map_or(Json::Null, Value::json),
                    ),)+]))
                }
            }
        };
    };
}

pub(super) use row;
