//! The flags that narrow `import`, `analyze` and `status` to some games.

use anyhow::Result;

use super::players::PlayerFlags;
use crate::chess::{NameSet, Site};
use crate::filter::GameFilter;
use crate::judge::Rules;
use crate::store::{Dataset, RunName, Runs};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Choosing games")]
pub struct ChoiceFlags {
    #[command(flatten)]
    pub whose: PlayerFlags,
    /// Only the games that can get cards: those that R1 judges under the run's rules
    #[arg(long)]
    pub judged: bool,
    /// The site that a member's bare name is taken for, if it fits more than one player.
    #[arg(skip)]
    pub usual_site: Option<Site>,
}

impl ChoiceFlags {
    /// The filter for games that are stored already.
    pub fn resolve_among_stored(&self, dataset: &Dataset) -> Result<GameFilter> {
        self.filter(dataset, self.whose.among_stored(dataset)?, None)
    }

    /// `--judged` goes by `rules`, or else by the default run's.
    pub fn resolve(&self, dataset: &Dataset, rules: Option<Rules>) -> Result<GameFilter> {
        self.filter(dataset, self.whose.with_or_without_games(dataset, self.usual_site)?, rules)
    }

    fn filter(
        &self,
        dataset: &Dataset,
        players: Option<NameSet>,
        rules: Option<Rules>,
    ) -> Result<GameFilter> {
        let mut filter = GameFilter { players, ..GameFilter::default() };
        if self.judged {
            let rules = match rules {
                Some(rules) => Some(rules),
                None => Runs(dataset).open(&RunName::default())?.map(|run| run.settings.rules),
            };
            filter.judged_by = Some(rules.unwrap_or_default().tabs);
        }
        Ok(filter)
    }
}
