//! How much of a dataset a run covers. Every report has it in its JSON, under `coverage`.

use rayon::prelude::*;
use serde::Serialize;

use super::Gaps;
use crate::stages::classify::eligible;
use crate::store::{Dataset, GamesTable, Run, RunName, StoreError, Tally};
use crate::words::{count, number};

#[derive(Debug, Clone, Serialize)]
pub struct Coverage {
    pub run: RunName,
    #[serde(flatten)]
    pub tally: Tally,
    /// Games of the dataset that the run lacks: they have no evals yet, or came after it.
    pub waiting: u64,
    /// The waiting games that have evals, and need only `classify`.
    pub unclassified: u64,
}

impl Coverage {
    pub fn of(dataset: &Dataset, run: &Run) -> Result<Coverage, StoreError> {
        let tally = run.tally()?;
        let waiting = GamesTable(dataset).count()?.saturating_sub(tally.games);
        Coverage::from_counts((dataset, run), (tally, waiting), |analyses| {
            let count = |batch| run.count_unclassified(batch, analyses);
            dataset.batches()?.into_par_iter().map(count).sum()
        })
    }

    /// `count_unclassified` is called only if games wait, with the analyses that the run may use.
    pub(super) fn from_counts<E>(
        (dataset, run): (&Dataset, &Run),
        (tally, waiting): (Tally, u64),
        count_unclassified: impl FnOnce(&[String]) -> Result<u64, E>,
    ) -> Result<Coverage, E> {
        let mut unclassified = 0;
        // A run whose analysis has been removed has no evals to use.
        if waiting > 0
            && let Ok(analyses) = eligible(dataset, &run.settings)
        {
            unclassified = count_unclassified(&analyses)?.min(waiting);
        }
        Ok(Coverage { run: run.name.clone(), tally, waiting, unclassified })
    }

    /// All that the run holds, and what it lacks.
    pub fn summary(&self) -> String {
        let tally = &self.tally;
        let mut lines = vec![format!("Run {} holds {}.", self.run, count(tally.games, "game"))];
        let sources = tally.games_by_source.iter().map(|(source, games)| {
            let whose = match source.as_str() {
                "koga" => "koga's",
                "lichess" => "Lichess's",
                _ => "another program's",
            };
            format!("{} on {whose}", count(*games, "game"))
        });
        if tally.games > 0 {
            lines.push(format!("Evals: {}.", sources.collect::<Vec<_>>().join(", ")));
        }
        if let games @ 1.. = tally.left_out.values().sum() {
            let reasons =
                tally.left_out.iter().map(|(why, own)| format!("{why}: {}", number(*own)));
            let (games, reasons) = (count(games, "game"), Vec::from_iter(reasons).join(", "));
            lines.push(format!("The rules make no cards for {games} ({reasons})."));
        }
        if tally.assumed > 0 {
            let games = count(tally.assumed, "game");
            lines.push(format!("Judged without knowing whether rated, or how fast: {games}."));
        }
        lines.push(format!("Blunders tab: {}.", count(tally.blunders_cards, "card")));
        lines.push(format!("Tactics tab: {}.", count(tally.tactics_cards, "card")));
        lines
            .push(format!("Big mistakes with no concrete reason: {}.", number(tally.big_mistakes)));
        if tally.no_line > 0 {
            lines.push(format!(
                "Big drops that cannot be decided without an engine line: {}. \
                 `koga analyze` settles them; `--pipeline lines` settles nearly all for less.",
                number(tally.no_line),
            ));
        }
        lines.extend(Gaps::of_run(self).note(&self.run));
        lines.join("\n")
    }
}
