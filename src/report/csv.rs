//! A table of a run as CSV that a spreadsheet reads as data and never as formulas.

use std::io::Write;

use anyhow::Result;
use serde_json::Value as Json;

use super::Found;
use crate::filter::GameFilter;
use crate::store::{CardRow, Dataset, MoveRow, Row, Run, SideRow};

/// Without it, Excel reads UTF-8 as the system's code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum RunTable {
    /// A row for each card, deeper tactics included
    Cards,
    /// A row for each move
    Moves,
    /// A row for each player in each game
    Sides,
}

/// Writes the rows of the chosen games; if a player is chosen, only that player's. Returns the
/// number of games.
pub fn write_csv(
    (dataset, run): (&Dataset, &Run),
    filter: &GameFilter,
    table: RunTable,
    mut out: impl Write,
) -> Result<u64> {
    let schema = match table {
        RunTable::Cards => CardRow::schema(),
        RunTable::Moves => MoveRow::schema(),
        RunTable::Sides => SideRow::schema(),
    };
    let columns: Vec<&String> = schema.fields().iter().map(|field| field.name()).collect();
    out.write_all(BYTE_ORDER_MARK.as_bytes())?;
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
    writer.write_record(&columns).map_err(io_error)?;
    let mut games = 0;
    filter.each(dataset, Some(run), |Found { stored, rows }| {
        let Some(rows) = rows else { return Ok(()) };
        games += 1;
        let is_chosen = stored.game.players.map(|player| filter.has_player(player.name.as_deref()));
        let rows: Vec<_> = match table {
            RunTable::Cards => rows.cards.iter().map(|row| (row.color, row.json())).collect(),
            RunTable::Moves => rows.moves.iter().map(|row| (row.color, row.json())).collect(),
            RunTable::Sides => rows.sides.iter().map(|row| (row.color, row.json())).collect(),
        };
        for (_, row) in rows.iter().filter(|(color, _)| is_chosen[*color]) {
            writer.write_record(columns.iter().map(|name| cell(&row[name]))).map_err(io_error)?;
        }
        Ok(())
    })?;
    writer.flush()?;
    Ok(games)
}

/// Unwraps an I/O error, so that `main` can still recognise a closed pipe.
fn io_error(error: csv::Error) -> std::io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => std::io::Error::other(format!("{other:?}")),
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
