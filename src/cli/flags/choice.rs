//! The flags that narrow `import`, `analyze` and `status` to some games.

use std::path::PathBuf;

use anyhow::Result;

use super::roster;
use crate::filter::GameFilter;
use crate::judge::Rules;
use crate::report::{find_player, without_games};
use crate::stages::note;
use crate::store::{Aliases, Dataset, RunName, Runs};

#[derive(Debug, clap::Args)]
#[group(id = "choice")]
#[command(next_help_heading = "Choosing games")]
pub struct ChoiceFlags {
    /// Only this player's games, under any alias; may be repeated
    #[arg(long, value_name = "NAME")]
    pub player: Vec<String>,
    /// Only the games of the players in this file, one name a line
    #[arg(long, value_name = "FILE")]
    pub players: Option<PathBuf>,
    /// Only the games that can get cards: those that R1 judges under the run's rules
    #[arg(long)]
    pub judged: bool,
}

impl ChoiceFlags {
    /// The filter for games that are stored already. A `--player` with no games is an error, since
    /// the name must be mistyped. A name in `--players` with no games gets only a note.
    pub fn resolve_among_stored(&self, dataset: &Dataset) -> Result<GameFilter> {
        self.player.iter().try_for_each(|name| find_player(dataset, name).map(drop))?;
        let absent = without_games(dataset, self.members()?)?;
        if !absent.is_empty() {
            note(&format!("No game in this dataset is by: {}.", absent.join("; ")));
        }
        self.resolve(dataset, None)
    }

    /// `--judged` goes by `rules`, or else by the default run's.
    pub fn resolve(&self, dataset: &Dataset, rules: Option<Rules>) -> Result<GameFilter> {
        let names = [self.members()?, self.player.clone()].concat();
        let mut filter = GameFilter::default();
        if !names.is_empty() {
            filter.players = Some(Aliases::read(dataset)?.widen(&names));
        }
        if self.judged {
            let rules = match rules {
                Some(rules) => Some(rules),
                None => Runs(dataset).open(&RunName::default())?.map(|run| run.settings.rules),
            };
            filter.judged_by = Some(rules.unwrap_or_default().tabs);
        }
        Ok(filter)
    }

    fn members(&self) -> Result<Vec<String>> {
        let members = self.players.as_deref().map(roster::read).transpose()?.unwrap_or_default();
        Ok(members.into_iter().map(|member| member.name).collect())
    }
}
