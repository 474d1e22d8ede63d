//! A report as JSON, whose long lists are made row by row while it is written.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::Value as Json;

/// It is written exactly as serde_json writes a whole value: indented, and with sorted keys.
pub enum Document<'a> {
    Value(Json),
    Object(BTreeMap<String, Document<'a>>),
    /// Each row is indented JSON text.
    Rows(Box<dyn Iterator<Item = io::Result<String>> + 'a>),
}

impl From<Json> for Document<'_> {
    fn from(json: Json) -> Self {
        Document::Value(json)
    }
}

impl<'a> Document<'a> {
    pub fn rows(rows: impl Iterator<Item = Json> + 'a) -> Document<'a> {
        Document::Rows(Box::new(rows.map(|row| Ok(indented(&row)))))
    }

    /// Adds a key to an object. Anything else is taken for an empty object.
    pub fn with(self, key: &str, value: impl Into<Document<'a>>) -> Document<'a> {
        let mut fields = match self {
            Document::Object(fields) => fields,
            Document::Value(Json::Object(fields)) => {
                fields.into_iter().map(|(key, value)| (key, value.into())).collect()
            }
            _ => BTreeMap::new(),
        };
        fields.insert(key.to_owned(), value.into());
        Document::Object(fields)
    }

    pub fn write(self, out: &mut impl Write) -> io::Result<()> {
        self.write_nested(out, "\n")?;
        writeln!(out)
    }

    /// `newline` is a line break and the indentation of this value. No JSON string holds a line break.
    fn write_nested(self, out: &mut impl Write, newline: &str) -> io::Result<()> {
        let inner = format!("{newline}  ");
        let mut comma = "";
        let close = match self {
            Document::Value(json) => {
                return out.write_all(indented(&json).replace('\n', newline).as_bytes());
            }
            Document::Object(fields) => {
                out.write_all(b"{")?;
                for (key, value) in fields {
                    write!(out, "{comma}{inner}{}: ", Json::from(key))?;
                    value.write_nested(out, &inner)?;
                    comma = ",";
                }
                '}'
            }
            Document::Rows(rows) => {
                out.write_all(b"[")?;
                for row in rows {
                    write!(out, "{comma}{inner}{}", row?.replace('\n', &inner))?;
                    comma = ",";
                }
                ']'
            }
        };
        write!(out, "{}{close}", if comma.is_empty() { "" } else { newline })
    }
}

pub(super) fn indented(json: &Json) -> String {
    format!("{json:#}")
}

#[cfg(test)]
mod tests {
    use std::iter;

    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::chess::testing::seeded;

    fn any_json() -> impl Strategy<Value = Json> {
        let text = || any::<Vec<char>>().prop_map(|text| String::from_iter(text) + "\n\"");
        let leaf = prop_oneof![
            Just(Json::Null),
            any::<f64>().prop_map(Json::from),
            text().prop_map(Json::from)
        ];
        leaf.prop_recursive(3, 12, 3, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..3).prop_map(Json::from),
                prop::collection::vec((text(), inner), 0..3).prop_map(Json::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn the_text_is_that_of_the_whole_value(
            rows in prop::collection::vec(any_json(), 0..4),
            other in any_json(),
        ) {
            let whole = json!({"a": other, "m": {"rows": rows}, "z": other});
            let nested = Document::from(json!({})).with("rows", Document::rows(rows.into_iter()));
            let mut out = Vec::new();
            Document::from(json!({"a": other, "z": other})).with("m", nested).write(&mut out)?;
            prop_assert_eq!(String::from_utf8(out)?, format!("{whole:#}\n"));
        }
    }

    #[test]
    fn rows_are_written_as_they_are_made() {
        let endless = Document::rows(iter::repeat(json!(1)));
        let mut room = [0; 11];
        let full = endless.write(&mut &mut room[..]).unwrap_err();
        assert_eq!((full.kind(), &room), (io::ErrorKind::WriteZero, b"[\n  1,\n  1,"));
    }
}
