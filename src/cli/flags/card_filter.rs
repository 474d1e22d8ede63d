//! The flags that choose among the cards of some games.

use crate::chess::Phase;
use crate::cli::context::{Context, Usage};
use crate::cli::flags;
use crate::filter::GameFilter;
use crate::report::{CardFilter, read_cause};
use crate::store::Run;
use crate::tactics::Kind;

#[derive(Debug, Default, PartialEq, clap::Args)]
pub struct CardFilterFlags {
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
}

impl CardFilterFlags {
    pub fn resolve(
        self,
        games: GameFilter,
        run: &Run,
        context: &Context,
    ) -> Result<CardFilter, Usage> {
        if self.confirmed && !run.settings.confirms_cards() {
            let again = context.command(&format!("classify --name {}", run.name));
            let why = "was made by a koga that confirmed no cards";
            return Err(Usage(format!("the run `{}` {why}; `{again}` renews it", run.name)));
        }
        Ok(CardFilter {
            games,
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
