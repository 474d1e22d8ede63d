//! The `row!` macro, which gives a struct a Parquet schema with a column for each field.
//!
//! `serde_arrow` could derive the columns, but it goes through serde for every cell. On rows like
//! those of `evals`, it takes over five times the instructions to write, and over twice to read.

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::Schema;
use serde_json::Value as Json;

/// Rows are encoded and decoded this many at a time.
pub const ROWS_AT_ONCE: usize = 2048;

/// The error names the column at fault.
pub type Decoded<T> = Result<T, &'static str>;

/// Implemented by [`row!`]. A row may name only some of a file's columns, and reads just those.
/// An `Option` is null where an older file lacks its column.
pub trait Row: Sized + 'static {
    fn schema() -> Schema;
    /// The columns of the `row` that each item has.
    fn columns<T>(items: &[T], row: impl Fn(&T) -> &Self) -> Vec<ArrayRef>;
    /// Reads the row at an index of the batch.
    fn reader(batch: &RecordBatch) -> Decoded<impl Fn(usize) -> Decoded<Self>>;
    fn from_batch(batch: &RecordBatch) -> Decoded<Vec<Self>> {
        let (read, mut rows) = (Self::reader(batch)?, Vec::with_capacity(batch.num_rows()));
        for index in 0..batch.num_rows() {
            rows.push(read(index)?);
        }
        Ok(rows)
    }
    /// The name and value of each column.
    fn cells(&self) -> Vec<(&'static str, Json)>;
    /// An object with a key for each column.
    fn json(&self) -> Json {
        self.cells().into_iter().collect()
    }
}

/// The column of a field, which may be named by one of Rust's keywords, as `r#move` is.
pub fn column(field: &'static str) -> &'static str {
    field.strip_prefix("r#").unwrap_or(field)
}

/// Declares a struct whose fields are the columns of a table. A function after `completed by` is
/// applied to each row that is read, and fills in what an older file lacks.
macro_rules! row {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* pub $field:ident: $type:ty,)+
    } $(completed by $complete:path)?) => {
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq)]
        $vis struct $name {
            $($(#[$field_meta])* pub $field: $type,)+
        }

        const _: () = {
            use arrow_array::{ArrayRef, RecordBatch};
            use arrow_schema::{Field, Schema};
            use serde_json::Value as Json;
            use $crate::store::disk::cell::{Cell, ColumnValue};
            use $crate::store::disk::packed::{Packed, Packer};
            use $crate::store::disk::row::{Decoded, column};

            impl $crate::store::Row for $name {
                fn schema() -> Schema {
                    Schema::new(vec![$(Field::new(
                        column(stringify!($field)),
                        <$type as Cell>::Value::data_type(),
                        <$type as Cell>::NULLABLE,
                    ),)+])
                }

                fn columns<T>(items: &[T], row: impl Fn(&T) -> &Self) -> Vec<ArrayRef> {
                    vec![$(ColumnValue::array(items, |item| Cell::value(&row(item).$field)),)+]
                }

                fn reader(batch: &RecordBatch) -> Decoded<impl Fn(usize) -> Decoded<Self>> {
                    $(let $field = batch.column_by_name(column(stringify!($field))).map(AsRef::as_ref);
                    let $field = <$type as Cell>::reader($field).ok_or(column(stringify!($field)))?;)+
                    Ok(move |index| {
                        let row = $name { $($field: $field(index).ok_or(column(stringify!($field)))?,)+ };
                        $(let row = $complete(row);)?
                        Ok(row)
                    })
                }

                fn cells(&self) -> Vec<(&'static str, Json)> {
                    vec![$((column(stringify!($field)), Cell::to_json(&self.$field)),)+]
                }
            }

            impl Packed for $name {
                fn pack(&self, out: &mut Packer) {
                    $(self.$field.pack(out);)+
                }

                fn unpack(bytes: &mut &[u8]) -> Option<Self> {
                    Some($name { $($field: Packed::unpack(bytes)?,)+ })
                }
            }
        };
    };
}

pub(in crate::store) use row;
