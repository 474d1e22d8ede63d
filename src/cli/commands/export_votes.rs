//! `koga export votes`.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::diff::MAX_VOTES_BYTES;
use crate::cli::context::{Context, Usage, hold_runs_still, open_run};
use crate::cli::destination::Destination;
use crate::cli::flags::read_text;
use crate::cli::overwrite::check_not_imported;
use crate::filter::GameFilter;
use crate::report::{VoteSheet, Votes, VotesError};
use crate::store::{Dataset, Members, RunName};
use crate::words::{count, number, quoted};

const USUAL_SAMPLE: u32 = 100;

#[derive(Debug, Default, PartialEq, clap::Args)]
#[group(id = "votes")]
pub struct VotesFlags {
    /// The run to compare with --run
    #[arg(long, value_name = "RUN")]
    against: Option<RunName>,
    /// How many cards to draw [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    sample: Option<u32>,
    /// Another number draws another sample [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl VotesFlags {
    pub fn write(
        &self,
        context: &Context,
        dataset: &Dataset,
        run: &RunName,
        filter: &GameFilter,
        output: Option<&Path>,
    ) -> Result<()> {
        let other = self.against.as_ref().ok_or_else(|| {
            Usage("name the run to compare with: `export votes --against RUN`".to_owned())
        })?;
        let _still = hold_runs_still(dataset, [run, other])?;
        let runs = [open_run(dataset, run)?, open_run(dataset, other)?];
        let (size, seed) = (self.sample.unwrap_or(USUAL_SAMPLE) as usize, self.seed.unwrap_or(0));
        // Only the members' cards are shown on a site, and the others are their opponents'.
        let members = Members(dataset).read_if_any()?;
        let filter = GameFilter { players: filter.players.clone().or(members), ..filter.clone() };
        let sheet = VoteSheet::draw(dataset, runs.each_ref(), &filter, size, seed)?;
        if sheet.cards.is_empty() {
            let why =
                format!("{run} and {other} show the same cards, so there is nothing to vote on");
            return Err(Usage(why).into());
        }
        if let Some(path) = output {
            check_not_imported(path, dataset)?;
            check_has_no_votes(path)?;
        }
        let mut out = Destination::open(output)?;
        sheet.write(&mut out)?;
        let Some(path) = out.finish()? else { return Ok(()) };
        let (cards, path) = (sheet.cards.len() as u64, path.to_string_lossy());
        let text = format!(
            "Wrote {} of the {} that only one run has to {path}.\n\
             Once the verdicts are typed in as yes or no: {}",
            number(cards),
            count(sheet.differences, "card"),
            context.command(&format!("diff {run} {other} --votes {}", quoted(&path))),
        );
        let differences = sheet.differences;
        context.print(text, || json!({"cards": cards, "differences": differences, "output": path}))
    }
}

/// Verdicts are people's work, and cannot be made again.
fn check_has_no_votes(path: &Path) -> Result<(), Usage> {
    let text = path.is_file().then(|| read_text(path, MAX_VOTES_BYTES).ok()).flatten();
    match text.map(|text| Votes::parse(&text)) {
        Some(Ok(_) | Err(VotesError::Line(2.., _))) => {
            Err(Usage(format!("{} has verdicts in it; name another file", path.display())))
        }
        _ => Ok(()),
    }
}
