//! The order in which a run uses the analyses that a game has.
//!
//! It is the usual order, by rank and strength, with one exception: an engine that came after the
//! run was made takes no game from an earlier engine until it is promoted.

use serde::{Deserialize, Serialize};

use crate::chess::Source;
use crate::store::AnalysisRecord;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preference {
    /// The engines that go first. The others follow in the order in which the dataset got them.
    pub engines: Vec<String>,
    /// The order that a promotion gave to the analyses of its time.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub analyses: Vec<String>,
}

impl Preference {
    /// The engines of these analyses go first, and none of them before another.
    pub fn for_engines_of<'a>(records: impl IntoIterator<Item = &'a AnalysisRecord>) -> Preference {
        let mut engines: Vec<String> = records.into_iter().map(|own| own.engine.clone()).collect();
        engines.sort();
        engines.dedup();
        Preference { engines, analyses: Vec::new() }
    }

    /// Rearranges analyses that are in their `usual` order. `records` are all the dataset's.
    pub fn arrange(&self, usual: &[String], records: &[AnalysisRecord]) -> Vec<String> {
        let record = |name: &String| records.iter().find(|own| own.name == *name);
        let waits_for = |own: &String, other: &String| {
            let both = record(own).zip(record(other));
            both.is_some_and(|(own, other)| self.holds_back(own, other, records))
        };
        let place = |name: &String| usual.iter().position(|own| own == name).unwrap_or(usize::MAX);
        let exists = |name: &&String| record(name).is_some() || name.parse::<Source>().is_ok();
        let mut order: Vec<String> = self.analyses.iter().filter(exists).cloned().collect();
        let mut others: Vec<&String> = usual.iter().filter(|own| !order.contains(own)).collect();
        others.sort_by_key(|name| record(name).map(arrival));
        for name in others {
            let earliest = order.iter().rposition(|own| waits_for(name, own)).map_or(0, |i| i + 1);
            let follows = |other: &String| place(name) < place(other) || waits_for(other, name);
            let found = order[earliest..].iter().position(follows);
            order.insert(found.map_or(order.len(), |i| earliest + i), name.clone());
        }
        order
    }

    /// Whether `own` must come after `other` because of its engine. Any engine may improve on
    /// Lichess's scores, or on a search that is lighter still.
    pub fn holds_back(
        &self,
        own: &AnalysisRecord,
        other: &AnalysisRecord,
        records: &[AnalysisRecord],
    ) -> bool {
        // `None` is less than any arrival.
        let turn = |record: &AnalysisRecord| {
            let by_engine = records.iter().filter(|any| any.engine == record.engine);
            let arrived = by_engine.map(arrival).min().unwrap_or_else(|| arrival(record));
            (!self.engines.contains(&record.engine)).then_some(arrived)
        };
        let replaces_lichess = own.source() == Source::Koga && other.source() != Source::Koga;
        turn(other) < turn(own) && own.is_light() == other.is_light() && !replaces_lichess
    }
}

/// Orders analyses by when the dataset got them. Those of other datasets come last.
fn arrival(record: &AnalysisRecord) -> impl Ord + Copy + use<> {
    (record.merged, record.sequence, record.created)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::{Analysis, Pipeline};

    fn words(text: &str) -> Vec<String> {
        text.split_whitespace().map(str::to_owned).collect()
    }

    /// An analysis is written as a pipeline and an engine, such as `fast-15`.
    fn record((sequence, name): (u32, String)) -> AnalysisRecord {
        let (pipeline, engine) = name.split_once('-').unwrap();
        let analysis = Analysis::new(Pipeline::load(pipeline).unwrap(), engine, None);
        AnalysisRecord { name, sequence, ..AnalysisRecord::of(&analysis) }
    }

    #[test]
    fn a_later_engine_waits_for_its_promotion() {
        // The analyses as they came, the run's engines and analyses, and the order that it uses.
        for (came, engines, promoted, expected) in [
            ("fast-15 deep-15", "15", "", "deep-15 fast-15"),
            ("fast-15 fast-17", "15 17", "", "fast-17 fast-15"),
            ("fast-15 deep-17", "15", "", "fast-15 deep-17"),
            ("fast-15 deep-17", "", "", "fast-15 deep-17"),
            ("lines-15 fast-17", "15", "", "fast-17 lines-15"),
            ("fast-15 deep-17 standard-15", "15", "", "standard-15 fast-15 deep-17"),
            ("fast-15 fast-17 fast-18 deep-17", "15", "", "fast-15 deep-17 fast-17 fast-18"),
            ("deep-15 fast-17", "17", "fast-17 deep-15", "fast-17 deep-15"),
            ("fast-15 fast-17 deep-17", "17", "fast-17 fast-15", "deep-17 fast-17 fast-15"),
            ("fast-15 fast-17 deep-15", "17", "fast-17 fast-15", "fast-17 deep-15 fast-15"),
            ("fast-15", "17", "fast-17 fast-15", "fast-15"),
        ] {
            let mut records: Vec<_> = (1..).zip(words(came)).map(record).collect();
            records.sort_by_key(|own| std::cmp::Reverse((own.rank, own.sequence)));
            let usual: Vec<_> = records.iter().map(|own| own.name.clone()).collect();
            let preference = Preference { engines: words(engines), analyses: words(promoted) };
            assert_eq!(preference.arrange(&usual, &records), words(expected), "{came}");
        }
    }
}
