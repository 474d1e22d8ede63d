//! The rules file.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use thiserror::Error;
use toml::{Table, Value};

use super::card::CardRules;
use crate::marks::MarkRules;
use crate::tabs::TabRules;

const DEFAULT_FILE: &str = include_str!("../../pipelines/rules.toml");

/// No threshold means anything above this, and sums of smaller ones cannot overflow.
const LARGEST_NUMBER: f64 = 1_000_000.0;

static DEFAULT: LazyLock<Rules> =
    LazyLock::new(|| toml::from_str(DEFAULT_FILE).expect("the built-in rules are valid"));

/// Every threshold that classifying uses.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub(crate) marks: MarkRules,
    pub(crate) tabs: TabRules,
    pub(crate) cards: CardRules,
}

#[derive(Debug, Clone, Serialize)]
pub struct Difference {
    pub key: String,
    pub from: Value,
    pub to: Value,
}

/// A known key with a value of its type. Whether it suits the other rules is yet to be seen.
#[derive(Debug, Clone)]
pub struct Change {
    pub(super) key: String,
    pub(super) value: Value,
}

/// A rule that cannot be used. The message names the key.
#[derive(Debug, Error)]
#[error("{0}")]
pub struct RulesError(pub(super) String);

impl Default for Rules {
    fn default() -> Rules {
        DEFAULT.clone()
    }
}

impl Rules {
    /// Reads a rules file. A key that the file leaves out keeps its default.
    pub fn from_toml(text: &str) -> Result<Rules, RulesError> {
        Rules::from_table(text.parse().map_err(|error| RulesError(format!("{error}")))?)
    }

    pub(crate) fn from_table(file: Table) -> Result<Rules, RulesError> {
        let changes = flatten(file).into_iter().map(|(key, value)| Change { key, value });
        DEFAULT.with(&changes.collect::<Vec<_>>())
    }

    pub(crate) fn to_toml(&self) -> String {
        self.table().to_string()
    }

    /// The keys whose values in `other` are not these.
    pub(crate) fn differences(&self, other: &Rules) -> Vec<Difference> {
        let pairs = self.entries().into_iter().zip(other.entries());
        let changed = pairs.filter(|(ours, theirs)| ours != theirs);
        changed.map(|((key, from), (_, to))| Difference { key, from, to }).collect()
    }

    /// Every key, such as `tabs.big_drop`, with its value.
    pub(super) fn entries(&self) -> Vec<(String, Value)> {
        flatten(self.table())
    }

    fn table(&self) -> Table {
        Table::try_from(self).expect("rules are plain TOML values")
    }

    /// These rules with the changes made in order. Only the outcome has to be consistent.
    pub(crate) fn with(&self, changes: &[Change]) -> Result<Rules, RulesError> {
        let rules = changes.iter().try_fold(self.clone(), |rules, c| rules.with_unchecked(c))?;
        rules.check()?;
        Ok(rules)
    }

    pub(super) fn with_unchecked(
        &self,
        Change { key, value }: &Change,
    ) -> Result<Rules, RulesError> {
        let (full, old) = self.entry(key)?;
        let invalid = |why: &str| RulesError(format!("`{key} = {value}`: {why}"));
        let number = value.as_float().or(value.as_integer().map(|number| number as f64));
        match old {
            Value::Boolean(_) if !value.is_bool() => return Err(invalid("must be true or false")),
            Value::Integer(_) if !value.is_integer() => {
                return Err(invalid("must be a whole number"));
            }
            Value::Float(_) if number.is_none() => return Err(invalid("must be a number")),
            _ if number.is_some_and(|number| !(0.0..=LARGEST_NUMBER).contains(&number)) => {
                return Err(invalid("must be between 0 and 1000000"));
            }
            _ => {}
        }
        let mut table = self.table();
        if let Some((section, name)) = full.split_once('.')
            && let Some(Value::Table(section)) = table.get_mut(section)
        {
            section.insert(name.to_owned(), value.clone());
        }
        let mut rules: Rules = table.try_into().map_err(|error| invalid(error.message()))?;
        as_set(&mut rules.tabs.speeds);
        as_set(&mut rules.tabs.switched_off);
        Ok(rules)
    }

    /// A key in full, and its value. Names are unique, so the section may be left out.
    pub(super) fn entry(&self, key: &str) -> Result<(String, Value), RulesError> {
        let entries = self.entries();
        if let Some(entry) = entries.iter().find(|(full, _)| full == key || bare(full) == key) {
            return Ok(entry.clone());
        }
        let keys: Vec<&str> = entries.iter().map(|(full, _)| full.as_str()).collect();
        Err(RulesError(format!("unknown key `{key}`; {}", hint(bare(key), &keys))))
    }

    fn check(&self) -> Result<(), RulesError> {
        let (marks, tabs) = (&self.marks, &self.tabs);
        let conditions = [
            (
                [marks.good, marks.inaccuracy, marks.mistake, marks.blunder, 100.0].is_sorted(),
                "`good`, `inaccuracy`, `mistake` and `blunder` must rise in that order, up to 100",
            ),
            (
                tabs.big_drop > 0.0 && tabs.big_drop <= 100.0,
                "`big_drop` must be above 0, up to 100",
            ),
            (tabs.small_drop_cp > 0, "`small_drop_cp` must be 1 or more"),
            (tabs.saved_share <= 1.0, "`saved_share` must be between 0 and 1"),
            (tabs.window_plies > 0, "`window_plies` must be 1 or more"),
            (
                tabs.enough_points.min(tabs.enough_points_in_endgame) > 0,
                "`enough_points` and `enough_points_in_endgame` must be 1 or more",
            ),
        ];
        match conditions.into_iter().find(|(holds, _)| !holds) {
            Some((_, complaint)) => Err(RulesError(complaint.to_owned())),
            None => Ok(()),
        }
    }
}

/// A key without its section.
fn bare(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or(key)
}

/// The key that `typed` is a part or a misspelling of, or else all of them.
fn hint(typed: &str, keys: &[&str]) -> String {
    let distances = keys.iter().filter_map(|full| {
        let edits = strsim::osa_distance(bare(full), typed);
        let is_part = typed.len() > 2 && bare(full).contains(typed);
        (is_part || edits <= typed.len() / 3).then_some((edits, full))
    });
    match distances.min() {
        Some((_, full)) => format!("the nearest is `{full}`"),
        None => {
            let names: Vec<&str> = keys.iter().map(|full| bare(full)).collect();
            format!("the keys are {}", names.join(", "))
        }
    }
}

/// A list's order means nothing, so it must not make two sets of rules differ.
fn as_set<T: Ord>(list: &mut Vec<T>) {
    list.sort();
    list.dedup();
}

fn flatten(table: Table) -> Vec<(String, Value)> {
    let entries = table.into_iter().flat_map(|(key, value)| match value {
        Value::Table(inner) => {
            inner.into_iter().map(|(name, value)| (format!("{key}.{name}"), value)).collect()
        }
        value => vec![(key, value)],
    });
    entries.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_changes_only_its_own_keys() {
        let rules = Rules::from_toml("[tabs]\nbig_drop = 25").unwrap();
        let mut expected = Rules::default();
        expected.tabs.big_drop = 25.0;
        assert_eq!(rules, expected);
        assert_eq!(Rules::from_toml("big_drop = 25").unwrap(), expected);
        assert_eq!(Rules::from_toml("\u{feff}big_drop = 25").unwrap(), expected);
        assert_eq!(Rules::from_toml(&rules.to_toml()).unwrap(), expected);
    }

    #[test]
    fn a_bad_rule_is_named() {
        let cases = [
            (
                "[tabs]\nbig_dorp = 25",
                "unknown key `tabs.big_dorp`; the nearest is `tabs.big_drop`",
            ),
            ("[marks]\nbig_drop = 25", "unknown key `marks.big_drop`"),
            ("big_drop = \"much\"", "`big_drop = \"much\"`"),
            ("big_drop = nan", "must be between"),
            ("big_drop = 101", "`big_drop` must be"),
            ("already_lost_cp = -700", "must be between"),
            ("switched_off = [\"spork\"]", "spork"),
            ("mistake = 40", "must rise"),
            ("[confirmed]\ncp_per_point = 50", "unknown key `confirmed.cp_per_point`"),
            ("big_drop = ", "line 1"),
        ];
        for (text, complaint) in cases {
            let error = Rules::from_toml(text).unwrap_err().to_string();
            assert!(error.contains(complaint), "{text}: {error}");
        }
    }
}
