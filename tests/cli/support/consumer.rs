//! A consumer of `koga changes` that fails the test on any change which does not fit its cards.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Output, Sandbox};

pub type Cards = BTreeMap<String, Value>;

#[derive(Clone, Default)]
pub struct Consumer {
    pub cards: Cards,
    pub cursor: String,
}

impl Consumer {
    pub fn ask(&self, sandbox: &Sandbox, flags: &str) -> Output {
        sandbox.attempt(&format!("changes --since={} {flags}", self.cursor))
    }

    /// Stores the changes since its cursor, and returns how many cards were added, changed and removed.
    #[track_caller]
    pub fn pull(&mut self, sandbox: &Sandbox, flags: &str) -> [u64; 3] {
        let mut counts = [0; 3];
        for line in self.ask(sandbox, flags).exits(0).stdout.lines() {
            counts[self.store(line)] += 1;
        }
        counts
    }

    /// Returns 0 for a card that was added, 1 for one changed and 2 for one removed.
    #[track_caller]
    pub fn store(&mut self, line: &str) -> usize {
        let change: Value = serde_json::from_str(line).unwrap();
        let (id, card) = (change["card_id"].as_str().unwrap(), &change["card"]);
        let kind = match self.cards.remove(id) {
            None if card["card_id"] == id => 0,
            Some(old) if card["card_id"] == id && old != *card => 1,
            Some(_) if card.is_null() => 2,
            _ => panic!("this changes nothing: {line}"),
        };
        assert_eq!(change["change"], ["added", "changed", "removed"][kind], "{line}");
        self.cards.extend((kind < 2).then(|| (id.to_owned(), card.clone())));
        self.cursor = change["cursor"].as_str().unwrap().to_owned();
        kind
    }
}

impl Sandbox {
    /// A table of cards as DuckDB reads it, in the form of koga's JSON.
    #[track_caller]
    pub fn cards_by_id(&self, table: &str) -> Cards {
        let rows = self.sql(&format!("select * replace (motifs::json as motifs) from {table}"));
        let count = rows.len();
        let by_id = |card: Value| (card["card_id"].as_str().unwrap().to_owned(), card);
        let cards: Cards = rows.into_iter().map(by_id).collect();
        assert_eq!(cards.len(), count, "two cards have one id");
        cards
    }
}
