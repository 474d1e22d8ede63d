//! A tab's cards as JSON, in little memory however many there are.

use std::{io, iter};

use anyhow::Result;
use serde_json::json;

use super::document::{Document, indented};
use super::{CardFilter, CardOrder, Index, SortKey};
use crate::judge::Tab;
use crate::store::Row;

const CARDS_AT_ONCE: usize = 2048;

pub fn cards_json<'a>(
    index: &'a Index,
    tab: Tab,
    filter: &'a CardFilter,
    order: CardOrder,
    limit: usize,
) -> Result<Document<'a>> {
    let head = json!({"tab": tab.to_string(), "total": index.count_cards(tab, filter)?});
    let (mut after, mut left) = (None, limit);
    let pages = iter::from_fn(move || {
        let size = Some(left.min(CARDS_AT_ONCE)).filter(|&size| size > 0)?;
        let page = index.cards(tab, filter, (order, after.as_ref()), size);
        let cards = page.as_deref().unwrap_or_default();
        after = cards.last().map(|card| SortKey::of(&card.row));
        left = if cards.len() < size { 0 } else { left - size };
        Some(match page {
            Ok(cards) => cards.iter().map(|card| Ok(indented(&card.row.json()))).collect(),
            Err(error) => vec![Err(io::Error::other(error))],
        })
    });
    Ok(Document::from(head).with("cards", Document::Rows(Box::new(pages.flatten()))))
}
