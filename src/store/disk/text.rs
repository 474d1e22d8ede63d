//! The types, mostly enums, that are stored in text columns.

use std::ptr;
use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, DictionaryArray, StringArray, UInt32Array};
use arrow_schema::DataType;
use compact_str::CompactString;
use serde::Serialize;
use serde_json::Value as Json;
use shakmaty::Color;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;

use super::cell::{ColumnValue, nulls};
use crate::chess::{
    Finding, GameId, GameResult, MissingLine, Phase, Site, Source, Speed, Variant, Wdl,
};
use crate::judge::Tab;
use crate::marks::Mark;
use crate::tabs::{DropSize, Reason, Rule};
use crate::tactics::Kind;

/// A value that is stored as text.
pub trait TextValue: PartialEq + Sized + 'static {
    fn write(&self, out: &mut String);
    fn parse(text: &str) -> Option<Self>;
    /// A number that no other value has, in a type of few values.
    fn ordinal(&self) -> Option<u8> {
        None
    }
    fn text(&self) -> String {
        let mut text = String::new();
        self.write(&mut text);
        text
    }
    fn json(&self) -> Json {
        Json::String(self.text())
    }
    fn parse_json(json: &Json) -> Option<Self> {
        Self::parse(json.as_str()?)
    }
}

impl<T: TextValue> ColumnValue for T {
    fn data_type() -> DataType {
        DataType::Utf8
    }

    /// Most columns repeat a few words, or one text for a whole game. As a dictionary, each is
    /// written out and looked up once. The file has plain text all the same.
    fn array<R>(rows: &[R], field: impl Fn(&R) -> Option<&T>) -> ArrayRef {
        let nulls = nulls(rows, &field);
        if nulls.as_ref().is_some_and(|nulls| nulls.null_count() == rows.len()) {
            return Arc::new(StringArray::new_null(rows.len()));
        }
        let (mut texts, mut text, mut count) =
            (StringBuilder::with_capacity(16, 256), String::new(), 0);
        let mut enter = |value: &T| {
            text.clear();
            value.write(&mut text);
            texts.append_value(&text);
            count += 1;
            count - 1
        };
        let (mut by_ordinal, mut last) = ([None; 256], None);
        let keys = rows.iter().map(|row| {
            let Some(value) = field(row) else { return 0 };
            match (value.ordinal(), last) {
                (Some(n), _) => *by_ordinal[usize::from(n)].get_or_insert_with(|| enter(value)),
                (None, Some((same, key))) if ptr::eq(same, value) || same == value => key,
                (None, _) => last.insert((value, enter(value))).1,
            }
        });
        let keys = UInt32Array::new(keys.collect::<Vec<u32>>().into(), nulls);
        Arc::new(DictionaryArray::new(keys, Arc::new(texts.finish())))
    }

    fn reader(array: &dyn Array) -> Option<impl Fn(usize) -> Option<T>> {
        let texts = array.as_string_opt::<i32>()?;
        Some(move |index| T::parse(texts.value(index)))
    }

    fn json(&self) -> Json {
        TextValue::json(self)
    }

    fn parse_json(json: &Json) -> Option<T> {
        TextValue::parse_json(json)
    }
}

macro_rules! text {
    ($write:expr, $ordinal:expr => $($type:ty),+) => {$(
        impl TextValue for $type {
            fn write(&self, out: &mut String) {
                let write: fn(&$type, &mut String) = $write;
                write(self, out);
            }
            fn parse(text: &str) -> Option<Self> {
                text.parse().ok()
            }
            fn ordinal(&self) -> Option<u8> {
                let ordinal: fn(&$type) -> Option<u8> = $ordinal;
                ordinal(self)
            }
        }
    )+};
}

text!(|text, out| out.push_str(text), |_| None => String, CompactString);
text!(|m, out| m.append_to_string(out), |_| None => SanPlus, UciMove);
text!(|color, out| out.push_str(color.fold_wb("white", "black")), |&color| Some(color as u8) => Color);
text!(
    |name, out| out.push_str(name.into()), |&name| Some(name as u8) =>
    DropSize, Finding, GameResult, Kind, Mark, MissingLine, Phase, Reason, Rule, Site, Source, Speed,
    Tab, Variant, Wdl
);

impl TextValue for GameId {
    fn write(&self, out: &mut String) {
        out.push_str(self.as_str());
    }
    fn parse(text: &str) -> Option<GameId> {
        Some(text.into())
    }
}

/// Moves, with spaces between.
impl TextValue for Vec<UciMove> {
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
impl TextValue for Json {
    fn write(&self, out: &mut String) {
        out.push_str(&self.to_string());
    }
    fn parse(text: &str) -> Option<Json> {
        serde_json::from_str(text).ok()
    }
    fn json(&self) -> Json {
        self.clone()
    }
    fn parse_json(json: &Json) -> Option<Json> {
        Some(json.clone())
    }
}

/// A structure kept as unparsed JSON text, since it is written far more often than it is looked
/// into.
#[derive(Debug, Clone, PartialEq)]
pub struct JsonText(String);

impl JsonText {
    pub fn of(value: &impl Serialize) -> JsonText {
        JsonText(serde_json::to_string(value).unwrap_or_default())
    }
}

impl TextValue for JsonText {
    fn write(&self, out: &mut String) {
        out.push_str(&self.0);
    }
    fn parse(text: &str) -> Option<JsonText> {
        Some(JsonText(text.to_owned()))
    }
    fn json(&self) -> Json {
        serde_json::from_str(&self.0).unwrap_or_default()
    }
    fn parse_json(json: &Json) -> Option<JsonText> {
        Some(JsonText::of(json))
    }
}
