//! Rows as CSV that a spreadsheet reads as data and never as formulas.

use std::io::{self, Write};

use serde_json::Value as Json;

use crate::store::Row;

/// Without it, Excel reads UTF-8 as the system's code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) struct CsvStream<W: Write>(csv::Writer<W>);

impl<W: Write> CsvStream<W> {
    /// Writes the header of a table of `R`.
    pub fn new<R: Row>(out: W) -> io::Result<Self> {
        CsvStream::with_header(out, R::schema().fields().iter().map(|own| own.name().as_str()))
    }

    pub fn with_header<'a>(
        mut out: W,
        names: impl IntoIterator<Item = &'a str>,
    ) -> io::Result<Self> {
        out.write_all(BYTE_ORDER_MARK.as_bytes())?;
        let mut writer =
            csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
        writer.write_record(names).map_err(io_error)?;
        Ok(CsvStream(writer))
    }

    pub fn add(&mut self, row: &impl Row) -> io::Result<()> {
        self.add_cells(row.cells().iter().map(|(_, value)| value))
    }

    pub fn add_cells<'a>(&mut self, values: impl IntoIterator<Item = &'a Json>) -> io::Result<()> {
        self.0.write_record(values.into_iter().map(cell)).map_err(io_error)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Unwraps an I/O error, so that `main` can still recognise a closed pipe.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

fn cell(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::String(text) => escape_formula(text),
        Json::Bool(_) | Json::Number(_) => value.to_string(),
        Json::Array(_) | Json::Object(_) => escape_formula(&value.to_string()),
    }
}

/// Puts an apostrophe before text that would be read as a formula or a number. Some locales
/// split at a semicolon or a tab whatever the quotes, so a formula could start there too.
fn escape_formula(text: &str) -> String {
    let is_number = text.trim().parse::<f64>().is_ok_and(f64::is_finite);
    let (mut safe, mut at_start) = (String::from(if is_number { "'" } else { "" }), !is_number);
    for c in text.chars() {
        if at_start && "=+-@＝＋－＠".contains(c) {
            safe.push('\'');
        }
        safe.push(c);
        at_start = ";\t\r\n".contains(c) || at_start && (c.is_whitespace() || c == '"');
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_text_that_a_spreadsheet_would_misread_is_changed() {
        let cases = [
            ("=1+1", "'=1+1"),
            (" @SUM(A1)", " '@SUM(A1)"),
            ("a;-2+3", "a;'-2+3"),
            ("a;\"=1", "a;\"'=1"),
            ("\t+1+1", "\t'+1+1"),
            ("00123e45", "'00123e45"),
            ("-5", "'-5"),
            ("O-O+", "O-O+"),
            ("e8=Q; Nf3 was safe", "e8=Q; Nf3 was safe"),
            ("Nan", "Nan"),
        ];
        for (text, expected) in cases {
            assert_eq!(escape_formula(text), expected);
        }
    }
}
