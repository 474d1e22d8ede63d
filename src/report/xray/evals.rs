//! The analyses that a player's games use, and where one gives way to another.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use compact_str::CompactString;
use strum::{Display, IntoStaticStr};

use super::Slice;
use super::figures::{Figures, GamesByAnalysis};
use super::played::Played;
use crate::chess::Source;
use crate::store::AnalysisRecord;
use crate::words::number;

/// An analysis, and the figures of the player's games that use it.
#[derive(Debug, Clone)]
pub struct Used {
    pub name: CompactString,
    /// Its pipeline's name where no other has that pipeline, and else its own.
    pub label: String,
    pub source: Source,
    pub engine: Option<String>,
    pub has_lines: bool,
    pub dates: Option<[NaiveDate; 2]>,
    pub figures: Figures,
}

impl Used {
    pub fn description(&self) -> String {
        let engine = self.engine.as_deref().unwrap_or("koga");
        match (self.source, self.has_lines) {
            (Source::Koga, _) => format!("{engine}'s scores and lines"),
            (Source::Lichess, true) => format!("Lichess's scores, {engine}'s lines"),
            (Source::Lichess, false) => "Lichess's scores, without lines".to_owned(),
            (Source::Pgn, _) => "another program's scores, without lines".to_owned(),
        }
    }

    /// The months of its first and last game.
    pub fn months(&self) -> String {
        let months = self.dates.map(|dates| dates.map(|date| Slice::Month(date).to_string()));
        months.map_or(String::new(), |[first, last]| {
            if first == last { first } else { format!("{first} to {last}") }
        })
    }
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
    pub(super) fn of(games: &[Played], records: &[AnalysisRecord]) -> EvalsUsed {
        let record = |name: &str| records.iter().find(|record| record.name == name);
        let mut by_name = BTreeMap::<&str, Used>::new();
        for game in games {
            let name = game.side.analysis.as_str();
            let used = by_name.entry(name).or_insert_with(|| Used {
                name: name.into(),
                label: record(name).map_or(name, |own| &own.pipeline).to_owned(),
                source: game.side.eval_source,
                engine: record(name).map(|own| own.engine.clone()),
                has_lines: game.side.has_lines(),
                dates: None,
                figures: Figures::default(),
            });
            used.figures.add(game, game.counts(Slice::All));
            if let Some(date) = game.side.date {
                let [first, last] = used.dates.unwrap_or([date; 2]);
                used.dates = Some([first.min(date), last.max(date)]);
            }
        }
        let mut all: Vec<Used> = by_name.into_values().collect();
        let labels: Vec<String> = all.iter().map(|used| used.label.clone()).collect();
        for used in &mut all {
            if labels.iter().filter(|label| **label == used.label).count() > 1 {
                used.label = used.name.to_string();
            }
        }
        all.sort_by_key(|used| std::cmp::Reverse(used.figures.games()));
        EvalsUsed(all)
    }

    /// Names each analysis by whose it is, and numbers those that would then have one name.
    pub fn label_for_players(&mut self) {
        let whose = |used: &Used| match (used.source, used.has_lines) {
            (Source::Koga, _) => "koga",
            (Source::Lichess, true) => "Lichess with lines",
            (Source::Lichess, false) => "Lichess",
            (Source::Pgn, _) => "the game's file",
        };
        let names: Vec<&str> = self.0.iter().map(whose).collect();
        for (index, (used, name)) in self.0.iter_mut().zip(&names).enumerate() {
            let like = |names: &[&str]| names.iter().filter(|other| *other == name).count();
            used.label = match like(&names) {
                1 => (*name).to_owned(),
                _ => format!("{name} (search {})", like(&names[..=index])),
            };
        }
    }

    /// Such as `fast`, or with each one's games `fast 12, lichess 3`.
    pub fn names(&self, evals: &GamesByAnalysis) -> String {
        let name = |used: &Used| match evals.len() {
            1 => used.label.clone(),
            _ => format!("{} {}", used.label, number(evals[&used.name])),
        };
        self.among(evals).map(name).collect::<Vec<_>>().join(", ")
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
