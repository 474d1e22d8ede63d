//! A tab's cards as JSON, in little memory however many there are.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

use anyhow::Result;
use serde_json::json;

use super::cards::{CardFilter, CardList, CardOrder, select};
use super::document::{Document, indented};
use crate::judge::Tab;
use crate::store::{CardRow, Dataset, Row, Run};

/// Up to this limit, the cards are sorted in memory. Only those that are printed then become JSON.
const CARDS_IN_MEMORY: usize = 2048;
/// The text of a longer list goes to a temporary file once it has this size.
const TEXT_IN_MEMORY: usize = 16 << 20;

/// A long list is sorted by its keys alone, while each card's text waits in a temporary file.
pub fn cards_json(
    source: (&Dataset, &Run),
    tab: Tab,
    filter: &CardFilter,
    order: CardOrder,
    limit: usize,
) -> Result<Document<'static>> {
    let document = |total: u64, cards: Document<'static>| {
        Document::from(json!({"tab": tab.to_string(), "total": total})).with("cards", cards)
    };
    if limit <= CARDS_IN_MEMORY {
        let CardList { total, cards, .. } = CardList::query(source, tab, filter, order, limit)?;
        return Ok(document(total, Document::rows(cards.into_iter().map(|card| card.json()))));
    }
    let (mut file, mut end) = (BufWriter::new(tempfile::spooled_tempfile(TEXT_IN_MEMORY)), 0);
    let set_aside = |card: CardRow| -> Result<(u64, usize)> {
        let (text, start) = (indented(&card.json()), end);
        file.write_all(text.as_bytes()).map_err(in_temporary_file)?;
        end += text.len() as u64;
        Ok((start, text.len()))
    };
    let (total, places) = select(source, tab, filter, (order, None), limit, set_aside)?;
    let mut file = file.into_inner().map_err(|error| in_temporary_file(error.into_error()))?;
    let mut read = move |(start, length)| {
        let mut text = vec![0; length];
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut text)?;
        String::from_utf8(text).map_err(io::Error::other)
    };
    let rows = places.into_iter().map(move |place| read(place).map_err(in_temporary_file));
    Ok(document(total, Document::Rows(Box::new(rows))))
}

fn in_temporary_file(error: io::Error) -> io::Error {
    io::Error::other(format!(
        "cannot sort the cards in a temporary file in {}: {error}; set TMPDIR to a folder with \
         room, or give a --limit",
        std::env::temp_dir().display(),
    ))
}
