//! A dataset's runs, with the rules in which they differ.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::table::table_with_notes;
use crate::judge::Rules;
use crate::store::{Dataset, RunName, Runs, StoreError};
use crate::words::number;

#[derive(Debug, Serialize)]
pub struct RunList {
    runs: Vec<RunEntry>,
}

#[derive(Debug, Default, Serialize)]
struct RunEntry {
    name: String,
    evals: String,
    games: u64,
    blunders_cards: u64,
    tactics_cards: u64,
    /// False for a run that an older koga made.
    has_chances: bool,
    /// Its value of each rule that is not the default in some run.
    rules: BTreeMap<String, toml::Value>,
    /// Why it cannot be read.
    damage: Option<String>,
}

impl RunList {
    pub fn of(dataset: &Dataset) -> Result<RunList, StoreError> {
        let (mut runs, mut defaults) = (Vec::new(), BTreeMap::new());
        for name in Runs(dataset).names()? {
            runs.push(match RunEntry::read(dataset, &name, &mut defaults) {
                Err(StoreError::Damaged { .. } | StoreError::Missing(_)) => RunEntry {
                    name: name.to_string(),
                    damage: Some("it is damaged; see `koga verify`".to_owned()),
                    ..RunEntry::default()
                },
                read => read?,
            });
        }
        for run in runs.iter_mut().filter(|run| run.damage.is_none()) {
            run.rules =
                defaults.clone().into_iter().chain(std::mem::take(&mut run.rules)).collect();
        }
        Ok(RunList { runs })
    }
}

impl RunEntry {
    /// Adds to `defaults` those of the rules that this run changes.
    fn read(
        dataset: &Dataset,
        name: &RunName,
        defaults: &mut BTreeMap<String, toml::Value>,
    ) -> Result<RunEntry, StoreError> {
        let mut entry = RunEntry { name: name.to_string(), ..RunEntry::default() };
        let Some(run) = Runs(dataset).open_if_listed(name)? else { return Ok(entry) };
        for changed in Rules::default().differences(&run.settings.rules) {
            defaults.insert(changed.key.clone(), changed.from);
            entry.rules.insert(changed.key, changed.to);
        }
        let tally = run.tally()?;
        Ok(RunEntry {
            evals: run.settings.basis.to_string(),
            has_chances: run.settings.has_all_tables(),
            games: tally.games,
            blunders_cards: tally.blunders_cards,
            tactics_cards: tally.tactics_cards,
            ..entry
        })
    }
}

impl fmt::Display for RunList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.runs.is_empty() {
            return f.write_str("There are no runs; `koga classify` makes one.");
        }
        let row = |run: &RunEntry| {
            let rules: Vec<_> = run.rules.iter().map(|(key, own)| format!("{key}={own}")).collect();
            let rules = if rules.is_empty() { "the defaults".to_owned() } else { rules.join("  ") };
            let counts = [run.games, run.blunders_cards, run.tactics_cards].map(number);
            let last = [run.evals.clone(), run.damage.clone().unwrap_or(rules)];
            [run.name.clone()].into_iter().chain(counts).chain(last).collect()
        };
        let header = ["run", "games", "Blunders", "Tactics", "evals", "rules"];
        f.write_str(&table_with_notes(&header, self.runs.iter().map(row).collect()))
    }
}
