//! The analyses that a player's games use, and where one gives way to another.

use std::collections::{BTreeMap, BTreeSet};

use compact_str::CompactString;
use strum::{Display, IntoStaticStr};

use super::Slice;
use super::figures::{Figures, GamesByAnalysis};
use super::played::Played;
use crate::chess::Source;
use crate::store::AnalysisRecord;

/// An analysis, and the figures of the player's games that use it.
#[derive(Debug, Clone)]
pub struct Used {
    pub name: CompactString,
    pub source: Source,
    pub engine: Option<String>,
    pub has_lines: bool,
    pub figures: Figures,
}

/// The greatest difference between the evals of two rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Change {
    Source,
    Engine,
    Analysis,
}

/// The one with the most games first.
#[derive(Debug, Clone, Default)]
pub struct EvalsUsed(pub Vec<Used>);

impl EvalsUsed {
    pub(super) fn of<'a>(
        games: impl Iterator<Item = &'a Played>,
        records: &[AnalysisRecord],
    ) -> EvalsUsed {
        let record = |name: &str| records.iter().find(|record| record.name == name);
        let mut by_name = BTreeMap::<&str, Used>::new();
        for game in games {
            let name = game.side.analysis.as_str();
            let used = by_name.entry(name).or_insert_with(|| Used {
                name: name.into(),
                source: game.side.eval_source,
                engine: record(name).map(|analysis| analysis.engine.clone()),
                has_lines: game.side.has_lines(),
                figures: Figures::default(),
            });
            used.figures.add(game, game.counts(Slice::All));
        }
        let mut all: Vec<Used> = by_name.into_values().collect();
        all.sort_by_key(|used| std::cmp::Reverse(used.figures.games()));
        EvalsUsed(all)
    }

    /// For each row that is a month, how its evals differ from those of the month above it.
    pub fn changes(&self, rows: &[(Slice, Figures)]) -> Vec<Option<Change>> {
        let change = |index: usize| match rows.get(index.checked_sub(1)?..=index)? {
            [(Slice::Month(_), before), (Slice::Month(_), now)] => self.change([before, now]),
            _ => None,
        };
        (0..rows.len()).map(change).collect()
    }

    fn change(&self, rows: [&Figures; 2]) -> Option<Change> {
        let differ = |part: fn(&Used) -> Option<&str>| {
            let [before, now]: [BTreeSet<&str>; 2] =
                rows.map(|row| self.among(&row.evals).filter_map(part).collect());
            before != now && !before.is_empty() && !now.is_empty()
        };
        let kinds = [
            (Change::Source, differ(|used| Some(used.source.into()))),
            (Change::Engine, differ(|used| used.engine.as_deref())),
            (Change::Analysis, differ(|used| Some(&used.name))),
        ];
        kinds.into_iter().find_map(|(change, differs)| differs.then_some(change))
    }

    fn among(&self, evals: &GamesByAnalysis) -> impl Iterator<Item = &Used> {
        self.0.iter().filter(|used| evals.contains_key(&used.name))
    }
}
