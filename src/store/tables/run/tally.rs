//! What a run holds. It is counted as the rows are written, and kept in the footers of `sides`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::store::SideRow;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    pub games: u64,
    pub moves: u64,
    pub games_by_source: BTreeMap<String, u64>,
    /// The games that R1 leaves out, by reason.
    pub left_out: BTreeMap<String, u64>,
    /// Games that are judged although they do not say whether they were rated, or how fast.
    pub assumed: u64,
    /// Judged games whose evals lack the lines that cards need.
    pub without_lines: u64,
    pub blunders_cards: u64,
    pub tactics_cards: u64,
    pub big_mistakes: u64,
    /// Big drops that cannot be decided for want of a line.
    pub no_line: u64,
    /// Drops whose lines the analysis did not search for.
    pub unsearched: u64,
}

impl Tally {
    pub(in crate::store) fn count(&mut self, side: &SideRow) {
        let wide = |count: i32| u64::from(count.unsigned_abs());
        // What holds for the whole game is on both of its rows.
        if side.color.is_white() {
            self.games += 1;
            self.assumed += u64::from(side.assumed);
            self.without_lines += u64::from(side.lacks_lines());
            *self.games_by_source.entry(side.eval_source.to_string()).or_default() += 1;
            if let Some(reason) = side.left_out {
                *self.left_out.entry(reason.to_string()).or_default() += 1;
            }
        }
        self.moves += wide(side.moves);
        self.blunders_cards += wide(side.blunders_cards);
        self.tactics_cards += wide(side.tactics_cards);
        self.big_mistakes += wide(side.big_mistakes);
        self.no_line += wide(side.no_line);
        self.unsearched += wide(side.unsearched);
    }

    pub fn add(&mut self, other: &Tally) {
        let add_all = |into: &mut BTreeMap<String, u64>, from: &BTreeMap<String, u64>| {
            from.iter().for_each(|(key, count)| *into.entry(key.clone()).or_default() += count);
        };
        add_all(&mut self.games_by_source, &other.games_by_source);
        add_all(&mut self.left_out, &other.left_out);
        self.games += other.games;
        self.moves += other.moves;
        self.assumed += other.assumed;
        self.without_lines += other.without_lines;
        self.blunders_cards += other.blunders_cards;
        self.tactics_cards += other.tactics_cards;
        self.big_mistakes += other.big_mistakes;
        self.no_line += other.no_line;
        self.unsearched += other.unsearched;
    }
}
