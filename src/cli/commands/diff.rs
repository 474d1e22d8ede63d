//! `koga diff`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use crate::cli::context::{Context, Usage, hold_runs_still, open_run};
use crate::cli::flags::players::PlayerFlags;
use crate::cli::flags::read_text;
use crate::report::{Coverage, Diff, FeedDiff, Gaps, VoteScores, Votes, VotesError};
use crate::store::RunName;
use crate::words::quoted;

pub const MAX_VOTES_BYTES: u64 = 64 << 20;

/// Compare two runs: their rules, the cards gained and lost from the first to the second, and what
/// the feed would report
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  koga classify --name strict --set enough_points=3 && koga diff default strict"
)]
pub struct DiffCommand {
    /// The run to start from
    a: RunName,
    /// The run whose gains and losses are counted
    b: RunName,
    /// Show this many of each tab's gained, lost and moved cards, the costliest first
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(..=1000))]
    examples: u16,
    /// Score both runs against a CSV of card_id, voter and verdict (yes or no)
    #[arg(long, value_name = "FILE")]
    votes: Option<PathBuf>,
    #[command(flatten)]
    whose: PlayerFlags,
}

impl DiffCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let dataset = context.open()?;
        let _still = hold_runs_still(&dataset, [&self.a, &self.b])?;
        let (a, b) = (open_run(&dataset, &self.a)?, open_run(&dataset, &self.b)?);
        let players = self.whose.among_stored(&dataset)?;
        let diff = Diff::between(&dataset, [&a, &b], players.as_ref(), self.examples.into())?;
        let feed = FeedDiff::between(&dataset, [&a, &b], players.as_ref())?;
        let score = |path: &Path| {
            let votes = Votes::parse(&read_text(path, MAX_VOTES_BYTES)?);
            let scores = votes
                .map_err(Into::into)
                .and_then(|votes| VoteScores::of(&dataset, [&a, &b], &votes, players.as_ref()));
            scores.map_err(|error| match error.downcast::<VotesError>() {
                Ok(mistake) => Usage(format!("{}: {mistake}", path.display())).into(),
                Err(error) => error,
            })
        };
        let votes = self.votes.as_deref().map(score).transpose()?;
        let coverage = [Coverage::of(&dataset, &a)?, Coverage::of(&dataset, &b)?];
        for run in [&a, &b] {
            let is_same = open_run(&dataset, &run.name)?.settings == run.settings;
            ensure!(is_same, "the run `{}` was replaced while it was read; try again", run.name);
        }
        let gaps = |coverage, run| Gaps::in_tables(coverage, (&dataset, run), players.as_ref());
        let (of_a, of_b) = (gaps(&coverage[0], &a)?.facts(), gaps(&coverage[1], &b)?.facts());
        let missing = |from: &str, facts: Option<String>| {
            facts
                .map(|facts| format!("Cards may be missing from {from}: {facts}.\n"))
                .unwrap_or_default()
        };
        let mut text = if of_a == of_b {
            missing("both runs", of_a)
        } else {
            missing(&format!("run {}", a.name), of_a) + &missing(&format!("run {}", b.name), of_b)
        };
        text += &format!("{diff}\n\n{feed}");
        text.extend(votes.iter().map(|votes| format!("\n\n{votes}")));
        if let Some((card, run)) = diff.first_example() {
            let address = quoted(&format!("{}#{}", card.game_id, card.ply));
            let command = context.command(&format!("explain {address} --run {}", run.name));
            text += &format!("\n\nTo see why a run decides a move as it does:\n  {command}");
        }
        context.print(text, || {
            let mut json = diff.json();
            json["a"]["coverage"] = json!(coverage[0]);
            json["b"]["coverage"] = json!(coverage[1]);
            json["feed"] = feed.json();
            if let Some(votes) = &votes {
                json["votes"] = votes.json();
                json["a"]["votes"] = votes.json_of(0);
                json["b"]["votes"] = votes.json_of(1);
            }
            json
        })
    }
}
