//! `koga cards`.

use anyhow::Result;

use crate::chess::GameId;
use crate::cli::context::{Context, Limit, RunChoice};
use crate::cli::flags;
use crate::cli::flags::card_filter::CardFilterFlags;
use crate::cli::flags::players::PlayerFlags;
use crate::cli::flags::report_filter::ReportFilterFlags;
use crate::filter::GameFilter;
use crate::judge::Tab;
use crate::report::{CardOrder, Index, IndexParts, NotFound};

/// List the cards of the Blunders or the Tactics tab
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  koga cards blunders --confirmed --no-time-trouble\n  koga cards tactics --player Meridyan --motif fork --missed --sort cost"
)]
pub struct CardsCommand {
    /// The tab to list
    #[arg(value_parser = flags::one_of::<Tab>())]
    tab: Tab,
    #[command(flatten)]
    run: RunChoice,
    /// The order of the cards
    #[arg(long, value_enum, default_value = "date")]
    sort: CardOrder,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten, next_help_heading = "Filters")]
    whose: PlayerFlags,
    /// Only these games
    #[arg(long, value_delimiter = ',', value_parser = flags::game_id)]
    game: Vec<GameId>,
    #[command(flatten)]
    games: ReportFilterFlags,
    #[command(flatten)]
    filter: CardFilterFlags,
}

impl CardsCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let dataset = context.open()?;
        let run = self.run.open(&dataset)?;
        let index = Index::open(&dataset, &run, IndexParts::Lists)?;
        for id in &self.game {
            if !index.has_game(id)? {
                return Err(NotFound::Game(id.clone()).into());
            }
        }
        let (players, ids) = (self.whose.in_index(&index)?, self.game.into_iter().collect());
        let games = GameFilter { players, ids, ..self.games.into() };
        let filter = self.filter.resolve(games, &index.run, context)?;
        context.report_cards(&index, "", (self.tab, &filter), self.sort, &self.limit)
    }
}
