//! How Rust values become Parquet columns.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{
    Date32Type, Float64Type, Int32Type, Int64Type, Time32MillisecondType, TimestampMillisecondType,
};
use arrow_array::{Array, ArrayRef, BooleanArray, Float64Array, ListArray, PrimitiveArray};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field, TimeUnit};
use chrono::{DateTime, NaiveDate, NaiveTime, Timelike, Utc};
use serde::Deserialize;
use serde_json::{Value as Json, json};

/// A value that a column can hold.
pub trait ColumnValue: Sized + 'static {
    fn data_type() -> DataType;
    /// The column of one `field` of the rows.
    fn array<R>(rows: &[R], field: impl Fn(&R) -> Option<&Self>) -> ArrayRef;
    /// Reads the value at an index that is not null. Either `None` says that it is not of this type.
    fn reader(array: &dyn Array) -> Option<impl Fn(usize) -> Option<Self>>;
    fn json(&self) -> Json;
    fn parse_json(json: &Json) -> Option<Self>;
}

/// A field of a row: a value, or an optional one.
pub trait Cell: Sized {
    type Value: ColumnValue;
    const NULLABLE: bool;
    fn value(&self) -> Option<&Self::Value>;
    /// `array` is `None` where the file has no such column.
    fn reader(array: Option<&dyn Array>) -> Option<impl Fn(usize) -> Option<Self>>;
    fn from_json(json: &Json) -> Option<Self>;
    fn to_json(&self) -> Json {
        self.value().map_or(Json::Null, ColumnValue::json)
    }
}

impl<T: ColumnValue> Cell for T {
    type Value = T;
    const NULLABLE: bool = false;
    fn value(&self) -> Option<&T> {
        Some(self)
    }
    fn reader(array: Option<&dyn Array>) -> Option<impl Fn(usize) -> Option<T>> {
        <T as ColumnValue>::reader(array.filter(|array| array.null_count() == 0)?)
    }
    fn from_json(json: &Json) -> Option<T> {
        T::parse_json(json)
    }
}

impl<T: ColumnValue> Cell for Option<T> {
    type Value = T;
    const NULLABLE: bool = true;
    fn value(&self) -> Option<&T> {
        self.as_ref()
    }
    fn reader(array: Option<&dyn Array>) -> Option<impl Fn(usize) -> Option<Option<T>>> {
        let column = match array {
            Some(array) => Some((<T as ColumnValue>::reader(array)?, array.nulls())),
            None => None,
        };
        Some(move |index| match &column {
            Some((read, nulls)) if nulls.is_none_or(|nulls| nulls.is_valid(index)) => {
                read(index).map(Some)
            }
            _ => Some(None),
        })
    }
    fn from_json(json: &Json) -> Option<Option<T>> {
        if json.is_null() { Some(None) } else { T::parse_json(json).map(Some) }
    }
}

/// Which rows lack the field, if any do.
pub fn nulls<R, T>(rows: &[R], field: impl Fn(&R) -> Option<&T>) -> Option<NullBuffer> {
    let present = BooleanBuffer::collect_bool(rows.len(), |i| field(&rows[i]).is_some());
    Some(NullBuffer::new(present)).filter(|nulls| nulls.null_count() > 0)
}

macro_rules! primitive {
    ($type:ty, $arrow:ty, $data_type:expr, $store:expr, $load:expr) => {
        impl ColumnValue for $type {
            fn data_type() -> DataType {
                $data_type
            }
            fn array<R>(rows: &[R], field: impl Fn(&R) -> Option<&Self>) -> ArrayRef {
                let nulls = nulls(rows, &field);
                if nulls.as_ref().is_some_and(|nulls| nulls.null_count() == rows.len()) {
                    return Arc::new(PrimitiveArray::<$arrow>::new_null(rows.len()));
                }
                let stored = |row| field(row).copied().map($store).unwrap_or_default();
                let values: Vec<_> = rows.iter().map(stored).collect();
                Arc::new(PrimitiveArray::<$arrow>::new(values.into(), nulls))
            }
            fn reader(array: &dyn Array) -> Option<impl Fn(usize) -> Option<Self>> {
                let values: &[_] = array.as_primitive_opt::<$arrow>()?.values();
                Some(move |index: usize| values.get(index).copied().and_then($load))
            }
            fn json(&self) -> Json {
                json!(self)
            }
            fn parse_json(json: &Json) -> Option<Self> {
                Self::deserialize(json).ok()
            }
        }
    };
}

primitive!(i32, Int32Type, DataType::Int32, i32::from, Some);
primitive!(i64, Int64Type, DataType::Int64, i64::from, Some);
// Other tools read unsigned columns badly, so these two are stored as signed.
primitive!(u16, Int32Type, DataType::Int32, i32::from, |n| u16::try_from(n).ok());
primitive!(u64, Int64Type, DataType::Int64, |n| i64::try_from(n).unwrap_or(i64::MAX), |n| {
    u64::try_from(n).ok()
});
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
// The column names no time zone, because DuckDB's Python client needs a further package for one.
primitive!(
    DateTime<Utc>,
    TimestampMillisecondType,
    DataType::Timestamp(TimeUnit::Millisecond, None),
    |time| time.timestamp_millis(),
    DateTime::from_timestamp_millis
);

impl ColumnValue for bool {
    fn data_type() -> DataType {
        DataType::Boolean
    }
    fn array<R>(rows: &[R], field: impl Fn(&R) -> Option<&bool>) -> ArrayRef {
        let values = BooleanBuffer::collect_bool(rows.len(), |i| field(&rows[i]) == Some(&true));
        Arc::new(BooleanArray::new(values, nulls(rows, &field)))
    }
    fn reader(array: &dyn Array) -> Option<impl Fn(usize) -> Option<bool>> {
        let values = array.as_boolean_opt()?.values();
        Some(move |index| Some(values.value(index)))
    }
    fn json(&self) -> Json {
        json!(self)
    }
    fn parse_json(json: &Json) -> Option<Self> {
        Self::deserialize(json).ok()
    }
}

/// A list of numbers, some of them unknown.
impl ColumnValue for Vec<Option<f64>> {
    fn data_type() -> DataType {
        DataType::new_list(DataType::Float64, true)
    }
    fn array<R>(rows: &[R], field: impl Fn(&R) -> Option<&Self>) -> ArrayRef {
        let lists: Vec<&[_]> = rows.iter().map(|row| field(row).map_or(&[][..], |l| l)).collect();
        Arc::new(ListArray::new(
            Arc::new(Field::new_list_field(DataType::Float64, true)),
            OffsetBuffer::from_lengths(lists.iter().map(|list| list.len())),
            f64::array(&lists.concat(), Option::as_ref),
            nulls(rows, &field),
        ))
    }
    fn reader(array: &dyn Array) -> Option<impl Fn(usize) -> Option<Self>> {
        let lists = array.as_list_opt::<i32>()?;
        let (ends, numbers) = (lists.value_offsets(), lists.values());
        let numbers: &Float64Array = numbers.as_primitive_opt()?;
        Some(move |index: usize| {
            let places = ends[index] as usize..ends[index + 1] as usize;
            Some(places.map(|i| numbers.is_valid(i).then(|| numbers.value(i))).collect())
        })
    }
    fn json(&self) -> Json {
        json!(self)
    }
    fn parse_json(json: &Json) -> Option<Self> {
        Self::deserialize(json).ok()
    }
}
