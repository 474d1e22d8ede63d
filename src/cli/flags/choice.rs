//! The flags that narrow `import`, `analyze` and `status` to some games.

use std::path::PathBuf;

use anyhow::Result;

use super::roster;
use crate::chess::{PlayerName, Site};
use crate::filter::GameFilter;
use crate::judge::Rules;
use crate::report::{PlayerList, PlayerLookup};
use crate::stages::note;
use crate::store::{Aliases, Dataset, RunName, Runs};

#[derive(Debug, clap::Args)]
#[group(id = "choice")]
#[command(next_help_heading = "Choosing games")]
pub struct ChoiceFlags {
    /// Only this player's games, by a name, an alias, lichess:NAME or chesscom:NAME; may be repeated
    #[arg(long, value_name = "NAME")]
    pub player: Vec<String>,
    /// Only the games of the players in this file, one name a line
    #[arg(long, value_name = "FILE")]
    pub players: Option<PathBuf>,
    /// Only the games that can get cards: those that R1 judges under the run's rules
    #[arg(long)]
    pub judged: bool,
    /// The site that a member's bare name is taken for, if it fits more than one player.
    #[arg(skip)]
    pub usual_site: Option<Site>,
}

impl ChoiceFlags {
    /// The filter for games that are stored already. A `--player` with no games is an error, since
    /// the name must be mistyped. A name in `--players` with no games gets only a note.
    pub fn resolve_among_stored(&self, dataset: &Dataset) -> Result<GameFilter> {
        let (names, lookup) = self.names(dataset)?;
        if let Some(name) = self.player.iter().find(|name| !lookup.has_games(&name.as_str().into()))
        {
            return Err(PlayerList::of(dataset)?.unknown(name).into());
        }
        let absent = names.iter().filter(|name| !lookup.has_games(name));
        let absent: Vec<String> = absent.map(PlayerName::to_string).collect();
        if !absent.is_empty() {
            note(&format!("No game in this dataset is by: {}.", absent.join("; ")));
        }
        self.filter(dataset, &names, None)
    }

    /// `--judged` goes by `rules`, or else by the default run's.
    pub fn resolve(&self, dataset: &Dataset, rules: Option<Rules>) -> Result<GameFilter> {
        self.filter(dataset, &self.names(dataset)?.0, rules)
    }

    /// Fails if a bare name fits two players, as it may once more games have been imported.
    pub fn check_names(&self, dataset: &Dataset) -> Result<()> {
        let names = self.given_names()?;
        let lookup = PlayerLookup::of(dataset, &names)?;
        Ok(names.iter().try_for_each(|name| lookup.check(name))?)
    }

    fn filter(
        &self,
        dataset: &Dataset,
        names: &[PlayerName],
        rules: Option<Rules>,
    ) -> Result<GameFilter> {
        let mut filter = GameFilter::default();
        if self.players.is_some() || !self.player.is_empty() {
            filter.players = Some(Aliases::read(dataset)?.widen(names));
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

    fn given_names(&self) -> Result<Vec<PlayerName>> {
        let mut names = self.players.as_deref().map(roster::read).transpose()?.unwrap_or_default();
        names.extend(self.player.iter().cloned().map(PlayerName::from));
        Ok(names)
    }

    /// The names in the file and those of `--player`. Each fits one player at most, and no removed one.
    fn names(&self, dataset: &Dataset) -> Result<(Vec<PlayerName>, PlayerLookup)> {
        let given = self.given_names()?;
        let lookup = PlayerLookup::of(dataset, &given)?;
        let (mut names, removed) = roster::without_removed(dataset, given)?;
        for name in removed {
            note(&format!("{name} was removed from this dataset, and is left out."));
        }
        for name in &mut names {
            if self.usual_site.is_some() && lookup.check(name).is_err() {
                *name = PlayerName::on(self.usual_site, name.name());
            }
            lookup.check(name)?;
        }
        Ok((names, lookup))
    }
}
