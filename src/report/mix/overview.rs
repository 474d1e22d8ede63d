//! The whole report, and the one pass over the games that have both sources.

use std::fmt;

use anyhow::Result;
use chrono::Utc;
use rayon::prelude::*;
use serde_json::json;

use super::agreement::{Agreement, Compared};
use super::card_rates::CardRates;
use super::mates::LoneMates;
use super::movement::Movement;
use super::scale::Scales;
use super::shares::Shares;
use crate::chess::NameSet;
use crate::filter::GameFilter;
use crate::report::Document;
use crate::store::{Dataset, History, MateSearches, Pair, Run};

/// The games that are in memory, and judged side by side, at one time.
const CHUNK_GAMES: usize = 256;

#[derive(Debug)]
pub struct Mix {
    movement: Movement,
    shares: Shares,
    card_rates: CardRates,
    both: Agreement,
    scales: Scales,
    lone_mates: LoneMates,
}

impl Mix {
    /// `limit` bounds the lists of players and of mates, and none of the counts. `players` narrows all
    /// but the nights' history and the scales, which belong to the dataset.
    pub fn of(
        dataset: &Dataset,
        run: &Run,
        players: Option<&NameSet>,
        limit: usize,
    ) -> Result<Mix> {
        let games = GameFilter { players: players.cloned(), ..GameFilter::default() };
        let (mut both, mut lone_mates) = (Agreement::default(), LoneMates::new(limit));
        for batch in dataset.batches()? {
            let (mut pairs, confirmations) =
                (run.pairs(batch)?, MateSearches(dataset).read(batch)?);
            loop {
                let chunk: Vec<Pair> =
                    pairs.by_ref().take(CHUNK_GAMES).collect::<Result<_, _>>()?;
                if chunk.is_empty() {
                    break;
                }
                let chosen = chunk.par_iter().filter(|pair| games.admits(&pair.game));
                let compared = chosen.map(|pair| Compared::of(pair, &run.settings.rules));
                for game in compared.collect::<Result<Vec<_>, _>>()? {
                    both.add(&game);
                    lone_mates.add(&game, &confirmations);
                }
            }
        }
        let (shares, scales) = (Shares::of(dataset, run, players, limit)?, Scales::of(dataset)?);
        let movement = Movement::of(&History(dataset).nights()?, Utc::now().date_naive());
        let card_rates = CardRates::of(dataset, run, players)?;
        Ok(Mix { movement, shares, card_rates, both, scales, lone_mates })
    }

    pub fn players_table(&self) -> String {
        self.shares.players_table()
    }

    pub fn json(&self) -> Document<'_> {
        let json = self.shares.json().with("both", json!(self.both));
        let json = json.with("history", json!(self.movement));
        let json = json.with("card_rates", self.card_rates.json());
        json.with("scales", self.scales.json()).with("lone_mates", self.lone_mates.json())
    }
}

impl fmt::Display for Mix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Mix { movement, shares, card_rates, both, .. } = self;
        write!(f, "{movement}\n\n{shares}\n\n{card_rates}\n\n{both}")?;
        if self.both.games > 0 {
            write!(f, "\n\n{}\n\n{}", self.scales, self.lone_mates)?;
        }
        Ok(())
    }
}
