//! `koga cards`.

use anyhow::Result;

use crate::chess::{GameId, Phase};
use crate::cli::context::{Context, Limit, RunChoice, Usage};
use crate::cli::flags;
use crate::cli::flags::report_filter;
use crate::filter::GameFilter;
use crate::judge::Tab;
use crate::report::{CardFilter, CardOrder, Index, IndexParts, NotFound, read_cause};
use crate::stages::note;
use crate::tactics::Kind;
use crate::words::count;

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
    filter: Filter,
}

#[derive(Debug, clap::Args)]
struct Filter {
    /// Only this player's moves, by a name, an alias, lichess:NAME or chesscom:NAME
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Only this game
    #[arg(long, value_parser = flags::game_id)]
    game: Option<GameId>,
    /// Hide moves made with less than this on the clock
    #[arg(long, value_name = "SECONDS", value_parser = flags::clock)]
    min_clock: Option<f64>,
    /// Only moves made with this much on the clock, or less
    #[arg(long, value_name = "SECONDS", value_parser = flags::clock)]
    max_clock: Option<f64>,
    /// Hide moves made in time trouble, as the rules define it
    #[arg(long)]
    no_time_trouble: bool,
    /// Only moves in these phases
    #[arg(long, value_delimiter = ',', value_parser = flags::one_of::<Phase>())]
    phase: Vec<Phase>,
    /// Only cards that these causes head, such as hung_piece or "ignored threat"
    #[arg(long, value_delimiter = ',', value_parser = read_cause)]
    cause: Vec<String>,
    /// Only this opening: an ECO code, a range such as B20-B99, or the start of a name
    #[arg(long)]
    opening: Option<String>,
    /// Only these motifs
    #[arg(long, value_delimiter = ',', value_parser = flags::one_of::<Kind>())]
    motif: Vec<Kind>,
    /// Show tactics that take up to this many moves to set up [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Only what the move allowed the opponent
    #[arg(long, conflicts_with = "missed")]
    punished: bool,
    /// Only moves after which the opponent found the reply
    #[arg(long)]
    reply_played: bool,
    /// Only what the player missed
    #[arg(long)]
    missed: bool,
    /// Only cards whose cause is proved, and that are not minor
    #[arg(long)]
    confirmed: bool,
    /// Hide tactics that work only because of a pawn
    #[arg(long)]
    no_pawn_targets: bool,
    #[command(flatten)]
    games: report_filter::ReportFilterFlags,
}

impl CardsCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let dataset = context.open()?;
        let run = self.run.open(&dataset)?;
        if self.filter.confirmed && !run.settings.confirms_cards() {
            let again = context.command(&format!("classify --name {}", run.name));
            let why = "was made by a koga that confirmed no cards";
            return Err(Usage(format!("the run `{}` {why}; `{again}` renews it", run.name)).into());
        }
        let index = Index::open(&dataset, &run, IndexParts::Lists)?;
        let filter = self.filter.resolve(&index)?;
        if self.tab == Tab::Blunders
            && let drops @ 1.. = index.undecided_drops(&filter.games)?
        {
            note(&format!(
                "Cards may be missing: this player has {} with no engine line. `koga analyze` and \
                 `koga classify` settle that.",
                count(drops, "big drop")
            ));
        }
        context.report_cards(&index, "", (self.tab, &filter), self.sort, &self.limit)
    }
}

impl Filter {
    fn resolve(self, index: &Index) -> Result<CardFilter> {
        if let Some(id) = &self.game
            && !index.has_game(id)?
        {
            return Err(NotFound::Game(id.clone()).into());
        }
        Ok(CardFilter {
            games: GameFilter {
                players: self
                    .player
                    .map(|name| index.player(&name))
                    .transpose()?
                    .map(|own| own.names),
                ids: self.game.into_iter().collect(),
                ..self.games.into()
            },
            min_clock: self.min_clock,
            max_clock: self.max_clock,
            time_trouble: self.no_time_trouble.then_some(false),
            phases: self.phase,
            causes: self.cause,
            opening: self.opening,
            motifs: self.motif,
            depth: self.depth,
            punished: (self.punished || self.missed).then_some(self.punished),
            reply_played: self.reply_played,
            confirmed: self.confirmed,
            hide_pawn_targets: self.no_pawn_targets,
            slice: None,
        })
    }
}
