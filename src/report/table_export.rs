//! A table of a run as one file, with only the chosen games and players.

use std::io::Write;

use anyhow::Result;
use shakmaty::Color;

use super::Found;
use super::csv::CsvStream;
use super::flat::Flattener;
use crate::filter::GameFilter;
use crate::store::{Dataset, GameRows, ParquetStream, Row, Run, StoredGame};

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum RunTable {
    /// A row for each move, with its FEN, both scores, the rating and the clock
    Positions,
    /// A row for each card, deeper tactics included
    Cards,
    /// A row for each tactic that was there, found or not
    Chances,
    /// A row for each move, as the run stores it
    Moves,
    /// A row for each player in each game
    Sides,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TableFormat {
    Csv,
    Parquet,
}

pub struct TableExport<'a> {
    pub dataset: &'a Dataset,
    pub run: &'a Run,
    /// If it names a player, only that player's rows are written.
    pub filter: &'a GameFilter,
    pub format: TableFormat,
}

impl TableExport<'_> {
    /// Returns the number of games.
    pub fn write(&self, table: RunTable, out: impl Write + Send) -> Result<u64> {
        match table {
            RunTable::Positions => {
                let mut flattener = Flattener::new(self.dataset);
                self.write_rows(|game, all| flattener.rows(game, all.moves), |row| row.color, out)
            }
            RunTable::Cards => self.write_rows(|_, all| Ok(all.cards), |row| row.color, out),
            RunTable::Chances => self.write_rows(|_, all| Ok(all.chances), |row| row.color, out),
            RunTable::Moves => self.write_rows(|_, all| Ok(all.moves), |row| row.color, out),
            RunTable::Sides => self.write_rows(|_, all| Ok(all.sides), |row| row.color, out),
        }
    }

    fn write_rows<R: Row>(
        &self,
        mut rows_of: impl FnMut(&StoredGame, GameRows) -> Result<Vec<R>>,
        side_of: fn(&R) -> Color,
        out: impl Write + Send,
    ) -> Result<u64> {
        let mut games = 0;
        let mut each_row = |add: &mut dyn FnMut(R) -> std::io::Result<()>| {
            self.filter.each(self.dataset, Some(self.run), |Found { stored, rows }| {
                let Some(rows) = rows else { return Ok(()) };
                games += 1;
                let (site, players) = (stored.game.site(), stored.game.players.as_ref());
                let is_chosen =
                    players.map(|player| self.filter.has_player(site, player.name.as_deref()));
                let rows = rows_of(&stored, rows)?.into_iter();
                Ok(rows.filter(|row| is_chosen[side_of(row)]).try_for_each(&mut *add)?)
            })
        };
        match self.format {
            TableFormat::Csv => {
                let mut stream = CsvStream::new::<R>(out)?;
                each_row(&mut |row| stream.add(&row))?;
                stream.finish()?;
            }
            TableFormat::Parquet => {
                let mut stream = ParquetStream::new(out)?;
                each_row(&mut |row| stream.add(row))?;
                stream.finish()?;
            }
        }
        Ok(games)
    }
}
