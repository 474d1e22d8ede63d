//! The flags that narrow `import`, `analyze` and `status` to some games.

use std::path::PathBuf;

use anyhow::Result;

use super::roster;
use crate::report::find_player;
use crate::store::{Dataset, RunName};
use crate::tabs::Choice;

#[derive(Debug, clap::Args)]
#[group(id = "choice")]
#[command(next_help_heading = "Choosing games")]
pub struct Args {
    /// Only this player's games, under any alias; may be repeated
    #[arg(long, value_name = "NAME")]
    player: Vec<String>,
    /// Only the games of the players in this file, one name a line
    #[arg(long, value_name = "FILE")]
    players: Option<PathBuf>,
    /// Only the games that can get cards: those that R1 judges under the default run's rules
    #[arg(long)]
    judged: bool,
}

impl Args {
    /// For games that are stored already, where a `--player` who has none must be a slip.
    pub fn resolve_among_stored(&self, dataset: &Dataset) -> Result<Choice> {
        self.player.iter().try_for_each(|name| find_player(dataset, name).map(drop))?;
        self.resolve(dataset)
    }

    pub fn resolve(&self, dataset: &Dataset) -> Result<Choice> {
        let members = self.players.as_deref().map(roster::read).transpose()?.unwrap_or_default();
        let names: Vec<String> =
            members.into_iter().map(|member| member.name).chain(self.player.clone()).collect();
        let mut choice = Choice::default();
        if !names.is_empty() {
            choice.players = Some(dataset.aliases()?.widen(&names));
        }
        if self.judged {
            let run = dataset.run(&RunName::default())?;
            choice.judged_by = Some(run.map(|run| run.settings.rules).unwrap_or_default().tabs);
        }
        Ok(choice)
    }
}
