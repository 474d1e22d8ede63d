//! `koga xray`.

use anyhow::Result;

use crate::cli::context::{Context, Limit, RunChoice};
use crate::cli::flags;
use crate::cli::flags::report_filter;
use crate::filter::GameFilter;
use crate::judge::Tab;
use crate::report::{CardOrder, IndexParts, Slice, TimePressure, XRay};

/// Report on a player: what to work on, accuracy and blunders by phase, clock and month, and the motifs
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  koga xray Meridyan --since 2025-01-01 --drilldown endgame")]
pub struct XrayCommand {
    /// The player: a name, an alias, lichess:NAME or chesscom:NAME
    player: String,
    #[command(flatten)]
    run: RunChoice,
    /// Whether moves in time trouble count in the scores, the blunder counts and the drilldown
    #[arg(long, default_value = "excluded", value_parser = flags::one_of::<TimePressure>())]
    time_pressure: TimePressure,
    /// List the blunders of one row, such as all, endgame, under_1m, 2025-05 or hung_piece
    #[arg(long, value_name = "ROW")]
    drilldown: Option<Slice>,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    games: report_filter::ReportFilterFlags,
}

impl XrayCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let index = self.run.index(&context.open()?, IndexParts::All)?;
        let players = Some(index.player(&self.player)?.names);
        let games = GameFilter { players, ..self.games.into() };
        let xray = XRay::of(&index, &self.player, &games, self.time_pressure)?;
        let Some(slice) = self.drilldown else {
            return context.report(&index.coverage()?, &xray, || xray.json());
        };
        let heading = format!("Drilldown of {slice}, time pressure {}.\n", self.time_pressure);
        let cards = (Tab::Blunders, &xray.drilldown(slice));
        context.report_cards(&index, &heading, cards, CardOrder::Date, &self.limit)
    }
}
