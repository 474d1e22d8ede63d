//! `koga xray`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use crate::cli::context::{Context, Limit, RunChoice, Usage};
use crate::cli::flags::{self, report_filter, roster};
use crate::filter::GameFilter;
use crate::judge::Tab;
use crate::report::{CardOrder, Document, Group, Index, IndexParts, TimePressure, XRay};

/// Report on a player: what to work on, progress, openings, won games and the clock
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  koga xray Meridyan --since 2025-01-01 --drilldown endgame\n  koga xray --players students.txt"
)]
pub struct XrayCommand {
    /// The player: a name, an alias, lichess:NAME or chesscom:NAME
    #[arg(required_unless_present = "players")]
    player: Option<String>,
    /// Report on a group, from a file with one name a line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["player", "drilldown", "tables"])]
    players: Option<PathBuf>,
    #[command(flatten)]
    run: RunChoice,
    /// Whether moves in time trouble count in the scores, the blunder counts and the drilldown
    #[arg(long, default_value = "excluded", value_parser = flags::one_of::<TimePressure>())]
    time_pressure: TimePressure,
    /// Add the tables by phase, clock and month, the motifs and the chances
    #[arg(long, conflicts_with = "drilldown")]
    tables: bool,
    /// List what one row counts, such as all, endgame, under_1m, 2025-05, lost_wins or white:NAME for an opening
    #[arg(long, value_name = "ROW")]
    drilldown: Option<String>,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    games: report_filter::ReportFilterFlags,
}

impl XrayCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let index = self.run.index(&context.open()?, IndexParts::All)?;
        let span = GameFilter::from(self.games);
        if let Some(path) = &self.players {
            return report_group(context, &index, path, (&span, self.time_pressure));
        }
        let player = self.player.unwrap_or_default();
        let games = GameFilter { players: Some(index.player(&player)?.names), ..span };
        let xray = XRay::of(&index, &player, &games, self.time_pressure)?;
        let coverage = json!(index.coverage()?);
        let Some(row) = &self.drilldown else {
            let mut text = xray.text(&|words| context.command(words))?;
            if xray.game_count() > 0 {
                let more = "--tables adds the tables by phase, clock and month, the motifs and the chances.";
                text +=
                    &format!("\n\n{}", if self.tables { xray.tables_text() } else { more.into() });
            }
            return context.print(text, || Document::from(xray.json()).with("coverage", coverage));
        };
        if let Some(filter) = xray.cards_of_row(row) {
            let heading = format!("Drilldown of {row}, time pressure {}.\n", self.time_pressure);
            let cards = (Tab::Blunders, &filter);
            return context.report_cards(&index, &heading, cards, CardOrder::Date, &self.limit);
        }
        let list = xray.lists().find(|list| list.key == *row).ok_or_else(|| {
            Usage(format!(
                "the report has no row `{row}`; give one such as all, endgame, under_1m, 2025-05 or \
                 lost_wins, or another that --tables shows"
            ))
        })?;
        let limit = self.limit.resolve(context);
        let json = || Document::from(xray.list_json(list, limit)).with("coverage", coverage);
        context.print(xray.list_text(list, limit), json)
    }
}

fn report_group(
    context: &Context,
    index: &Index,
    path: &Path,
    (span, time_pressure): (&GameFilter, TimePressure),
) -> Result<()> {
    let names = Vec::from_iter(roster::read(path)?.iter().map(ToString::to_string));
    let (group, coverage) = (Group::of(index, &names, span, time_pressure)?, index.coverage()?);
    context.print(&group, || Document::from(group.json()).with("coverage", json!(coverage)))
}
