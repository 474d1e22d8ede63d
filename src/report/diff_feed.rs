//! What the feed would report if the second of two runs took the place of the first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::fmt;

use anyhow::Result;
use compact_str::CompactString;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::diff::{batches_of, plies_by_game};
use super::table::table;
use crate::chess::NameSet;
use crate::stages::classify::eligible;
use crate::store::{Batch, CardRow, ChangeKind, Dataset, Members, Row, Run, Runs, game_of_card};
use crate::words::{count, number};

const PLAYERS_SHOWN: usize = 10;

#[derive(Debug, Default)]
pub struct FeedDiff {
    cards: Counts,
    /// For each column, the changed cards in which it differs.
    columns: BTreeMap<&'static str, u64>,
    /// By name and site. They are the members, if the dataset has a list of them.
    players: BTreeMap<(CompactString, Option<String>), Counts>,
    /// The games that only the first run has, and whose cards are not counted as removed.
    games_left_aside: u64,
    /// The runs that `classify` would change.
    outdated_runs: Vec<String>,
    rules_differ: bool,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
struct Counts {
    added: u64,
    changed: u64,
    removed: u64,
}

impl Counts {
    fn add(&mut self, kind: ChangeKind) {
        *match kind {
            ChangeKind::Added => &mut self.added,
            ChangeKind::Changed => &mut self.changed,
            ChangeKind::Removed => &mut self.removed,
        } += 1;
    }

    fn total(&self) -> u64 {
        self.added + self.changed + self.removed
    }
}

impl FeedDiff {
    /// With `players`, only their own cards count.
    pub fn between(
        dataset: &Dataset,
        [a, b]: [&Run; 2],
        players: Option<&NameSet>,
    ) -> Result<FeedDiff> {
        let members = Members(dataset).read_if_any()?.filter(|_| players.is_none());
        let is_of =
            |names: &NameSet, own: &CardRow| names.contains(own.site, own.player.as_deref());
        let mut diff =
            FeedDiff { rules_differ: a.settings.rules != b.settings.rules, ..FeedDiff::default() };
        let outdated = [outdated_batches(dataset, a)?, outdated_batches(dataset, b)?];
        let runs = [a, b].into_iter().zip(&outdated).filter(|(_, batches)| !batches.is_empty());
        diff.outdated_runs = runs.map(|(run, _)| run.name.to_string()).collect();
        diff.outdated_runs.dedup();
        for batch in batches_of([a, b])? {
            let mut changes = a.changes_to(b, batch)?;
            // A promotion keeps the games that a sample lacks, and those that `b` has yet to classify.
            if b.settings.is_of_one_analysis() || outdated[1].contains(&batch) {
                let (in_a, in_b) = (plies_by_game(a, batch)?, plies_by_game(b, batch)?);
                diff.games_left_aside +=
                    in_a.keys().filter(|id| !in_b.contains_key(id)).count() as u64;
                changes.retain(|id, _| in_b.contains_key(&game_of_card(id)));
            }
            if changes.is_empty() {
                continue;
            }
            let mut old = HashMap::new();
            for card in a.cards(batch)? {
                let card = card?;
                if changes.contains_key(&card.id()) {
                    old.insert(card.id(), card);
                }
            }
            let mut add = |card: &CardRow, was: Option<CardRow>| {
                let is_chosen = players.is_none_or(|players| is_of(players, card));
                if let Some(&kind) = changes.get(&card.id()).filter(|_| is_chosen) {
                    let is_listed = members.as_ref().is_none_or(|members| is_of(members, card));
                    diff.add(kind, card, was, is_listed);
                }
            };
            for card in b.cards(batch)? {
                let card = card?;
                add(&card, old.remove(&card.id()));
            }
            old.values().for_each(|removed| add(removed, None));
        }
        Ok(diff)
    }

    fn add(&mut self, kind: ChangeKind, card: &CardRow, was: Option<CardRow>, is_member: bool) {
        self.cards.add(kind);
        if let Some(player) = card.player.clone().filter(|_| is_member) {
            let site = card.site.map(|site| site.to_string());
            self.players.entry((player, site)).or_default().add(kind);
        }
        let Some(was) = was else { return };
        for ((column, old), (_, new)) in was.cells().into_iter().zip(card.cells()) {
            if old != new {
                *self.columns.entry(column).or_default() += 1;
            }
        }
    }

    fn most_affected(&self) -> Vec<(&str, Option<&str>, Counts)> {
        let all = self.players.iter().map(|((name, site), own)| (&**name, site.as_deref(), *own));
        let mut players: Vec<_> = all.collect();
        players.sort_by_key(|player| Reverse(player.2.total()));
        players.truncate(PLAYERS_SHOWN);
        players
    }

    pub fn json(&self) -> Json {
        let player = |(name, site, counts): (&str, Option<&str>, Counts)| {
            let mut json = json!(counts);
            (json["player"], json["site"]) = (name.into(), site.into());
            json
        };
        let mut json = json!(self.cards);
        json["columns"] = json!(self.columns);
        json["players"] = self.most_affected().into_iter().map(player).collect();
        json["players_affected"] = self.players.len().into();
        json["games_left_aside"] = self.games_left_aside.into();
        json["outdated_runs"] = json!(self.outdated_runs);
        json
    }
}

/// A run whose analysis has been removed has no evals to catch up with.
fn outdated_batches(dataset: &Dataset, run: &Run) -> Result<Vec<Batch>> {
    let mut outdated = Vec::new();
    let Ok(analyses) = eligible(dataset, &run.settings) else { return Ok(outdated) };
    for batch in dataset.batches()? {
        if run.inputs(batch)? != Some(Runs(dataset).inputs_hash(batch, &analyses)?) {
            outdated.push(batch);
        }
    }
    Ok(outdated)
}

impl fmt::Display for FeedDiff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers = |own: Counts| [own.added, own.changed, own.removed].map(number);
        let [added, changed, removed] = numbers(self.cards);
        write!(f, "The feed would report: {added} added, {changed} changed, {removed} removed.")?;
        if self.games_left_aside > 0 {
            let games = count(self.games_left_aside, "game");
            write!(f, "\nThat is without {games} that the second run lacks")?;
            f.write_str(match self.rules_differ {
                true => ". Under other rules they can change too, so give it those games first.",
                false => ", which a promotion keeps.",
            })?;
        }
        for run in &self.outdated_runs {
            write!(
                f,
                "\nRun {run} is behind the dataset; for exact counts, first `koga classify --name {run}`."
            )?;
        }
        let mut columns = Vec::from_iter(&self.columns);
        columns.sort_by_key(|(_, cards)| Reverse(**cards));
        let columns = columns.iter().map(|(name, cards)| format!("{name} {}", number(**cards)));
        if !self.columns.is_empty() {
            write!(f, "\nChanged cards by column: {}.", Vec::from_iter(columns).join(", "))?;
        }
        if !self.players.is_empty() {
            let rows = self.most_affected().into_iter().map(|(name, site, counts)| {
                let account = site.map_or(name.to_owned(), |site| format!("{site}:{name}"));
                [account].into_iter().chain(numbers(counts)).collect()
            });
            let heading = format!("most affected of {}", number(self.players.len() as u64));
            write!(f, "\n\n{}", table(&[&heading, "added", "changed", "removed"], 1, rows))?;
        }
        Ok(())
    }
}
