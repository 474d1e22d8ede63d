//! A sheet to vote on: a random sample of the cards that only one of two runs shows.

use std::collections::HashMap;
use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value as Json, json};

use crate::filter::GameFilter;
use crate::judge::Tab;
use crate::report::board::analysis_board;
use crate::report::chosen::ChosenSides;
use crate::report::csv::CsvStream;
use crate::report::diff::{batches_of, plies_by_game};
use crate::report::sample::Sample;
use crate::store::{CardRow, Dataset, GameIds, GamesTable, Run};

/// Only facts of the game, so that no cell tells which run has the card.
const COLUMNS: [&str; 9] =
    ["card_id", "voter", "verdict", "question", "player", "move", "board", "game", "fen"];

pub struct VoteSheet {
    pub cards: Vec<CardRow>,
    /// How many cards the sample was drawn from.
    pub differences: u64,
}

impl VoteSheet {
    /// Draws from the games that both runs cover.
    pub fn draw(
        dataset: &Dataset,
        runs: [&Run; 2],
        filter: &GameFilter,
        size: usize,
        seed: u64,
    ) -> Result<VoteSheet> {
        let mut sample = Sample::new(size, seed);
        for batch in batches_of(runs)? {
            let covered = [plies_by_game(runs[0], batch)?, plies_by_game(runs[1], batch)?];
            let mut games = GameIds::new();
            for game in GamesTable(dataset).headers(batch)? {
                let game = game?;
                if covered.iter().all(|own| own.contains_key(&game.game_id)) && filter.admits(&game)
                {
                    games.insert(game.game_id);
                }
            }
            let chosen = ChosenSides::of(dataset, batch, filter.players.as_ref())?;
            let mut in_one_run = HashMap::new();
            for card in runs[0].cards_of(batch, &games)?.chain(runs[1].cards_of(batch, &games)?) {
                let card = card?;
                let is_shown = card.default_view && chosen.has_side(&card.game_id, card.color);
                if is_shown && in_one_run.remove(&card.id()).is_none() {
                    in_one_run.insert(card.id(), card);
                }
            }
            in_one_run.into_iter().for_each(|(id, card)| sample.offer(&id, card));
        }
        Ok(VoteSheet { differences: sample.offered, cards: sample.into_items() })
    }

    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let mut csv = CsvStream::with_header(out, COLUMNS)?;
        for card in &self.cards {
            csv.add_cells(&cells(card))?;
        }
        csv.finish()
    }
}

fn cells(card: &CardRow) -> [Json; COLUMNS.len()] {
    let question = match card.tab {
        Tab::Blunders => "Does this move belong on the Blunders tab?",
        Tab::Tactics => "Does this move belong on the Tactics tab?",
    };
    [
        json!(card.id()),
        Json::Null,
        Json::Null,
        json!(question),
        json!(card.player),
        json!(card.san),
        json!(analysis_board(card)),
        json!(card.link),
        json!(card.fen),
    ]
}
