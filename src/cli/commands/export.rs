//! `koga export`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::json;

use super::export_votes::VotesFlags;
use super::homework::HomeworkFlags;
use crate::chess::GameId;
use crate::cli::context::{Context, RunChoice, Usage};
use crate::cli::destination::Destination;
use crate::cli::flags;
use crate::cli::flags::players::PlayerFlags;
use crate::cli::flags::report_filter;
use crate::cli::overwrite::check_not_imported;
use crate::filter::GameFilter;
use crate::pages::{self, MAX_GAMES};
use crate::report::{IndexParts, NotFound, RunTable, TableExport, TableFormat, write_pgn};
use crate::store::{GamesTable, Run};
use crate::words::{count, number};

/// Write games as annotated PGN, as a web page in one file or as a table, or cards as homework
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  koga export html --player Meridyan --output meridyan.html\n  \
    koga export homework --player Meridyan --cause hung_piece --limit 9 --output sheet.html\n  \
    koga export parquet --table positions --speed blitz --output blitz.parquet"
)]
pub struct ExportCommand {
    /// What to write
    format: Format,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    run: RunChoice,
    /// The table to write [default: positions as Parquet, cards as CSV]
    #[arg(long)]
    table: Option<RunTable>,
    #[command(flatten, next_help_heading = "Games")]
    whose: PlayerFlags,
    /// Only these games
    #[arg(long, value_delimiter = ',', value_parser = flags::game_id, help_heading = "Games")]
    game: Vec<GameId>,
    #[command(flatten, next_help_heading = "Games")]
    games: report_filter::ReportFilterFlags,
    #[command(flatten, next_help_heading = "Homework")]
    homework: HomeworkFlags,
    #[command(flatten, next_help_heading = "Votes")]
    votes: VotesFlags,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Marks, evals, clocks, better lines, arrows and the cards' sentences
    Pgn,
    /// Game Review in a file that opens from disk; for one --player, with their tabs and X-ray report
    Html,
    /// A table of the run, safe to open in a spreadsheet
    Csv,
    /// A table of the run, for DuckDB, Polars or pandas
    Parquet,
    /// Cards as exercises: chapters for a Lichess study in FILE.pgn, or a sheet to print in FILE.html
    Homework,
    /// A CSV for `diff --votes`: a random sample of the cards that only one of two runs has
    Votes,
}

impl ExportCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        if self.table.is_some() && !matches!(self.format, Format::Csv | Format::Parquet) {
            return Err(Usage("--table is for `export csv` and `export parquet`".to_owned()).into());
        }
        if self.format != Format::Homework && self.homework != HomeworkFlags::default() {
            let flags = "--tab, --sort, --limit and the filters of cards";
            return Err(Usage(format!("{flags} are for `export homework`")).into());
        }
        if self.format != Format::Votes && self.votes != VotesFlags::default() {
            let why = "--against, --sample and --seed are for `export votes`";
            return Err(Usage(why.to_owned()).into());
        }
        let dataset = context.open()?;
        let run = self.run.open_unless_default(&dataset)?;
        let needed = || run.clone().map_or_else(|| self.run.open(&dataset), Ok::<Run, _>);
        for id in &self.game {
            GamesTable(&dataset).find(id)?.ok_or_else(|| NotFound::Game(id.clone()))?;
        }
        let filter = GameFilter {
            ids: self.game.iter().cloned().collect(),
            players: self.whose.among_stored(&dataset)?,
            ..self.games.into()
        };
        if self.format == Format::Votes {
            let output = self.output.as_deref();
            return self.votes.write(context, &dataset, self.run.name(), &filter, output);
        }
        if self.format == Format::Homework {
            let index = self.run.index(&dataset, IndexParts::Lists)?;
            return self.homework.write(context, &index, filter, self.output.as_deref());
        }
        let player = self.whose.only_one();
        let parts = if player.is_some() { IndexParts::All } else { IndexParts::Lists };
        let index =
            (self.format == Format::Html).then(|| self.run.index(&dataset, parts)).transpose()?;
        if let Some(index) = &index
            && index.count_games(&filter)? > MAX_GAMES
        {
            let (most, hint) = (number(MAX_GAMES as u64), "--player, --game or --since");
            let why = format!(
                "a page holds {most} games at most; choose with {hint}, or use `koga serve`"
            );
            return Err(Usage(why).into());
        }

        let write_table = |format, usual: RunTable, out: &mut Destination| {
            let (run, table) = (&needed()?, self.table.unwrap_or(usual));
            if matches!(table, RunTable::Chances) && !run.settings.has_all_tables() {
                let classify = context.command(&format!("classify --name {}", run.name));
                bail!("an older koga made the run, so it has no chances; `{classify}` adds them");
            }
            TableExport { dataset: &dataset, run, filter: &filter, format }.write(table, out)
        };
        self.output.iter().try_for_each(|output| check_not_imported(output, &dataset))?;
        let mut out = Destination::open(self.output.as_deref())?;
        let games = match (&index, self.format) {
            (Some(index), _) => {
                let file = pages::export(index, &filter, player)?;
                let (games, text) =
                    file.ok_or(Usage("the run has none of these games".to_owned()))?;
                out.write_all(text.as_bytes())?;
                games
            }
            (_, Format::Pgn) => write_pgn(&dataset, run.as_ref(), &filter, &mut out)?,
            (_, Format::Csv) => write_table(TableFormat::Csv, RunTable::Cards, &mut out)?,
            _ if matches!(out, Destination::Terminal(_)) => {
                return Err(Usage("Parquet is not text; give --output FILE".to_owned()).into());
            }
            _ => write_table(TableFormat::Parquet, RunTable::Positions, &mut out)?,
        };
        let Some(path) = out.finish()? else { return Ok(()) };
        let text = format!("Wrote {} to {}.", count(games, "game"), path.display());
        context.print(text, || json!({"games": games, "output": path.to_string_lossy()}))
    }
}
