//! The `tags` column, which holds a game's PGN tags as a JSON object.

use std::fmt;

use compact_str::{CompactString, format_compact};
use serde::de::{MapAccess, Visitor};
use serde::{Deserializer, Serializer};

use crate::store::disk::text::TextValue;

/// A JSON object that keeps the order of its keys. A name that comes again is numbered, as in
/// `Annotator_2`, since readers of JSON keep only one value for a key.
#[derive(Debug, Clone, PartialEq)]
pub struct TagsColumn(pub Vec<(CompactString, CompactString)>);

impl TextValue for TagsColumn {
    fn write(&self, out: &mut String) {
        let pairs = self.0.iter().enumerate().map(|(i, (name, value))| {
            match self.0[..=i].iter().filter(|other| other.0 == *name).count() {
                1 => (name.clone(), value),
                copies => (format_compact!("{name}_{copies}"), value),
            }
        });
        let mut json = Vec::with_capacity(512);
        serde_json::Serializer::new(&mut json).collect_map(pairs).expect("text is valid JSON");
        out.push_str(str::from_utf8(&json).expect("JSON is UTF-8"));
    }

    fn parse(text: &str) -> Option<TagsColumn> {
        serde_json::Deserializer::from_str(text).deserialize_map(TagsColumn(Vec::new())).ok()
    }
}

impl<'de> Visitor<'de> for TagsColumn {
    type Value = TagsColumn;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object of tags")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<TagsColumn, M::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}
