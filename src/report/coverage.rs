//! How much of a dataset a run covers. Every report opens with it.

use std::fmt;

use rayon::prelude::*;
use serde::Serialize;

use crate::stages::classify::eligible;
use crate::store::{Dataset, GamesTable, Run, StoreError, Tally, analysis_has_lines};
use crate::words::{count, number};

#[derive(Debug, Clone, Serialize)]
pub struct Coverage {
    pub run: String,
    #[serde(flatten)]
    pub tally: Tally,
    /// Games of the dataset that the run lacks: they have no evals yet, or came after it.
    pub waiting: u64,
    /// Those among them that have evals, and wait only for `classify`.
    pub unclassified: u64,
}

impl Coverage {
    pub fn of(dataset: &Dataset, run: &Run) -> Result<Coverage, StoreError> {
        let mut tally = run.tally()?;
        if !run.settings.has_format_2_rows() {
            tally.without_lines = games_without_lines(run)?;
        }
        let waiting = GamesTable(dataset).count()?.saturating_sub(tally.games);
        let mut unclassified = 0;
        // A run whose analysis has been removed has no evals to use.
        if waiting > 0
            && let Ok(analyses) = eligible(dataset, &run.settings.basis)
        {
            let count = |batch| run.count_unclassified(batch, &analyses);
            let counts = dataset.batches()?.into_par_iter().map(count);
            unclassified = counts.sum::<Result<u64, _>>()?.min(waiting);
        }
        Ok(Coverage { run: run.name.to_string(), tally, waiting, unclassified })
    }

    /// The opening line, and then all that the run holds.
    pub fn summary(&self) -> String {
        let tally = &self.tally;
        let mut lines = vec![self.to_string()];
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
        lines.join("\n")
    }
}

fn games_without_lines(run: &Run) -> Result<u64, StoreError> {
    let mut games = 0;
    for batch in run.batches()? {
        for side in run.side_keys(batch)? {
            let side = side?;
            let is_judged = side.color.is_white() && side.left_out.is_none();
            games += u64::from(is_judged && !analysis_has_lines(&side.analysis));
        }
    }
    Ok(games)
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Coverage { run, tally, waiting, unclassified } = self;
        let (games, left_out) = (count(tally.games, "game"), tally.left_out.values().sum());
        let without_evals = number(waiting - unclassified);
        write!(f, "Run {run} covers {games}; {without_evals} waiting for evals; ")?;
        if *unclassified > 0 {
            write!(f, "{} waiting to be classified; ", number(*unclassified))?;
        }
        write!(f, "R1 leaves out {} from the tabs", number(left_out))?;
        let reasons =
            tally.left_out.iter().map(|(why, games)| format!("{why}: {}", number(*games)));
        if left_out > 0 {
            write!(f, " ({})", reasons.collect::<Vec<_>>().join(", "))?;
        }
        f.write_str(".")?;
        if tally.without_lines > 0 {
            let games = count(tally.without_lines, "judged game");
            write!(f, " Many cards are missing in {games} without engine lines; ")?;
            f.write_str("`koga analyze` adds the lines.")?;
        }
        Ok(())
    }
}
