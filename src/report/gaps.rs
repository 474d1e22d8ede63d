//! The games whose cards a report lacks. A report mentions them only if there are any.

use std::collections::HashSet;

use anyhow::Result;
use rayon::prelude::*;

use super::{Coverage, Index};
use crate::chess::NameSet;
use crate::filter::GameFilter;
use crate::store::{Dataset, GamesTable, Run, RunName};
use crate::words::count;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Gaps {
    /// Games that the run lacks.
    waiting: u64,
    /// How many of those have evals already, if that is known.
    unclassified: Option<u64>,
    /// Judged games whose evals came without the engine's lines.
    without_lines: u64,
}

impl Gaps {
    pub fn of_run(coverage: &Coverage) -> Gaps {
        Gaps::of_some(coverage, (coverage.waiting, coverage.tally.without_lines))
    }

    /// The gaps among the games of the filter's players or ids. With neither, those of the run.
    pub fn in_index(coverage: &Coverage, index: &Index, filter: &GameFilter) -> Result<Gaps> {
        let all = Gaps::of_run(coverage);
        if all.is_empty() || filter.players.is_none() && filter.ids.is_empty() {
            return Ok(all);
        }
        Ok(Gaps::of_some(coverage, index.count_gaps(filter)?))
    }

    /// The gaps among some players' games, for a report that reads the tables and has no index.
    pub fn in_tables(
        coverage: &Coverage,
        (dataset, run): (&Dataset, &Run),
        players: Option<&NameSet>,
    ) -> Result<Gaps> {
        let all = Gaps::of_run(coverage);
        let Some(players) = players.filter(|_| !all.is_empty()) else { return Ok(all) };
        let in_batch = |batch| -> Result<(u64, u64)> {
            let (mut waiting, mut without_lines) = (HashSet::new(), 0);
            for game in GamesTable(dataset).headers(batch)? {
                let game = game?;
                let names = [&game.white, &game.black];
                if names.iter().any(|name| players.contains(game.site, name.as_deref())) {
                    waiting.insert(game.game_id);
                }
            }
            for side in run.sides(batch)? {
                let side = side?;
                without_lines += u64::from(waiting.remove(&side.game_id) && side.lacks_lines());
            }
            Ok((waiting.len() as u64, without_lines))
        };
        let counts = dataset.batches()?.into_par_iter().map(in_batch);
        let counts = counts.try_reduce(|| (0, 0), |a, b| Ok((a.0 + b.0, a.1 + b.1)))?;
        Ok(Gaps::of_some(coverage, counts))
    }

    /// What a part of the run's waiting games waits for is known only if they all wait for the same.
    fn of_some(coverage: &Coverage, (waiting, without_lines): (u64, u64)) -> Gaps {
        let unclassified = match coverage.unclassified {
            some if some == 0 || waiting == coverage.waiting => Some(some),
            all if all == coverage.waiting || waiting == 0 => Some(waiting),
            _ => None,
        };
        Gaps { waiting, unclassified, without_lines }
    }

    pub fn is_empty(&self) -> bool {
        self.waiting + self.without_lines == 0
    }

    /// Such as `2 games wait for evals; 1 game has no engine lines`. `None` if nothing is missing.
    pub fn facts(&self) -> Option<String> {
        let fact = |games: u64, [one, many]: [&str; 2], rest: &str| {
            let verb = if games == 1 { one } else { many };
            (games > 0).then(|| format!("{} {verb} {rest}", count(games, "game")))
        };
        let wait = |games, what| fact(games, ["waits", "wait"], what);
        let waiting = match self.unclassified {
            Some(games) => {
                [wait(self.waiting - games, "for evals"), wait(games, "to be classified")]
            }
            None => [wait(self.waiting, "for evals or to be classified"), None],
        };
        let lines = fact(self.without_lines, ["has", "have"], "no engine lines");
        let facts = Vec::from_iter(waiting.into_iter().chain([lines]).flatten());
        (!facts.is_empty()).then(|| facts.join("; "))
    }

    /// What is missing, and the commands that add it to `run`.
    pub fn note(&self, run: &RunName) -> Option<String> {
        let name = if run.is_default() { String::new() } else { format!(" --name {run}") };
        let has_evals = self.without_lines == 0 && self.unclassified == Some(self.waiting);
        let analyze = if has_evals { "" } else { "`koga analyze`, then " };
        Some(format!(
            "Cards may be missing: {}. Run {analyze}`koga classify{name}`.",
            self.facts()?
        ))
    }
}
