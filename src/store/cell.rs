//! How Rust values become Parquet columns.

use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, Float64Type, Int32Type, Int64Type, Time32MillisecondType};
use arrow_array::{Array, ArrayRef, BooleanArray, ListArray, PrimitiveArray};
use arrow_schema::{DataType, TimeUnit};
use chrono::{NaiveDate, NaiveTime, Timelike};
use compact_str::CompactString;
use serde_json::{Value as Json, json};
use shakmaty::Color;
use shakmaty::uci::UciMove;

use crate::chess::{Finding, GameResult, Phase, Source, Speed, Variant};
use crate::judge::Tab;
use crate::review::Mark;
use crate::tabs::{DropSize, Reason, Rule};
use crate::tactics::Kind;

/// A value that a column can hold.
pub trait Value: Sized + 'static {
    fn data_type() -> DataType;
    fn array<'a>(values: impl Iterator<Item = Option<&'a Self>>) -> ArrayRef;
    /// The value at an index that is not null; `None` when it is not of this type.
    fn read(array: &dyn Array, index: usize) -> Option<Self>;
    fn json(&self) -> Json;
}

/// A field of a row: a value, or an optional one.
pub trait Cell: Sized {
    type Value: Value;
    const NULLABLE: bool;
    fn value(&self) -> Option<&Self::Value>;
    fn read(array: &dyn Array, index: usize) -> Option<Self>;
}

impl<T: Value> Cell for T {
    type Value = T;
    const NULLABLE: bool = false;
    fn value(&self) -> Option<&T> {
        Some(self)
    }
    fn read(array: &dyn Array, index: usize) -> Option<T> {
        if array.is_null(index) { None } else { T::read(array, index) }
    }
}

impl<T: Value> Cell for Option<T> {
    type Value = T;
    const NULLABLE: bool = true;
    fn value(&self) -> Option<&T> {
        self.as_ref()
    }
    fn read(array: &dyn Array, index: usize) -> Option<Option<T>> {
        if array.is_null(index) { Some(None) } else { T::read(array, index).map(Some) }
    }
}

macro_rules! primitive {
    ($type:ty, $arrow:ty, $data_type:expr, $store:expr, $load:expr) => {
        impl Value for $type {
            fn data_type() -> DataType {
                $data_type
            }
            fn array<'a>(values: impl Iterator<Item = Option<&'a Self>>) -> ArrayRef {
                let stored = values.map(|value| value.copied().map($store));
                Arc::new(stored.collect::<PrimitiveArray<$arrow>>())
            }
            fn read(array: &dyn Array, index: usize) -> Option<Self> {
                array.as_primitive_opt::<$arrow>().map(|array| array.value(index)).and_then($load)
            }
            fn json(&self) -> Json {
                json!(self)
            }
        }
    };
}

primitive!(i32, Int32Type, DataType::Int32, i32::from, Some);
primitive!(i64, Int64Type, DataType::Int64, i64::from, Some);
primitive!(f64, Float64Type, DataType::Float64, f64::from, Some);
primitive!(
    NaiveDate,
    Date32Type,
    DataType::Date32,
    |date| date.to_epoch_days(),
    NaiveDate::from_epoch_days
);
primitive!(
    NaiveTime,
    Time32MillisecondType,
    DataType::Time32(TimeUnit::Millisecond),
    |time| time.num_seconds_from_midnight() as i32 * 1000,
    |ms| NaiveTime::from_num_seconds_from_midnight_opt(u32::try_from(ms / 1000).ok()?, 0)
);

impl Value for bool {
    fn data_type() -> DataType {
        DataType::Boolean
    }
    fn array<'a>(values: impl Iterator<Item = Option<&'a bool>>) -> ArrayRef {
        Arc::new(values.map(Option::<&bool>::copied).collect::<BooleanArray>())
    }
    fn read(array: &dyn Array, index: usize) -> Option<bool> {
        Some(array.as_boolean_opt()?.value(index))
    }
    fn json(&self) -> Json {
        json!(self)
    }
}

/// A list of numbers, some of them unknown.
impl Value for Vec<Option<f64>> {
    fn data_type() -> DataType {
        DataType::new_list(DataType::Float64, true)
    }
    fn array<'a>(values: impl Iterator<Item = Option<&'a Self>>) -> ArrayRef {
        let lists = values.map(|list| list.map(|list| list.iter().copied()));
        Arc::new(ListArray::from_iter_primitive::<Float64Type, _, _>(lists))
    }
    fn read(array: &dyn Array, index: usize) -> Option<Self> {
        let list = array.as_list_opt::<i32>()?.value(index);
        Some(list.as_primitive_opt::<Float64Type>()?.iter().collect())
    }
    fn json(&self) -> Json {
        json!(self)
    }
}

/// A value that is stored as text.
pub trait Text: Sized + 'static {
    fn write(&self, out: &mut String);
    fn parse(text: &str) -> Option<Self>;
    fn text(&self) -> String {
        let mut text = String::new();
        self.write(&mut text);
        text
    }
    fn json(&self) -> Json {
        Json::String(self.text())
    }
}

impl<T: Text> Value for T {
    fn data_type() -> DataType {
        DataType::Utf8
    }
    fn array<'a>(values: impl Iterator<Item = Option<&'a T>>) -> ArrayRef {
        let rows = values.size_hint().0;
        let (mut builder, mut text) = (StringBuilder::with_capacity(rows, 8 * rows), String::new());
        for value in values {
            text.clear();
            builder.append_option(value.map(|value| value.write(&mut text)).map(|()| &text));
        }
        Arc::new(builder.finish())
    }
    fn read(array: &dyn Array, index: usize) -> Option<T> {
        T::parse(array.as_string_opt::<i32>()?.value(index))
    }
    fn json(&self) -> Json {
        Text::json(self)
    }
}

macro_rules! text {
    ($as_str:expr => $($type:ty),+) => {$(
        impl Text for $type {
            fn write(&self, out: &mut String) {
                let as_str: fn(&$type) -> &str = $as_str;
                out.push_str(as_str(self));
            }
            fn parse(text: &str) -> Option<Self> {
                text.parse().ok()
            }
        }
    )+};
}

text!(|text| text.as_str() => String, CompactString);
text!(|color| color.fold_wb("white", "black") => Color);
text!(|name| name.into() => DropSize, Finding, GameResult, Kind, Mark, Phase, Reason, Rule, Source, Speed, Tab, Variant);

impl Text for UciMove {
    fn write(&self, out: &mut String) {
        self.append_to_string(out);
    }
    fn parse(text: &str) -> Option<UciMove> {
        text.parse().ok()
    }
}

/// Moves, with spaces between.
impl Text for Vec<UciMove> {
    fn write(&self, out: &mut String) {
        for (i, uci) in self.iter().enumerate() {
            if i > 0 {
                out.push(' ');
            }
            uci.append_to_string(out);
        }
    }
    fn parse(text: &str) -> Option<Vec<UciMove>> {
        let mut moves = Vec::with_capacity(text.len().div_ceil(5));
        for word in text.split_ascii_whitespace() {
            moves.push(word.parse().ok()?);
        }
        Some(moves)
    }
}

/// A structure, stored as JSON text.
impl Text for Json {
    fn write(&self, out: &mut String) {
        out.push_str(&self.to_string());
    }
    fn parse(text: &str) -> Option<Json> {
        serde_json::from_str(text).ok()
    }
    fn json(&self) -> Json {
        self.clone()
    }
}
